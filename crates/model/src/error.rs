//! Why no answer came.

use std::time::Duration;

/// A failed call. No field holds the key; `said` is the server's own message, shortened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The base URL, model, key or proxy cannot be used as given.
    #[error("{0}")]
    Setting(String),
    #[error(
        "cannot reach {url}: {cause}; check GATEWRIGHT_BASE_URL and that the server is running"
    )]
    Unreachable { url: String, cause: String },
    #[error("no complete answer came within {limit:?}; raise the time limit or use a faster model")]
    TimedOut { limit: Duration },
    #[error("the server wants an API key; set GATEWRIGHT_API_KEY ({said})")]
    MissingKey { said: String },
    #[error("the server refused the API key; check GATEWRIGHT_API_KEY ({said})")]
    WrongKey { said: String },
    #[error("the server has no model {model:?} for you; check GATEWRIGHT_MODEL ({said})")]
    WrongModel { model: String, said: String },
    #[error(
        "{url} is not a chat endpoint; check GATEWRIGHT_BASE_URL, which usually ends in /v1 ({said})"
    )]
    WrongUrl { url: String, said: String },
    #[error(
        "the server redirects to {location}; if you trust that address, put it in GATEWRIGHT_BASE_URL"
    )]
    Redirected { location: String },
    #[error("the account is out of credit or quota; check its billing ({said})")]
    OutOfCredit { said: String },
    #[error("the server is limiting requests; try again {} ({said})", when(*.retry_after))]
    RateLimited { retry_after: Option<Duration>, said: String },
    #[error("the model's server is failing; try again {} ({said})", when(*.retry_after))]
    Unavailable { retry_after: Option<Duration>, said: String },
    #[error(
        "the prompt does not fit the model's context; give the server a larger context or use another model ({said})"
    )]
    PromptTooLong { said: String },
    #[error("the server rejected the request ({said})")]
    Rejected { said: String },
    #[error("the reply is over the limit of {} MiB; check GATEWRIGHT_BASE_URL", .limit_bytes >> 20)]
    TooLarge { limit_bytes: u64 },
    /// A [`Program`](crate::Program) gave no answer.
    #[error("{name} failed: {cause}; check that it answers when you run it yourself")]
    Program { name: &'static str, cause: String },
    #[error("the request was cancelled")]
    Cancelled,
    /// The model refused, or a content filter stopped it.
    #[error("the model declined to answer ({said})")]
    Declined { said: String },
    #[error(
        "the model's answer was empty (finish_reason: {finish_reason}); try again or use another model"
    )]
    Empty { finish_reason: String },
    /// The tokens ran out, and again with double the budget (or once, with all that the server
    /// allows). The fields describe the last try.
    #[error(
        "the model ran out of tokens {} (finish_reason: length, reasoning tokens: {}, budget: {}); \
         use a model that reasons less or has a larger context",
        if *.had_content { "in the middle of its answer" } else { "before it wrote any answer" },
        count_or(*.reasoning_tokens, "not reported"),
        count_or(*.budget, "all that the server allows")
    )]
    OutOfTokens { had_content: bool, reasoning_tokens: Option<u64>, budget: Option<u64> },
}

fn when(wait: Option<Duration>) -> String {
    match wait.map(|wait| wait.as_secs()) {
        None | Some(0) => "later".to_owned(),
        Some(seconds) => format!("in {seconds} s"),
    }
}

fn count_or(count: Option<u64>, otherwise: &str) -> String {
    count.map_or_else(|| otherwise.to_owned(), |count| count.to_string())
}
