//! The first page of help, with the commands grouped by their job.

use clap::Command;

use crate::output::STRONG;

const GROUPS: [(&str, &[&str]); 8] = [
    ("First steps", &["init", "compile", "apply", "doctor", "ui"]),
    ("Write a policy", &["draft", "suggest", "phrasebook", "test", "judge", "schema"]),
    ("Gate deploys", &["check", "gate", "rehearse"]),
    ("Hold coding agents", &["hook", "assess", "approve", "confine"]),
    ("Roll out and audit", &["update", "verify", "waive", "log"]),
    ("Give agents guarded tools", &["exec", "tool", "mcp"]),
    ("Host packages", &["extensions", "session"]),
    ("Other", &[]),
];

/// Whether the words after the program's name ask for that page, or for nothing.
pub fn is_wanted(words: &[std::ffi::OsString]) -> bool {
    words.iter().all(|word| ["-h", "--help", "help"].iter().any(|help| word == help))
}

pub fn grouped(command: Command) -> Command {
    let is_placed = |name: &&str| GROUPS.iter().any(|(_, names)| names.contains(name));
    let others: Vec<&str> = command
        .get_subcommands()
        .filter(|it| !it.is_hide_set())
        .map(Command::get_name)
        .filter(|name| !is_placed(name))
        .collect();
    let mut listing = String::new();
    for (title, names) in GROUPS {
        let line = |found: &Command| {
            format!(
                "  {STRONG}{:12}{STRONG:#} {}\n",
                found.get_name(),
                found.get_about().cloned().unwrap_or_default()
            )
        };
        let names = if names.is_empty() { &others } else { names };
        let lines: String =
            names.iter().filter_map(|name| command.find_subcommand(name)).map(line).collect();
        listing
            .extend((!lines.is_empty()).then(|| format!("{STRONG}{title}:{STRONG:#}\n{lines}\n")));
    }
    let more = "`gatewright COMMAND --help` says more about a command.";
    command.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{listing}{STRONG}Options:{STRONG:#}\n{{options}}\n\n{more}"))
}
