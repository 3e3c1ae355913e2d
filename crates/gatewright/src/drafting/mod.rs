//! Drafts a policy file into the rules file beside it.

mod consulting;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use clap::Args;
pub use consulting::Unfinished;
use gatewright_agents_cli::Runner;
use gatewright_agents_cli::project::Project;
use gatewright_agents_cli::scripts::Confine;
use gatewright_agents_cli::surface::RESERVED;
use gatewright_draft::phrasebook::Phrasebook;
use gatewright_draft::{Draft, Drafted, Options, Target, project_commands};
use gatewright_exec::files;
use gatewright_inherit::{Fetched, Fetcher};
use gatewright_rules::Policy;
use gatewright_rules::drafted_from::{self, DraftedFrom};
use gatewright_rules::format::{RULES_FILE, RULES_FILES, RulesFile};
use gatewright_rules::front_matter::FrontMatter;
use gatewright_rules::options::OptionTable;

use self::consulting::complete;
use crate::exit::refused;
use crate::judging::{Cli, CliOptions};
use crate::model::Model;
use crate::output::{self, count, one_line};
use crate::{asking, inheriting};

#[derive(Args)]
pub struct PolicyOption {
    /// The policy, in Markdown. Its rules go beside it, in NAME.rules.yaml
    #[arg(long, value_name = "FILE", default_value = "policy.md")]
    pub policy: PathBuf,
}

#[derive(Args, Default)]
pub struct ReadingOptions {
    /// Count background as not enforced, so that every sentence needs a rule or a prose marker
    #[arg(long)]
    pub strict: bool,
}

/// A policy and its rules file, as they are on disk.
pub struct Sources {
    pub policy_path: PathBuf,
    pub rules_path: PathBuf,
    pub policy: String,
    pub rules: Option<String>,
    pub options: Options,
}

impl PolicyOption {
    pub fn read(&self, reading: &ReadingOptions) -> Result<Sources> {
        let policy = files::read_optional(&self.policy)?;
        let policy = policy.ok_or_else(|| {
            anyhow!(
                "there is no {}; write the policy there, or name it with --policy",
                self.policy.display()
            )
        })?;
        let rules_path = self.policy.with_extension("rules.yaml");
        let options = options_for(&std::path::absolute(&self.policy)?);
        Ok(Sources {
            options: Options { is_strict: reading.strict, ..options },
            policy_path: self.policy.clone(),
            policy,
            rules: files::read_optional(&rules_path)?,
            rules_path,
        })
    }
}

/// How the document at this absolute path is read.
fn options_for(policy: &Path) -> Options {
    let (is_for_agents, folder) = (is_for_agents(policy), policy.with_file_name(""));
    let project_commands = if is_for_agents {
        project_commands(&Project { root: folder.clone(), ..Project::around(&folder) })
    } else {
        Vec::new()
    };
    Options { is_for_agents, project_commands, ..Options::default() }
}

impl Sources {
    /// A policy and rules that are not saved yet, and would be the document `name` in `folder`.
    pub fn unsaved(folder: &Path, name: &str, policy: String, rules: Option<String>) -> Self {
        let (policy_path, options) = (PathBuf::from(name), options_for(&folder.join(name)));
        let rules_path = policy_path.with_extension("rules.yaml");
        Self { policy_path, rules_path, policy, rules, options }
    }

    /// An inherited policy whose own rules are missing or out of date.
    pub fn of_fetched(fetched: &Fetched) -> Self {
        let options = Options {
            is_for_agents: is_for_agents(Path::new(&fetched.document)),
            ..Options::default()
        };
        Self {
            policy_path: "policy.md".into(),
            rules_path: RULES_FILE.into(),
            policy: fetched.policy.clone().unwrap_or_default(),
            rules: fetched.rules.clone(),
            options,
        }
    }

    /// Fetches what `extends` names, unless the rules file has it already.
    pub fn inherit(&mut self, cli: &mut Cli) -> Result<()> {
        let named = |cause| refused(format!("{}: {cause}", self.policy_path.display()));
        let extends = FrontMatter::read(&self.policy).map_err(named)?.extends;
        if extends.is_empty() || self.options.is_locked {
            return Ok(());
        }
        let copy = self
            .rules
            .as_deref()
            .and_then(|text| RulesFile::parse("", text).ok())
            .unwrap_or_default();
        if let Some(layer) = copy.edited_layer() {
            output::warn(&format!(
                "the inherited layer `{layer}` was edited, so it is fetched again."
            ));
        } else if copy.is_pinned_to(&extends) {
            return Ok(());
        }
        let layers = inheriting::layers(
            &mut Fetcher::default(),
            &extends,
            &self.policy_path,
            &copy.extends,
            cli,
        )?;
        self.options.inherited = Some(layers);
        Ok(())
    }

    /// Drafts with the phrasebook alone, and fetches nothing.
    pub fn draft_plainly(&self, cli: &mut Cli) -> Result<Drafted> {
        self.draft_for(phrasebook()?, &self.table(cli)?, cli.options.scripts.confine())
    }

    /// The same, for a CLI whose options are known already.
    pub fn draft_for(
        &self,
        book: &Phrasebook,
        table: &OptionTable,
        confine: Confine,
    ) -> Result<Drafted> {
        complete(self.first_look(book, table)?, None, confine, || Ok(None))
    }

    /// Drafts with the phrasebook. `model` is called only if that declines a sentence.
    pub fn draft(
        &self,
        book: &Phrasebook,
        runner: &mut Runner,
        confine: Confine,
        model: impl FnOnce() -> Result<Option<Model>>,
    ) -> Result<Drafted> {
        let table = runner.surface()?.table();
        complete(self.first_look(book, &table)?, Some(runner), confine, model)
    }

