//! `create_pdf`.

use gatewright_documents::{Manuscript, typeset};
use gatewright_exec::files;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Context, Work, write};
use crate::Failure;
use crate::output::Output;
use crate::workspace::{Target, Workspace};

/// Makes a PDF from plain text, wrapping lines and breaking pages.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Input {
    /// The PDF file to write.
    path: String,
    /// The text. Line breaks are kept.
    content: String,
    /// Heads the first page.
    title: Option<String>,
    /// Goes in the file's properties.
    author: Option<String>,
    /// In points, from 4 to 96.
    #[serde(default = "usual_size")]
    font_size: f32,
}

fn usual_size() -> f32 {
    12.0
}

/// The output of `create_pdf`.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct PdfCreated {
    /// The file that was written.
    pub path: String,
    /// How many pages it has.
    pub pages: usize,
    /// Its size.
    pub bytes: usize,
    /// Names the characters that the font lacks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

impl Work for Input {
    fn action(&self, workspace: &Workspace) -> Result<Action, Failure> {
        workspace.target(&self.path).map(Action::Write)
    }

    fn run(self: Box<Self>, target: &Target, _: &Context) -> Result<Output, Failure> {
        write::exists_to_write(target)?;
        let pdf = typeset(Manuscript {
            content: &self.content,
            title: self.title.as_deref().filter(|title| !title.is_empty()),
            author: self.author.as_deref(),
            font_size: self.font_size,
        })
        .map_err(|cause| Failure::Failed(format!("cannot make {}: {cause}", target.text())))?;
        files::write_atomic(&target.real, &pdf.bytes)?;
        let missing: String = pdf.missing.iter().take(20).collect();
        Ok(Output::Pdf(PdfCreated {
            path: target.text(),
            pages: pdf.pages,
            bytes: pdf.bytes.len(),
            warning: (!missing.is_empty()).then(|| {
                format!("the font lacks characters such as {missing}; they show as boxes")
            }),
        }))
    }
}
