//! Puts an action to the guard, in the terms that it understands.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gatewright_guard::{Assessment, Context, Guard, Shell as Dialect};

use crate::Shell;
use crate::tools::Action;
use crate::workspace::{Target, Workspace};

pub fn assess(action: &Action, guard: &Guard, workspace: &Workspace) -> Assessment {
    // A file tool is rated like a redirection, so it is no way round a refused command.
    let file = |operator: &str, target: &Target, roots: Option<&Vec<PathBuf>>| {
        let mut named = roots.into_iter().flatten().filter(|root| root.parent().is_some());
        // A root that the user named is a place of work, wherever it lies.
        let folder = named.find(|root| target.real.starts_with(root)).unwrap_or(&workspace.folder);
        let path = quoted(&target.real.to_string_lossy());
        guard.assess(&format!("{operator} {path}"), &context(Dialect::Bash, folder))
    };
    let roots = workspace.roots.as_ref();
    match action {
        Action::Read(target) => file("<", target, roots.map(|roots| &roots.read)),
        Action::Write(target) => file(">>", target, roots.map(|roots| &roots.write)),
        Action::Run { command, cwd, env } => {
            let (dialect, preamble) = match workspace.shell() {
                Shell::Auto | Shell::Bash => (Dialect::Bash, assignments(env)),
                Shell::Sh => (Dialect::Sh, assignments(env)),
                Shell::Zsh => (Dialect::Zsh, assignments(env)),
                Shell::PowerShell => (Dialect::PowerShell, String::new()),
                Shell::Cmd => (Dialect::Cmd, String::new()),
            };
            let mut context = context(dialect, &cwd.real);
            context.variables.extend(workspace.options.env.clone().into_iter().chain(env.clone()));
            guard.assess(&(preamble + command), &context)
        }
    }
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
