//! One prompt: ask the model, run the tools that it calls, and ask again until it is done.

use std::time::Instant;

use gatewright_executor::{Failure, ToolSpec};
use gatewright_model::{Chat, Function, ToolCall, Turn, Usage};
use serde_json::json;

use crate::{Error, Event, Session, result_text};

const MAX_ROUNDS: usize = 50;
/// Of one tool's result, so that it leaves room in the model's context.
const MAX_RESULT_BYTES: usize = 100_000;
const ROLE: &str = "You are a coding assistant at a terminal. Use the tools to look at things and \
    to change them, and answer briefly.";
const GROUND_RULE: &str =
    "If a tool call is refused, say so; do not look for another way to do the same thing.";

#[derive(Default)]
pub struct Conversation {
    turns: Vec<Turn>,
    /// What hooks added, each with its package's id.
    pub notes: Vec<(String, String)>,
    pub skills: Vec<String>,
}

/// What one prompt took.
#[derive(Default)]
struct Tally {
    usage: Option<Usage>,
    calls: usize,
}

impl Session {
    pub fn chat(&mut self, prompt: &str) -> Result<(), Error> {
        self.activate_skills(prompt);
        self.model_name()?;
        let mentioned: Vec<&str> =
            prompt.split_whitespace().filter_map(|word| word.strip_prefix('@')).collect();
        if let Some(reason) =
            self.screen_prompt(&json!({"instruction": prompt, "mentionedFiles": mentioned}))
        {
            return Err(Error::Blocked(reason));
        }
        let (started, mut tally) = (Instant::now(), Tally::default());
        self.conversation.turns.push(Turn::User(prompt.to_owned()));
        let outcome = self.converse(&mut tally);
        // A prompt that got no answer is not sent again with the next.
        self.conversation.turns.pop_if(|last| matches!(last, Turn::User(_)));

        if let Some(usage) = tally.usage {
            self.used += usage;
            self.front.show(Event::Used(usage));
        }
        if let Err(error @ (Error::Model(_) | Error::Provider { .. })) = &outcome {
            let details = json!({"error": error.to_string()});
            if matches!(error, Error::Model(gatewright_model::Error::RateLimited { .. })) {
                self.announce("rate-limit", details.clone());
            }
            self.announce("session-error", details);
        }
        let tokens = tally
            .usage
            .map_or(0, |usage| usage.prompt_tokens.saturating_add(usage.completion_tokens));
        let duration = started.elapsed().as_millis();
        self.announce(
            "stop",
            json!({"tokensUsed": tokens, "toolCallsCount": tally.calls, "turnDuration": duration}),
        );
        outcome
    }

    /// A `$word` that names no skill is ordinary text, such as a shell variable.
    fn activate_skills(&mut self, prompt: &str) {
        let registry = self.catalog.registry();
        let words = prompt.split(|one: char| !one.is_alphanumeric() && !"$-_".contains(one));
        for name in words.filter_map(|word| word.strip_prefix('$')) {
            let is_new = self.conversation.skills.iter().all(|active| active != name);
            if is_new && registry.skills().any(|skill| skill.name == name) {
                self.conversation.skills.push(name.to_owned());
                self.notice(format!("using the skill {name}"));
            }
        }
    }

    fn converse(&mut self, tally: &mut Tally) -> Result<(), Error> {
        let agent = self.catalog.agent();
        for _ in 0..MAX_ROUNDS {
            let mut reply = self.complete(self.request())?;
            if let Some(usage) = reply.usage {
                *tally.usage.get_or_insert_default() += usage;
            }
            if reply.cut_short {
                self.notice("the model ran out of tokens, so its reply is cut short".to_owned());
            }
            for call in reply.calls.iter_mut().filter(|call| call.id.is_empty()) {
                call.id = self.new_call_id();
            }
            self.conversation
                .turns
                .push(Turn::Assistant { text: reply.text, calls: reply.calls.clone() });
            if reply.calls.is_empty() {
                return Ok(());
            }
            // Work begun under an agent's list of tools does not go on without it.
            let must_stop =
                |session: &Self| session.cancel.is_cancelled() || session.catalog.agent() != agent;
            for call in reply.calls {
                self.refresh();
                // Every call gets a result, or the server would refuse the history.
                let result = if must_stop(self) {
                    "error: the call was cancelled".to_owned()
                } else {
                    self.answer(&call)
                };
                self.conversation.turns.push(Turn::Tool { call, result });
                tally.calls += 1;
            }
            self.refresh();
            if must_stop(self) {
                return Err(Error::Cancelled);
            }
        }
        Err(Error::TooManyRounds(MAX_ROUNDS))
    }

    fn answer(&mut self, call: &ToolCall) -> String {
        self.front.show(Event::Calling(call));
        let response = match call.input() {
            Ok(input) => self.call_as(&call.name, &call.id, input),
            Err(error) => {
                Err(Failure::Invalid(format!("the arguments are not JSON: {error}"))).into()
            }
        };
        self.front.show(Event::Called(&response));
        shortened(result_text(&response))
    }

    /// Built afresh each time, so that it holds nothing of a package that has gone.
    fn request(&self) -> Chat {
        let Conversation { turns, notes, skills } = &self.conversation;
        let mut system = vec![
            self.agent().map_or(ROLE.to_owned(), |agent| agent.prompt),
            format!("The working directory is {}. {GROUND_RULE}", self.executor.folder().display()),
        ];
        let registry = self.catalog.registry();
        let active = registry.skills().filter(|skill| skills.contains(&skill.name));
        system.extend(active.map(|skill| {
            let file = skill.provenance.file.display();
            format!("The user has activated the skill ${} ({file}):\n\n{}", skill.name, skill.body)
        }));
        system.extend(notes.iter().map(|(_, note)| note.clone()));

        let describe = |tool: ToolSpec| Function {
            name: tool.name,
            description: tool.description,
            parameters: tool.input_schema.into(),
        };
        let mut chat = Chat::default();
        // Many chat templates take one system message, and only at the start.
        chat.turns = std::iter::once(Turn::System(system.join("\n\n")))
            .chain(turns.iter().cloned())
            .collect();
        chat.tools = self.tools().into_iter().map(describe).collect();
        chat
    }
}

/// Keeps the start and the end, where a failure is.
fn shortened(mut text: String) -> String {
    if text.len() > MAX_RESULT_BYTES {
        let half = MAX_RESULT_BYTES / 2;
        let middle = text.floor_char_boundary(half)..text.ceil_char_boundary(text.len() - half);
        text.replace_range(middle.clone(), &format!("\n({} bytes are left out)\n", middle.len()));
    }
    text
}
