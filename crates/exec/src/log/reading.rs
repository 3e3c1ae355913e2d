//! Reads logs a line at a time.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::{FILE, Record, VERSION, chain};
use crate::files::{FileError, MAX_TEXT_BYTES};

/// The log in a folder and the files that it has rotated, the oldest first.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let names = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|it| it.file_name().into_string().ok());
    let is_log =
        |name: &String| name == FILE || name.starts_with("decisions-") && name.ends_with("Z.jsonl");
    let mut files: Vec<PathBuf> = names.filter(is_log).map(|name| folder.join(name)).collect();
    files.sort();
    files
}

/// A file that was collected, or each `.jsonl` file at any depth in a folder of them.
pub fn files_at(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else { return vec![path.to_owned()] };
    let is_wanted = |entry: &std::fs::DirEntry| {
        entry.file_type().is_ok_and(|kind| kind.is_dir())
            || entry.path().extension().is_some_and(|end| end.eq_ignore_ascii_case("jsonl"))
    };
    let mut files: Vec<PathBuf> =
        entries.flatten().filter(is_wanted).flat_map(|entry| files_at(&entry.path())).collect();
    files.sort();
    files
}

/// Calls `each` with the number and the text of every line of a file that is not blank.
pub(super) fn lines(path: &Path, mut each: impl FnMut(u64, &[u8])) -> Result<(), FileError> {
    let mut read = || {
        let (mut file, mut line) = (BufReader::new(File::open(path)?), Vec::new());
        for number in 1.. {
            if !next_line(&mut file, &mut line)? {
                break;
            }
            if let text @ [_, ..] = chain::tidied(&line) {
                each(number, text);
            }
        }
        Ok(())
    };
    read().map_err(FileError::of("read", path))
}

/// False at the end of the file.
fn next_line(file: &mut BufReader<File>, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    let length = file.take(MAX_TEXT_BYTES).read_until(b'\n', line)?;
    if line.starts_with(b"\xff\xfe") || line.starts_with(b"\xfe\xff") {
        return Err(io::Error::other("it is not UTF-8 text; save it as UTF-8"));
    }
    Ok(length > 0)
}

/// The records of some logs, in the order of their files, read one at a time.
pub struct Reader {
    waiting: VecDeque<PathBuf>,
    open: Option<(PathBuf, BufReader<File>)>,
    line: Vec<u8>,
    mention: Option<String>,
    unreadable: u64,
}

/// Opens the log in `folder`, oldest record first. A log that does not exist yet is empty.
pub fn read(folder: &Path) -> Result<Reader, FileError> {
    Ok(Reader::of(files_in(folder)))
}

impl Reader {
    pub fn of(files: Vec<PathBuf>) -> Self {
        Self { waiting: files.into(), open: None, line: Vec::new(), mention: None, unreadable: 0 }
    }

    /// Passes over the lines that lack this text, without reading them as records.
    pub fn mentioning(self, text: &str) -> Self {
        Self { mention: Some(text.to_owned()), ..self }
    }

    /// How many lines were skipped so far because they are damaged or of a newer version.
    pub fn unreadable(&self) -> u64 {
        self.unreadable
    }

    /// False once every file is read.
    fn advance(&mut self) -> Result<bool, FileError> {
        loop {
            if let Some((path, mut file)) = self.open.take()
                && next_line(&mut file, &mut self.line).map_err(FileError::of("read", &path))?
            {
                self.open = Some((path, file));
                return Ok(true);
            }
            let Some(path) = self.waiting.pop_front() else { return Ok(false) };
            let file = File::open(&path).map_err(FileError::of("read", &path))?;
            self.open = Some((path, BufReader::new(file)));
        }
    }
}

impl Iterator for Reader {
    type Item = Result<Record, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.advance() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err(error)),
            }
            let text = String::from_utf8_lossy(chain::tidied(&self.line));
            if text.is_empty() || self.mention.as_ref().is_some_and(|wanted| !text.contains(wanted))
            {
                continue;
            }
            match serde_json::from_str::<Record>(&text) {
                Ok(record) if record.version <= VERSION => return Some(Ok(record)),
                _ => self.unreadable += 1,
            }
        }
    }
}
