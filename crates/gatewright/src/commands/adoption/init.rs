//! `gatewright init`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use gatewright_agents_cli::equip::{self, Equipped, Release};
use gatewright_agents_cli::project::{self, Project};
use gatewright_agents_cli::{extension, verify};
use gatewright_draft::suggest::{self, MOST_NEEDED, Suggestion};
use gatewright_exec::files;
use gatewright_hosts::Host;
use gatewright_rules::format::{RULES_FILE, RULES_FILES};
use gatewright_rules::{secrets, words};
use indexmap::IndexSet;
use serde::Serialize;
use serde_json::json;

use super::workflow::{self, Checks};
use crate::drafting::{self, PolicyOption, ReadingOptions};
use crate::exit::Exit;
use crate::judging::CliOptions;
use crate::output::{self, CAUTION, GOOD, count, one_line};
use crate::settings;

const POLICY: &str = "policy.md";
const FIRST_RULES: &str = "version: 2\n\n# The plans of `agents-cli infra ... --apply` must meet the rules on deploy too.\ngate_infra: true\n";
const ABOUT_AGENTS: &str = "\n## Coding agents\n\n- Agents may not read .env.\n- Agents must ask before running git push.\n";

#[derive(Args)]
pub struct Arguments {
    /// Start a policy that inherits this one, and has no sentences of its own yet
    #[arg(long, value_name = "SOURCE#REF")]
    extends: Option<String>,
    /// Also make the GitHub Actions and Cloud Build jobs that run agents-cli install gatewright
    #[arg(long)]
    pipelines: bool,
    /// The git URL from which CI installs this version of gatewright. URL#TAG names another
    #[arg(long, value_name = "URL")]
    source: Option<String>,
    #[command(flatten)]
    cli: CliOptions,
}

/// A file for coding agents that the project has already.
#[derive(Serialize)]
struct Offer {
    file: String,
    /// How many of its sentences can be enforced as they stand.
    enforceable: usize,
    next: Vec<String>,
}

/// What `init` did, and what is left to do.
#[derive(Default, Serialize)]
struct Report {
    project: PathBuf,
    written: Vec<PathBuf>,
    kept: Vec<PathBuf>,
    suggestions: Vec<Suggestion>,
    next: Vec<String>,
    agent_files: Vec<Offer>,
    pipelines: Vec<Equipped>,
}

impl Arguments {
    fn release(&self) -> Result<Release> {
        let version = env!("CARGO_PKG_VERSION");
        let given = self.source.as_deref().map(|source| {
            source.rsplit_once('#').map_or((source, None), |(url, pin)| (url, Some(pin)))
        });
        let own =
            option_env!("GATEWRIGHT_COMMIT").map_or_else(|| format!("v{version}"), str::to_owned);
        let pin = given.and_then(|(_, pin)| pin).map_or(own, str::to_owned);
        let is_plain = |text: &str| {
            !text.is_empty()
                && text.chars().all(|it| it.is_alphanumeric() || "/:@._~+%- ".contains(it))
        };
        let source = given.map(|(url, _)| url.to_owned());
        let is_usable = |url: &String| {
            is_plain(url) && !url.starts_with('-') && secrets::mask_text(url) == *url
        };
        ensure!(
            source.as_ref().is_none_or(is_usable) && is_plain(&pin) && !pin.contains(' '),
            "--source must be a git URL with no password, and may end in #TAG or #COMMIT"
        );
        Ok(Release { source, pin, version })
    }
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Exit> {
    let (here, release) = (std::env::current_dir()?, arguments.release()?);
    let around = project::find_root(&here);
    let root = around.clone().unwrap_or_else(|| settings::project_root(&here));
    // At the top of a monorepo, one policy serves each project beneath it.
    let projects = around.map_or_else(|| verify::projects_beneath(&root), |project| vec![project]);
    let (suggestions, cli_version) = match projects.first() {
        Some(project) => {
            survey(project, &arguments.cli).map(|(found, version)| (found, Some(version)))?
        }
        None => (Vec::new(), None),
    };
    let mut report = Report { project: root.clone(), ..Report::default() };
    let is_applied = extension::recorded(&root)?.iter().any(|copy| copy.join(RULES_FILE).exists());
    let has_own_policy = !is_applied || arguments.extends.is_some() || root.join(POLICY).exists();
    if has_own_policy {
        report.start_policy(arguments.extends.as_deref(), suggestions)?;
        if root != here {
            report.next.push(words::shell_line(&["cd", &root.to_string_lossy()]));
        }
        report.next.push("gatewright compile --out extensions".to_owned());
        if cli_version.is_some() {
            report.next.push("gatewright apply extensions/policy".to_owned());
        }
    }
    report.next.push("gatewright hook install".to_owned());

    // GitHub reads workflows only at the top of a repository.
    let repository = root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&root);
    let folder = root.strip_prefix(repository)?.to_string_lossy();
    let checks = Checks { folder: &folder, cli_version: cli_version.as_deref(), has_own_policy };
    report.add_checks(repository.join(workflow::FILE), &checks, &release)?;
    // Rules that are there already get no new gates unless their owners say so.
    if has_own_policy && cli_version.is_some() && !root.join(RULES_FILE).exists() {
        report.start(root.join(RULES_FILE), FIRST_RULES)?;
    }
    if arguments.pipelines {
        let folders: IndexSet<&Path> =
            projects.iter().map(PathBuf::as_path).chain([repository]).collect();
        for folder in folders {
            report.pipelines.extend(equip::pipelines_in(folder, &release)?);
        }
    }
    report.agent_files = offers(&[&root, repository], &here);

