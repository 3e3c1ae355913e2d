//! Finds the mistakes in a rule about agents.

use super::{AgentExample, AgentRule, Condition, Earlier, Message, Moment, folder_and_command};
use crate::cel::Mistake;
use crate::validate::check_path;

type Checked = Result<(), Mistake>;

impl AgentRule {
    /// What is wrong with the rule, and how to put it right.
    pub fn fault(&self) -> Option<String> {
        self.mistake().map(|mistake| mistake.to_string())
    }

    /// The first thing wrong with the rule.
    pub(crate) fn mistake(&self) -> Option<Mistake> {
        self.check_keys().and_then(|()| self.check_entries()).err().or_else(|| self.slow_mistake())
    }

    /// The same, short of what is slow to tell. A rule with such a mistake asks where it applies.
    pub(crate) fn is_sound(&self) -> bool {
        self.check_keys().and_then(|()| self.check_entries()).is_ok()
    }

    fn slow_mistake(&self) -> Option<Mistake> {
        let message = self.message.iter();
        let mut patterns = message.flat_map(|it| it.matches.iter().chain(&it.never_matches));
        let invalid = patterns.find(|pattern| regex::Regex::new(pattern).is_err());
        invalid
            .map(|pattern| Mistake::new(format!("`{pattern}` is no regular expression"), pattern))
            .or_else(|| Condition::compile(self.when.as_ref()?).err())
    }

    fn has_paths(&self) -> bool {
        any(&[&self.edit, &self.read, &self.delete, &self.commit])
    }

    fn branch_lists(&self) -> [&Vec<String>; 4] {
        [&self.push_to, &self.force_push_to, &self.new_branch, &self.pr_into]
    }

    fn check_keys(&self) -> Checked {
        let refuse = |is_wrong: bool, message: &str| match is_wrong {
            true => Err(Mistake::new(message, &self.id)),
            false => Ok(()),
        };
        let has_needs = !self.needs.is_empty();
        let with_exceptions = [
            !self.run.is_empty(),
            self.has_paths() || !self.secrets.is_empty() || has_needs,
            any(&self.branch_lists()),
            !self.tool.is_empty(),
            !self.fetch.is_empty(),
        ];
        let families = with_exceptions.into_iter().filter(|is_used| *is_used).count();
        let has_selector = families > 0 || self.message.is_some();
        refuse(
            !has_needs && (self.once || any(&[&self.before, &self.after_changing])),
            "`before`, `after_changing` and `once` go with `needs`",
        )?;
        refuse(
            !has_selector && self.deploy.is_none(),
            "an agent rule needs `run`, `edit` or `read`, or another key that says what it covers",
        )?;
        refuse(
            self.deploy.is_some()
                && (has_selector
                    || self.when.is_some()
                    || any(&[&self.on_branch, &self.in_folder])),
            "`deploy` stands alone; put its scope in its own condition",
        )?;
        refuse(
            !self.except.is_empty() && families != 1,
            "`except` lists commands, paths, branches, tools or hosts, so the rule must cover just one of those",
        )?;
        refuse(
            self.directly && !any(&[&self.run, &self.edit, &self.read, &self.delete]),
            "`directly` goes with `run`, `edit`, `read` or `delete`",
        )?;
        refuse(self.files.is_some() && !self.has_paths(), "`files` narrows a list of paths")?;
        refuse(
            has_needs && self.before.is_empty() && self.after_changing.is_empty(),
            "`needs` goes with `before` or `after_changing`",
        )?;
        let requires_nothing = |message: &Message| {
            *message == Message { of: message.of.clone(), ..Message::default() }
        };
        refuse(self.message.as_ref().is_some_and(requires_nothing), "`message` requires nothing")
    }

    fn check_entries(&self) -> Checked {
        let needed = || self.needs.iter().map(|entry| folder_and_command(entry));
        self.run.iter().try_for_each(|entry| check_command(entry))?;
        needed().try_for_each(|(_, command)| check_command(command))?;
        needed().filter_map(|(folder, _)| folder).try_for_each(check_place)?;
        for moment in self.moments() {
            if let Moment::Command(command) = moment {
                check_command(command)?;
            }
        }
        let paths = [&self.edit, &self.read, &self.delete, &self.commit];
        let paths = paths.into_iter().chain([&self.after_changing, &self.in_folder]);
        paths.flatten().try_for_each(|path| check_place(path))?;
        let branches = self.branch_lists().into_iter().chain([&self.on_branch]);
        branches.flatten().try_for_each(|name| check_branch(name))?;
        self.tool.iter().try_for_each(|entry| check_tool(entry))?;
        self.fetch.iter().try_for_each(|host| check_host(host))?;
        self.except.iter().try_for_each(|entry| self.check_exception(entry))?;
        self.examples.iter().try_for_each(check_example)
    }

