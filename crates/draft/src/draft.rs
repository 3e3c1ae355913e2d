//! One pass over a policy: which sentences have rules, which get new ones, and which get none.

use std::collections::{HashMap, HashSet};

use gatewright_rules::InvalidRules;
use gatewright_rules::drafted_from::DraftedFrom;
use gatewright_rules::format::RulesFile;
use gatewright_rules::front_matter::FrontMatter;
use gatewright_rules::options::OptionTable;
use indexmap::IndexMap;

use crate::definitions::{Definitions, Question};
use crate::owners::{Origin, Owners};
use crate::phrasebook::{Language, Phrasebook};
use crate::proposal::Additions;
use crate::reader::{self, Declined, Finding, Statement};
use crate::{outline, reserved};

const MAX_POLICY_BYTES: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum DraftError {
    #[error(transparent)]
    Rules(#[from] InvalidRules),
    #[error("the policy is over the limit of {} MiB; split it", MAX_POLICY_BYTES >> 20)]
    TooLong,
    #[error("{0}")]
    FrontMatter(String),
    #[error(
        "the rules file does not hold what `extends` names; run `gatewright draft`, which fetches it"
    )]
    NotPinned,
    #[error(
        "the inherited layer `{0}` was edited, and a project can only add to it; run `gatewright draft`, which restores it"
    )]
    Edited(String),
    #[error("cannot write the rules: {0}")]
    Write(#[from] gatewright_rules::yaml::WriteError),
}

/// The CLI that a policy is drafted for.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub table: &'a OptionTable,
    /// The commands that no extension may override.
    pub reserved: &'a [&'a str],
}

/// How a policy is to be read.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The subject of every sentence is a coding agent, as in AGENTS.md.
    pub is_for_agents: bool,
    /// The commands that the project's package.json and Makefile offer, for "the tests" and their like.
    pub project_commands: Vec<String>,
    /// Background counts as not enforced.
    pub is_strict: bool,
    /// What the rules file lists as having no rule gets none, so that a release which reads more
    /// does not put an unchanged policy out of step.
    pub is_locked: bool,
    /// Only the report is wanted, so the rules file's text is left empty. That saves much of the time.
    pub is_report_only: bool,
    /// The layers that `extends` names, if they were fetched. Otherwise the rules file's copy is kept.
    pub inherited: Option<RulesFile>,
}

/// What has become of a sentence so far.
pub(crate) enum State {
    Prose,
    Background,
    /// With its read-back.
    Definition(String),
    /// The rules file has it already.
    Known,
    New(Additions),
    Declined(Declined),
    /// It asks for this command, which the CLI reserves.
    Reserved(String),
}

impl State {
    pub(crate) fn additions(&self) -> Option<&Additions> {
        match self {
            Self::New(additions) => Some(additions),
            _ => None,
        }
    }

    pub(crate) fn is_for_a_model(&self) -> bool {
        matches!(self, Self::Declined(declined) if !declined.is_final)
    }

    /// Whether the sentence is a rule, enforced or not.
    pub(crate) fn is_a_rule(&self) -> bool {
        !matches!(self, Self::Prose | Self::Background | Self::Definition(_))
    }
}

pub struct Draft<'a> {
    pub(crate) book: &'a Phrasebook,
    pub(crate) target: Target<'a>,
    pub(crate) options: Options,
    /// The policy's own part of the rules.
    pub(crate) file: RulesFile,
    pub(crate) inherited: RulesFile,
    pub(crate) sentences: Vec<(Statement, State)>,
    pub(crate) definitions: Definitions,
    pub(crate) earlier: Option<(&'a str, RulesFile)>,
}

