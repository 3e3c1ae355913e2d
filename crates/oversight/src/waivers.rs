//! Which rule a name means, for whoever would waive it, and whether their waiver would count.

use std::path::{Path, PathBuf};

use gatewright_agents_cli::project::Project;
use gatewright_rules::format::Rule;
use gatewright_rules::inherit::layer_of;
use gatewright_rules::waiver::{Limit, Standing, Terms, Waiver};
use gatewright_rules::words;

use crate::policies::{InForce, Policies};
use crate::{Error, Layer, Rules};

/// A rule that may be waived.
#[derive(Debug)]
#[non_exhaustive]
pub struct Waivable {
    /// What the waiver must say: the id for the project's own rule, else `LAYER/ID`.
    pub name: String,
    /// The rules of the same id in other layers, which the waiver does not lift.
    pub namesakes: Vec<String>,
    /// The project whose waivers file counts.
    pub project: PathBuf,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NotWaivable {
    #[error("a rule about agents cannot be waived; do the thing yourself, or change the policy")]
    AboutAgents,
    #[error("there is no rule `{name}`; {help}")]
    Unknown { name: String, help: String },
    #[error("several policies have that rule; name {}", words::listing(.0, "or"))]
    Ambiguous(Vec<String>),
    #[error("{0} is marked as not waivable; only a change to the policy can lift it")]
    Refused(String),
}

/// Finds the rule that `wanted`, an id or `LAYER/ID`, names among those that hold in `folder`.
pub fn find(
    folder: &Path,
    rules: &Rules,
    wanted: &str,
) -> Result<Result<Waivable, NotWaivable>, Error> {
    let (policies, project) = Policies::for_person(folder, rules)?;
    let all = named(&policies, &project, is_for_a_plugin(rules, wanted));
    let names = |keep: &dyn Fn(&str) -> bool| {
        let kept = all.iter().map(|(name, ..)| name).filter(|name| keep(name));
        Vec::from_iter(kept.cloned().collect::<indexmap::IndexSet<String>>())
    };
    let bare = |name: &str| name.rsplit('/').next().unwrap_or_default().to_owned();
    let mut meant = names(&|name| name == wanted.strip_prefix("project/").unwrap_or(wanted));
    if meant.is_empty() {
        meant = names(&|name| bare(name) == wanted);
    }
    let mut about_agents = policies.found.iter().flat_map(|found| &found.rules.agent_rules);
    Ok(match meant.as_slice() {
        [] if about_agents.any(|rule| bare(&rule.id) == bare(wanted)) => {
            Err(NotWaivable::AboutAgents)
        }
        [] => Err(NotWaivable::Unknown {
            name: wanted.to_owned(),
            help: words::suggestion(wanted, all.iter().map(|(name, ..)| name.as_str())),
        }),
        [name] if all.iter().any(|(own, _, rule)| own == name && !rule.is_waivable()) => {
            Err(NotWaivable::Refused(name.clone()))
        }
        [name] => {
            let namesakes = names(&|other| other != name && bare(other) == bare(name));
            Ok(Waivable { name: name.clone(), namesakes, project })
        }
        _ => Err(NotWaivable::Ambiguous(meant)),
    })
}

/// Only the hook knows where a plugin is, so its file is given with --rules.
fn is_for_a_plugin(rules: &Rules, name: &str) -> bool {
    matches!(rules, Rules::Only(_)) && layer_of(name) == Some(Layer::Plugin.name())
}

/// Each rule about a command, after the name that a waiver must give it.
fn named<'a>(
    policies: &'a Policies,
    project: &Path,
    is_a_plugin: bool,
) -> Vec<(String, &'a InForce, &'a Rule)> {
    let mut all = Vec::new();
    for found in &policies.found {
        let layer = if is_a_plugin { Layer::Plugin } else { found.layer(project) };
        for rule in &found.rules.rules {
            let name = match layer == Layer::Project || layer_of(&rule.id).is_some() {
                true => rule.id.clone(),
                false => format!("{}/{}", layer.name(), rule.id),
            };
            all.push((name, found, rule));
        }
    }
    all
}

/// What the policies in force make of a waiver.
#[derive(Debug)]
#[non_exhaustive]
pub struct Assessment {
    pub standing: Standing,
    /// The approver who signed it, or why no signature counts.
    pub approver: Result<String, String>,
    /// The limits that bind it in some environments only, read back.
    pub elsewhere: Vec<String>,
}

/// Holds a waiver to the limits of every policy in force in `folder`, as a gate would.
/// `cloud_project` is the one that it is narrowed to, if any.
pub fn assess(
    folder: &Path,
    rules: &Rules,
    waiver: &Waiver,
    cloud_project: Option<&str>,
) -> Result<Assessment, Error> {
    let (policies, root) = Policies::for_person(folder, rules)?;
    let all = named(&policies, &root, is_for_a_plugin(rules, &waiver.rule));
    let meant = all.iter().find(|(name, ..)| *name == waiver.rule);
    let world = Project::around(&root);
    let terms =
        Terms { files: policies.found.iter().map(|found| &found.rules).collect(), world: &world };
    let binds = |limit: &Limit| {
        limit.only_in.as_ref().is_none_or(|environment| {
            let is_its_scope = |when: &String| {
                !when.starts_with('!')
                    && !when.contains("project !=")
                    && environment.projects.iter().all(|it| when.contains(&format!("'{it}'")))
            };
            match cloud_project {
                Some(project) => environment.may_hold(project),
                None => {
                    meant.is_some_and(|(.., rule)| rule.when.as_ref().is_some_and(is_its_scope))
                }
            }
        })
    };
    let mut standing = terms.standing(waiver, binds);
    if let (Some(when), Some((_, found, rule))) = (&waiver.when, meant)
        && let Err(cause) = found.policy()?.check_condition(&rule.id, when)
    {
        standing = Standing::Void(format!("has a `when` that cannot be used: {cause}"));
    }
    let approvers: Vec<&str> = terms.files.iter().flat_map(|file| file.approvers_for("")).collect();
    let elsewhere = terms.limits().filter(|(_, limit)| cloud_project.is_none() && !binds(limit));
    let elsewhere: indexmap::IndexSet<String> = elsewhere.map(|(_, limit)| limit.means()).collect();
    Ok(Assessment {
        standing,
        approver: terms.approver(waiver, &approvers),
        elsewhere: Vec::from_iter(elsewhere),
    })
}
