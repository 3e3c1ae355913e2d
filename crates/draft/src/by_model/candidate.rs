//! Turns a model's entries for one sentence into rules that the checker accepts.

use gatewright_rules::agents::AgentRule;
use gatewright_rules::format::{AddedCommand, Rule, RulesFile, Script};
use gatewright_rules::options::OptionTable;
use gatewright_rules::{Policy, secrets, words};

use super::answers::{Entry, EntryType, Tool, given};
use crate::definitions::Definitions;
use crate::owners;
use crate::phrasebook::{Phrasebook, slug};
use crate::proposal::{Additions, Proposal};

const MAX_ENTRIES: usize = 8;
const MAX_FILE_BYTES: usize = 64 << 10;

/// What a model proposes for one sentence.
#[derive(Clone, Default)]
pub struct Candidate {
    pub additions: Additions,
    pub tools: Vec<Tool>,
}

pub struct Context<'a> {
    pub book: &'a Phrasebook,
    pub table: &'a OptionTable,
    pub definitions: &'a Definitions,
    /// Whether the sentence holds only in some projects, by the place that it stands in.
    pub is_scoped: bool,
    pub existing: &'a [&'a Rule],
    pub command_names: &'a [&'a str],
}

impl Candidate {
    /// The error is for the model to repair.
    pub fn new(sentence: &str, entries: Vec<Entry>, context: &Context) -> Result<Self, String> {
        if !(1..=MAX_ENTRIES).contains(&entries.len()) {
            return Err(format!("it needs 1 to {MAX_ENTRIES} entries, and has {}", entries.len()));
        }
        let mut candidate = Self::default();
        for entry in entries {
            candidate.add(sentence, entry, context)?;
        }
        if candidate.is_about_agents() && candidate.concerns_the_cli() {
            return Err("a sentence takes `agent` entries or others, not both".to_owned());
        }
        let is_narrowed = |proposal: &Proposal| owners::reads_the_project(&proposal.rule);
        if context.is_scoped && !candidate.additions.rules.iter().all(is_narrowed) {
            return Err(
                "it holds only where its context says; give each entry a `when` on flags.project"
                    .to_owned(),
            );
        }
        if candidate.concerns_the_cli() {
            candidate.policy(context.table)?;
        }
        Ok(candidate)
    }

    pub fn concerns_the_cli(&self) -> bool {
        !self.additions.rules.is_empty() || !self.additions.commands.is_empty()
    }

    pub fn is_about_agents(&self) -> bool {
        !self.additions.agent_rules.is_empty()
    }

    pub fn needs_cases(&self) -> bool {
        !self.additions.rules.is_empty() || self.is_about_agents()
    }

    /// A rules file of this sentence alone.
    pub fn file(&self, table: &OptionTable) -> RulesFile {
        let rules: Vec<Rule> =
            self.additions.rules.iter().map(|proposal| proposal.rule.clone()).collect();
        let commands: Vec<&str> =
            rules.iter().flat_map(|rule| &rule.commands).map(String::as_str).collect();
        RulesFile {
            cli: table.narrowed_to(&commands),
            added_commands: self.additions.commands.clone(),
            data: self.additions.files.iter().cloned().collect(),
            rules,
            ..RulesFile::default()
        }
    }

    pub fn policy(&self, table: &OptionTable) -> Result<Policy, String> {
        crate::proposal::checked(self.file(table))
    }

    fn add(&mut self, sentence: &str, entry: Entry, context: &Context) -> Result<(), String> {
        // A flag that loosens a rule must be the author's idea.
        let flag = given(&entry.override_flag);
        let is_named = |flag: &str| {
            sentence
                .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
                .any(|word| word == flag)
        };
        if let Some(flag) =
            flag.as_deref().filter(|flag| !flag.starts_with("--") || !is_named(flag))
        {
            return Err(format!(
                "the sentence does not name the flag `{flag}`; leave override_flag empty"
            ));
        }
        self.add_starters(&entry)?;
        match entry.kind_of_entry.ok_or("each entry needs a `type`")? {
            EntryType::Agent => {
                let rule = super::agent_entry::rule(&entry)?;
                self.additions
                    .agent_rules
                    .push(AgentRule { drafted: Some("model".to_owned()), ..rule });
                Ok(())
            }
            EntryType::Command => self.add_command(&entry, context),
            EntryType::Override => self.add_overrides(
                &entry,
                flag.ok_or("an override needs its `override_flag`")?,
                context,
            ),
            kind => {
                let mut proposal = proposal(kind, &entry, context)?;
                proposal.rule.override_flag = flag;
                if self.additions.rules.iter().any(|other| other.rule.id == proposal.rule.id) {
                    proposal.rule.id =
                        format!("{}-{}", proposal.rule.id, self.additions.rules.len() + 1);
                }
                self.additions.rules.push(proposal);
                self.tools.extend(entry.tools);
                Ok(())
            }
        }
    }