impl<'a> Draft<'a> {
    /// Reads the policy with the phrasebook. `earlier` is the name and text of its rules file.
    pub fn new(
        book: &'a Phrasebook,
        target: Target<'a>,
        policy: &str,
        earlier: Option<(&str, &'a str)>,
    ) -> Result<Self, DraftError> {
        Self::with_options(book, target, policy, earlier, Options::default())
    }

    pub fn with_options(
        book: &'a Phrasebook,
        target: Target<'a>,
        policy: &str,
        earlier: Option<(&str, &'a str)>,
        mut options: Options,
    ) -> Result<Self, DraftError> {
        if policy.len() > MAX_POLICY_BYTES {
            return Err(DraftError::TooLong);
        }
        let earlier = earlier.filter(|(_, text)| !text.trim().is_empty());
        let stamp = earlier.and_then(|(_, text)| DraftedFrom::read(text));
        options.is_locked &= stamp.is_none_or(|stamp| stamp.matches(policy));
        let earlier = earlier
            .map(|(name, text)| parsed(book, name, text).map(|file| (text, file)))
            .transpose()?;
        let mut file = earlier.as_ref().map(|(_, file)| file.clone()).unwrap_or_default();
        let front_matter = FrontMatter::read(policy).map_err(DraftError::FrontMatter)?;
        let inherited = inherited(&front_matter, options.inherited.take(), file.take_inherited())?;
        let passages = if options.is_locked {
            outline::read_as_quoted(policy, &quoted_in(&file))
        } else {
            outline::read(policy)
        };
        let document = reader::read(
            &passages,
            &Language::new(book, target.table),
            &options,
            &inherited.extends,
        );
        file.approvers = front_matter.approvers;
        // Rules from before format 3 are in step without them.
        if !options.is_locked || file.version >= 3 {
            file.definitions = document.own_definitions;
        }
        let statements = distinct(with_known_rows(document.statements, &file, &options));
        let settled = settled_by(&file, &statements, &options);
        let states: Vec<State> = statements
            .iter()
            .zip(settled)
            .map(|(statement, settled)| settled.unwrap_or_else(|| first_look(statement, target)))
            .collect();
        let mut sentences: Vec<_> = statements.into_iter().zip(states).collect();
        if inherited.extends.is_empty() || options.is_strict {
            decline_background(&mut sentences, &options);
        }
        let definitions = document.definitions;
        Ok(Self { book, target, options, file, inherited, sentences, definitions, earlier })
    }

    /// Whether no sentence can be a rule for agents-cli, so that the target plays no part.
    pub fn is_only_about_agents(&self) -> bool {
        let is_settled = |(_, state): &(Statement, State)| match state {
            State::New(additions) => additions.rules.is_empty(),
            State::Declined(_) | State::Reserved(_) => self.options.is_for_agents,
            _ => true,
        };
        !self.file.needs_option_table()
            && !self.inherited.needs_option_table()
            && self.sentences.iter().all(is_settled)
    }

    /// Each definition that some sentence waits for, once.
    pub fn questions(&self) -> Vec<Question> {
        let mut questions = IndexMap::new();
        for (_, state) in &self.sentences {
            if let State::Declined(Declined { question: Some(question), .. }) = state {
                questions.insert(&question.about, question.clone());
            }
        }
        questions.into_values().collect()
    }

    /// Whether any sentence is left for a model to try.
    pub fn has_declined(&self) -> bool {
        self.sentences.iter().any(|(_, state)| state.is_for_a_model())
    }
}

fn parsed(book: &Phrasebook, name: &str, text: &str) -> Result<RulesFile, InvalidRules> {
    book.recall("rules", (name, text), || RulesFile::parse(name, text))
}

/// The sentences that a rules file names, with a rule or without.
fn quoted_in(file: &RulesFile) -> HashSet<&String> {
    (file.rules.iter().flat_map(|rule| &rule.source))
        .chain(file.agent_rules.iter().flat_map(|rule| &rule.source))
        .chain(file.waiver_limits.iter().flat_map(|limit| &limit.source))
        .chain(file.added_commands.iter().flat_map(|command| &command.source))
        .chain(file.not_enforced.iter().map(|listed| &listed.source))
        .chain(&file.background)
        .collect()
}

/// The layers under the policy: those that were `fetched`, else the rules file's `copy`.
fn inherited(
    front_matter: &FrontMatter,
    fetched: Option<RulesFile>,
    copy: RulesFile,
) -> Result<RulesFile, DraftError> {
    match (fetched, copy.edited_layer()) {
        (Some(fetched), _) => Ok(fetched),
        _ if front_matter.extends.is_empty() => Ok(RulesFile::default()),
        _ if !copy.is_pinned_to(&front_matter.extends) => Err(DraftError::NotPinned),
        (_, Some(layer)) => Err(DraftError::Edited(layer.to_owned())),
        (_, None) => Ok(copy),
    }
}

fn first_look(statement: &Statement, target: Target) -> State {
    match &statement.finding {
        Finding::Prose => State::Prose,
        Finding::Background => State::Background,
        Finding::Definition(read_back) => State::Definition(read_back.clone()),
        Finding::Rules { additions, .. } => {
            let mut commands = additions.rules.iter().flat_map(|proposal| &proposal.rule.commands);
            match commands.find(|command| target.reserved.contains(&command.as_str())) {
                Some(command) => State::Reserved(command.clone()),
                None => State::New(additions.clone()),
            }
        }
        Finding::Declined(declined) => {
            reserved::claimed_in(&statement.sentence.text, target.reserved)
                .map_or_else(|| State::Declined(declined.clone()), State::Reserved)
        }
    }
}

/// The state of each sentence that the rules file decides.
fn settled_by(file: &RulesFile, statements: &[Statement], options: &Options) -> Vec<Option<State>> {
    let owners = Owners::new(statements.iter());
    let origins = file.rules.iter().map(Origin::from);
    let origins = origins
        .chain(file.rules.iter().map(|rule| Origin::anywhere(rule.override_source.as_deref())))
        .chain(file.agent_rules.iter().map(Origin::from))
        .chain(file.waiver_limits.iter().map(Origin::from))
        .chain(file.added_commands.iter().map(Origin::from));
    let known: HashSet<usize> = origins.flat_map(|origin| owners.of(origin)).collect();
    let reasons: HashMap<&String, &String> =
        file.not_enforced.iter().map(|listed| (&listed.source, &listed.reason)).collect();
    let background: HashSet<&String> = file.background.iter().collect();
    let state = |(place, statement): (usize, &Statement)| {
        let text = &statement.sentence.text;
        if known.contains(&place) {
            return Some(State::Known);
        }
        if !options.is_locked || statement.sentence.is_prose {
            return None;
        }
        match (reasons.get(text), &statement.finding) {
            (Some(_), Finding::Declined(_)) => None,
            (Some(reason), _) => Some(State::Declined(Declined::because((*reason).clone()))),
            (None, _) => background.contains(text).then_some(State::Background),
        }
    };
    statements.iter().enumerate().map(state).collect()
}

/// A row that the rules file knows as one sentence, as format 1 did, is not read cell by cell.
fn with_known_rows(
    statements: Vec<Statement>,
    file: &RulesFile,
    options: &Options,
) -> Vec<Statement> {
    let listed = if options.is_locked { file.not_enforced.as_slice() } else { &[] };
    let known: HashSet<&String> = (file.rules.iter().flat_map(|rule| &rule.source))
        .chain(file.agent_rules.iter().flat_map(|rule| &rule.source))
        .chain(listed.iter().map(|listed| &listed.source))
        .collect();
    let whole = |mut statement: Statement| {
        if let Some(row) = statement.row.take_if(|row| known.contains(row)) {
            statement.sentence.text = row;
            (statement.context, statement.is_placed) = (None, false);
            statement.finding = Finding::Background;
        }
        statement
    };
    statements.into_iter().map(whole).collect()
}

fn distinct(mut statements: Vec<Statement>) -> Vec<Statement> {
    let mut seen = HashSet::new();
    statements.retain(|Statement { sentence, context, finding, .. }| {
        let outcome = std::mem::discriminant(finding);
        seen.insert((sentence.text.clone(), context.clone(), outcome))
    });
    statements
}

/// Background stands beside rules. Where there is no rule, it may be what its author meant as one.
fn decline_background(sentences: &mut [(Statement, State)], options: &Options) {
    let reason = if options.is_strict {
        "it does not look like a rule, and --strict allows no background"
    } else if sentences.iter().any(|(_, state)| state.is_a_rule()) {
        return;
    } else {
        "it does not look like a rule, and no other sentence is one"
    };
    for (_, state) in sentences.iter_mut().filter(|(_, state)| matches!(state, State::Background)) {
        *state = State::Declined(Declined { reason: reason.to_owned(), ..Declined::default() });
    }
}
