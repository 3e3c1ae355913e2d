//! The rules that forbid one thing that an agent may do.

use gatewright_rules::agents::{
    AgentLevel, AgentRule, FileKind, NOT_REWRITING_HISTORY, REWRITING_HISTORY, SecretPlace,
};

use super::meaning::{Meaning, add, texts, unfit};
use crate::phrasebook::Unread;
use crate::phrasebook::defined::environment_parts;
use crate::phrasebook::parser::Slots;
use crate::signs::is_listed;

const EVERYTHING: &str = "./";
const ANY: &str = "*";
const SYSTEM_FOLDERS: &str = "etc usr opt var home Users tmp root srv mnt data bin";

type Rules = Result<Vec<AgentRule>, Unread>;

fn rule(fill: impl FnOnce(&mut AgentRule)) -> AgentRule {
    let mut rule = AgentRule::default();
    fill(&mut rule);
    rule
}

impl Meaning<'_> {
    pub(super) fn rules_of(&self, deed: &Slots) -> Rules {
        let has = |name: &str| !texts(deed, name).is_empty();
        let all_but = |name: &str| (vec![ANY.to_owned()], texts(deed, name));
        let mut rules = if has("path") || has("secret") || has("kind") {
            self.about_files(deed)?
        } else if has("branch") {
            about_branches(deed)?
        } else if has("named") {
            vec![rule(|rule| (rule.new_branch, rule.except) = all_but("named"))]
        } else if has("misnamed") {
            vec![rule(|rule| rule.new_branch = texts(deed, "misnamed"))]
        } else if has("base") {
            vec![rule(|rule| (rule.pr_into, rule.except) = all_but("base"))]
        } else if has("host") && has("only") {
            vec![rule(|rule| (rule.fetch, rule.except) = all_but("host"))]
        } else if has("host") || has("tool") {
            vec![rule(|rule| (rule.fetch, rule.tool) = (texts(deed, "host"), texts(deed, "tool")))]
        } else if let Some(environment) = deed.get("environment") {
            let parts = environment_parts(&environment.items, self.context.definitions);
            let test = parts.into_iter().find(|(part, _)| part == "test").map(|(_, test)| test);
            vec![rule(|rule| rule.deploy = test)]
        } else if let Some(program) = texts(deed, "program").pop() {
            vec![self.read_only(program, deed)]
        } else {
            self.about_commands(deed)?
        };
        if has("asks") {
            rules.iter_mut().for_each(|rule| rule.level = AgentLevel::Ask);
        }
        Ok(rules)
    }

    fn is_by_hand(&self, deed: &Slots) -> bool {
        deed.contains_key("hand") || self.says("hand")
    }

    /// In a repository's own file, `node_modules/` means every package's.
    pub(super) fn placed(&self, paths: Vec<String>) -> Vec<String> {
        if !self.context.is_about_agents {
            return paths;
        }
        let place = |path: String| {
            let is_anywhere = path
                .strip_suffix('/')
                .is_some_and(|name| self.words.folders_anywhere.contains(name));
            let top = path.strip_prefix('/').filter(|rest| !rest.is_empty());
            let top = top.and_then(|rest| rest.split('/').next());
            if is_anywhere {
                vec![format!("**/{path}")]
            } else if top.is_some_and(|top| !is_listed(top, SYSTEM_FOLDERS)) {
                // `/docs/` means the top of the repository far more often than the machine's.
                vec![format!(".{path}"), path]
            } else {
                vec![path]
            }
        };
        paths.into_iter().flat_map(place).collect()
    }

    fn about_files(&self, deed: &Slots) -> Rules {
        let (verbs, paths) = (texts(deed, "verb"), self.placed(texts(deed, "path")));
        let kind = match texts(deed, "kind").pop().as_deref() {
            Some("generated") => Some(FileKind::Generated),
            Some(_) => Some(FileKind::Existing),
            None => None,
        };
        if deed.contains_key("open") && !deed.contains_key("secret") && !deed.contains_key("also") {
            return unfit("its list is open; name every path");
        }
        let mut rules = Vec::new();
        if deed.contains_key("secret") {
            rules.push(about_secrets(&verbs)?);
        }
        // "Generated files or `dist/`" names two things. "Generated files in `src/`" names one.
        let is_narrowed = kind == Some(FileKind::Existing)
            || deed
                .get("path+")
                .is_some_and(|paths| paths.items.iter().any(|item| item.kind == "wide_folder"));
        if kind == Some(FileKind::Generated) && !is_narrowed || deed.contains_key("also") {
            rules.extend(self.about_paths(
                deed,
                &verbs,
                &[EVERYTHING.to_owned()],
                Some(FileKind::Generated),
            )?);
        }
        if !paths.is_empty() {
            let kind = if is_narrowed { kind } else { None };
            rules.extend(self.about_paths(deed, &verbs, &paths, kind)?);
        }
        Ok(rules)
    }

    fn about_paths(
        &self,
        deed: &Slots,
        verbs: &[String],
        paths: &[String],
        kind: Option<FileKind>,
    ) -> Rules {
        let says = |verb: &str| verbs.iter().any(|own| own == verb);
        let (mut paths, mut except) = (paths.to_vec(), texts(deed, "spared"));
        if deed.contains_key("only") {
            except = std::mem::replace(&mut paths, vec![EVERYTHING.to_owned()]);
        } else if paths.iter().any(|path| [".env.*", ".env*"].contains(&path.as_str()))
            && !self.says("except_path+")
        {
            except.extend(self.words.env_samples.iter().cloned());
        }
        let is_secret = |path: &String| {
            path.to_lowercase()
                .split(|c: char| !c.is_alphanumeric())
                .any(|word| self.words.secret_words.contains(word))
        };
        let base = AgentRule { files: kind, except, ..AgentRule::default() };
        let mut rules = Vec::new();
        for verb in verbs {
            let (mut rule, paths) = (base.clone(), paths.clone());
            match verb.as_str() {
                "edit" => rule.edit = paths,
                "touch" => {
                    (rule.read, rule.edit) =
                        (paths.iter().filter(|path| is_secret(path)).cloned().collect(), paths)
                }
                "read" => rule.read = paths,
                "delete" | "create" if says("edit") || says("touch") => continue,
                "delete" => rule.delete = paths,
                "create" => (rule.edit, rule.files) = (paths, Some(FileKind::New)),
                "commit" => rule.commit = paths,
                _ => return unfit("only a secret can be told from its text"),
            }
            // Whatever generates a file must still be able to write it.
            let is_output = !rule.edit.is_empty()
                && (deed.contains_key("built")
                    || self.context.is_about_agents
                        && rule.edit.iter().all(|path| self.words.is_built(path)));
            rule.directly = rule.commit.is_empty()
                && (self.is_by_hand(deed) || kind == Some(FileKind::Generated) || is_output);
            rules.push(rule);
        }
        Ok(rules)
    }

    fn read_only(&self, program: String, deed: &Slots) -> AgentRule {
        let mut reading = texts(deed, "spared");
        if !deed.contains_key("only") {
            add(
                &mut reading,
                self.words.reading_subcommands.get(&program).cloned().unwrap_or_default(),
            );
        }
        let whole = |line: &String| {
            format!("{program} {}", line.trim_start_matches(&format!("{program} ")))
        };
        let mut except = Vec::new();
        add(&mut except, reading.iter().map(whole));
        AgentRule { run: vec![program], except, ..AgentRule::default() }
    }

    fn about_commands(&self, deed: &Slots) -> Rules {
        let (named, options) = (texts(deed, "run"), texts(deed, "option"));
        let git = texts(deed, "verb").into_iter().map(|verb| format!("git {verb}"));
        let mut lines: Vec<String> = named.iter().cloned().chain(git).collect();
        if !options.is_empty() && (!lines.is_empty() || !deed.contains_key("notion+")) {
            lines = with_options(lines, &options)?;
        }
        // "Never use pip" leaves `uv pip` alone. "Never run `git push` directly" leaves no script free to.
        let is_replaceable = |line: &String| {
            self.words.rivals.values().flatten().any(|rival| rival == line)
                || line.starts_with("python")
        };
        let directly = !named.is_empty()
            && !lines.iter().any(|line| line.starts_with("git ") || line.starts_with(ANY))
            && (self.is_by_hand(deed)
                || self.context.is_about_agents && named.iter().all(is_replaceable));
        let mut except = texts(deed, "needed_option");
        // "Use `git push --force-with-lease`, not `git push --force`."
        let is_covered = |wanted: &String| {
            lines.iter().any(|line| {
                line != wanted
                    && wanted.starts_with(line.as_str())
                    && wanted.split(' ').next() == line.split(' ').next()
            })
        };
        except.extend(texts(&self.reading.slots, "wanted").into_iter().filter(is_covered));
        let mut rules = Vec::new();
        if !lines.is_empty() {
            rules.push(AgentRule { run: lines, directly, except, ..AgentRule::default() });
        }
        for notion in texts(deed, "notion") {
            let mut rule = self.notion(&notion)?;
            if rule.run.is_empty() && (!options.is_empty() || deed.contains_key("needed_option")) {
                return unfit("an option needs its command");
            }
            if !options.is_empty() {
                rule.run = with_options(rule.run, &options)?;
            }
            rule.except.extend(texts(deed, "needed_option"));
            rules.push(rule);
        }
        Ok(rules)
    }

    fn notion(&self, name: &str) -> Result<AgentRule, Unread> {
        let name = if name == "deploying" && self.context.is_about_agents {
            "deploying anything"
        } else {
            name
        };
        if name == "rewriting history" {
            let (run, except) = (
                REWRITING_HISTORY.map(str::to_owned).into(),
                NOT_REWRITING_HISTORY.map(str::to_owned).into(),
            );
            return Ok(AgentRule { run, except, ..AgentRule::default() });
        }
        match self.words.notions.get(name) {
            Some(notion) => Ok(notion.clone().into()),
            None => unfit(&format!("the phrasebook has no commands for {name}")),
        }
    }
}

