//! A model behind a program, which reads a prompt and prints the answer.

use std::fs;
use std::io::{self, Seek, Write};
use std::process::Command;
use std::time::Duration;

use gatewright_exec::process::{self, Cancel, Ending, Finished, Limits};
use gatewright_rules::secrets::KEY_VARIABLE;

use crate::agent::{self, Agent};
use crate::client::TIME_LIMIT;
use crate::extract::without_thinking;
use crate::{Error, key};

const MAX_ANSWER_BYTES: usize = 8 << 20;
/// How many of a failed program's last lines are quoted.
const QUOTED_LINES: usize = 3;

/// A program that is run once for each prompt.
#[derive(Clone, Debug)]
pub struct Program {
    kind: Kind,
    time_limit: Duration,
}

#[derive(Clone, Debug)]
enum Kind {
    CommandLine(String),
    Agent(Agent),
}

impl Program {
    /// A line for the system's shell, which is run in the current folder.
    pub fn command_line(line: &str) -> Self {
        Self { kind: Kind::CommandLine(line.to_owned()), time_limit: TIME_LIMIT }
    }

    /// A coding agent, which is run headless in an empty folder, with its tools off.
    pub fn agent(agent: Agent) -> Self {
        Self { kind: Kind::Agent(agent), time_limit: TIME_LIMIT }
    }

    /// How long one run may take. The default is five minutes.
    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// What messages call it. A command line may hold a key, so it is not shown.
    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::CommandLine(_) => "the model command",
            Kind::Agent(agent) => agent.name(),
        }
    }

    /// The answer, which is never empty and has no think blocks.
    pub fn ask(&self, prompt: &str, cancel: &Cancel) -> Result<String, Error> {
        let printed = match &self.kind {
            Kind::CommandLine(line) => {
                let (shell, option) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
                self.run(Command::new(shell).args([option, line]), prompt, cancel)?
            }
            Kind::Agent(agent) => self.ask_agent(*agent, prompt, cancel)?,
        };
        match without_thinking(&printed) {
            answer if answer.is_empty() => Err(self.failed("it printed no answer")),
            answer => Ok(answer),
        }
    }

    fn ask_agent(&self, agent: Agent, prompt: &str, cancel: &Cancel) -> Result<String, Error> {
        let program = which::which(agent.name()).map_err(|_| {
            Error::Setting(format!("{} is not on PATH; install it and sign in", agent.name()))
        })?;
        let scratch = tempfile::tempdir().map_err(|error| self.failed(error))?;
        let (empty, policy) = (scratch.path().join("empty"), scratch.path().join("policy.toml"));
        fs::create_dir(&empty).map_err(|error| self.failed(error))?;
        let run = |arguments: &[String], input: &str| {
            self.run(Command::new(&program).args(arguments).current_dir(&empty), input, cancel)
        };
        let arguments = match agent {
            Agent::Claude => agent::claude_arguments(),
            Agent::Gemini => {
                fs::write(&policy, agent::DENY_ALL_TOOLS).map_err(|error| self.failed(error))?;
                agent::gemini_arguments(&policy)
            }
            Agent::Codex => {
                let listed = run(&["mcp", "list", "--json"].map(String::from), "")?;
                let servers: Vec<_> = serde_json::from_str(&listed)
                    .map_err(|_| self.failed("its list of MCP servers cannot be read"))?;
                agent::codex_arguments(&servers)
            }
        };
        run(&arguments, &agent::without_mentions(prompt))
    }

    /// What the command printed, if it ended well.
    fn run(&self, command: &mut Command, input: &str, cancel: &Cancel) -> Result<String, Error> {
        let limits = Limits {
            timeout: self.time_limit,
            max_output: MAX_ANSWER_BYTES,
            cancel: cancel.clone(),
            ..Limits::default()
        };
        let finished = feed(command.env_remove(KEY_VARIABLE), input, &limits)
            .map_err(|error| self.failed(error))?;
        match finished.ending {
            Ending::Cancelled => Err(Error::Cancelled),
            Ending::TimedOut => Err(Error::TimedOut { limit: self.time_limit }),
            Ending::Exited if finished.stdout.omitted > 0 => {
                Err(self.failed(format!("it printed more than {} MiB", MAX_ANSWER_BYTES >> 20)))
            }
            Ending::Exited if finished.code == 0 => Ok(finished.stdout.text),
            Ending::Exited => {
                Err(self.failed(format!("it exited {}{}", finished.code, last_words(&finished))))
            }
        }
    }

    fn failed(&self, cause: impl ToString) -> Error {
        Error::Program { name: self.name(), cause: cause.to_string() }
    }
}

/// The input is a file, so a program that reads none of it cannot stall the writer.
fn feed(command: &mut Command, input: &str, limits: &Limits) -> io::Result<Finished> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_bytes())?;
    file.rewind()?;
    process::run_with_input(command, file.into(), limits)
}

/// Some agents say "not signed in" on standard output, so both streams are read.
fn last_words(finished: &Finished) -> String {
    let all = finished.stderr.text.lines().chain(finished.stdout.text.lines());
    let mut lines: Vec<&str> =
        all.filter(|line| !line.trim().is_empty()).rev().take(QUOTED_LINES).collect();
    lines.reverse();
    if lines.is_empty() {
        return String::new();
    }
    format!(": {}", key::quote(&process::mask_printed(&lines.join("\n")), None))
}
