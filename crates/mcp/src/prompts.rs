//! Prompts that a client's user can pick.

use gatewright_executor::ToolSpec;
use rmcp::model::{self, GetPromptResult, PromptArgument, PromptMessage, Role};

/// The name of each prompt's one argument.
pub const TASK: &str = "task";

/// Gives the prompts of the moment, from the tools of the moment.
pub type Source = Box<dyn Fn(&[ToolSpec]) -> Vec<Prompt> + Send + Sync>;

/// Instructions for the client's model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Prompt {
    pub name: String,
    pub description: String,
    pub text: String,
}

impl Prompt {
    pub fn new(name: &str, description: &str, text: &str) -> Self {
        Self { name: name.to_owned(), description: description.to_owned(), text: text.to_owned() }
    }

    pub(crate) fn describe(self) -> model::Prompt {
        let task = PromptArgument::new(TASK).with_description("What to do").with_required(false);
        model::Prompt::new(self.name, Some(self.description), Some(vec![task]))
    }

    pub(crate) fn fill(self, task: Option<&str>) -> GetPromptResult {
        let texts = std::iter::once(&*self.text).chain(task.filter(|task| !task.is_empty()));
        let messages = texts.map(|text| PromptMessage::new_text(Role::User, text)).collect();
        GetPromptResult::new(messages).with_description(self.description)
    }
}