    /// Like [`Self::draft`], and looks for agents-cli only if some sentence may be about it.
    /// With `may_ask`, a person at the terminal is offered to add the definitions that are missing.
    pub fn draft_on_demand(
        &mut self,
        cli: &CliOptions,
        may_ask: bool,
        model: impl FnOnce() -> Result<Option<Model>>,
    ) -> Result<(Drafted, Option<Runner>)> {
        let mut on_demand = Cli::new(cli);
        self.inherit(&mut on_demand)?;
        let (book, table) = (phrasebook()?, self.table(&mut on_demand)?);
        let mut runner = on_demand.started;
        if may_ask && asking::has_a_person() {
            self.ask_for_definitions(book, &table)?;
        }
        let draft = self.first_look(book, &table)?;
        match complete(draft, runner.as_mut(), cli.scripts.confine(), model) {
            Ok(drafted) => Ok((drafted, runner)),
            Err(error) => {
                let Unfinished { drafted, proved, cause } = error.downcast()?;
                self.save(&drafted)?;
                Err(cause.context(format!(
                    "{} keeps the rules for {}, and the next run goes on from there; the rest were not drafted",
                    self.rules_path.display(),
                    count(proved, "sentence")
                )))
            }
        }
    }

    /// The sentences that give rules with no model and no agents-cli. Nothing is written.
    pub fn enforceable_without_help(&self) -> Result<Vec<String>> {
        let drafted = self.draft_for(phrasebook()?, &OptionTable::default(), Confine::Always)?;
        let enforced = drafted.sentences.into_iter().filter(|sentence| !sentence.rules.is_empty());
        Ok(enforced.map(|sentence| sentence.text).collect())
    }

    /// How agents-cli reads its options. It is asked only if some sentence may be about it.
    fn table(&self, cli: &mut Cli) -> Result<OptionTable> {
        let none = OptionTable::default();
        if cli.started.is_none() && self.first_look(phrasebook()?, &none)?.is_only_about_agents() {
            return Ok(none);
        }
        Ok(cli.runner()?.surface()?.table())
    }

    /// An answer goes into the policy only if it settles its question.
    fn ask_for_definitions(&mut self, book: &Phrasebook, table: &OptionTable) -> Result<()> {
        for question in self.first_look(book, table)?.questions() {
            let prompt = format!(
                "Some sentences wait for {}. Type it, such as {}, to add it to {}, or press Enter to skip:",
                one_line(&question.about),
                question.example,
                self.policy_path.display()
            );
            let Some(answer) = asking::answer(&prompt) else { continue };
            let line = question.answered(&answer);
            let longer = with_paragraph(&self.policy, &line);
            let shorter = std::mem::replace(&mut self.policy, longer);
            if self.first_look(book, table)?.questions().contains(&question) {
                note!("\"{}\" does not settle it, so it was not added.", one_line(&line));
                self.policy = shorter;
            } else {
                files::write_atomic(&self.policy_path, &self.policy)?;
            }
        }
        Ok(())
    }

    fn first_look<'a>(&'a self, book: &'a Phrasebook, table: &'a OptionTable) -> Result<Draft<'a>> {
        let name = self.rules_path.to_string_lossy();
        let earlier = self.rules.as_deref().map(|text| (&*name, text));
        let target = Target { table, reserved: &RESERVED };
        Ok(Draft::with_options(book, target, &self.policy, earlier, self.options.clone())?)
    }

    /// Notes in the rules which text they were drafted from, so that a later edit can be pointed
    /// out. A file that has no such note gets one only when it changes anyway.
    pub fn stamp(&self, drafted: &mut Drafted) {
        if !drafted.is_emptied()
            && (drafted.is_changed || DraftedFrom::read(&drafted.text).is_some())
        {
            let name = self.policy_path.file_name().unwrap_or_default().to_string_lossy();
            drafted.text = drafted_from::stamp(&drafted.text, &name, &self.policy);
            drafted.is_changed = self.rules.as_ref() != Some(&drafted.text);
        }
    }

    /// Writes the rules file if it changed. No file is started for a policy that gave no rule.
    pub fn save(&self, drafted: &Drafted) -> Result<bool> {
        let is_due =
            drafted.is_changed && (self.rules.is_some() || drafted.file.enforces_anything());
        if is_due {
            files::write_atomic(&self.rules_path, &drafted.text)?;
        }
        Ok(is_due)
    }

    /// The checked rules, or `None` if there are none because no sentence could be enforced.
    pub fn checked(&self, drafted: &Drafted) -> Result<Option<Policy>> {
        if drafted.is_emptied() {
            return Err(refused(format!(
                "{} has no rules left, so {} was left as it is; delete that file if its rules should go too",
                self.policy_path.display(),
                self.rules_path.display()
            )));
        }
        if drafted.file.enforces_anything() {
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

pub fn phrasebook() -> Result<&'static Phrasebook> {
    static BOOK: LazyLock<Result<Phrasebook, String>> = LazyLock::new(Phrasebook::built_in);
    BOOK.as_ref().map_err(anyhow::Error::msg)
}

fn is_for_agents(policy: &Path) -> bool {
    let name = policy.file_name().unwrap_or_default();
    RULES_FILES
        .iter()
        .any(|(rules, document)| *rules != RULES_FILE && name.eq_ignore_ascii_case(document))
}

/// In the policy's own line ends.
fn with_paragraph(policy: &str, paragraph: &str) -> String {
    let end = if policy.contains("\r\n") { "\r\n" } else { "\n" };
    format!("{}{end}{end}{paragraph}{end}", policy.trim_end())
}
