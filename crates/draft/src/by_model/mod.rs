//! Has a model draft the sentences that the phrasebook declined, without trusting it.
//!
//! A draft counts only once the checker accepts it, it agrees with cases written by a call that
//! never saw it, and the real CLI has proved it. Anything less leaves the sentence not enforced.

mod agent_cases;
mod agent_entry;
mod agreement;
mod answers;
mod candidate;
mod cases;
mod edge_cases;
mod prompts;

use answers::{Entry, EntryType};
use candidate::{Candidate, Context, brief};
use gatewright_model::{Message, Schema};
use gatewright_rules::ScriptRunner;
use gatewright_rules::format::{Example, Rule, RulesFile};
use gatewright_rules::options::OptionTable;
use indexmap::IndexMap;

use crate::draft::{Draft, State};
use crate::reader::Statement;

/// The first answer and two repairs.
const ATTEMPTS: usize = 3;
/// Few enough that the answer fits an ordinary token budget.
const SENTENCES_A_CALL: usize = 6;

/// The outside parts that drafting leans on.
pub trait Assistants {
    type Error;

    fn ask(&mut self, question: &Question) -> Result<Reply, Self::Error>;

    /// The real CLI's words, if it does not accept these rules.
    fn cli_refusal(&mut self, rules: &RulesFile) -> Result<Option<String>, Self::Error>;
}

pub struct Question<'a> {
    /// What is being asked for, to show as progress.
    pub purpose: String,
    /// The whole conversation so far.
    pub messages: &'a [Message],
    pub schema: &'a Schema,
}

pub enum Reply {
    Text(String),
    /// The model gave nothing that a repair could start from, for this reason.
    Unusable(String),
}

/// A sentence on its way through.
struct Open {
    /// Its place in the draft.
    place: usize,
    text: String,
    /// The scope and lead-in that it stands under.
    context: Option<String>,
    is_scoped: bool,
    cases: Vec<Example>,
    problem: String,
}

/// Open sentences by the numbers that the model knows them by.
type Batch = IndexMap<usize, Open>;

