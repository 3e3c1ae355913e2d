//! Keeps a tab, the stored draft and the project's files in step. No writer replaces another's work.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use gatewright_web::Reply;
use serde::Deserialize;
use serde_json::json;

use super::desk::Desk;
use super::drafts::{Choices, Draft, Drafts};
use super::folder::Pair;
use super::starters::{self, Starter};
use super::text::{Merged, Text};

/// A draft that was left alone for this long is worth going back to.
const PAUSE: Duration = Duration::from_secs(600);

/// Which draft is meant.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub enum Name {
    Own(Pair),
    Starter(&'static Starter),
}

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match starters::ALL.iter().find(|starter| starter.name == name) {
            Some(starter) => Ok(Self::Starter(starter)),
            None => name.try_into().map(Self::Own),
        }
    }
}

impl Name {
    pub fn text(self) -> &'static str {
        match self {
            Self::Own(pair) => pair.policy,
            Self::Starter(starter) => starter.name,
        }
    }

    /// The files that it is saved in.
    pub fn pair(self) -> Pair {
        match self {
            Self::Own(pair) => pair,
            Self::Starter(_) => Pair::default(),
        }
    }

    /// The draft before anyone has edited it. `disk` is absent if the files cannot be read.
    fn untouched(self, disk: Option<&Text>) -> Draft {
        let of = |starter: &Starter| Draft {
            text: Text { policy: starter.policy.to_owned(), rules: String::new() },
            base: Text::default(),
        };
        match (self, disk) {
            (Self::Starter(starter), _) => of(starter),
            (Self::Own(pair), Some(disk))
                if pair == Pair::default() && *disk == Text::default() =>
            {
                of(&starters::FIRST)
            }
            _ => {
                let text = disk.cloned().unwrap_or_default();
                Draft { base: text.clone(), text }
            }
        }
    }
}

#[derive(Deserialize)]
pub struct Request {
    name: Name,
    /// Absent when a tab opens the draft.
    edit: Option<Edit>,
}

#[derive(Deserialize)]
struct Edit {
    /// What the tab and the server last agreed on.
    from: Text,
    to: Text,
}

/// Stores a tab's edit, takes in what others have changed, and gives the text if it is news.
pub fn sync(desk: &Desk, Request { name, edit }: Request) -> Result<Reply> {
    let mut drafts = desk.drafts();
    let disk = desk.folder.read(name.pair());
    let stored = drafts.draft(name.text())?;
    let other = if stored.is_some() { "in another tab" } else { "on disk" };
    let before = stored.unwrap_or_else(|| name.untouched(disk.as_ref().ok()));
    let mut draft = before.clone();
    if let Some(Edit { from, to }) = &edit {
        draft.text = match *from == before.text {
            true => to.clone(),
            false => take_in(&mut drafts, name, to, [from, &before.text], other)?,
        };
    }
    if let (Name::Own(_), Ok(disk)) = (name, &disk)
        && *disk != draft.base
    {
        draft.text = take_in(&mut drafts, name, &draft.text, [&draft.base, disk], "on disk")?;
        draft.base = disk.clone();
    }
    if draft != before {
        if let Some(why) = reason_to_keep(&before.text, &draft.text, drafts.rest(name.text())) {
            drafts.set_aside(name.text(), &before.text, why)?;
        }
        drafts.put(name.text(), &draft)?;
    }
    let is_news = edit.is_none_or(|edit| edit.to != draft.text);
    Ok(Reply::Json(json!({
        "file": name.pair().policy,
        "text": is_news.then_some(&draft.text),
        "disk": disk.as_ref().ok().map(Text::digest),
        "unreadable": disk.err().map(|error| error.to_string()),
        "notices": drafts.notices,
    })))
}

/// Merges a change that was made `place`, and says so.
fn take_in(
    drafts: &mut Drafts,
    name: Name,
    mine: &Text,
    [base, theirs]: [&Text; 2],
    place: &str,
) -> Result<Text> {
    let Merged { text, mut clashes } = mine.merged(base, theirs);
    if text == *mine {
        return Ok(text);
    }
    drafts.set_aside(name.text(), mine, &format!("Before a change {place} was taken in"))?;
    let what = match (base.policy == theirs.policy, name) {
        (true, Name::Own(pair)) => pair.rules,
        _ => name.text(),
    };
    let beside = if mine == base { "" } else { ", beside your own" };
    if !clashes.is_empty() {
        clashes.push("What you had is under Earlier versions.".to_owned());
    }
    let news = format!("`{what}` changed {place}. The change is now here{beside}.");
    drafts.notices.push([vec![news], clashes].concat().join(" "));
    Ok(text)
}

fn reason_to_keep(old: &Text, new: &Text, rest: Option<Duration>) -> Option<&'static str> {
    let rules = |text: &Text| text.rules.matches("- id:").count();
    let lines: HashSet<&str> = new.policy.lines().collect();
    // Two lines that were joined are still there.
    let is_gone = |line: &&str| !lines.contains(line) && !new.policy.contains(line);
    if rules(new) < rules(old) {
        Some("Before a rule was removed")
    } else if old.policy.lines().filter(is_gone).nth(1).is_some()
        || new.policy.len() < old.policy.len() / 2
    {
        Some("Before a passage was removed")
    } else {
        (rest > Some(PAUSE)).then_some("As it was left")
    }
}

#[derive(Deserialize)]
pub struct Named {
    name: Name,
}

/// What one can go back to: the draft as it started, and its earlier versions.
pub fn earlier(desk: &Desk, Named { name }: Named) -> Result<Reply> {
    let start = name.untouched(desk.folder.read(name.pair()).ok().as_ref());
    let why = if start.text == start.base { "As it is on disk" } else { "The example as it came" };
    let mut versions =
        vec![json!({"why": why, "policy": start.text.policy, "rules": start.text.rules})];
    versions.extend(desk.drafts().earlier(name.text())?.iter().map(|earlier| json!(earlier)));
    Ok(Reply::Json(json!({"versions": versions})))
}

/// Remembers the choices that are given, and keeps the others.
pub fn choose(desk: &Desk, given: Choices) -> Result<Reply> {
    let mut drafts = desk.drafts();
    let Choices { open, model, hosts } = drafts.choices()?;
    let (open, model, hosts) = (given.open.or(open), given.model.or(model), given.hosts.or(hosts));
    drafts.choose(&Choices { open, model, hosts })?;
    Ok(Reply::Json(json!({})))
}
