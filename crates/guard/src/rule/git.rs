//! Reads a command of git, or of a hosting service's program, as that program would.

use std::path::PathBuf;

use gatewright_rules::glob;

use super::call::{Call, resolve};
use crate::effects::Run;
use crate::knowledge::Arguments;
use crate::unknown;

/// The options that take a value, by subcommand. After `=`, the value is in the same word.
const VALUES: [(&str, &str); 9] = [
    (
        "commit",
        "-m --message -F --file -C --reuse-message -c --reedit-message -t --template --author \
         --date --fixup --squash --trailer --cleanup --pathspec-from-file -S= -u=",
    ),
    ("merge", "-m --message -F --file -s --strategy -X --strategy-option -S="),
    ("tag", "-m --message -F --file -u --local-user --trailer"),
    ("push", "-o --push-option --repo --receive-pack --exec"),
    ("checkout|worktree", "-b -B --orphan --reason"),
    ("switch", "-c -C --create --force-create --orphan"),
    ("branch", "-u --set-upstream-to --sort --format --points-at"),
    ("restore", "-s --source"),
    (
        "pr *|issue *",
        "-t --title --subject -b --body -F --body-file -B --base -H --head -R --repo -a \
         --assignee -l --label -r --reviewer -p --project -T --template --milestone",
    ),
];
const GITLAB_VALUES: &str = "-t --title -d --description -m --message -b --target-branch -s \
    --source-branch -R --repo -a --assignee -l --label";

pub struct Git<'a> {
    pub run: &'a Run,
    /// Such as `commit`, or `pr create` for `gh` and `glab`.
    pub subcommand: String,
    arguments: Arguments<'a>,
    /// Where it acts, if that is known.
    pub folder: Option<PathBuf>,
    /// Those given with `-c`.
    settings: Vec<(String, String)>,
}

impl<'a> Git<'a> {
    /// Each such command that would act, in order.
    pub fn all(call: Call<'a>) -> impl Iterator<Item = Self> {
        call.effects.runs.iter().filter_map(Self::of).filter(|git| !git.only_tells())
    }

    pub fn of(run: &'a Run) -> Option<Self> {
        let is_git = run.name == "git";
        if !is_git && !matches!(run.name.as_str(), "gh" | "glab") {
            return None;
        }
        let mut folder = run.directory().map(PathBuf::from);
        if run.variables.iter().any(|(name, ..)| matches!(&**name, "GIT_DIR" | "GIT_INDEX_FILE")) {
            folder = None;
        }
        let (mut names, mut settings) = (Vec::new(), Vec::new());
        let mut words = run.arguments.iter();
        while names.len() < if is_git { 1 } else { 2 } {
            match words.next()?.as_str() {
                "-C" => folder = words.next().and_then(|to| resolve(folder.as_ref()?, to)),
                "-c" => settings.extend(words.next().and_then(|pair| pair.split_once('='))),
                "-R" | "--repo" | "--namespace" => drop(words.next()),
                "--git-dir" | "--work-tree" => {
                    words.next();
                    folder = None;
                }
                word if word.starts_with("--git-dir=") || word.starts_with("--work-tree=") => {
                    folder = None;
                }
                word if word.starts_with('-') => {}
                "mr" => names.push("pr"),
                "new" if !is_git => names.push("create"),
                "update" if !is_git => names.push("edit"),
                "note" if !is_git => names.push("comment"),
                "stage" => names.push("add"),
                word => names.push(word),
            }
        }
        let subcommand = names.join(" ");
        let values = VALUES.iter().find(|(names, _)| glob::matches_any(names, &subcommand));
        let values = if run.name == "glab" { GITLAB_VALUES } else { values.map_or("", |it| it.1) };
        let values: Vec<&str> = values.split_whitespace().collect();
        let arguments = Arguments::taking(words.as_slice(), &values);
        let settings = settings.into_iter().map(|(k, v)| (k.to_owned(), v.to_owned())).collect();
        Some(Self { run, subcommand, arguments, folder, settings })
    }

    fn only_tells(&self) -> bool {
        self.has("--help|--dry-run") || self.is("push|add|rm") && self.has("-n")
    }

    pub fn is(&self, subcommands: &str) -> bool {
        glob::matches_any(subcommands, &self.subcommand)
    }

    /// Whether any of `-a|--all` is given.
    pub fn has(&self, names: &str) -> bool {
        self.arguments.has(names)
    }

