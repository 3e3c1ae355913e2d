//! Puts an action to the guard, in the terms that it understands.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gatewright_exec::log::RuleRecord;
use gatewright_guard::effects::{Objection, Usage};
use gatewright_guard::{Assessment, Context, Guard, Shell as Dialect};

use crate::Shell;
use crate::tools::Action;
use crate::workspace::{Target, Workspace};

pub fn assess(action: &Action, guard: &Guard, workspace: &Workspace) -> Assessment {
    // A root that the user named is a place of work, wherever it lies.
    let workplace = |target: &Target, writes: bool| {
        let roots = workspace
            .roots
            .iter()
            .flat_map(|roots| if writes { &roots.write } else { &roots.read });
        let mut named = roots.filter(|root| root.parent().is_some());
        named.find(|root| target.real.starts_with(root)).unwrap_or(&workspace.folder)
    };
    match action {
        Action::Read(target) | Action::Append(target) | Action::Write(target) => {
            let context =
                context(Dialect::Bash, workplace(target, !matches!(action, Action::Read(_))));
            let assess = |path: &PathBuf| match action {
                Action::Read(_) => guard.assess_file(Usage::Read, path, &context),
                Action::Append(_) => guard.assess_file(Usage::Change, path, &context),
                _ => guard.assess_replacement(path, &context),
            };
            // The tool opens the real path, and a policy may name the link.
            let by_link = (target.shown != target.real).then(|| assess(&target.shown));
            let real = assess(&target.real);
            by_link.filter(|by_link| by_link.risk > real.risk).unwrap_or(real)
        }
        Action::Run { command, cwd, env } => {
            let (dialect, preamble) = match workspace.shell() {
                Shell::Auto | Shell::Bash => (Dialect::Bash, assignments(env)),
                Shell::Sh => (Dialect::Sh, assignments(env)),
                Shell::Zsh => (Dialect::Zsh, assignments(env)),
                Shell::PowerShell => (Dialect::PowerShell, String::new()),
                Shell::Cmd => (Dialect::Cmd, String::new()),
            };
            let mut context = context(dialect, &cwd.real);
            context.workplace = Some(workplace(cwd, true).clone());
            context.variables.extend(workspace.options.env.clone().into_iter().chain(env.clone()));
            guard.assess(&(preamble + command), &context)
        }
    }
}

/// An assessment as the log and a refusal give it: each rule of a policy that spoke, and the guard.
pub fn objections(assessment: &Assessment) -> Vec<RuleRecord> {
    let record = |id: &str, outcome, message| RuleRecord {
        id: id.to_owned(),
        outcome,
        message,
        ..RuleRecord::default()
    };
    let of_rule = |rule: &Objection| record(&rule.id, rule.outcome, rule.message.clone());
    let is_own = |reason: &&str| assessment.rules.iter().all(|rule| rule.message != *reason);
    let own: Vec<&str> = assessment.reasons.iter().map(String::as_str).filter(is_own).collect();
    let of_guard = (!own.is_empty() && !assessment.decision.proceeds()).then(|| {
        let safer = assessment.safer.as_ref().map(|safer| format!(". Safer: {safer}"));
        record("guard", assessment.decision, own.join("; ") + &safer.unwrap_or_default())
    });
    assessment.rules.iter().map(of_rule).chain(of_guard).collect()
}

fn context(dialect: Dialect, folder: &Path) -> Context {
    Context::new(dialect, folder, std::env::home_dir().unwrap_or_else(|| "/".into()))
}

/// A call's variables count as if its command had set them.
fn assignments(env: &BTreeMap<String, String>) -> String {
    let is_plain = |name: &str| {
        !name.starts_with(|first: char| first.is_ascii_digit())
            && name.chars().all(|one| one == '_' || one.is_ascii_alphanumeric())
    };
    let plain = env.iter().filter(|(name, _)| is_plain(name));
    plain.map(|(name, value)| format!("{name}={}\n", quoted(value))).collect()
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