fn with_options(lines: Vec<String>, options: &[String]) -> Result<Vec<String>, Unread> {
    if lines.iter().any(|line| line.starts_with(ANY)) {
        return Ok(lines);
    }
    if !lines.is_empty() {
        return Ok(lines
            .iter()
            .flat_map(|line| options.iter().map(move |option| format!("{line} {option}")))
            .collect());
    }
    // A letter means something else to each program.
    let long: Vec<String> = options
        .iter()
        .filter(|option| option.starts_with("--"))
        .map(|option| format!("{ANY} {option}"))
        .collect();
    let is_short_for_one = |option: &String| {
        option.starts_with("--")
            || option == "-n" && options.iter().any(|other| other == "--no-verify")
    };
    if !options.iter().all(is_short_for_one) {
        return unfit("a one-letter option needs its command, as in `git commit -n`");
    }
    Ok(long)
}

fn about_secrets(verbs: &[String]) -> Result<AgentRule, Unread> {
    let mut secrets = Vec::new();
    for verb in verbs {
        match verb.as_str() {
            "commit" => add(&mut secrets, [SecretPlace::Commit]),
            "embed" => add(&mut secrets, [SecretPlace::File, SecretPlace::Commit]),
            _ => return unfit("it does not say which files hold the secrets"),
        }
    }
    Ok(AgentRule { secrets, ..AgentRule::default() })
}

