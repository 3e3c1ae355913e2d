//! A rules file that has been read and checked.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use crate::agents::AgentRule;
use crate::cel::{self, Node};
use crate::diagnostic::InvalidRules;
use crate::format::{Rule, RulesFile, VERSION};
use crate::validate::{self, Compiled};
use crate::yaml;

#[derive(Debug)]
pub struct Policy {
    file: RulesFile,
    text: String,
    compiled: Vec<Compiled>,
}

impl RulesFile {
    /// Whether the rules about agents can be used, which is quicker to tell than checking all.
    pub fn has_sound_agent_rules(&self) -> bool {
        self.agent_rules.iter().all(AgentRule::is_sound) && self.edited_layer().is_none()
    }

    /// Reads the structure without checking the rules. `name` is the file's name in errors.
    pub fn parse(name: &str, text: &str) -> Result<Self, InvalidRules> {
        let file = yaml::read::<Self>(text);
        // A newer format may have keys that this release does not know.
        let version = match &file {
            Ok(file) => Some(file.version.into()),
            Err(_) => yaml::value(text).ok().and_then(|file| file.get("version")?.as_u64()),
        };
        match version {
            Some(version) if !(1..=VERSION.into()).contains(&version) => {
                Err(InvalidRules(format!(
                    "{name} has format version {version}, and this gatewright reads versions 1 to {VERSION}; upgrade gatewright"
                )))
            }
            _ => file.map_err(|error| InvalidRules::from_yaml(name, &error)),
        }
    }
}

impl Policy {
    /// Reads and checks a rules file. `name` is the file's name in errors.
    pub fn parse(name: &str, text: &str) -> Result<Self, InvalidRules> {
        let text = text.replace("\r\n", "\n");
        let file = RulesFile::parse(name, &text)?;
        Self::compile(name, &text, file)
    }

    /// The second half of [`Policy::parse`], for a `file` that was read from `text`.
    pub fn compile(name: &str, text: &str, file: RulesFile) -> Result<Self, InvalidRules> {
        let compiled = validate::compile_all(&file)
            .map_err(|problems| InvalidRules::from_problems(name, text, &problems))?;
        Ok(Self { file, text: text.to_owned(), compiled })
    }

    /// Checks rules that are not in a file yet.
    pub fn from_draft(file: RulesFile) -> Result<Self, Vec<crate::Problem>> {
        Ok(Self { compiled: validate::compile_all(&file)?, file, text: String::new() })
    }

    pub fn file(&self) -> &RulesFile {
        &self.file
    }

    /// The file as it was read, with Unix line ends.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Identifies these rules in the decision log.
    pub fn digest(&self) -> String {
        format!("sha256:{}", digest(&self.text))
    }

    /// Checks a condition against each command of the rule with this id.
    pub fn check_condition(&self, id: &str, condition: &str) -> Result<(), String> {
        let commands = self
            .rules()
            .filter(|(rule, _)| rule.id == id)
            .flat_map(|(_, compiled)| &compiled.commands);
        for spec in commands.filter_map(|name| self.file.cli.commands.get(name)) {
            cel::condition(condition, spec).map_err(|mistake| mistake.to_string())?;
        }
        Ok(())
    }

    /// The commands that rules name, each once, by the names that the option table uses.
    pub fn commands(&self) -> Vec<&str> {
        let named = |name: &&String| self.compiled.iter().any(|rule| rule.commands.contains(name));
        self.file.cli.commands.keys().filter(named).map(String::as_str).collect()
    }

    /// The flags of a command that any rule on it reads, by their first long spelling.
    pub fn flags_read(&self, command: &str) -> Vec<&str> {
        let Some((command, spec)) = self.file.cli.command(command) else { return Vec::new() };
        let rules =
            self.compiled.iter().filter(|rule| rule.commands.iter().any(|own| own == command));
        let names = rules.flat_map(Compiled::nodes).filter_map(Node::flag);
        let spelling = |name: &'_ str| match spec.option(name) {
            Some((_, option)) => option.flag(),
            None => spec.spellings().find(|spelling| *spelling == name),
        };
        names.filter_map(spelling).collect()
    }

    /// The files and folders of a project whose content can change a decision. Those of a script
    /// are known only from its examples.
    pub fn files_read(&self) -> BTreeSet<&str> {
        let mut paths = BTreeSet::new();
        for (rule, compiled) in self.rules() {
            let specs =
                || compiled.commands.iter().filter_map(|name| self.file.cli.commands.get(name));
            for node in compiled.nodes() {
                paths.extend(node.file());
                let options = specs().filter_map(|spec| spec.option(node.flag()?));
                paths.extend(options.flat_map(|(_, option)| option.files_behind()));
            }
            if rule.script.is_some() {
                let shown = rule.examples.iter().flat_map(|example| example.files.keys());
                paths.extend(shown.map(String::as_str));
            }
        }
        paths
    }

    pub(crate) fn rules(&self) -> impl Iterator<Item = (&Rule, &Compiled)> {
        self.file.rules.iter().zip(&self.compiled)
    }
}

/// SHA-256, in hexadecimal.
pub fn digest(content: impl AsRef<[u8]>) -> String {
    Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect()
}
