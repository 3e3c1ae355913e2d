//! Turns spreadsheets, Word files and PDFs into text, and text into a PDF. Bytes in, bytes out.

mod archive;
mod delimited;
mod docx;
mod pdf;
mod pdf_glyphs;
mod pdf_writing;
mod sheet;
mod typeset;
mod workbook;

use std::path::Path;

use serde::Serialize;
use serde_json::Value;
pub use sheet::Sheet;
pub use typeset::{Manuscript, Pdf, typeset};

/// Why a document could not be read or made.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct DocumentError(String);

impl DocumentError {
    fn damaged(cause: impl std::fmt::Display) -> Self {
        Self(format!("it is damaged, locked with a password, or of another format ({cause})"))
    }
}

/// The kinds of document that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Also the older `.xls`.
    Xlsx,
    /// Separated by commas, semicolons, tabs or bars.
    Csv,
    Docx,
    Pdf,
}

impl Format {
    /// The format that a file's extension stands for.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "xlsx" | "xlsm" | "xls" => Some(Self::Xlsx),
            "csv" | "tsv" => Some(Self::Csv),
            "docx" => Some(Self::Docx),
            "pdf" => Some(Self::Pdf),
            _ => None,
        }
    }
}

/// Which part of a spreadsheet to read.
#[derive(Clone, Copy, Debug)]
pub struct Selection<'a> {
    /// Every sheet when absent.
    pub sheet: Option<&'a str>,
    /// Rows kept of each sheet, below its header.
    pub max_rows: usize,
}

/// What a document holds.
#[derive(Debug, Default)]
pub struct Document {
    /// Plain text, with sheets as Markdown tables.
    pub text: String,
    pub sheets: Option<Vec<Sheet>>,
    pub metadata: Option<Value>,
}

/// Reads a document from its bytes.
pub fn read(bytes: &[u8], format: Format, selection: Selection) -> Result<Document, DocumentError> {
    // The parsers panic on some damaged files.
    std::panic::catch_unwind(|| match format {
        Format::Xlsx => workbook::read(bytes, selection),
        Format::Csv => delimited::read(bytes, selection.max_rows),
        Format::Docx => docx::read(bytes),
        Format::Pdf => pdf::read(bytes),
    })
    .unwrap_or_else(|_| Err(DocumentError::damaged("the parser gave up")))
}
