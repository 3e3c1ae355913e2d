//! Puts together one deploy that a whole policy allows.
//!
//! An example is written for its own rule, and may break the next. So this starts from one and,
//! while a rule blocks, lays one of that rule's allowed examples over it.

use gatewright_rules::facts::{dockerfile, manifest};
use gatewright_rules::format::{Example, Rule};
use gatewright_rules::options::{CommandSpec, OptionKind};
use gatewright_rules::{Policy, Status, words};
use indexmap::IndexMap;
use jiff::Timestamp;

use super::example_files;
use super::original::{MadeUp, Original, PROJECT_VARIABLE};
use super::{fakes, values_of};
use crate::error::Error;
use crate::project::Project;
use crate::scripts::{self, Confine};
use crate::stage::Stage;

const DOCKERFILE: &str = "FROM python:3.12-slim\nUSER 1000\n";

/// Options that would stop short of a deploy, or wait for an answer.
const DROPPED: [&str; 4] = ["--dry-run", "--interactive", "--list", "--status"];

/// The starts of the flags that Agent Runtime alone takes.
const AGENT_RUNTIME_ONLY: [&str; 8] = [
    "--agent-",
    "--build-args",
    "--dns-peering-",
    "--framework",
    "--key",
    "--network-attachment",
    "--no-agent-identity",
    "--update-only",
];

/// Its `at` is set only if the policy does not allow it at present.
pub fn allowed(policy: &Policy, confine: Confine) -> Result<Example, Error> {
    let no_options = CommandSpec::default();
    let spec = policy.file().cli.command("deploy").map_or(&no_options, |(_, spec)| spec);
    let search = Search { policy, spec, confine };
    let mut bare = Example { run: "deploy".to_owned(), ..Example::default() };
    bare.files.insert(dockerfile::FILE.to_owned(), DOCKERFILE.to_owned());
    bare.files.extend(policy.file().data.clone());

    let starts = policy.file().rules.iter().flat_map(allowed_deploys);
    let mut blocking = Vec::new();
    for start in starts.map(|start| search.overlay(&bare, start)).chain([bare.clone()]) {
        match search.repair(start) {
            Ok(found) => {
                let now = Example { at: Some(Timestamp::now()), ..found.clone() };
                let at = (!search.blockers(&now).is_empty()).then(|| found.time());
                return Ok(Example { at, ..search.completed(&found) });
            }
            Err(rules) if blocking.is_empty() || rules.len() < blocking.len() => blocking = rules,
            Err(_) => {}
        }
    }
    let ids: Vec<&str> = blocking.iter().map(|rule| rule.id.as_str()).collect();
    Err(Error::Refused(format!(
        "the rules' examples add up to no deploy that the whole policy allows; give {} an allowed \
         example that suits the other rules too, or run `gatewright rehearse` in a real project",
        words::listing(&ids, "and")
    )))
}

/// Makes the example's project, which lasts as long as the stage.
pub fn build(example: &Example) -> Result<(Stage, Original), Error> {
    let stage = Stage::new()?;
    stage.clear_project(&[])?;
    stage.set_scene(example)?;
    let project = Project::around(&stage.project());
    let project = Project { now: example.at.unwrap_or(project.now), ..project };
    let made_up = MadeUp { variables: example.env.clone(), tools: example.tools.clone() };
    Ok((stage, Original { project, made_up: Some(made_up) }))
}

fn allowed_deploys(rule: &Rule) -> impl Iterator<Item = &Example> {
    rule.examples.iter().filter(|example| {
        !example.expect.objects() && example.argv().first().is_some_and(|word| word == "deploy")
    })
}

struct Search<'a> {
    policy: &'a Policy,
    spec: &'a CommandSpec,
    confine: Confine,
}

