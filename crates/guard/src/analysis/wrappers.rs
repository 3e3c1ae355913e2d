//! Programs that start other commands in ways that knowledge files cannot describe.

use gatewright_rules::glob;

use super::Analysis;
use super::call::Invocation;
use super::state::State;
use crate::knowledge::{Arguments, Language};
use crate::{Risk, lists, unknown};

const SHELLS: &str = "sh|bash|zsh|dash|ash|ksh|mksh|fish|csh|tcsh|rbash";

/// Whether a shell reads this file, going by its first line.
pub fn is_for_shell(script: &str) -> bool {
    let interpreter = script.lines().next().filter(|line| line.starts_with("#!"));
    interpreter
        .is_none_or(|line| line.split(['/', ' ']).any(|word| glob::matches_any(SHELLS, word)))
}

impl Analysis<'_> {
    /// The program's output, or `None` if it is not one of these.
    pub(super) fn wrapper(&mut self, call: Invocation) -> Option<String> {
        match call.name {
            "find" | "gfind" => Some(self.find(call)),
            "fd" | "fdfind" => Some(self.fd(call)),
            "xargs" | "gxargs" | "parallel" => Some(self.xargs(call)),
            name if glob::matches_any(SHELLS, name) => Some(self.shell(call)),
            _ => None,
        }
    }

    fn shell(&mut self, Invocation { arguments, state, input, .. }: Invocation) -> String {
        let mut child = state.child();
        let mut letters = String::new();
        let mut words = arguments.iter().peekable();
        while let Some(option) = words.next_if(|word| word.starts_with(['-', '+'])) {
            match option.as_str() {
                "--" | "-" => break,
                "--version" | "--help" => return unknown::ANY.to_owned(),
                "--command" => letters.push('c'),
                "--rcfile" | "--init-file" => drop(words.next()),
                long if long.starts_with("--") => {}
                short => {
                    letters.push_str(short.strip_prefix('-').unwrap_or_default());
                    words.next_if(|_| short.contains(['o', 'O']));
                }
            }
        }
        // `-n` only checks the syntax.
        if letters == "n" {
            return unknown::ANY.to_owned();
        }
        child.exits_on_failure = letters.contains('e');
        let (code, input) = if letters.contains('c') {
            let code = words.next().cloned().unwrap_or_default();
            child.set("0", words.next().map_or("sh", String::as_str));
            (code, input)
        } else if let Some(file) = words.next_if(|_| !letters.contains('s')) {
            child.set("0", file);
            if let Some(script) = self.script_at(file, state) {
                self.trace_loading(file, state);
                child.set_all("@", words.cloned().collect());
                return self.run_script(&script, child, input);
            }
            (self.content(file, state, input), input)
        } else {
            if input.is_empty() {
                // Somebody may type into it.
                self.note(Risk::Low, "");
            }
            (input.to_owned(), "")
        };
        child.set_all("@", words.cloned().collect());
        self.interpret(Language::Shell, &code, &child, input)
    }

    /// Follows a script that the command line wrote and now starts by its path.
    pub(super) fn run_file(
        &mut self,
        script: &str,
        argv: &[String],
        state: &State,
        input: &str,
    ) -> String {
        let mut child = state.child();
        child.set_all("@", argv.iter().skip(1).cloned().collect());
        self.interpret(
            if is_for_shell(script) { Language::Shell } else { Language::Script },
            script,
            &child,
            input,
        )
    }

    fn xargs(&mut self, Invocation { name, arguments, state, input }: Invocation) -> String {
        let sorted = Arguments::of_program(name, arguments);
        let start = sorted.position_of(0);
        let own = |names| {
            let mut options = sorted.options.iter().filter(|option| option.position < start);
            options.rfind(|option| glob::matches_any(names, &option.name))
        };
        let words = arguments.get(start..).unwrap_or_default();
        let mut lists = words.split(|word| word.starts_with(":::"));
        let command = lists.next().unwrap_or_default();
        let mut items: Vec<String> = lists.flatten().cloned().collect();

        let input = match own("-a|--arg-file").and_then(|option| option.value) {
            Some(file) => self.content(file, state, input),
            None => input.to_owned(),
        };
        let placeholder = own("-I|-i|-J|--replace").map(|option| option.value.unwrap_or("{}"));
        if placeholder.is_some() || name == "parallel" {
            items.extend(input.lines().map(|line| line.trim().to_owned()));
        } else {
            items.extend(lists::words(&input.replace('\0', " ")));
        }
        if items.is_empty() {
            items.push(unknown::ANY.to_owned());
        }

        if name == "parallel" {
            let mut template = command.join(" ");
            if !template.contains('{') {
                template.push_str(" {}");
            }
            for item in &items {
                if !self.spend(template.len().saturating_mul(1 + item.len() / 2)) {
                    break;
                }
                self.interpret(Language::Shell, &template.replace("{}", item), &state.child(), "");
            }
        } else if let Some(placeholder) = placeholder {
            self.run_for_each(command, placeholder, &items, state);
        } else if command.is_empty() {
            return items.join(" ") + "\n";
        } else {
            self.run(&[command, &items].concat(), state, "");
        }
        unknown::derived_from(&input)
    }

    /// Follows a command once for each item, with the item in place of the placeholder.
    pub(super) fn run_for_each(
        &mut self,
        command: &[String],
        placeholder: &str,
        items: &[String],
        state: &State,
    ) {
        let uses: usize = command.iter().map(|word| 1 + word.matches(placeholder).count()).sum();
        for item in items {
            if !self.spend(uses.saturating_mul(item.len() + 1)) {
                return;
            }
            let argv: Vec<String> = command.iter().map(|w| w.replace(placeholder, item)).collect();
            self.run(&argv, state, "");
        }
    }
}