impl Draft<'_> {
    /// How many sentences are left for a model to try.
    pub fn declined(&self) -> usize {
        self.sentences.iter().filter(|(_, state)| state.is_for_a_model()).count()
    }

    /// After an error the draft still holds what was proved, and may be finished.
    pub fn consult<A: Assistants>(
        &mut self,
        assistants: &mut A,
        scripts: ScriptRunner,
    ) -> Result<(), A::Error> {
        let declined =
            self.sentences.iter().enumerate().filter(|(_, (_, state))| state.is_for_a_model());
        let open = |(place, (statement, _)): (usize, &(Statement, State))| Open {
            place,
            text: statement.sentence.text.clone(),
            context: statement.context.clone(),
            is_scoped: statement.is_placed && statement.scope.narrows_projects(),
            cases: Vec::new(),
            problem: String::new(),
        };
        let mut waiting = declined.map(open).collect::<Vec<_>>().into_iter().peekable();
        while waiting.peek().is_some() {
            let mut batch: Batch = (1..=SENTENCES_A_CALL).zip(&mut waiting).collect();
            self.work_through(&mut batch, assistants, scripts)?;
            for open in batch.into_values() {
                let problem = brief(&open.problem).unwrap_or_default();
                self.decline(open.place, format!("the model's draft was not accepted: {problem}"));
            }
        }
        Ok(())
    }

    /// The hint stays, since it still compiles.
    fn decline(&mut self, place: usize, reason: String) {
        if let Some((_, State::Declined(declined))) = self.sentences.get_mut(place) {
            declined.reason = reason;
        }
    }

    fn settle(&mut self, place: usize, state: State) {
        if let Some((_, own)) = self.sentences.get_mut(place) {
            *own = state;
        }
    }

    /// The rules that the file has or is about to get, under the ids that they will have.
    fn rules_so_far(&self) -> Vec<&Rule> {
        let new = self
            .sentences
            .iter()
            .filter_map(|(_, state)| state.additions())
            .flat_map(|additions| &additions.rules);
        let mut ids = std::collections::HashSet::new();
        self.file
            .rules
            .iter()
            .chain(new.map(|proposal| &proposal.rule))
            .filter(|rule| ids.insert(&rule.id))
            .collect()
    }

    /// Leaves in the batch the sentences that failed, each with its last problem.
    fn work_through<A: Assistants>(
        &mut self,
        batch: &mut Batch,
        assistants: &mut A,
        scripts: ScriptRunner,
    ) -> Result<(), A::Error> {
        let schema = answers::rules_schema(
            &self.book.kinds.iter().map(|kind| kind.kind.as_str()).collect::<Vec<_>>(),
        );
        let request = prompts::rules_request(batch, &self.definitions, &self.rules_so_far());
        let mut messages = vec![
            Message::system(prompts::for_rules(self.book, self.target)),
            Message::user(request),
        ];
        for attempt in 1..=ATTEMPTS {
            let purpose = if attempt == 1 {
                "rules".to_owned()
            } else {
                format!("repair {} of {}", attempt - 1, ATTEMPTS - 1)
            };
            let reply = match assistants.ask(&Question {
                purpose,
                messages: &messages,
                schema: &schema,
            })? {
                Reply::Text(reply) => reply,
                Reply::Unusable(reason) => {
                    batch.values_mut().for_each(|open| open.problem.clone_from(&reason));
                    break;
                }
            };
            match answers::read::<answers::Rules>(&reply) {
                Ok(answer) => self.weigh(&answer, batch, assistants, scripts)?,
                Err(problem) => {
                    batch.values_mut().for_each(|open| open.problem.clone_from(&problem))
                }
            }
            if batch.is_empty() {
                break;
            }
            // Only the latest exchange is kept, so that repairs fit a small context.
            messages.truncate(2);
            let problems = batch.iter().map(|(number, open)| (*number, open.problem.as_str()));
            messages.extend([
                Message::assistant(reply),
                Message::user(prompts::repair_request(problems)),
            ]);
        }
        Ok(())
    }

    /// Takes out of the batch each sentence that this answer settles.
    fn weigh<A: Assistants>(
        &mut self,
        answer: &answers::Rules,
        batch: &mut Batch,
        assistants: &mut A,
        scripts: ScriptRunner,
    ) -> Result<(), A::Error> {
        let table = self.target.table;
        let candidates = self.candidates_in(answer, batch);
        self.gather_cases(&candidates, batch, assistants)?;
        for (number, candidate) in candidates {
            let Some(open) = batch.get_mut(&number) else { continue };
            let agreed = open.reconciled(candidate, table, scripts);
            let refusal = match &agreed {
                Ok(candidate) if candidate.concerns_the_cli() => {
                    assistants.cli_refusal(&candidate.file(table))?
                }
                _ => None,
            };
            match (agreed, refusal) {
                (Err(problem), _) | (_, Some(problem)) => open.problem = problem,
                (Ok(candidate), None) => {
                    self.settle(open.place, State::New(candidate.additions));
                    batch.shift_remove(&number);
                    self.describe_as(answer);
                }
            }
        }
        Ok(())
    }

    /// What the checker accepts of an answer. A sentence that the model gives up on leaves the batch.
    fn candidates_in(
        &mut self,
        answer: &answers::Rules,
        batch: &mut Batch,
    ) -> IndexMap<usize, Candidate> {
        let mut candidates = IndexMap::new();
        for number in batch.keys().copied().collect::<Vec<_>>() {
            let Some(open) = batch.get_mut(&number) else { continue };
            let entries = entries_for(number, answer);
            let gives_up = |entry: &&Entry| entry.kind_of_entry == Some(EntryType::Cannot);
            if let Some(cannot) = entries.iter().flatten().find(gives_up) {
                let reason =
                    brief(&cannot.reason).unwrap_or_else(|| "it gave no reason".to_owned());
                self.decline(open.place, format!("the model found no way to enforce it: {reason}"));
                batch.shift_remove(&number);
                continue;
            }
            let context = Context {
                book: self.book,
                table: self.target.table,
                definitions: &self.definitions,
                is_scoped: open.is_scoped,
                existing: &self.rules_so_far(),
                command_names: &self.command_names(),
            };
            match entries.and_then(|entries| Candidate::new(&open.text, entries, &context)) {
                Ok(candidate) => drop(candidates.insert(number, candidate)),
                Err(problem) => open.problem = problem,
            }
        }
        candidates
    }

    /// The commands that the file adds, without those whose sentences are gone.
    fn command_names(&self) -> Vec<&str> {
        let is_said = |source: &String| {
            self.sentences.iter().any(|(statement, _)| statement.sentence.text == *source)
        };
        let commands = self.file.added_commands.iter();
        let current = commands.filter(|command| command.source.as_ref().is_none_or(is_said));
        current.map(|command| command.name.as_str()).collect()
    }

    /// Takes the model's name, description and rationale, where the file has none.
    fn describe_as(&mut self, answer: &answers::Rules) {
        let RulesFile { name, description, rationale, .. } = &mut self.file;
        for (own, offered) in [
            (name, &answer.name),
            (description, &answer.description),
            (rationale, &answer.rationale),
        ] {
            *own = own.take().or_else(|| brief(offered));
        }
    }
}

impl Open {
    /// The candidate with this sentence's cases as its examples, if it agrees with them.
    fn reconciled(
        &self,
        candidate: Candidate,
        table: &OptionTable,
        scripts: ScriptRunner,
    ) -> Result<Candidate, String> {
        if !candidate.needs_cases() {
            Ok(candidate)
        } else if self.cases.is_empty() {
            Err(format!("no usable cases could be had to check it against: {}", self.problem))
        } else if candidate.is_about_agents() {
            agent_cases::reconcile(candidate, &self.cases)
        } else {
            agreement::reconcile(candidate, &self.cases, table, scripts)
        }
    }
}

fn entries_for(number: usize, answer: &answers::Rules) -> Result<Vec<Entry>, String> {
    let own = answer.entries.iter().filter(|entry| {
        entry.get("sentence").and_then(serde_json::Value::as_u64) == number.try_into().ok()
    });
    own.map(|entry| {
        serde_json::from_value(entry.clone())
            .map_err(|error| format!("an entry does not follow the schema: {error}"))
    })
    .collect()
}
