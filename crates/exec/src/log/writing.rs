//! Masks a record, links it to the one before, and adds it to the log.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use gatewright_rules::secrets::{mask_text, mask_value};
use jiff::Timestamp;
use serde_json::{Map, Value};

use super::{FILE, Record, RuleRecord, chain, reading};
use crate::files::FileError;

/// A log that has grown past this gets a name with the time in it, and a new one is started.
const MAX_BYTES: u64 = 64 << 20;
/// The log itself cannot be the lock, since it is renamed.
const LOCK: &str = "decisions.lock";

/// The record as the log would have it.
pub fn masked(record: &Record) -> Record {
    let mut record = record.clone();
    // Every field is named, so that a new one does not compile until it is placed here.
    let Record {
        command,
        rules,
        deployments,
        version: _,
        time: _,
        user: _,
        source: _,
        project: _,
        outcome: _,
        rules_digest: _,
        risk: _,
        approved: _,
        tool: _,
        id: _,
        simulated_time: _,
        git: _,
        ci: _,
        ended: _,
    } = &mut record;
    *command = mask_text(command);
    for RuleRecord { message, values, waiver, id: _, outcome: _, overridden_by: _ } in rules {
        let waiver = waiver.iter_mut().flat_map(Map::values_mut).filter_map(|value| match value {
            Value::String(text) => Some(text),
            _ => None,
        });
        for text in values.values_mut().chain(waiver).chain([message]) {
            *text = mask_text(text);
        }
    }
    for deployed in deployments {
        deployed.settings.values_mut().for_each(|text| *text = mask_text(text));
        deployed
            .labels
            .iter_mut()
            .for_each(|(name, text)| *text = mask_text(mask_value(name, text)));
    }
    record
}

/// Masks a record and adds it to the log in `folder`. Any number of processes may do so at once.
pub fn append(folder: &Path, record: &Record) -> Result<(), FileError> {
    append_rotating(folder, record, MAX_BYTES)
}

/// Like [`append`], with a new file once the log has `max_bytes`.
pub fn append_rotating(folder: &Path, record: &Record, max_bytes: u64) -> Result<(), FileError> {
    let path = folder.join(FILE);
    let write = || {
        let record = serde_json::to_string(&masked(record))?;
        fs::create_dir_all(folder)?;
        let lock = open(&folder.join(LOCK))?;
        lock.lock()?;
        let written = append_locked(folder, &path, &record, max_bytes);
        // Closing is not enough while a child that another thread is starting shares the file.
        lock.unlock().and(written)
    };
    write().map_err(FileError::of("write", &path))
}

fn append_locked(folder: &Path, path: &Path, record: &str, max_bytes: u64) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|log| log.len() >= max_bytes) {
        let time = format!("{:.9}", Timestamp::now()).replace(['-', ':'], "");
        let name = format!("decisions-{time}.jsonl");
        fs::rename(path, folder.join(name))?;
    }
    let mut file = open(path)?;
    let mut last = last_line(&mut file)?;
    // A crash or a full disk may have cut the last record short.
    let start = if last.is_empty() || last.ends_with(b"\n") { "" } else { "\n" };
    if last.is_empty()
        && let Some(older) = reading::files_in(folder).iter().rfind(|file| *file != path)
    {
        last = last_line(&mut File::open(older)?)?;
    }
    file.write_all(format!("{start}{}\n", chain::linked(record, chain::tidied(&last))).as_bytes())
}

fn open(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).append(true).create(true).open(path)
}

/// With its line end, and any blank lines after it.
fn last_line(file: &mut File) -> io::Result<Vec<u8>> {
    let (length, mut wanted) = (file.metadata()?.len(), 4096);
    loop {
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(length.saturating_sub(wanted)))?;
        file.read_to_end(&mut tail)?;
        match tail.trim_ascii_end().iter().rposition(|byte| *byte == b'\n') {
            Some(end) => return Ok(tail.split_off(end + 1)),
            None if wanted >= length => return Ok(tail),
            None => wanted *= 8,
        }
    }
}
