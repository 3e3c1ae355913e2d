//! What drafting made of each sentence.

use std::collections::HashSet;

use gatewright_rules::agents::AgentRule;
use gatewright_rules::format::{AddedCommand, Rule, RulesFile};
use gatewright_rules::words;
use indexmap::IndexMap;
use serde::Serialize;

use crate::definitions::Question;
use crate::draft::State;
use crate::fingerprint;
use crate::reader::{Finding, Statement};

#[derive(Debug, Serialize)]
pub struct Drafted {
    pub sentences: Vec<SentenceReport>,
    /// What was removed or kept, and why.
    pub notes: Vec<String>,
    pub flips: Vec<Flip>,
    /// Whether the text differs from the rules file as it stands.
    #[serde(rename = "changed")]
    pub is_changed: bool,
    /// The new rules file.
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub file: RulesFile,
}

#[derive(Debug, Serialize)]
pub struct SentenceReport {
    pub line: usize,
    pub text: String,
    pub status: SentenceStatus,
    /// Whether its rules were drafted in this run.
    #[serde(rename = "new")]
    pub is_new: bool,
    pub rules: Vec<ReadBack>,
    /// Why it is not enforced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// A rewording that keeps the writer's values, and that the phrasebook reads.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nearest: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reserved_command: Option<String>,
    /// Where it holds, as in "in production".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    /// The labels, reasons and remarks that its rules do not depend on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub set_aside: Vec<String>,
    /// The read-back of a definition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub defines: Option<String>,
    /// The definition that it waits for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Question>,
    /// Whether it names anything that a rule could check.
    #[serde(rename = "checkable")]
    pub is_checkable: bool,
    /// The ids of earlier rules that stay, because it may be their new wording.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keeps: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SentenceStatus {
    Enforced,
    NotEnforced,
    /// Marked by the author as no rule.
    Prose,
    Definition,
    Background,
}

impl SentenceStatus {
    /// Whether the sentence is a rule, enforced or not.
    pub fn is_a_rule(self) -> bool {
        matches!(self, Self::Enforced | Self::NotEnforced)
    }
}

/// A rule, or an added command, in plain words.
#[derive(Debug, Default, Serialize)]
pub struct ReadBack {
    pub id: String,
    pub means: String,
    /// `phrasebook`, `model` or `hand`.
    pub by: String,
    /// What is really enforced, where the plain words are a model's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub logic: Option<String>,
    /// Code that a person should read before it is committed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
    /// The files that decide the rule, which an agent must ask to change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub safeguards: Vec<String>,
    /// The files that the rule looks over, which an agent may edit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inspects: Vec<String>,
}

/// An example on which a redrafted rule disagrees with the rule that it replaced.
#[derive(Debug, PartialEq, Serialize)]
pub struct Flip {
    pub rule: String,
    pub run: String,
    pub now_objects: bool,
    pub message: String,
}

impl Drafted {
    pub fn not_enforced(&self) -> impl Iterator<Item = &SentenceReport> {
        self.sentences.iter().filter(|sentence| sentence.status == SentenceStatus::NotEnforced)
    }

    /// Whether the policy has lost all its rules, and the file, which still has them, was left alone.
    pub fn is_emptied(&self) -> bool {
        fingerprint::has_drafts(&self.file)
            && self.file.extends.is_empty()
            && !self.sentences.iter().any(|sentence| sentence.status.is_a_rule())
    }

    /// Every rule of the file, whether or not a sentence stands for it.
    pub fn read_backs(&self) -> Vec<ReadBack> {
        self.read_backs_where(|_| true)
    }

    /// The rules that no sentence stands for: inherited, written by hand, or outliving their own.
    pub fn unlisted(&self) -> Vec<ReadBack> {
        let listed = self.sentences.iter().flat_map(|sentence| &sentence.rules);
        let listed: HashSet<&String> = listed.map(|rule| &rule.id).collect();
        self.read_backs_where(|id| !listed.contains(id))
    }

    fn read_backs_where(&self, is_wanted: impl Fn(&String) -> bool) -> Vec<ReadBack> {
        let RulesFile { rules, agent_rules, waiver_limits, .. } = &self.file;
        (rules.iter().filter(|it| is_wanted(&it.id)).map(ReadBack::of_rule))
            .chain(agent_rules.iter().filter(|it| is_wanted(&it.id)).map(ReadBack::of_agent_rule))
            .chain(waiver_limits.iter().filter(|it| is_wanted(&it.id)).map(ReadBack::of_limit))
            .collect()
    }

