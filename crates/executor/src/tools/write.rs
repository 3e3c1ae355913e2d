//! `file_write`.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use gatewright_documents::Format;
use gatewright_exec::files::{self, FileError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::encoding::{self, Encoding};
use super::{Action, Context, Work};
use crate::Failure;
use crate::output::Output;
use crate::workspace::{Target, Workspace};

/// Creates or replaces a file, or adds to its end. For a PDF use create_pdf.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Input {
    /// The file.
    path: String,
    /// What to write.
    content: String,
    /// utf-8, utf16le or latin1 for text; base64 or hex when `content` spells out bytes.
    #[serde(default = "encoding::default_name")]
    encoding: String,
    /// Add to the end of the file, and keep what is there.
    #[serde(default)]
    append: bool,
    /// Create missing folders.
    #[serde(default = "yes")]
    create_dirs: bool,
}

fn yes() -> bool {
    true
}

/// The output of `file_write`.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FileWritten {
    /// The file that was written.
    pub path: String,
    /// How much this call wrote.
    pub bytes_written: usize,
    /// Whether the file is new.
    pub created: bool,
    /// Whether the content went after what was there.
    pub appended: bool,
}

impl Work for Input {
    fn action(&self, workspace: &Workspace) -> Result<Action, Failure> {
        workspace.target(&self.path).map(if self.append { Action::Append } else { Action::Write })
    }

    fn run(self: Box<Self>, target: &Target, _: &Context) -> Result<Output, Failure> {
        if Format::of(&target.shown) == Some(Format::Pdf) {
            return Err(Failure::Failed(format!(
                "{} would not be a real PDF; use create_pdf",
                target.text()
            )));
        }
        let bytes = Encoding::named(&self.encoding)?.bytes(self.content)?;
        let existed = exists_to_write(target)?;
        if !self.create_dirs && !target.real.parent().is_some_and(Path::is_dir) {
            return Err(Failure::Failed(format!(
                "the folder of {} does not exist; set createDirs",
                target.text()
            )));
        }
        if self.append {
            append(&target.real, &bytes).map_err(FileError::of("write", &target.shown))?;
        } else {
            files::write_atomic(&target.real, &bytes)?;
        }
        Ok(Output::Written(FileWritten {
            path: target.text(),
            bytes_written: bytes.len(),
            created: !existed,
            appended: self.append,
        }))
    }
}

/// Whether the file exists. Refuses those that a rename would replace but should not.
pub fn exists_to_write(target: &Target) -> Result<bool, FileError> {
    let problem = match fs::metadata(&target.real) {
        Ok(metadata) if !metadata.is_file() => "it is not a regular file",
        Ok(metadata) if metadata.permissions().readonly() => "it is read-only",
        found => return Ok(found.is_ok()),
    };
    Err(FileError::of("write", &target.shown)(io::Error::other(problem)))
}

/// In place, so that a program that holds the file open goes on writing to the same one.
fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = OpenOptions::new().append(true).create(true).open(path)?;
    let length = file.metadata()?.len();
    file.write_all(bytes).or_else(|error| file.set_len(length).and(Err(error)))
}
