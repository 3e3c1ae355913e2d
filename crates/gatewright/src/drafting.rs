//! Drafts a policy file into the rules file beside it.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use gatewright_agents_cli::scripts::{self, Confine};
use gatewright_agents_cli::surface::RESERVED;
use gatewright_draft::phrasebook::Phrasebook;
use gatewright_draft::{Draft, Drafted, Target};
use gatewright_exec::files;
use gatewright_rules::Policy;
use gatewright_rules::options::OptionTable;

use crate::exit::refused;

#[derive(Args)]
pub struct PolicyOption {
    /// The policy, in Markdown. Its rules go beside it, in NAME.rules.yaml
    #[arg(long, value_name = "FILE", default_value = "policy.md")]
    pub policy: PathBuf,
}

/// A policy and its rules file, as they are on disk.
pub struct Sources {
    pub policy_path: PathBuf,
    pub rules_path: PathBuf,
    policy: String,
    pub rules: Option<String>,
}

impl PolicyOption {
    pub fn read(&self) -> Result<Sources> {
        let policy = files::read_optional(&self.policy)?;
        let policy = policy.ok_or_else(|| {
            anyhow!(
                "there is no {}; write the policy there, or name it with --policy",
                self.policy.display()
            )
        })?;
        let rules_path = self.policy.with_extension("rules.yaml");
        Ok(Sources {
            policy_path: self.policy.clone(),
            policy,
            rules: files::read_optional(&rules_path)?,
            rules_path,
        })
    }
}

impl Sources {
    /// Drafts with the phrasebook, then lets `go_on` try the sentences that it declined.
    pub fn draft(
        &self,
        table: &OptionTable,
        confine: Confine,
        go_on: impl FnOnce(&mut Draft) -> Result<()>,
    ) -> Result<Drafted> {
        let book = Phrasebook::built_in().map_err(anyhow::Error::msg)?;
        let name = self.rules_path.to_string_lossy();
        let earlier = self.rules.as_deref().map(|text| (&*name, text));
        let mut draft =
            Draft::new(&book, Target { table, reserved: &RESERVED }, &self.policy, earlier)?;
        go_on(&mut draft)?;
        Ok(draft.finish(&|script, example, argv| {
            scripts::run_example(script, example, argv, confine)
        })?)
    }

    /// Writes the rules file if it changed. No file is started for a policy that gave no rule.
    pub fn save(&self, drafted: &Drafted) -> Result<bool> {
        let is_due = drafted.is_changed && (self.rules.is_some() || has_rules(drafted));
        if is_due {
            files::write_atomic(&self.rules_path, &drafted.text)?;
        }
        Ok(is_due)
    }

    /// The checked rules, or `None` if there are none because no sentence could be enforced.
    pub fn checked(&self, drafted: &Drafted) -> Result<Option<Policy>> {
        if has_rules(drafted) {
            return Ok(Some(Policy::parse(&self.rules_path.to_string_lossy(), &drafted.text)?));
        }
        match drafted.not_enforced().next() {
            Some(_) => Ok(None),
            None => Err(refused(format!(
                "{} has no rules, so nothing would be enforced; headings and code blocks do not count. \
                 Write a sentence such as \"Only deploy from the main branch.\"",
                self.policy_path.display()
            ))),
        }
    }
}

fn has_rules(drafted: &Drafted) -> bool {
    !drafted.file.rules.is_empty() || !drafted.file.added_commands.is_empty()
}
