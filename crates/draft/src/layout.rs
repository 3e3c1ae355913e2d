//! Writes a rules file, keeping the text, and so the comments, of whatever did not change.

use std::collections::HashMap;

use gatewright_rules::format::RulesFile;
use gatewright_rules::yaml;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value as Json;

const HEADER: &str = "# Rules drafted from the policy beside this file. Review and commit them.\n\
                      # Your edits, examples and own rules are kept when the policy is drafted again.\n";
const TABLE_COMMENT: &str = "# How agents-cli reads its options. Drafting rewrites this part.\n";

/// A top-level key or a rule, with the comments and blank lines above it.
#[derive(Default)]
struct Piece {
    above: String,
    body: String,
}

/// `earlier` is the file as it stands, as text and as read.
pub fn write(
    file: &RulesFile,
    earlier: Option<(&str, &RulesFile)>,
) -> Result<String, yaml::WriteError> {
    if let Some((text, old)) = earlier {
        if old == file {
            return Ok(text.to_owned());
        }
        // A layout that this cannot follow, such as anchors or flow style, is written afresh.
        let kept = assemble(file, &text.replace("\r\n", "\n"), old)?;
        if RulesFile::parse("", &kept).is_ok_and(|read| read == *file) {
            return Ok(if text.contains("\r\n") { kept.replace('\n', "\r\n") } else { kept });
        }
    }
    assemble(file, "", &RulesFile::default())
}

fn assemble(file: &RulesFile, old_text: &str, old: &RulesFile) -> Result<String, yaml::WriteError> {
    let (old_sections, trailer) = sections(old_text);
    let values = [old, file].map(|file| serde_json::to_value(file).unwrap_or(Json::Null));
    let mut text = String::new();
    for (key, fresh) in sections(&yaml::write(file)?).0 {
        let known = old_sections.get(&key);
        match (known, key.as_str()) {
            (Some(known), _) => text.push_str(&known.above),
            (None, "version") => text.push_str(HEADER),
            (None, "cli") => text.extend(["\n", TABLE_COMMENT]),
            (None, "name" | "description" | "rationale") => {}
            (None, _) => text.push('\n'),
        }
        let [before, after] = values.each_ref().map(|value| value.get(&key));
        let old_text = known.map_or("", |known| &known.body);
        text.push_str(&match key.as_str() {
            _ if known.is_some() && before == after => old_text.to_owned(),
            "rules" => list(&key, &file.rules, (old_text, &old.rules), |rule| &rule.id)?,
            "agent_rules" => {
                list(&key, &file.agent_rules, (old_text, &old.agent_rules), |rule| &rule.id)?
            }
            _ => fresh.body,
        });
    }
    Ok(text + &trailer)
}

fn list<Rule: PartialEq + Serialize>(
    key: &str,
    rules: &[Rule],
    (old_text, old): (&str, &[Rule]),
    id: fn(&Rule) -> &String,
) -> Result<String, yaml::WriteError> {
    let list = old_text.split_once('\n').map_or("", |(_, list)| list);
    let first_item = list.lines().find(|line| line.trim_start().starts_with('-'));
    let indent = first_item.and_then(|line| line.split('-').next()).unwrap_or("  ");
    let (pieces, _) = pieces(list, indent.len(), |line| {
        line.strip_prefix(indent).is_some_and(|rest| rest.starts_with('-'))
    });
    let known: HashMap<_, _> = old.iter().zip(&pieces).map(|known| (id(known.0), known)).collect();
    let mut text = format!("{key}:\n");
    for (place, rule) in rules.iter().enumerate() {
        let known = known.get(id(rule)).copied();
        let above = known.map_or("", |(_, piece)| &piece.above);
        let stays_close = place > 0 && known.is_some_and(|(known, _)| old.first() != Some(known));
        if place > 0 && !stays_close {
            text.push('\n');
        }
        text.push_str(if stays_close { above } else { above.trim_start_matches('\n') });
        match known.filter(|(old, _)| *old == rule) {
            Some((_, piece)) => text.push_str(&piece.body),
            None => text.extend(yaml::write(&[rule])?.lines().map(|line| {
                if line.is_empty() { "\n".to_owned() } else { format!("{indent}{line}\n") }
            })),
        }
    }
    Ok(text)
}

fn sections(text: &str) -> (IndexMap<String, Piece>, String) {
    let (pieces, trailer) = pieces(text, 0, |line| line.starts_with(char::is_alphabetic));
    (
        pieces
            .into_iter()
            .map(|piece| (piece.body.split(':').next().unwrap_or_default().to_owned(), piece))
            .collect(),
        trailer,
    )
}

/// Cuts text at the lines that start a piece. Also gives the comments after the last.
fn pieces(text: &str, indent: usize, starts_piece: impl Fn(&str) -> bool) -> (Vec<Piece>, String) {
    let (mut pieces, mut pending): (Vec<Piece>, String) = Default::default();
    for line in text.lines() {
        // A `#` further in may be a line of a file or a script.
        let is_between = line.trim().is_empty()
            || line
                .find('#')
                .is_some_and(|place| place <= indent && line.trim_start().starts_with('#'));
        if starts_piece(line) {
            pieces.push(Piece { above: std::mem::take(&mut pending), body: String::new() });
        }
        pending.extend([line, "\n"]);
        if !is_between && let Some(piece) = pieces.last_mut() {
            piece.body.push_str(&std::mem::take(&mut pending));
        }
    }
    (pieces, pending)
}
