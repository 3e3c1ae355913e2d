//! Tells by its shape whether a word is a command, a path, a branch or a tool.
//!
//! Files for agents put code of every kind in backticks, so a word counts only where it can
//! hardly be anything else.

use gatewright_guard::is_known_program;

use super::book::Vocabulary;
use crate::signs::is_listed;

impl Vocabulary {
    pub fn is_program(&self, name: &str) -> bool {
        self.programs.contains(name)
            || self.checking_programs.contains(name)
            || is_known_program(name)
    }

    /// What follows "run", without the placeholders at its end.
    pub fn line(&self, code: &str) -> Option<String> {
        let mut words: Vec<&str> = code.trim_start_matches("$ ").split_whitespace().collect();
        let is_placeholder = |word: &&str| {
            word.starts_with(['<', '[', '{']) && word.len() > 2 || ["...", "…", "--"].contains(word)
        };
        // `bun <file>` is not every use of bun.
        if let [program, last] = words.as_slice()
            && self.rivals.contains_key(*program)
            && last.starts_with('<')
            && !["<command>", "<cmd>", "<args>"].contains(last)
        {
            return None;
        }
        while words.last().is_some_and(is_placeholder) {
            words.pop();
        }
        let program = *words.first()?;
        let is_name = program.starts_with(|c: char| c.is_ascii_lowercase() || c == '.')
            && program.chars().all(|c| c.is_ascii_alphanumeric() || "./_-*".contains(c));
        let is_script = [".sh", ".py", ".rb", ".js", ".mjs", ".ts", ".ps1"]
            .iter()
            .any(|end| program.ends_with(end));
        let is_file = self.has_extension(program) && !is_script || program.ends_with('/');
        let is_code = words.iter().any(|word| word.contains(['(', '{']) || *word == "=");
        (is_name && !is_file && !is_code && self.tool(program).is_none()).then(|| words.join(" "))
    }

    /// A command even where no verb says so.
    pub fn sure_line(&self, code: &str) -> Option<String> {
        let line = self.line(code)?;
        let (program, rest) = line.split_once(' ').unwrap_or((&line, ""));
        let is_script = program.starts_with("./") && !self.has_extension(program)
            || program.ends_with(".sh")
            || program.starts_with("bin/");
        let is_plain_program = self.is_program(program) && !self.also_english.contains(program);
        let is_shell_too = !rest.is_empty()
            && (self.programs.contains(program)
                || self.is_program(program) && rest.starts_with('-'));
        let has_option = rest.split(' ').any(|word| word.starts_with("--"));
        let has_subcommand = !self.also_english.contains(program)
            && self.command_words.contains(rest.split([' ', ':']).next().unwrap_or_default());
        (is_script || is_plain_program || is_shell_too || has_option || has_subcommand)
            .then_some(line)
    }

    pub fn is_check(&self, line: &str) -> bool {
        line.split([' ', ':', '/', '.', '_', '-']).any(|word| self.checking_words.contains(word))
            || line.split(' ').any(|word| self.checking_programs.contains(word))
    }

    /// Whether a tool writes it, as it does a lock file or `dist/`.
    pub fn is_built(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        path.split('/').any(|part| self.built_folders.contains(part))
            || name.ends_with(".lock")
            || self.lock_files.iter().any(|lock_file| lock_file == name)
    }

    pub fn has_extension(&self, name: &str) -> bool {
        name.rsplit_once('.').is_some_and(|(_, end)| self.extensions.contains(&end.to_lowercase()))
    }

    pub fn path(&self, text: &str) -> Option<String> {
        let text = plain_path(text)?;
        let lower = text.to_lowercase();
        if self.not_files.contains(&lower)
            || ["origin/", "refs/", "upstream/"].iter().any(|start| lower.starts_with(start))
        {
            return None;
        }
        match text.strip_prefix('.') {
            Some(ending) if self.extensions.contains(ending) && ending != "env" => {
                Some(format!("*{text}"))
            }
            Some(name) if !name.is_empty() => Some(text.to_owned()),
            _ if self.folder_names.contains(&lower) => Some(format!("{text}/")),
            _ if self.file_names.contains(&lower) && lower != text && !lower.ends_with("file") => {
                Some(format!("{text}*"))
            }
            _ if self.file_names.contains(&lower) && lower != text => Some(text.to_owned()),
            _ if text.len() > 1 && text.contains(['/', '*']) || self.has_extension(text) => {
                Some(text.to_owned())
            }
            _ => None,
        }
    }

