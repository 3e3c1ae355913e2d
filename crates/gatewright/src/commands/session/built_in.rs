//! The session's own commands.

use anyhow::{Context, Result, bail};
use clap::Parser;
use gatewright_session::{PROVIDER_PREFIX, result_text};

use super::console::Shown;
use super::repl::Repl;
use super::{console, lines, listings};
use crate::commands::packages::{Extensions, Hosted};
use crate::exit::{self, Exit};
use crate::output::{count, one_line};

pub const COMMANDS: [(&str, &str); 11] = [
    ("/help", "Show this"),
    ("/tools", "List the tools"),
    ("/tool NAME [JSON]", "Call a tool, as the model would"),
    ("/agents [NAME|none]", "List the agents, or choose one"),
    ("/skills", "List the skills"),
    ("/model [NAME]", "Show the model and the providers, or choose one"),
    ("/extensions ...", "Manage packages as on the command line; `reload` restarts their code"),
    ("/permissions [forget N|all]", "List or forget the answers that are remembered"),
    ("/status", "Show the status lines and the tokens used"),
    ("/clear", "Start a new conversation"),
    ("/exit", "Leave"),
];

impl Repl {
    /// `rest` is the line after the command's name.
    pub fn run_built_in(&mut self, name: &str, rest: &str) -> Result<()> {
        match (name, rest) {
            ("/help" | "/?", _) => listings::help(&self.session),
            ("/tools", _) => listings::tools(&self.session),
            ("/tool", _) => self.call_tool(rest)?,
            ("/agents" | "/agent", "") => listings::agents(&self.session),
            ("/agents" | "/agent", _) => self.choose_agent(rest)?,
            ("/skills", _) => listings::skills(&self.session),
            ("/model" | "/provider", "") => listings::models(&self.session),
            ("/model" | "/provider", _) => self.choose_model(rest)?,
            ("/extensions", "reload") => self.reload(),
            ("/extensions", _) => self.manage(rest)?,
            ("/permissions", "") => listings::permissions(&self.session)?,
            ("/permissions", _) => self.forget(rest)?,
            ("/status" | "/usage", _) => {
                say!("{}\nUsed: {}", lines::both(&self.session), self.session.used())
            }
            ("/clear" | "/new", _) => {
                self.session.clear();
                say!("The conversation starts afresh.");
            }
            _ => bail!("unknown command {name}; see /help"),
        }
        Ok(())
    }

    fn call_tool(&mut self, rest: &str) -> Result<()> {
        let (name, input) = rest.split_once(char::is_whitespace).unwrap_or((rest, "{}"));
        if name.is_empty() {
            bail!("write it as /tool NAME JSON; see /tools");
        }
        // A shell's quotes come along when a command is pasted.
        let input = input.trim().trim_matches('\'');
        let input = serde_json::from_str(input).context("the input is not JSON")?;
        let response = self.session.call_tool(name, input);
        say!("{}", console::shown(&result_text(&response)));
        Shown::unless(response.success)
    }

    fn choose_agent(&mut self, name: &str) -> Result<()> {
        let name = name.strip_prefix("use ").unwrap_or(name).trim();
        self.session.choose_agent(Some(name).filter(|name| *name != "none"))?;
        say!("Agent: {}", one_line(name));
        Ok(())
    }

    fn choose_model(&mut self, rest: &str) -> Result<()> {
        let mut words = rest.split_whitespace().map(String::from).peekable();
        let chosen = (words.next_if(|word| word.starts_with(PROVIDER_PREFIX)), words.next());
        let models = &mut self.session.models;
        let before = (models.provider.take(), models.model.take());
        (models.provider, models.model) = chosen;
        match self.session.model_name() {
            Ok(name) => say!("Model: {}", one_line(&name)),
            Err(error) => {
                (self.session.models.provider, self.session.models.model) = before;
                return Err(error.into());
            }
        }
        Ok(())
    }

    fn reload(&mut self) {
        self.session.reload();
        say!(
            "Reloaded; {} active",
            count(self.session.catalog.registry().active().count(), "package")
        );
    }

    fn manage(&mut self, rest: &str) -> Result<()> {
        /// As the command line has them, where `--json` belongs to the whole program.
        #[derive(Parser)]
        #[command(name = "/extensions", bin_name = "/extensions", no_binary_name = true)]
        struct Words {
            #[command(flatten)]
            extensions: Extensions,
            /// Print one JSON document
            #[arg(long, global = true)]
            json: bool,
        }

        let words = shlex::split(rest).context("a quote is not closed")?;
        match Words::try_parse_from(words) {
            Ok(Words { extensions, json }) => {
                let (store, registry) = (self.session.store(), &*self.session.catalog.registry());
                let outcome = self
                    .interrupts
                    .aside(|| extensions.run_hosted(Some(Hosted { store, registry }), json));
                let exit = match outcome {
                    Err(error) if json => exit::report(&error, json),
                    outcome => outcome?,
                };
                Shown::unless(exit == Exit::DONE)
            }
            Err(error) => {
                say!("{}", console::shown(error.to_string().trim_end()));
                Shown::unless(!error.use_stderr())
            }
        }
    }

    fn forget(&mut self, rest: &str) -> Result<()> {
        let all = self.session.remembered()?;
        let chosen = match rest.strip_prefix("forget ").map(str::trim) {
            Some("all") => Some(all.as_slice()),
            number => number
                .and_then(|number| number.parse::<usize>().ok())
                .and_then(|number| all.get(number.checked_sub(1)?..number)),
        };
        let chosen = chosen.context(
            "write `/permissions forget all`, or a number from /permissions in place of `all`",
        )?;
        self.session.forget(chosen)?;
        say!("Forgot {}.", count(chosen.len(), "answer"));
        Ok(())
    }
}
