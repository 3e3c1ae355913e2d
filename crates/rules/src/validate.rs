//! Checks each part of a rules file, and compiles the rules.

use std::collections::HashSet;

use crate::approval::Approver;
use crate::cel::{self, Mistake, Node, Template};
use crate::diagnostic::Problem;
use crate::format::{Example, Rule, RulesFile};
use crate::options::{CommandSpec, OptionTable};
use crate::words;

const MAX_SCRIPT_SECONDS: u32 = 3600;
const MAX_SCRIPT_BYTES: usize = 64 << 10;

/// The parts of a rule that run.
#[derive(Debug)]
pub(crate) struct Compiled {
    /// By the names that the option table uses.
    pub commands: Vec<String>,
    pub when: Option<Node>,
    pub require: Option<Node>,
    pub message: Option<Template>,
    pub fix: Option<Template>,
}

impl Compiled {
    /// Every part of its conditions.
    pub fn nodes(&self) -> Vec<&Node> {
        let mut nodes = Vec::new();
        self.when.iter().chain(&self.require).for_each(|node| node.list(&mut nodes));
        nodes
    }
}

/// A mistake, and the key of the rule that holds it.
type Fault = (&'static str, Mistake);

/// Whether a path stays inside the folder that it is relative to.
pub fn check_path(path: &str) -> Result<(), String> {
    let leaves = path.starts_with(['/', '~'])
        || path.contains(['\\', ':'])
        || path.split('/').any(|part| part == "..");
    if path.is_empty() || leaves || path.contains(char::is_control) {
        return Err("give a path inside the project, with forward slashes and no `..`".to_owned());
    }
    Ok(())
}

/// Like [`check_path`], for a file that Gatewright writes.
fn check_written_path(key: &'static str, path: &str) -> Result<(), Fault> {
    // Files in these places make git or agents-cli run programs.
    let is_live = |part: &str| {
        part.eq_ignore_ascii_case(".git")
            || part.to_ascii_lowercase().starts_with("agents-cli-extension")
    };
    let parts = || path.split('/');
    let checked = check_path(path).and_then(|()| {
        if parts().any(|part| matches!(part, "" | ".")) {
            Err("name a file, with no empty or `.` part".to_owned())
        } else if parts().any(is_live) || parts().next() == Some("extensions") {
            Err("that place belongs to git or agents-cli".to_owned())
        } else {
            Ok(())
        }
    });
    checked
        .map_err(|help| (key, Mistake::new(format!("`{path}` cannot be written"), path).help(help)))
}

fn check_name(key: &'static str, name: &str) -> Result<(), Fault> {
    let plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    if plain && name.len() <= 100 && name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return Ok(());
    }
    Err((
        key,
        Mistake::new(format!("`{name}` is not a usable name"), name)
            .help("use up to 100 letters, digits, `-`, `_` and `.`"),
    ))
}

/// An inherited entry's id has its layer before it.
fn check_id(id: &str) -> Result<(), Fault> {
    id.splitn(2, '/').try_for_each(|name| check_name("id", name))
}

/// The parts that say who may excuse a rule, and where the inherited ones came from.
fn check_governance(file: &RulesFile) -> impl Iterator<Item = Fault> {
    let edited = file.edited_layer().map(|layer| {
        let mistake = Mistake::new(
            format!("the inherited layer `{layer}` was edited, and a project can only add to it"),
            layer,
        );
        ("extends", mistake.help("restore the file from git, or run `gatewright update`"))
    });
    let limits = file.waiver_limits.iter().filter_map(|limit| {
        Some((
            "waiver_limits",
            Mistake::new(format!("in the limit {}, {}", limit.id, limit.mistake()?), &limit.id),
        ))
    });
    let approvers = file
        .approvers
        .iter()
        .filter_map(|line| Some(("approvers", Mistake::new(Approver::parse(line).err()?, line))));
    edited.into_iter().chain(limits).chain(approvers)
}

/// Compiles every rule, or lists every problem.
pub(crate) fn compile_all(file: &RulesFile) -> Result<Vec<Compiled>, Vec<Problem>> {
    let (mut compiled, mut problems, mut ids) = (Vec::new(), Vec::new(), HashSet::new());
    problems.extend(check_governance(file).map(Problem::in_file));
    for (place, rule) in file.rules.iter().enumerate() {
        if !ids.insert(&rule.id) {
            let mistake = Mistake::new("another rule has the same id", &rule.id)
                .help("give each rule its own");
            problems.push(Problem::in_rule(place, rule, ("id", mistake)));
        }
        match compile(rule, &file.cli) {
            Ok(rule) => compiled.push(rule),
            Err(fault) => problems.push(Problem::in_rule(place, rule, fault)),
        }
    }
    for rule in &file.agent_rules {
        let repeated = (!ids.insert(&rule.id))
            .then(|| Mistake::new(format!("another rule has the id `{}`", rule.id), &rule.id));
        let misnamed = check_id(&rule.id).err().map(|(_, mistake)| mistake);
        let mistake = repeated.or(misnamed).or_else(|| rule.mistake());
        let mistake = mistake.or_else(|| Some(compile(&rule.deploy_ban()?, &file.cli).err()?.1));
        problems.extend(mistake.map(|mistake| Problem::in_file(("agent_rules", mistake))));
    }
    if !file.enforces_anything() {
        let mistake = Mistake::new("there are no rules, so nothing would be enforced", "")
            .help("write a policy and run `gatewright draft`");
        problems.push(Problem::in_file(("rules", mistake)));
    }
    let paths = file.data.keys().map(|path| check_written_path("data", path));
    let names =
        file.added_commands.iter().map(|command| check_name("added_commands", &command.name));
    problems.extend(paths.chain(names).filter_map(Result::err).map(Problem::in_file));
    if problems.is_empty() { Ok(compiled) } else { Err(problems) }
}