    /// An entry of `except` is of the kind that the rule covers, or is an option of its command.
    fn check_exception(&self, entry: &str) -> Checked {
        if !self.run.is_empty() {
            if entry.starts_with('-') { Ok(()) } else { check_command(entry) }
        } else if any(&self.branch_lists()) {
            check_branch(entry)
        } else if !self.tool.is_empty() {
            check_tool(entry)
        } else if !self.fetch.is_empty() {
            check_host(entry)
        } else {
            check_place(entry)
        }
    }
}

fn any(lists: &[&Vec<String>]) -> bool {
    lists.iter().any(|list| !list.is_empty())
}

fn unless(is_right: bool, entry: &str, problem: &str, help: &str) -> Checked {
    match is_right {
        true => Ok(()),
        false => Err(Mistake::new(format!("`{entry}` {problem}"), entry).help(help)),
    }
}

fn check_command(command: &str) -> Checked {
    let first = command.split(' ').next().unwrap_or_default();
    let is_statement = first.len() > 1 && first.chars().all(|letter| letter.is_ascii_uppercase());
    let help = "a rule names a program; the guard itself asks about destructive SQL";
    unless(!is_statement, command, "is no shell command", help)?;
    // A bar between patterns, as in `HEAD~*|HEAD^*`, parts alternatives. Any other is a pipe.
    let is_operator = |word: &String| {
        word.contains(['&', ';', '<', '>', '`', '$'])
            || word.contains('|') && !word.split('|').all(|way| way.contains('*'))
    };
    let is_plain = shlex::split(command).is_some_and(|words| {
        words.first().is_some_and(|program| !program.starts_with('-') && !program.contains('='))
            && !words.iter().any(is_operator)
    });
    let help = "name one program and its leading words, with no pipe, redirection or variable";
    unless(is_plain, command, "is not one plain command", help)
}

fn check_place(path: &str) -> Checked {
    let is_plain = !path.trim().is_empty()
        && !path.contains(|c: char| c.is_control() || "\\?[{$".contains(c))
        && path.split('/').all(|part| part != "..");
    let help = "use forward slashes, no `..`, and no wildcard but `*` and `**`";
    unless(is_plain, path, "is not a usable path", help)
}

fn check_branch(name: &str) -> Checked {
    let is_plain = !name.is_empty()
        && !name.starts_with('-')
        && !name.contains(|c: char| c.is_whitespace() || "~^:?[\\<>{}$|".contains(c));
    unless(is_plain, name, "cannot name a branch", "write it as `main` or `release/*`")?;
    let has_remote = ["origin/", "refs/"].iter().any(|start| name.starts_with(start));
    unless(!has_remote, name, "is more than a branch's name", "write `main` for `origin/main`")
}

fn check_tool(entry: &str) -> Checked {
    let words = shlex::split(entry).unwrap_or_default();
    let is_name = |word: &str| word.chars().all(|c| c.is_alphanumeric() || "_-.*".contains(c));
    let is_plain = words.first().is_some_and(|first| first.contains('=') || is_name(first))
        && words.iter().skip(1).all(|word| word.contains('='));
    let help = "write it as `WebFetch`, `mcp__github__*` or `Agent model=opus`";
    unless(is_plain, entry, "cannot name a tool", help)
}

fn check_host(host: &str) -> Checked {
    let is_plain =
        !host.is_empty() && host.chars().all(|c| c.is_alphanumeric() || "-.*".contains(c));
    unless(is_plain, host, "is no web host", "write it as `example.com`, with no scheme or path")
}

fn check_example(example: &AgentExample) -> Checked {
    let calls = [example.run.is_some(), example.tool.is_some(), example.finish];
    if calls.into_iter().filter(|is_given| *is_given).count() != 1 {
        return Err(Mistake::new("an example needs one of `run`, `tool` and `finish`", "examples"));
    }
    for entry in &example.earlier {
        let help = "start it with `edit`, `ran` or `failed`";
        unless(Earlier::read(entry).is_some(), entry, "is no earlier step", help)?;
    }
    example.branch.iter().try_for_each(|name| check_branch(name))?;
    let edited = example.steps().filter_map(|step| match step {
        Earlier::Edit(path) => Some(path),
        _ => None,
    });
    let files = example.files.keys().chain(example.committed.keys()).map(String::as_str);
    files.chain(edited).try_for_each(|path| {
        let is_gits = path.split('/').any(|part| part.eq_ignore_ascii_case(".git"));
        let help = "give a path inside the project, with forward slashes and no `..`";
        unless(check_path(path).is_ok() && !is_gits, path, "cannot be an example's file", help)
    })
}
