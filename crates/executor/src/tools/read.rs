//! `file_read`.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use gatewright_documents::Format;
use gatewright_exec::files::{FileError, MAX_TEXT_BYTES};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::encoding::{self, Encoding};
use super::{Action, Context, Work};
use crate::Failure;
use crate::output::Output;
use crate::workspace::{Target, Workspace};

/// Reads a file, or its first or last lines. A long file is cut, and `truncated` says so. For PDF,
/// Word and Excel files use read_document.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Input {
    /// The file.
    path: String,
    /// utf-8, utf16le or latin1 for text; base64 or hex for other files.
    #[serde(default = "encoding::default_name")]
    encoding: String,
    /// The most bytes to read. Ignored when `lines` is given.
    max_bytes: Option<u64>,
    /// How many lines to read.
    lines: Option<usize>,
    /// Read the end of the file, not its start.
    #[serde(default)]
    from_end: bool,
}

/// The output of `file_read`.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct FileContent {
    /// The file that was read.
    pub path: String,
    /// The part that was asked for.
    pub content: String,
    /// Of the whole file, in bytes.
    pub size: u64,
    /// Whether `content` is less than the whole file.
    pub truncated: bool,
    /// How `content` spells the file's bytes.
    pub encoding: String,
    /// Present if some bytes were not valid in that encoding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<&'static str>,
}

impl Work for Input {
    fn action(&self, workspace: &Workspace) -> Result<Action, Failure> {
        workspace.target(&self.path).map(Action::Read)
    }

    fn run(self: Box<Self>, target: &Target, context: &Context) -> Result<Output, Failure> {
        let encoding = Encoding::named(&self.encoding)?;
        let as_text = matches!(encoding, Encoding::Utf8 | Encoding::Utf16 | Encoding::Latin1);
        if as_text && Format::of(&target.shown).is_some_and(|format| format != Format::Csv) {
            return Err(Failure::Failed(format!(
                "{} is not plain text; use read_document",
                target.text()
            )));
        }
        let lines = self.lines.filter(|&lines| lines > 0);
        let asked = self.max_bytes.filter(|&bytes| bytes > 0 && lines.is_none());
        let mut limit = asked.unwrap_or(context.workspace.max_output() as u64).min(MAX_TEXT_BYTES);
        if encoding == Encoding::Utf16 {
            limit -= limit % 2;
        }
        let Window { bytes, size, cut } = Window::read(&target.real, limit, self.from_end)
            .map_err(FileError::of("read", &target.shown))?;
        let is_utf8 = encoding == Encoding::Utf8;
        let bytes = if cut && is_utf8 { whole_characters(&bytes, self.from_end) } else { &bytes };
        let text = encoding.text(bytes);
        let content =
            lines.and_then(|lines| fewer_lines(&text, lines, self.from_end)).unwrap_or(&text);
        let damaged = is_utf8
            && content.contains(char::REPLACEMENT_CHARACTER)
            && str::from_utf8(bytes).is_err();
        Ok(Output::File(FileContent {
            path: target.text(),
            content: content.to_owned(),
            size,
            truncated: cut || content.len() < text.len(),
            encoding: self.encoding,
            warning: damaged
                .then_some("bytes that are not UTF-8 were replaced; name another encoding"),
        }))
    }
}

/// One end of a file.
pub struct Window {
    pub bytes: Vec<u8>,
    pub size: u64,
    pub cut: bool,
}

impl Window {
    pub fn read(path: &Path, limit: u64, from_end: bool) -> io::Result<Self> {
        // Before opening, which would wait for ever on a named pipe.
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(io::Error::other("it is a directory; use list_directory"));
        } else if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let size = metadata.len();
        let start = if from_end { size.saturating_sub(limit) } else { 0 };
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(start))?;
        let mut bytes = Vec::with_capacity(size.min(limit) as usize);
        file.by_ref().take(limit).read_to_end(&mut bytes)?;
        // Files under /proc claim to be empty, so the size cannot tell.
        Ok(Self { bytes, size, cut: start > 0 || file.read(&mut [0])? > 0 })
    }
}

/// Drops the character that a cut went through.
fn whole_characters(bytes: &[u8], from_end: bool) -> &[u8] {
    let whole = if from_end {
        bytes.get(bytes.iter().take(3).take_while(|&&byte| byte & 0xC0 == 0x80).count()..)
    } else {
        bytes.utf8_chunks().last().and_then(|last| bytes.strip_suffix(last.invalid()))
    };
    whole.unwrap_or(bytes)
}

/// The first or last `count` lines, if the text has more. A final line break starts no new line.
fn fewer_lines(text: &str, count: usize, from_end: bool) -> Option<&str> {
    let mut breaks = text.strip_suffix('\n').unwrap_or(text).match_indices('\n');
    if from_end {
        text.get(breaks.nth_back(count - 1)?.0 + 1..)
    } else {
        let head = text.get(..breaks.nth(count - 1)?.0)?;
        Some(head.strip_suffix('\r').unwrap_or(head))
    }
}