    /// What follows "under", or comes before "directory".
    pub fn folder(&self, text: &str) -> Option<String> {
        let text = plain_path(text)?;
        let is_hidden_folder = text.starts_with('.') && !text.contains('/');
        if self.has_extension(text) && !text.contains('*') && !is_hidden_folder {
            return None;
        }
        Some(if text.contains(['/', '*']) || is_hidden_folder {
            text.to_owned()
        } else {
            format!("{text}/")
        })
    }

    /// What comes before "files": a language, an ending, or a name.
    pub fn sort(&self, text: &str) -> Vec<String> {
        if let Some(endings) = self.languages.get(&text.to_lowercase()) {
            return endings.iter().map(|ending| format!("*.{ending}")).collect();
        }
        match self.path(text) {
            Some(name) if name == ".env" => vec![name, ".env.*".to_owned()],
            Some(name)
                if self.has_extension(&name) && name.starts_with('.') && !name.contains('/') =>
            {
                vec![format!("*{name}")]
            }
            other => Vec::from_iter(other),
        }
    }

    pub fn branch(&self, text: &str) -> Option<String> {
        let name = text.trim_start_matches("origin/").trim_start_matches("refs/heads/");
        let is_name = name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "./_-*".contains(c));
        let is_other = self.has_extension(name) || name.ends_with(['/']) || name.ends_with("**");
        (is_name && !is_other && !["origin", "upstream", "git", "HEAD"].contains(&name))
            .then(|| name.to_owned())
    }

    pub fn tool(&self, text: &str) -> Option<String> {
        let is_name = text.chars().all(|c| c.is_ascii_alphanumeric() || "_-*.".contains(c));
        (is_name && (text.starts_with("mcp__") || self.tools.contains(text)))
            .then(|| text.to_owned())
    }

    pub fn host(&self, text: &str) -> Option<String> {
        const ENDINGS: &str = "com org net io dev ai app co gov edu info cloud rs internal";
        let host =
            text.trim_start_matches("https://").trim_start_matches("http://").trim_end_matches('/');
        let (_, ending) = host.rsplit_once('.')?;
        let is_name = host.chars().all(|c| c.is_ascii_alphanumeric() || "-.*".contains(c));
        let is_file = ending == "rs" && host != "docs.rs" || host.starts_with('.');
        (is_name && !is_file && is_listed(ending, ENDINGS)).then(|| host.to_lowercase())
    }
}

fn plain_path(text: &str) -> Option<&str> {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "._*/@+-~".contains(c))
        && !text.starts_with(['-', '@'])
        && !text.contains("..");
    // `./` would tie a name to the top folder just as the slash after it does.
    let short = text
        .strip_prefix("./")
        .filter(|rest| rest.trim_end_matches('/').contains('/') || rest.ends_with('/'));
    (is_plain && !text.is_empty()).then(|| short.unwrap_or(text))
}

pub fn is_option(text: &str) -> bool {
    let name = text.split([' ', '=']).next().unwrap_or_default();
    name.starts_with('-')
        && name.trim_start_matches('-').starts_with(|c: char| c.is_ascii_alphabetic())
        && !text.contains(['<', '[', '{'])
}

/// `feature/<name>` and `bot/` as the patterns that they stand for.
pub fn branch_pattern(text: &str) -> Option<String> {
    // `PAY-123-short-title`.
    if let [project, number, _, ..] = text.split('-').collect::<Vec<_>>().as_slice()
        && ticket(&format!("{project}-{number}")).is_some()
    {
        return Some(format!("{project}-*"));
    }
    match text.find(['<', '{', '[', '*']) {
        Some(place) => text.get(..place).filter(|start| start.ends_with(['/', '-'])),
        None => Some(text).filter(|text| text.ends_with(['/', '-'])),
    }
    .filter(|start| start.len() > 1 && !start.contains(' '))
    .map(|start| format!("{start}*"))
}

/// `ABC-123` or `[ABC-XXX]` as a regular expression.
pub fn ticket(text: &str) -> Option<String> {
    let (project, number) = text.trim_matches(['[', ']', ':', ' ']).split_once('-')?;
    let is_ticket = project.len() > 1
        && project.chars().all(|c| c.is_ascii_uppercase())
        && !number.is_empty()
        && number.chars().all(|c| c.is_ascii_digit() || "XxN#".contains(c));
    // The project's key may itself be only an example.
    is_ticket.then(|| r"\[?[A-Z][A-Z0-9]+-\d+".to_owned())
}
