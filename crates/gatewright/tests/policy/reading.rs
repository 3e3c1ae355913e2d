//! Drafts a document in this process, against the real CLI's commands and flags.

use std::sync::LazyLock;

use gatewright_draft::phrasebook::Phrasebook;
use gatewright_draft::{Draft, Drafted, Options, SentenceStatus, Target};
use gatewright_rules::format::RulesFile;
use gatewright_rules::options::OptionTable;

use super::*;

pub const DEFINITIONS: &str = "Production is `shop-prod`. Staging is `shop-stg`. Times are UTC. Tests are run with `make test`.\n\n";

pub static BOOK: LazyLock<Phrasebook> = LazyLock::new(|| Phrasebook::built_in().unwrap());

static TABLE: LazyLock<OptionTable> = LazyLock::new(|| {
    let commands =
        "[deploy, publish.gemini-enterprise, scaffold.create, eval.run, eval.grade, lint]";
    let scratch =
        hand_written(&format!("rules: [{{id: any, commands: {commands}, require: 'true'}}]"));
    RulesFile::parse(RULES, &scratch.read(RULES)).unwrap().cli
});

pub fn draft_with(policy: &str, earlier: Option<&str>, options: Options) -> Drafted {
    let target = Target { table: &TABLE, reserved: &["login"] };
    let earlier = earlier.map(|text| (RULES, text));
    let draft = Draft::with_options(&BOOK, target, policy, earlier, options).unwrap();
    draft
        .finish(&|_, _, _| gatewright_rules::ScriptRun { passed: true, summary: String::new() })
        .unwrap()
}

pub fn draft(policy: &str) -> Drafted {
    draft_with(policy, None, Options::default())
}

pub fn redraft(policy: &str, earlier: &Drafted) -> Drafted {
    draft_with(policy, Some(&earlier.text), Options::default())
}

/// The read-back of every rule, or `declined` if some sentence is not enforced.
pub fn meaning(drafted: &Drafted) -> String {
    if drafted.sentences.iter().any(|sentence| sentence.status == SentenceStatus::NotEnforced) {
        return "declined".to_owned();
    }
    let rules = drafted.sentences.iter().flat_map(|sentence| &sentence.rules);
    rules.map(|rule| rule.means.as_str()).collect::<Vec<_>>().join(" ")
}

pub fn samples() -> Vec<String> {
    BOOK.topics().into_iter().flat_map(|topic| topic.samples).collect()
}

/// Each document of a corpus, with the read-back on the `=` line above it. `\n` breaks a line.
pub fn corpus(text: &str) -> Vec<(String, &str)> {
    let (mut documents, mut expected) = (Vec::new(), "");
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")) {
        match line.strip_prefix("= ") {
            Some(next) => expected = next,
            None => documents.push((line.replace("\\n", "\n"), expected)),
        }
    }
    documents
}

pub fn assert_read_as_labelled(text: &str, read: impl Fn(&str) -> Drafted) {
    let mut misread = String::new();
    for (document, expected) in corpus(text) {
        let found = meaning(&read(&document));
        if found != expected {
            misread += &format!("{document}\n    {found}\n");
        }
    }
    assert!(misread.is_empty(), "{misread}");
}
