//! The output of each tool.

use serde::Serialize;

pub use crate::tools::create_pdf::PdfCreated;
pub use crate::tools::list::{Entry, EntryKind, Listing, Stats};
pub use crate::tools::read::FileContent;
pub use crate::tools::read_document::{DocumentContent, Structured};
pub use crate::tools::shell::CommandOutput;
pub use crate::tools::write::FileWritten;

/// What a tool produced.
#[derive(Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Output {
    /// From `shell_execute`, or an extension's tool.
    Command(CommandOutput),
    /// From `file_read`.
    File(FileContent),
    /// From `file_write`.
    Written(FileWritten),
    /// From `list_directory`.
    Listing(Listing),
    /// From `read_document`.
    Document(DocumentContent),
    /// From `create_pdf`.
    Pdf(PdfCreated),
}
