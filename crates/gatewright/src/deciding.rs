//! The `--rules` option.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use gatewright_agents_cli::project::Project;
use gatewright_exec::files;
use gatewright_oversight::Rules;
use gatewright_rules::Policy;

#[derive(Args)]
pub struct RulesOption {
    /// Use this rules file alone [default: every policy that is in force here]
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
}

impl RulesOption {
    pub fn choice(&self) -> Rules {
        self.rules.clone().map_or(Rules::InForce, Rules::Only)
    }
}

pub fn load(path: &Path) -> Result<Policy> {
    Ok(Policy::parse(&path.to_string_lossy(), &files::read_text(path)?)?)
}

pub fn current_project() -> Result<Project> {
    Ok(Project::around(&std::env::current_dir()?))
}
