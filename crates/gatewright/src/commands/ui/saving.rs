//! Saving a draft to the project: first what would change, and then exactly that.

use anyhow::{Result, ensure};
use gatewright_web::Reply;
use serde::Deserialize;
use serde_json::{Value, json};
use similar::{DiffOp, DiffTag, group_diff_ops};

use super::desk::Desk;
use super::document::Document;
use super::drafts::Draft;
use super::syncing::Name;
use super::text::{self, Text};

/// The lines shown on each side of a change.
const CONTEXT: usize = 2;

#[derive(Deserialize)]
pub struct Request {
    name: Name,
    #[serde(flatten)]
    document: Document,
    /// What `changes` gave, which stands for the files as they were and as they will be.
    seen: Option<String>,
}

struct Change {
    disk: Text,
    new: Text,
}

impl Change {
    fn of(desk: &Desk, request: &Request) -> Result<Self> {
        let document = Document { file: request.name.pair(), ..request.document.clone() };
        Ok(Self { new: document.to_save(desk)?, disk: desk.folder.read(document.file)? })
    }

    fn digest(&self) -> String {
        self.disk.digest() + &self.new.digest()
    }
}

pub fn changes(desk: &Desk, request: Request) -> Result<Reply> {
    let (pair, change) = (request.name.pair(), Change::of(desk, &request)?);
    let both = pair.with(&change.disk).into_iter().zip(pair.with(&change.new));
    let files = both.filter(|(old, new)| old != new).map(|((name, old), (_, new))| {
        json!({"name": name, "new": !desk.folder.has(name), "hunks": hunks(old, new)})
    });
    Ok(Reply::Json(json!({"files": files.collect::<Vec<_>>(), "seen": change.digest()})))
}

/// Each line starts with `+`, `-` or a space.
fn hunks(old: &str, new: &str) -> Vec<Value> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let hunk = |group: Vec<DiffOp>| {
        let mut lines = Vec::new();
        let mut add = |sign: char, added: Option<&[&str]>| {
            let added = added.unwrap_or_default().iter();
            lines.extend(added.map(|line| format!("{sign}{}", line.trim_end_matches('\n'))));
        };
        for (tag, before, after) in group.iter().map(DiffOp::as_tag_tuple) {
            if tag == DiffTag::Equal {
                add(' ', old.get(before));
            } else {
                add('-', old.get(before));
                add('+', new.get(after));
            }
        }
        json!({"line": group.first().map(|first| first.new_range().start + 1), "lines": lines})
    };
    group_diff_ops(text::differences(&old, &new), CONTEXT).into_iter().map(hunk).collect()
}

pub fn save(desk: &Desk, request: Request) -> Result<Reply> {
    let mut drafts = desk.drafts();
    let (pair, change) = (request.name.pair(), Change::of(desk, &request)?);
    let own = drafts.draft(pair.policy)?;
    let is_behind = matches!(request.name, Name::Own(_))
        && own.as_ref().is_some_and(|own| own.base != change.disk);
    if is_behind || request.seen != Some(change.digest()) {
        return Ok(Reply::Json(json!({"saved": false})));
    }
    ensure!(!change.new.policy.trim().is_empty(), "an empty policy is not saved");
    let Change { disk, new } = change;
    drafts.set_aside(pair.policy, &disk, "On disk, before saving")?;
    // Drafting may have dropped rules from it, and an example takes its place altogether.
    if let Some(own) = own.filter(|own| own.text != new) {
        drafts.set_aside(pair.policy, &own.text, "The draft, before saving")?;
    }
    desk.folder.write(pair, &disk, &new)?;
    drafts.put(pair.policy, &Draft { base: new.clone(), text: new })?;
    Ok(Reply::Json(json!({"saved": true})))
}