    /// Each missing definition once, with the lines of the sentences that wait for it.
    pub fn questions(&self) -> Vec<(&Question, Vec<usize>)> {
        let mut questions: IndexMap<&String, (&Question, Vec<usize>)> = IndexMap::new();
        for sentence in &self.sentences {
            if let Some(question) = &sentence.question {
                let (_, lines) = questions.entry(&question.about).or_insert((question, Vec::new()));
                lines.push(sentence.line);
            }
        }
        questions.into_values().collect()
    }
}

impl SentenceReport {
    pub(crate) fn new(
        statement: &Statement,
        state: &State,
        rules: Vec<ReadBack>,
        keeps: Vec<String>,
    ) -> Self {
        let mut report = Self {
            line: statement.sentence.line,
            text: statement.sentence.text.clone(),
            status: SentenceStatus::NotEnforced,
            is_new: matches!(state, State::New(_)),
            rules: Vec::new(),
            reason: None,
            nearest: Vec::new(),
            reserved_command: None,
            scope: if state.is_a_rule() { statement.scope.described() } else { None },
            set_aside: Vec::new(),
            defines: None,
            question: None,
            is_checkable: state.is_a_rule(),
            keeps,
        };
        match state {
            State::Prose => report.status = SentenceStatus::Prose,
            State::Background if report.keeps.is_empty() => {
                report.status = SentenceStatus::Background
            }
            State::Background => {
                report.reason = Some(
                    "it does not look like a rule, and its earlier wording was one".to_owned(),
                );
            }
            State::Definition(read_back) => {
                (report.status, report.defines) =
                    (SentenceStatus::Definition, Some(read_back.clone()));
            }
            State::Known | State::New(_) if rules.is_empty() => {
                report.reason = Some("the rule that it was about is gone; draft again".to_owned());
            }
            State::Known | State::New(_) => {
                (report.status, report.rules) = (SentenceStatus::Enforced, rules);
                if let Finding::Rules { set_aside, .. } = &statement.finding {
                    report.set_aside.clone_from(set_aside);
                }
            }
            State::Declined(declined) => {
                report.reason = Some(declined.reason.clone());
                report.nearest.extend(declined.hint.clone());
                (report.question, report.is_checkable) =
                    (declined.question.clone(), declined.is_checkable);
            }
            State::Reserved(command) => {
                report.reason = Some(format!(
                    "agents-cli reserves `{}`, so no extension can gate it",
                    words::typed(command)
                ));
                report.reserved_command = Some(command.clone());
            }
        }
        report
    }
}

impl ReadBack {
    pub(crate) fn of_rule(rule: &Rule) -> Self {
        let edits = fingerprint::edits(rule);
        let is_edited = rule.drafted.is_some() && (edits.logic || edits.level);
        Self {
            id: rule.id.clone(),
            // The stored words describe the rule as it was drafted.
            means: match &rule.means {
                Some(means) if !is_edited => means.clone(),
                _ => rule.spelled_out(),
            },
            by: if is_edited { "hand" } else { fingerprint::author(rule.drafted.as_deref()) }
                .to_owned(),
            logic: (fingerprint::author(rule.drafted.as_deref()) == "model" && !is_edited)
                .then(|| rule.spelled_out()),
            script: rule.script.as_ref().map(|script| script.bash.clone()),
            safeguards: rule.safeguarded_files().into_iter().map(str::to_owned).collect(),
            inspects: rule.inspected_files().into_iter().map(str::to_owned).collect(),
        }
    }

    pub(crate) fn of_agent_rule(rule: &AgentRule) -> Self {
        let drafted =
            if fingerprint::is_agent_rule_edited(rule) { None } else { rule.drafted.as_deref() };
        let by = fingerprint::author(drafted).to_owned();
        Self { id: rule.id.clone(), means: rule.means(), by, ..Self::default() }
    }

    pub(crate) fn of_limit(limit: &gatewright_rules::waiver::Limit) -> Self {
        let by = fingerprint::author(limit.drafted.as_deref()).to_owned();
        Self { id: limit.id.clone(), means: limit.means(), by, ..Self::default() }
    }

    pub(crate) fn of_override(rule: &Rule) -> Self {
        let means = format!(
            "{} lets this rule pass, with a warning.",
            rule.override_flag.as_deref().unwrap_or_default()
        );
        Self { id: rule.id.clone(), means, by: "model".to_owned(), ..Self::default() }
    }

    pub(crate) fn of_command(command: &AddedCommand) -> Self {
        Self {
            id: command.name.clone(),
            means: format!(
                "Adds `agents-cli {}`: {}",
                words::typed(&command.name),
                command.description
            ),
            by: fingerprint::author(command.drafted.as_deref()).to_owned(),
            script: Some(command.bash.clone()),
            ..Self::default()
        }
    }
}