impl<'a> Search<'a> {
    /// Gives the rules that still block, once no example lessens them.
    fn repair(&self, mut example: Example) -> Result<Example, Vec<&'a Rule>> {
        let mut blockers = self.blockers(&example);
        while !blockers.is_empty() {
            let better = blockers
                .iter()
                .flat_map(|rule| allowed_deploys(rule))
                .flat_map(|other| {
                    let adapted = self.adapted(other, &example);
                    let joined = Example {
                        files: example_files::joined(&example.files, &other.files),
                        ..other.clone()
                    };
                    [
                        (&example, other),
                        (other, &example),
                        (&example, &adapted),
                        (&example, &joined),
                    ]
                    .map(|(under, over)| self.overlay(under, over))
                })
                .map(|merged| (self.blockers(&merged), merged))
                .find(|(left, _)| left.len() < blockers.len());
            (blockers, example) = better.ok_or(blockers)?;
        }
        Ok(example)
    }

    fn blockers(&self, example: &Example) -> Vec<&'a Rule> {
        let example = self.completed(example);
        let blocks = |rule: &&Rule| {
            let result = self.policy.try_example(&rule.id, &example, &|script, example, argv| {
                scripts::run_example(script, example, argv, self.confine)
            });
            matches!(result.status, Some(Status::Ask | Status::Block))
        };
        self.policy.file().rules.iter().filter(blocks).collect()
    }

    /// Adds what the built-in needs and an example may leave unsaid: a project and a target.
    fn completed(&self, example: &Example) -> Example {
        let mut argv = example.argv();
        let has = |start: &str| argv.iter().any(|word| word.starts_with(start));
        let has_target = has("-d")
            || has("--deployment-target")
            || example
                .files
                .get(manifest::FILE)
                .is_some_and(|text| text.contains("deployment_target"));
        let target = match has("--cluster-name") {
            true => "gke",
            false if AGENT_RUNTIME_ONLY.into_iter().any(has) => "agent_runtime",
            false => "cloud_run",
        };
        if !has_target {
            argv.extend(["--deployment-target", target].map(str::to_owned));
        }
        if values_of(&argv, "--project").next().is_none() {
            let project = example.env.get(PROJECT_VARIABLE).map_or(fakes::PROJECT, String::as_str);
            argv.extend(["--project", project].map(str::to_owned));
        }
        Example { run: words::shell_line(&argv), ..example.clone() }
    }

    /// The example with the flag values of `to`, in its files as well. An example that lists its
    /// own region in a file of allowed regions then lists the one that another rule needs.
    fn adapted(&self, example: &Example, to: &Example) -> Example {
        let [mut own, mut wanted] = [IndexMap::new(), IndexMap::new()];
        self.add_options(&mut own, example);
        self.add_options(&mut wanted, to);
        let mut adapted = example.clone();
        for (name, (_, value)) in own {
            if let (Some(value), Some((_, Some(wanted)))) = (value, wanted.get(name)) {
                for text in adapted.files.values_mut().chain([&mut adapted.run]) {
                    *text = text.replace(&value, wanted);
                }
            }
        }
        adapted
    }

    /// Both examples in one. Where they disagree, `over` wins.
    fn overlay(&self, under: &Example, over: &Example) -> Example {
        let mut merged = under.clone();
        let mut options = IndexMap::new();
        self.add_options(&mut options, under);
        self.add_options(&mut options, over);
        let words = options.into_values().flat_map(|(flag, value)| [Some(flag), value]).flatten();
        merged.run = format!("deploy {}", words::shell_line(&words.collect::<Vec<_>>()));
        merged.at = over.at.or(under.at);
        merged.git = over.git.clone().or(merged.git);
        merged.env.extend(over.env.clone());
        merged.tools.extend(over.tools.clone());
        for (path, text) in &over.files {
            let both = under
                .files
                .get(path)
                .and_then(|earlier| example_files::merged(path, earlier, text));
            merged.files.insert(path.clone(), both.unwrap_or_else(|| text.clone()));
        }
        merged
    }

    /// `options` holds each flag and its value, by the option's name.
    fn add_options(
        &self,
        options: &mut IndexMap<&'a str, (String, Option<String>)>,
        from: &Example,
    ) {
        let mut words = from.argv().into_iter().skip(1);
        while let Some(word) = words.next() {
            let (flag, joined) =
                word.split_once('=').map_or((&*word, None), |(flag, value)| (flag, Some(value)));
            let Some((name, option)) = self.spec.spelled(flag) else { continue };
            let mut value = match option.kind {
                OptionKind::Switch => None,
                _ => joined.map(str::to_owned).or_else(|| words.next()),
            };
            if matches!(option.kind, OptionKind::Pairs | OptionKind::Variables)
                && let Some((_, Some(earlier))) = options.get(name)
            {
                let pairs = earlier.split(',').chain(value.iter().flat_map(|list| list.split(',')));
                let by_key: IndexMap<_, _> =
                    pairs.map(|pair| (pair.split('=').next(), pair)).collect();
                value = Some(by_key.into_values().collect::<Vec<_>>().join(","));
            }
            if !option.spellings().any(|spelling| DROPPED.contains(&spelling)) {
                options.insert(name, (flag.to_owned(), value));
            }
        }
    }
}
