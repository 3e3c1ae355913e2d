//! `read_document`.

use gatewright_documents::{Document, Format, Selection, Sheet};
use gatewright_exec::files::FileError;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::read::Window;
use super::{Action, Context, Work};
use crate::Failure;
use crate::output::Output;
use crate::workspace::{Target, Workspace};

const MAX_FILE_BYTES: u64 = 256 << 20;
const DEFAULT_ROWS: usize = 500;

/// Reads the text of a PDF or Word file (.pdf, .docx), or the tables of a spreadsheet (.xlsx, .xls,
/// .csv, .tsv).
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Input {
    /// The file.
    path: String,
    /// With auto, the file's extension decides.
    #[serde(default)]
    format: Choice,
    /// The one sheet to read. The default is all.
    sheet: Option<String>,
    /// The most rows to return of each sheet. The default is 500.
    max_rows: Option<usize>,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Choice {
    #[default]
    Auto,
    Xlsx,
    Csv,
    Docx,
    Pdf,
}

/// The output of `read_document`.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct DocumentContent {
    /// The file that was read.
    pub path: String,
    /// What kind of document it is.
    pub format: Format,
    /// The file's size in bytes.
    pub size: u64,
    /// Its text, with sheets as Markdown tables.
    pub content: String,
    /// Whether text or rows were left out.
    pub truncated: bool,
    /// The rows of a spreadsheet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub structured: Option<Structured>,
    /// A PDF's number of pages, and its properties.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Value>,
    /// Present if no text was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<&'static str>,
}

/// A spreadsheet as data.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Structured {
    /// Each sheet that was read.
    pub sheets: Vec<Sheet>,
}

impl Work for Input {
    fn action(&self, workspace: &Workspace) -> Result<Action, Failure> {
        workspace.target(&self.path).map(Action::Read)
    }

    fn run(self: Box<Self>, target: &Target, context: &Context) -> Result<Output, Failure> {
        let unreadable =
            |cause: &str| Failure::Failed(format!("cannot read {}: {cause}", target.text()));
        let format = match self.format {
            Choice::Auto => Format::of(&target.shown).ok_or_else(|| {
                unreadable("it is not named .xlsx, .xls, .csv, .tsv, .docx or .pdf; name its format, or use file_read")
            })?,
            Choice::Xlsx => Format::Xlsx,
            Choice::Csv => Format::Csv,
            Choice::Docx => Format::Docx,
            Choice::Pdf => Format::Pdf,
        };
        if target.real.metadata().is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
            return Err(unreadable(&format!(
                "it is over the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            )));
        }
        let file = Window::read(&target.real, MAX_FILE_BYTES, false)
            .map_err(FileError::of("read", &target.shown))?;
        let sheet = self.sheet.as_deref().filter(|sheet| !sheet.is_empty());
        let selection = Selection { sheet, max_rows: self.max_rows.unwrap_or(DEFAULT_ROWS) };
        let Document { mut text, sheets, metadata } =
            gatewright_documents::read(&file.bytes, format, selection)
                .map_err(|cause| unreadable(&cause.to_string()))?;

        let kept = text.floor_char_boundary(context.workspace.max_output());
        let truncated = kept < text.len() || sheets.iter().flatten().any(|sheet| sheet.truncated);
        text.truncate(kept);
        Ok(Output::Document(DocumentContent {
            path: target.text(),
            format,
            size: file.size,
            warning: text
                .trim()
                .is_empty()
                .then_some("no text was found; pictures and scans are not read"),
            content: text,
            truncated,
            structured: sheets.map(|sheets| Structured { sheets }),
            metadata,
        }))
    }
}