    if json {
        output::json(&report);
    } else {
        report.print(&here, cli_version.is_some(), arguments);
    }
    Ok(Exit::done_if(report.pipelines.iter().all(|pipeline| pipeline.problem.is_none())))
}

impl Report {
    /// Writes a file unless it is there, and tells whether it did.
    fn start(&mut self, path: PathBuf, text: &str) -> Result<bool> {
        let is_new = path.symlink_metadata().is_err();
        if is_new {
            files::write_atomic(&path, text)?;
            self.written.push(path);
        } else {
            self.kept.push(path);
        }
        Ok(is_new)
    }

    fn start_policy(&mut self, extends: Option<&str>, suggestions: Vec<Suggestion>) -> Result<()> {
        let policy = match extends {
            Some(source) => format!("---\nextends: {}\n---\n", json!(source)),
            None => suggest::appended("", &suggestions).trim_end().to_owned() + "\n" + ABOUT_AGENTS,
        };
        if self.start(self.project.join(POLICY), &policy)? && extends.is_none() {
            self.suggestions = suggestions;
        }
        Ok(())
    }

    /// Starts the workflow at `path`, or adds to it.
    fn add_checks(&mut self, path: PathBuf, checks: &Checks, release: &Release) -> Result<()> {
        match workflow::with(files::read_optional(&path)?.as_deref(), checks, release) {
            Some(text) => {
                files::write_atomic(&path, text)?;
                self.written.push(path);
            }
            None => self.kept.push(path),
        }
        Ok(())
    }

    fn print(&self, here: &Path, is_deployable: bool, arguments: &Arguments) {
        let shown =
            |path: &Path| one_line(&path.strip_prefix(here).unwrap_or(path).to_string_lossy());
        self.written.iter().for_each(|path| say!("{GOOD}Wrote{GOOD:#} {}", shown(path)));
        self.kept.iter().for_each(|path| say!("Kept {}, which is there already", shown(path)));
        for Equipped { file, changed, problem } in &self.pipelines {
            match (problem, changed) {
                (Some(problem), _) => say!(
                    "{CAUTION}Add gatewright by hand{CAUTION:#} to {}: {problem}.",
                    shown(file)
                ),
                (None, true) => {
                    say!("{GOOD}Edited{GOOD:#} {}, which now installs gatewright", shown(file))
                }
                (None, false) => {
                    say!("Kept {}, which installs this gatewright already", shown(file))
                }
            }
        }
        if arguments.pipelines && self.pipelines.is_empty() {
            say!("No pipeline here runs agents-cli without gatewright.");
        }
        for Suggestion { sentence, today, .. } in
            self.suggestions.iter().filter(|found| !found.passes_today)
        {
            say!("{CAUTION}Not met today:{CAUTION:#} {} ({})", one_line(sentence), one_line(today));
        }
        if !is_deployable && arguments.extends.is_none() {
            say!(
                "This is no agents-cli project, so the starter policy is only about coding agents."
            );
        }
        let editing = if self.project.join(POLICY).exists() {
            format!("Read and edit {POLICY}. ")
        } else {
            String::new()
        };
        say!("\n{editing}Next:\n\n    {}\n", self.next.join("\n    "));
        say!("Then commit what is new.");
        if arguments.source.is_none() {
            say!(
                "Set the repository variable GATEWRIGHT_GIT_URL (in Cloud Build, _GATEWRIGHT_GIT_URL) to where you get Gatewright's source."
            );
        }
        for Offer { file, enforceable, next } in &self.agent_files {
            say!(
                "\n{} has {} that can be enforced as written. To hold coding agents to that file:\n\n    {}",
                one_line(file),
                count(*enforceable, "sentence"),
                next.join("\n    ")
            );
        }
    }
}

/// One for each such file that gives a rule. A CLAUDE.md is often only a copy of AGENTS.md.
fn offers(folders: &[&Path], here: &Path) -> Vec<Offer> {
    let names = RULES_FILES.iter().filter(|(rules, _)| *rules != RULES_FILE).map(|(_, name)| name);
    let (mut offers, mut seen) = (Vec::new(), Vec::new());
    for path in folders.iter().flat_map(|folder| names.clone().map(|name| folder.join(name))) {
        let file = path.strip_prefix(here).unwrap_or(&path).to_string_lossy().into_owned();
        let Ok(sources) = (PolicyOption { policy: path }).read(&ReadingOptions::default()) else {
            continue;
        };
        let enforced = sources.enforceable_without_help().unwrap_or_default();
        if enforced.is_empty() || seen.contains(&enforced) {
            continue;
        }
        let mut next = vec![words::shell_line(&["gatewright", "draft", "--policy", &file])];
        next.extend(hook_installs(folders));
        offers.push(Offer { file, enforceable: enforced.len(), next });
        seen.push(enforced);
    }
    offers
}

/// A command for each host that has files in these folders. AGENTS.md is not one host's, so with
/// no other sign the command is for the hosts on this machine.
fn hook_installs(folders: &[&Path]) -> Vec<String> {
    let commands: Vec<String> = Host::all()
        .filter(|host| folders.iter().any(|folder| host.is_used_in(folder)))
        .map(|host| format!("gatewright hook install --host {} --project", host.name()))
        .collect();
    if commands.is_empty() {
        vec!["gatewright hook install --project".to_owned()]
    } else {
        commands
    }
}

/// What the project most needs, and the CLI's version.
fn survey(root: &Path, cli: &CliOptions) -> Result<(Vec<Suggestion>, String)> {
    let book = drafting::phrasebook()?;
    let table = cli.runner()?.surface()?.table();
    let mut suggestions = suggest::suggest(book, &table, &Project::around(root), "");
    suggestions.truncate(MOST_NEEDED);
    Ok((suggestions, table.version))
}
