//! `log --verify`

use std::path::PathBuf;

use anyhow::Result;
use gatewright_exec::log::chain::{self, Break};
use serde_json::json;

use crate::exit::Exit;
use crate::output::{self, BAD, GOOD, count, one_line};

const LIMITS: &str = "\
Keep the head where the log's owner cannot change it, and pass it as --head next time. Without that, a chain \
cannot show that records were cut from its end, or that all of it was written anew. It never shows a deploy \
that went round the gate, or that a record was true when it was written.";

pub fn run(files: &[PathBuf], are_collected: bool, heads: &[String], json: bool) -> Result<Exit> {
    let checked = chain::check(files, are_collected, heads)?;
    if json {
        output::json(
            &json!({"whole": checked.is_whole(), "head": checked.heads.last(), "chain": checked}),
        );
        return Ok(Exit::done_if(checked.is_whole()));
    }
    for Break { file, line, cause, .. } in &checked.breaks {
        say!("{BAD}BROKEN{BAD:#} {}:{line}: {cause}.", one_line(&file.to_string_lossy()));
    }
    for head in &checked.missing {
        say!(
            "{BAD}BROKEN{BAD:#}: no record has the head {}, so the log was cut short or written anew.",
            one_line(head)
        );
    }
    if checked.is_whole() {
        say!(
            "{GOOD}Whole{GOOD:#}: {} chained, and none edited or removed.",
            count(checked.chained.try_into()?, "record")
        );
        if checked.unchained > 0 {
            say!(
                "No chain covers {}: older than chains, or cut short by a crash.",
                count(checked.unchained.try_into()?, "line")
            );
        }
        checked.heads.iter().for_each(|head| say!("Head: {head}"));
        say!("{LIMITS}");
    }
    Ok(Exit::done_if(checked.is_whole()))
}