fn about_branches(deed: &Slots) -> Rules {
    let (verbs, mut branches, mut except) =
        (texts(deed, "verb"), texts(deed, "branch"), Vec::new());
    if deed.contains_key("notion+") {
        return unfit("that cannot be told by the branch");
    }
    if deed.contains_key("only") {
        except = std::mem::replace(&mut branches, vec![ANY.to_owned()]);
    }
    let of_verb = |verb: &String| {
        let (mut rule, branches) =
            (AgentRule { except: except.clone(), ..AgentRule::default() }, branches.clone());
        match verb.as_str() {
            "push" => rule.push_to = branches,
            "push --force" => rule.force_push_to = branches,
            "base" => rule.pr_into = branches,
            "commit" | "commit --amend" => {
                (rule.run, rule.on_branch) = (vec![format!("git {verb}")], branches)
            }
            "rebase" if deed.contains_key("itself") => {
                (rule.run, rule.on_branch) = (vec!["git rebase".to_owned()], branches)
            }
            // Alone, it may as well mean a pull request, whose base only the forge knows.
            "merge" if verbs.len() > 1 => {
                (rule.run, rule.on_branch) = (vec!["git merge".to_owned()], branches)
            }
            _ => return unfit("that cannot be told by the branch"),
        }
        Ok(rule)
    };
    verbs.iter().map(of_verb).collect()
}