pub(crate) fn compile(rule: &Rule, table: &OptionTable) -> Result<Compiled, Fault> {
    check_id(&rule.id)?;
    if rule.require.is_some() == rule.script.is_some() {
        return Err(("id", Mistake::new("a rule needs either `require` or `script`", &rule.id)));
    }
    check_script(rule)?;
    let commands: Vec<(&str, &CommandSpec)> =
        rule.commands.iter().map(|name| command(name, table)).collect::<Result<_, _>>()?;
    let mut compiled = Err((
        "commands",
        Mistake::new("the rule covers no command", "").help("write, for example, [deploy]"),
    ));
    // The expressions must suit every command. The trees are alike, so any one will do.
    for (_, spec) in &commands {
        check_override_flag(rule, spec)?;
        let condition = |key, source: &Option<String>| {
            source
                .as_ref()
                .map(|source| cel::condition(source, spec).map_err(|mistake| (key, mistake)))
                .transpose()
        };
        let template = |key, source: &Option<String>| {
            source
                .as_ref()
                .map(|source| Template::parse(source, spec).map_err(|mistake| (key, mistake)))
                .transpose()
        };
        compiled = Ok(Compiled {
            commands: commands.iter().map(|(name, _)| (*name).to_owned()).collect(),
            when: condition("when", &rule.when)?,
            require: condition("require", &rule.require)?,
            message: template("message", &rule.message)?,
            fix: template("fix", &rule.fix)?.map(Template::into_fix),
        });
    }
    rule.examples.iter().try_for_each(check_example)?;
    compiled
}

fn command<'a>(name: &str, table: &'a OptionTable) -> Result<(&'a str, &'a CommandSpec), Fault> {
    table.command(name).ok_or_else(|| {
        let mistake = if table.commands.is_empty() || table.others.contains(&name.replace(' ', "."))
        {
            Mistake::new(format!("the file's option table lacks `{name}`"), name)
                .help("run `gatewright draft`, which adds it")
        } else {
            Mistake::new(format!("agents-cli has no command `{name}`"), name)
                .help(words::suggestion(name, table.names()))
        };
        ("commands", mistake)
    })
}

fn check_script(rule: &Rule) -> Result<(), Fault> {
    let Some(script) = &rule.script else { return Ok(()) };
    if script.bash.trim().is_empty() || script.bash.len() > MAX_SCRIPT_BYTES {
        return Err((
            "script",
            Mistake::new(format!("a script must have 1 to {MAX_SCRIPT_BYTES} bytes"), "bash"),
        ));
    }
    if script.timeout_seconds.is_some_and(|seconds| !(1..=MAX_SCRIPT_SECONDS).contains(&seconds)) {
        return Err((
            "script",
            Mistake::new(
                format!("the time limit must be 1 to {MAX_SCRIPT_SECONDS} seconds"),
                "timeout_seconds",
            ),
        ));
    }
    script.tools.iter().try_for_each(|tool| check_name("script", tool))
}

fn check_override_flag(rule: &Rule, spec: &CommandSpec) -> Result<(), Fault> {
    let Some(flag) = &rule.override_flag else { return Ok(()) };
    let refusal = match flag.strip_prefix("--") {
        _ if spec.spelled(flag).is_some() || flag == "--help" => {
            "agents-cli has its own use for it; choose another name"
        }
        Some(name) => return check_name("override_flag", name),
        None => "write it as --force",
    };
    Err((
        "override_flag",
        Mistake::new(format!("`{flag}` cannot override a rule"), flag).help(refusal),
    ))
}

pub(crate) fn check_example(example: &Example) -> Result<(), Fault> {
    if example.argv().is_empty() {
        return Err((
            "examples",
            Mistake::new("`run` must be a command line with its quotes closed", &example.run),
        ));
    }
    // The judge hands these to real processes, where they would choose what code runs.
    let steers_programs = |name: &&String| {
        ["PATH", "HOME", "ENV", "SHELLOPTS"].contains(&name.as_str())
            || ["LD_", "DYLD_", "PYTHON", "BASH_", "GIT_CONFIG", "GATEWRIGHT_", "AGENTS_CLI_"]
                .iter()
                .any(|start| name.starts_with(start))
            || name.is_empty()
            || name.contains(['=', '\0'])
    };
    if let Some(name) = example.env.keys().find(steers_programs) {
        return Err((
            "examples",
            Mistake::new(format!("an example cannot set the variable `{name}`"), name),
        ));
    }
    if let Some(git) = &example.git {
        let is_option = |name: &&String| name.starts_with('-');
        if let Some(name) = git.tags.iter().find(is_option) {
            return Err(("examples", Mistake::new(format!("`{name}` cannot name a tag"), name)));
        }
        if let Some(path) = git.untracked.iter().find(|path| !example.files.contains_key(*path)) {
            let mistake = Mistake::new(format!("`{path}` is not one of the example's files"), path);
            return Err(("examples", mistake.help("add it under `files`")));
        }
    }
    example.tools.keys().try_for_each(|tool| check_name("examples", tool))?;
    example.files.keys().try_for_each(|path| check_written_path("examples", path))
}
