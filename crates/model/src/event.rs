//! Progress and token use.

use std::fmt;
use std::ops::AddAssign;
use std::time::Duration;

/// A step of a call. Its `Display` is a line for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A request is going out; the first of a call is attempt 1.
    Asking { model: String, attempt: u32 },
    /// The last request did not do, and another will follow.
    Retrying { reason: String },
    /// A pause before the next request.
    Waiting(Duration),
    /// What one request cost, whether or not its answer was usable.
    Used(Usage),
    /// The next piece of a chat's reply.
    Text(String),
}

/// Tokens as the server counted them; zero where it did not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
    /// The part of `completion_tokens` that went on reasoning, if the server says.
    pub reasoning_tokens: Option<u64>,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.prompt_tokens = self.prompt_tokens.saturating_add(other.prompt_tokens);
        self.completion_tokens = self.completion_tokens.saturating_add(other.completion_tokens);
        let reasoning = self.reasoning_tokens.into_iter().chain(other.reasoning_tokens);
        self.reasoning_tokens = reasoning.reduce(u64::saturating_add);
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} tokens in, {} out", self.prompt_tokens, self.completion_tokens)?;
        match self.reasoning_tokens {
            None | Some(0) => Ok(()),
            Some(reasoning) => write!(formatter, " ({reasoning} on reasoning)"),
        }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Asking { model, attempt: 1 } => write!(formatter, "asking {model}"),
            Self::Asking { model, attempt } => write!(formatter, "asking {model} (try {attempt})"),
            Self::Retrying { reason } => write!(formatter, "retrying: {reason}"),
            Self::Waiting(pause) => write!(formatter, "waiting {:.1} s", pause.as_secs_f64()),
            Self::Used(usage) => write!(formatter, "used {usage}"),
            Self::Text(text) => formatter.write_str(text),
        }
    }
}