    fn add_starters(&mut self, entry: &Entry) -> Result<(), String> {
        for file in &entry.files {
            if file.content.len() > MAX_FILE_BYTES
                || file.path.rsplit('/').next().is_some_and(|name| name.starts_with('.'))
                || secrets::has_secret_shape(&file.content)
            {
                return Err(format!(
                    "{} cannot be a starter file: it must be small, not hidden, and free of secrets",
                    file.path
                ));
            }
            if gatewright_rules::facts::check_data_path(&file.path).is_err()
                || ![&entry.when, &entry.require, &entry.bash]
                    .iter()
                    .any(|code| code.contains(&file.path))
            {
                return Err(format!(
                    "{} cannot be a starter file: it must be JSON, YAML, TOML or CSV that the entry reads",
                    file.path
                ));
            }
            self.additions
                .files
                .push((file.path.clone(), format!("{}\n", file.content.trim_end())));
        }
        Ok(())
    }

    fn add_command(&mut self, entry: &Entry, context: &Context) -> Result<(), String> {
        let name = entry.name.trim().trim_start_matches("agents-cli ").replace(' ', ".");
        if context.command_names.contains(&name.as_str()) {
            return Err(format!("the policy already adds a command `{name}`"));
        }
        let bash = format!("{}\n", given(&entry.bash).ok_or("a command needs its `bash`")?);
        self.additions.commands.push(AddedCommand {
            name,
            description: brief(&entry.description).unwrap_or_default(),
            bash,
            ..AddedCommand::default()
        });
        Ok(())
    }

    fn add_overrides(
        &mut self,
        entry: &Entry,
        flag: String,
        context: &Context,
    ) -> Result<(), String> {
        if entry.rules.is_empty() {
            return Err("an override needs the ids of existing `rules`".to_owned());
        }
        for id in &entry.rules {
            let Some(rule) = context.existing.iter().find(|rule| rule.id == *id) else {
                return Err(format!(
                    "there is no rule `{id}`; {}",
                    words::suggestion(id, context.existing.iter().map(|rule| rule.id.as_str()))
                ));
            };
            if !rule.is_waivable() {
                return Err(format!("{id} is marked as not waivable, so no flag may override it"));
            }
            crate::proposal::alone(
                &Rule { override_flag: Some(flag.clone()), ..(*rule).clone() },
                context.table,
            )?;
            self.additions.overrides.push((id.clone(), flag.clone()));
        }
        Ok(())
    }
}

fn proposal(kind: EntryType, entry: &Entry, context: &Context) -> Result<Proposal, String> {
    let own_name = |name: &String| {
        let found = context
            .table
            .command(name.trim().trim_start_matches("agents-cli "))
            .map(|(own, _)| own.to_owned());
        found.ok_or_else(|| {
            format!(
                "agents-cli has no command `{name}`; {}",
                words::suggestion(name, context.table.names())
            )
        })
    };
    let commands: Vec<String> = entry.commands.iter().map(own_name).collect::<Result<_, _>>()?;
    let when = given(&entry.when);
    if kind == EntryType::Phrasebook {
        let values =
            entry.values.iter().map(|slot| (slot.slot.as_str(), slot.values.as_slice())).collect();
        let must_hold = entry.must_hold.ok_or("a phrasebook entry needs `must_hold`")?;
        let mut proposal = context.book.instantiate(
            &entry.kind,
            &values,
            must_hold,
            (&commands, entry.level),
            (context.table, context.definitions),
        )?;
        // The kind's own examples know nothing of the scope.
        if when.is_some() {
            proposal.rule.examples.clear();
        }
        return Ok(Proposal { author: "model", rule: Rule { when, ..proposal.rule }, ..proposal });
    }
    let tools = entry.tools.iter().map(|tool| tool.name.clone()).collect();
    let rule = Rule {
        id: slug(&entry.id),
        means: brief(&entry.means),
        commands,
        level: entry.level,
        when,
        require: if kind == EntryType::Cel { given(&entry.require) } else { None },
        script: (kind == EntryType::Script).then(|| Script {
            tools,
            timeout_seconds: None,
            bash: format!("{}\n", entry.bash.trim()),
        }),
        message: brief(&entry.message),
        fix: brief(&entry.fix),
        ..Rule::default()
    };
    Ok(Proposal::new("model", rule))
}

/// A model's words on one line of bounded length.
pub fn brief(text: &str) -> Option<String> {
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    given(&format!("{:.600}", words.join(" ")))
}