    pub fn values(&self, names: &str) -> Vec<&'a str> {
        self.arguments.values(names)
    }

    pub fn operands(&self) -> Vec<&'a str> {
        self.arguments.rest(0).collect()
    }

    pub fn has_separator(&self) -> bool {
        self.arguments.separator.is_some()
    }

    /// The working tree that it acts on.
    pub fn top(&self, call: Call) -> Result<PathBuf, String> {
        let folder = self.folder.as_ref().ok_or("its repository is only known at run time")?;
        call.around.top(folder).ok_or_else(|| "it is in no repository yet".to_owned())
    }

    /// The values of one of git's settings. The last counts.
    pub fn setting(&self, key: &str, call: Call) -> Result<Vec<String>, String> {
        let all = call.around.settings(&self.top(call)?)?.into_iter().chain(self.settings.clone());
        Ok(all.filter(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value).collect())
    }

    /// The branch that it makes.
    pub fn new_branch(&self) -> Option<&'a str> {
        const NOT_MAKING: &str = "-d|-D|--delete|-l|--list|-a|--all|-r|--remotes|-v|--verbose|-u|\
            --set-upstream-to|--unset-upstream|--contains|--no-contains|--merged|--no-merged|\
            --points-at|--edit-description|--show-current";
        let operands = self.operands();
        match self.subcommand.as_str() {
            "checkout" | "worktree" => self.values("-b|-B|--orphan").pop(),
            "switch" => self.values("-c|-C|--create|--force-create|--orphan").pop(),
            "branch" if self.has("-m|-M|--move|-c|-C|--copy") => operands.last().copied(),
            "branch" if !self.has(NOT_MAKING) => operands.first().copied(),
            "stash" if operands.first() == Some(&"branch") => operands.get(1).copied(),
            _ => None,
        }
    }

    /// The branch that it leaves checked out, if it changes that. It may be an unknown word.
    fn switches_to(&self, call: Call) -> Option<&'a str> {
        let operands = self.operands();
        let exists = |name: &str| {
            let branches = self.top(call).and_then(|top| call.around.branches(&top));
            branches.is_ok_and(|branches| branches.iter().any(|branch| branch == name))
        };
        let is_file = |name: &str| self.folder.as_ref().is_some_and(|it| it.join(name).exists());
        match (self.subcommand.as_str(), self.new_branch(), operands.as_slice()) {
            // Making a branch that is there fails, and only `&&` stops what follows.
            ("checkout" | "switch", Some(name), _) => {
                (self.has("-B|-C|--force-create") || !exists(name)).then_some(name)
            }
            ("checkout" | "switch", _, ["-"]) | ("pr checkout", ..) => Some(unknown::ANY),
            ("checkout" | "switch", _, [name]) if self.has("-t|--track") => {
                Some(name.split_once('/').map_or(name, |(_, branch)| branch))
            }
            ("checkout" | "switch", ..) if self.has("--detach|-d") => Some("HEAD"),
            ("switch", _, [name]) => Some(name),
            ("checkout", _, [name]) if !self.has_separator() => {
                (!is_file(name) || exists(name)).then_some(name)
            }
            ("branch", Some(name), [_]) if self.has("-m|-M|--move") => Some(name),
            _ => None,
        }
    }

    /// Whether it may change files that it does not name.
    pub fn rewrites_the_tree(&self) -> bool {
        let is_in_place = self.new_branch().is_some() && self.operands().is_empty();
        self.is("pull|merge|rebase|cherry-pick|revert|apply|am|pr checkout")
            || self.is("stash") && !matches!(self.operands().first(), Some(&"list" | &"show"))
            || self.is("reset") && self.has("--hard")
            || self.is("checkout|switch") && !is_in_place
    }
}

/// The branch that is checked out in `top` when the run at `place` starts. It is `HEAD` where none
/// is, and may be an unknown word.
pub fn branch_at(call: Call, top: &std::path::Path, place: usize) -> Result<String, String> {
    let earlier = Git::all(call).take_while(|git| git.run.place() < place);
    let earlier: Vec<Git> = earlier.filter(|git| git.top(call).is_ok_and(|it| it == top)).collect();
    match earlier.iter().rev().find_map(|git| git.switches_to(call)) {
        Some(branch) => Ok(branch.to_owned()),
        None => Ok(call.around.branch(top)?.unwrap_or_else(|| "HEAD".to_owned())),
    }
}
