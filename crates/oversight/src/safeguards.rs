//! Makes an agent ask before it changes what holds it in.

use std::path::Path;

use gatewright_agents_cli::extension;
use gatewright_guard::agent_rules::{self, Place};
use gatewright_guard::effects::{Effects, Objection, Run, Usage};
use gatewright_rules::waiver;

use crate::policies::{InForce, Origin};
use crate::{Oversight, ask};

const ID: &str = "safeguard";

/// In a project, and in the user's home folder.
const SETTINGS: [&str; 11] = [
    "./gatewright.toml",
    "./policy.rules.yaml",
    ".gatewright/",
    ".github/workflows/policy.yml",
    ".claude/settings*.json",
    ".claude/plugins/",
    ".codex/config.toml",
    ".codex/hooks.json",
    ".codex/plugins/",
    ".gemini/extensions/",
    ".gemini/settings.json",
];

/// In Gatewright's own folder, wherever that is.
const OWN_SETTINGS: [&str; 7] = [
    "./gatewright.toml",
    "./approvals.json",
    "./decisions.jsonl",
    "extensions/",
    "runtime/",
    "tools/",
    "trust/",
];

/// Commands that change rules, waivers, trust or hooks, in the guard's patterns.
const CHANGING_COMMANDS: [&str; 12] = [
    "gatewright init|apply|waive|gate|session",
    "gatewright compile !--locked",
    "gatewright draft !--print-prompt",
    "gatewright suggest --write",
    "gatewright hook install|uninstall",
    "gatewright extensions install|enable|disable|remove|uninstall",
    "gatewright --dangerously-skip-security-checks|--options",
    "claude plugin|plugins disable|uninstall|remove",
    "gemini extensions disable|uninstall",
    "codex plugin remove",
    "claude plugin|plugins marketplace remove",
    "codex plugin marketplace remove",
];

/// These can drop or shadow a gate.
const CHANGING_EXTENSIONS: &str = "agents-cli extension add|remove|update";

pub fn review(oversight: &Oversight, policies: &[InForce], effects: &Effects) -> Vec<Objection> {
    let mut objections = Vec::new();
    let mut guard = |root: &Path, path: &str, role: &str| {
        let place = Place::new(path, root, &effects.home);
        let reached =
            agent_rules::reach(effects, Usage::Change, &place, path.trim_start_matches("./"));
        objections.extend(reached.map(|(deed, _)| ask(ID, format!("{deed}, which {role}"))));
    };
    if effects.touches.iter().any(|touch| touch.usage == Usage::Change) {
        let settings = [
            (&*oversight.project, &SETTINGS[..]),
            (Path::new(&effects.home), &SETTINGS),
            (&oversight.home, &OWN_SETTINGS),
        ];
        for (root, paths) in settings {
            paths.iter().for_each(|path| guard(root, path, "governs what agents may do"));
        }
        for file in &oversight.hook_settings {
            guard(&oversight.project, &file.to_string_lossy(), "governs what agents may do");
        }
        for found in policies {
            own_files(found)
                .iter()
                .for_each(|path| guard(&found.root, path, "governs what agents may do"));
            for path in found.policy.files_read() {
                guard(&found.root, &format!("./{path}"), "the policy's rules read");
            }
        }
    }

    let has_gates = policies.iter().any(|found| found.policy.file().concerns_the_cli());
    let commands = || CHANGING_COMMANDS.into_iter().chain(has_gates.then_some(CHANGING_EXTENSIONS));
    let changing = effects
        .runs
        .iter()
        .filter(|run| !only_asks_for_help(run) && commands().any(|entry| run.is(entry)));
    objections.extend(
        changing.map(|run| ask(ID, format!("{} can change what governs agents", run.subject()))),
    );
    objections
}

/// The files that a policy is made of.
fn own_files(found: &InForce) -> Vec<String> {
    let whole = if found.origin == Origin::Project {
        Some(&*found.file)
    } else {
        found.file.parent().filter(|_| found.has_gate())
    };
    let whole = whole.unwrap_or(&found.file);
    let shown = whole
        .strip_prefix(&found.root)
        .map_or_else(|_| whole.to_owned(), |inside| Path::new(".").join(inside));
    let beside = ["policy.md", waiver::FILE, extension::LIST, extension::MANIFEST]
        .map(|name| format!("./{name}"));
    beside.into_iter().chain([shown.to_string_lossy().into_owned()]).collect()
}

/// With any other option, `--help` might be that option's value.
pub fn only_asks_for_help(run: &Run) -> bool {
    let mut options = run.arguments.iter().filter(|word| word.starts_with('-'));
    options.next().is_some_and(|first| first == "--help" || first == "-h")
        && options.next().is_none()
}
