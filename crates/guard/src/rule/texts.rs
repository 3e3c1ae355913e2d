//! The commit messages, pull requests, issues and tags that a call would write.

use gatewright_rules::agents::MessageKind;

use super::call::Call;
use super::git::Git;
use super::{Hit, Match, tools};
use crate::effects::Run;
use crate::unknown;

pub struct Text<'a> {
    pub kind: MessageKind,
    /// It may hold unknown words.
    pub text: String,
    /// False for a comment, and for what is added to a message that git writes.
    pub is_whole: bool,
    run: Option<&'a Run>,
}

impl Text<'_> {
    /// `fault` continues "a commit message that …".
    pub fn hit(&self, certainty: Match, fault: &str) -> Hit {
        // The command would only repeat the text, which may be long.
        let program = self.run.and_then(Git::of).map(|git| (&git.run.name, git.subcommand));
        let subject =
            program.map_or("The call".to_owned(), |(name, does)| format!("`{name} {does}`"));
        let article = if self.kind == MessageKind::Issue { "" } else { "a " };
        let description = format!("{subject} writes {article}{} that {fault}", self.kind.name());
        let hit = Hit::new(certainty, description).with("message", unknown::shown(&self.text));
        Hit { run: self.run.map(Run::place), ..hit }
    }
}

pub fn all(call: Call) -> Vec<Text> {
    let mut texts: Vec<Text> = Git::all(call).flat_map(|git| written_by(&git, call)).collect();
    let by_tools = [
        (tools::COMMITS, "message|commit_message", MessageKind::Commit),
        (tools::PULL_REQUESTS, "title", MessageKind::PrTitle),
        (tools::PULL_REQUESTS, "body|description", MessageKind::PrBody),
        (tools::ISSUES, "title", MessageKind::Issue),
        (tools::ISSUES, "body|description", MessageKind::Issue),
    ];
    for (names, fields, kind) in by_tools {
        let text = tools::field(call.effects, names, fields).map(str::to_owned);
        let is_whole = kind != MessageKind::Issue;
        texts.extend(text.map(|text| Text { kind, text, is_whole, run: None }));
    }
    texts
}

pub fn written_by<'a>(git: &Git<'a>, call: Call) -> Vec<Text<'a>> {
    let from_file = |path: &str| match path {
        "-" | "/dev/stdin" => git.run.input.clone(),
        _ => (git.folder.as_ref().and_then(|folder| call.content(folder, path)))
            .unwrap_or_else(|| unknown::ANY.to_owned()),
    };
    let given = |options: &str, file_options: &str| -> Vec<String> {
        let typed = git.values(options).into_iter().map(str::to_owned);
        typed.chain(git.values(file_options).into_iter().map(from_file)).collect()
    };
    let message = || given("-m|--message", "-F|--file");
    let title = || given("-t|--title|--subject", "");
    let body = || match git.run.name.as_str() {
        "gh" => given("-b|--body", "-F|--body-file"),
        _ => given("-d|--description|-m|--message", ""),
    };
    let parts = match git.subcommand.as_str() {
        "commit" => {
            let is_whole = !message().is_empty() && !git.has("--fixup|--squash");
            let trailers = git.values("--trailer").into_iter().map(|trailer| {
                if trailer.contains(':') {
                    trailer.to_owned()
                } else {
                    trailer.replacen('=', ": ", 1)
                }
            });
            let sign_off = git.has("-s|--signoff").then(|| "Signed-off-by: you".to_owned());
            let all = message().into_iter().chain(trailers).chain(sign_off);
            vec![(MessageKind::Commit, all.collect(), is_whole)]
        }
        "merge" => vec![(MessageKind::Commit, message(), false)],
        "pr merge" => vec![(MessageKind::Commit, [title(), body()].concat(), false)],
        "tag" if !git.has("-l|--list|-d|--delete|-v|--verify|--contains|--points-at") => {
            let name = git.operands().into_iter().take(1).map(str::to_owned);
            vec![(MessageKind::Tag, name.chain(message()).collect(), true)]
        }
        "pr create" | "pr edit" => {
            vec![(MessageKind::PrTitle, title(), true), (MessageKind::PrBody, body(), true)]
        }
        "pr comment" | "pr review" => vec![(MessageKind::PrBody, body(), false)],
        "issue create" | "issue edit" | "issue comment" => {
            vec![(MessageKind::Issue, [title(), body()].concat(), git.is("issue create"))]
        }
        _ => Vec::new(),
    };
    let written = parts.into_iter().filter(|(_, paragraphs, _)| !paragraphs.is_empty());
    written
        .map(|(kind, paragraphs, is_whole)| {
            let text = paragraphs.join("\n\n").replace("\r\n", "\n").trim().to_owned();
            Text { kind, text, is_whole, run: Some(git.run) }
        })
        .collect()
}
