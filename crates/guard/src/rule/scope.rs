//! Where a rule holds: on some branches, in some folders, or under a condition.

use std::path::{Path, PathBuf};

use gatewright_rules::agents::Condition;
use serde_json::{Value, json};

use super::call::{Call, within};
use super::commits::Commit;
use super::git::{Git, branch_at};
use super::pushes::{self, Destination};
use super::{Branches, Hit, Match, Place, texts};
use crate::effects::Run;
use crate::unknown;

#[derive(Debug)]
pub struct Scope {
    /// The folder that the rule's paths start from.
    pub root: PathBuf,
    /// One that starts with `!` stands for any other.
    pub branches: Vec<String>,
    pub folders: Vec<Place>,
    pub condition: Option<String>,
}

impl Scope {
    /// The hit, made no more certain than its being in scope is.
    pub(super) fn narrow(&self, mut hit: Hit, call: Call) -> Hit {
        let run = hit.run.and_then(|place| call.effects.runs.get(place));
        if run.is_some_and(|run| !run.is_certain) {
            hit.certainty = hit.certainty.min(Match::Maybe);
        }
        let folder = folder_of(&hit, run, call);
        for check in [Self::in_folders, Self::on_branches, Self::under_condition] {
            if hit.certainty == Match::No {
                break;
            }
            match check(self, &mut hit, folder.as_deref(), call) {
                Ok(answer) => hit.certainty = hit.certainty.min(answer),
                Err(cause) => {
                    hit.certainty = Match::Maybe;
                    hit.description += &format!(" (the rule may apply: {cause})");
                }
            }
        }
        hit
    }

    fn in_folders(&self, _: &mut Hit, folder: Option<&Path>, _: Call) -> Result<Match, String> {
        if self.folders.is_empty() {
            return Ok(Match::Yes);
        }
        let folder = folder.and_then(Path::to_str).ok_or(NO_FOLDER)?;
        Ok(if self.folders.iter().any(|place| place.covers(folder)) {
            Match::Yes
        } else {
            Match::No
        })
    }

    fn on_branches(
        &self,
        hit: &mut Hit,
        folder: Option<&Path>,
        call: Call,
    ) -> Result<Match, String> {
        if self.branches.is_empty() {
            return Ok(Match::Yes);
        }
        let Some(top) = call.around.top(folder.ok_or(NO_FOLDER)?) else {
            return if hit.run.is_some() {
                Err("it is in no repository yet".to_owned())
            } else {
                Ok(Match::No)
            };
        };
        let branch = branch_at(call, &top, hit.run.unwrap_or(usize::MAX))?;
        let (others, mut named): (Vec<String>, Vec<String>) =
            self.branches.iter().cloned().partition(|name| name.starts_with('!'));
        named.extend(named.is_empty().then(|| "*".to_owned()));
        let except = others.iter().map(|name| name.trim_start_matches('!').to_owned()).collect();
        hit.description += &format!(" on the branch {}", unknown::shown(&branch));
        Ok(Branches { named, except }.hold(&branch))
    }

    fn under_condition(
        &self,
        hit: &mut Hit,
        _: Option<&Path>,
        call: Call,
    ) -> Result<Match, String> {
        let Some(source) = &self.condition else { return Ok(Match::Yes) };
        let world =
            call.around.world(&self.root).ok_or("its condition cannot be worked out here")?;
        let condition = Condition::new(source)?;
        let mut found = Ok(Match::No);
        for request in self.requests(source, hit, call)? {
            if let Some(field) = unknown_field(source, &request) {
                found = Err(format!("the {field} is only known at run time"));
            } else if condition.holds(request, &*world)? {
                return Ok(Match::Yes);
            }
        }
        found
    }

    /// The hit's request, or for a push one for each branch that it goes to.
    fn requests(&self, source: &str, hit: &Hit, call: Call) -> Result<Vec<Value>, String> {
        let run = hit.run.and_then(|place| call.effects.runs.get(place));
        let mut requests = Vec::new();
        if source.contains("request.branch")
            && let Some(push) = run.and_then(Git::of).filter(|git| git.is("push"))
        {
            for Destination { branch, .. } in pushes::destinations(&push, call)? {
                requests.push(self.request(source, hit, &branch, call)?);
            }
        }
        if requests.is_empty() {
            requests.push(self.request(source, hit, "", call)?);
        }
        Ok(requests)
    }

    /// What is slow to find is filled in only if the condition names it. The hit's own facts win.
    fn request(&self, source: &str, hit: &Hit, branch: &str, call: Call) -> Result<Value, String> {
        let run = hit.run.and_then(|place| call.effects.runs.get(place));
        let tool = call.effects.tool.as_ref();
        if source.contains("arguments") && run.is_some_and(Run::has_unknown_arguments) {
            return Err("an argument is only known at run time".to_owned());
        }
        let mut facts = vec![
            ("program", json!(run.map_or("", |run| &run.name))),
            ("arguments", json!(run.map_or(&[][..], |run| &run.arguments))),
            ("tool", json!(tool.map_or("", |tool| &tool.name))),
            ("input", tool.map_or(json!({}), |tool| tool.input.clone())),
            ("files", json!([])),
            ("branch", json!(unknown::shown(branch))),
        ];
        facts.extend(["path", "host", "message"].map(|name| (name, json!(""))));
        if let Some(git) = run.and_then(Git::of) {
            let text = texts::written_by(&git, call).into_iter().next();
            facts.extend(text.map(|it| ("message", json!(unknown::shown(&it.text)))));
            if git.is("commit") && source.contains("files") {
                let files = Commit::of(&git, call)?.files;
                facts.push(("files", files.into_iter().map(|file| file.path).collect()));
            }
        }
        facts.extend(hit.facts.iter().cloned());
        let shown = |(name, value): (&str, Value)| {
            let inside = match (name, value.as_str()) {
                ("path", Some(path)) => within(&self.root, path),
                _ => None,
            };
            (name.to_owned(), inside.map_or(value, Value::from))
        };
        Ok(Value::Object(facts.into_iter().map(shown).collect()))
    }
}

const NO_FOLDER: &str = "its folder is only known at run time";

/// A field that the condition reads, and of which not even the start is known.
fn unknown_field(source: &str, request: &Value) -> Option<&'static str> {
    let mark = unknown::shown(unknown::ANY);
    ["branch", "message", "host"].into_iter().find(|field| {
        let text = request.get(field).and_then(Value::as_str).unwrap_or_default();
        text.starts_with(&mark) && source.contains(&format!("request.{field}"))
    })
}

/// Where the thing is done: where its file is, else where its command acts.
fn folder_of(hit: &Hit, run: Option<&Run>, call: Call) -> Option<PathBuf> {
    let path = hit.facts.iter().find(|(name, _)| *name == "path").and_then(|(_, it)| it.as_str());
    let (Some(run), None) = (run, path) else {
        return path.map(Path::new).or(call.folder()).map(Path::to_owned);
    };
    match Git::of(run) {
        Some(git) => git.folder,
        None => call.folder_of(run),
    }
}
