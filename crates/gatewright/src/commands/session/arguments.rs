//! The session's own flags, and telling them from those of packages.

use std::path::PathBuf;

use clap::{Arg, CommandFactory, Parser};
use gatewright_runtime::registrations::Flag;

use crate::commands::executor::Setup;
use crate::model::ModelOptions;
use crate::output::one_line;

/// Try packages at a prompt, and chat with a model that calls the guarded tools
#[derive(Parser)]
#[command(name = "gatewright session", disable_help_flag = true)]
#[command(mut_arg("base_url", |flag| flag.help("An OpenAI-compatible endpoint to chat with")))]
#[command(mut_arg("no_model", |flag| flag.help("Use no model, even if one is set")))]
#[command(mut_arg("model_tokens", |flag| flag.hide(true)))]
#[command(mut_arg("agent", |flag| flag.help("Start with this agent's prompt, model and tools")))]
pub struct Arguments {
    /// Print help
    #[arg(long, short)]
    pub help: bool,
    /// Act as if started in this folder
    #[arg(long, value_name = "DIR")]
    pub path: Option<PathBuf>,
    /// Take this one line, then leave. Exits 1 if it fails
    #[arg(long, short, value_name = "LINE")]
    pub prompt: Option<String>,
    /// Approve every call that needs approval. A denied call is still denied
    #[arg(long, short, visible_alias = "unrestricted")]
    pub yes: bool,
    /// Refuse every call that needs approval, whatever a package says
    #[arg(long, conflicts_with = "yes")]
    pub restricted: bool,
    /// Chat through a package's provider, such as extension:acme
    #[arg(long, env = "GATEWRIGHT_PROVIDER", value_name = "NAME")]
    pub provider: Option<String>,
    #[command(flatten)]
    pub model: ModelOptions,
    #[command(flatten)]
    pub setup: Setup,
}

impl Arguments {
    /// Also gives the words that are left for packages, as is everything after `--`.
    pub fn parse_own(words: Vec<String>) -> Result<(Self, Vec<String>), clap::Error> {
        let mut command = Self::command();
        command.build();
        let (mut own, mut others) = (vec![command.get_name().to_owned()], Vec::new());
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let name = word.split('=').next().unwrap_or_default();
            match command.get_arguments().find(|flag| is_called(flag, name)) {
                _ if word == "--" => others.extend(words.by_ref()),
                None => others.push(word),
                Some(flag) => {
                    let has_value_next = flag.get_action().takes_values() && name == word;
                    own.push(word);
                    own.extend(has_value_next.then(|| words.next()).flatten());
                }
            }
        }
        Ok((Self::try_parse_from(own)?, others))
    }
}

/// The name under which the session has taken a package's flag for itself, if it has.
pub fn shadowed(flag: &Flag) -> Option<&str> {
    flag.names().find(|name| Arguments::command().get_arguments().any(|own| is_called(own, name)))
}

fn is_called(flag: &Arg, name: &str) -> bool {
    let mut longs = flag.get_long_and_visible_aliases().into_iter().flatten();
    longs.any(|long| name.strip_prefix("--") == Some(long))
        || flag.get_short().is_some_and(|short| name == format!("-{short}"))
}

pub fn help(flags: &[&Flag]) -> String {
    let mut text = Arguments::command().render_help().to_string();
    if !flags.is_empty() {
        text += "\nOptions of packages:\n";
    }
    for flag in flags {
        let default =
            flag.default_value().map(|value| format!(" [default: {value}]")).unwrap_or_default();
        text += &format!(
            "  {}\n          {}\n",
            one_line(&flag.usage),
            one_line(&(flag.description.clone() + &default))
        );
    }
    text.trim_end().to_owned()
}
