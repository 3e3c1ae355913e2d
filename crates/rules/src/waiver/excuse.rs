//! Applies waivers, signed approvals and override flags to the rules that object. No other code
//! honours any of them.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use indexmap::IndexSet;

use super::{FILE, Limit, Waiver, Waivers};
use crate::approval;
use crate::cel::{self, Evaluator};
use crate::decide::Setting;
use crate::decision::{RuleResult, Status};
use crate::facts::{Facts, ci};
use crate::format::{Rule, RulesFile};
use crate::inherit::layer_of;
use crate::policy::Policy;
use crate::world::World;

/// Whether a waiver counts, leaving aside its `when`.
#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    Counts,
    /// It lacks only an approver's signature. With the cause.
    Unapproved(String),
    /// With words that go on from "the waiver for RULE".
    Void(String),
}

/// All that the policies in force in a project demand of its waivers.
pub struct Terms<'a> {
    /// The limits of each bind the waivers of all.
    pub files: Vec<&'a RulesFile>,
    pub world: &'a dyn World,
}

impl Terms<'_> {
    pub fn limits(&self) -> impl Iterator<Item = (&RulesFile, &Limit)> {
        self.files
            .iter()
            .flat_map(|file| file.waiver_limits.iter().map(move |limit| (*file, limit)))
    }

    /// `binds` tells whether a limit holds for the deploy in question.
    pub fn standing(&self, waiver: &Waiver, binds: impl Fn(&Limit) -> bool) -> Standing {
        let now = self.world.now();
        if waiver.has_expired(now) {
            return Standing::Void(format!("expired after {}", waiver.last()));
        }
        let mut standing = Standing::Counts;
        for (file, limit) in self.limits().filter(|(_, limit)| binds(limit)) {
            if let Some(fault) = limit.fault_of(waiver) {
                let said = limit.source.clone().unwrap_or_else(|| limit.means());
                let said = said.trim_end_matches('.');
                return Standing::Void(format!("{fault}, since {} says: {said}", limit.id));
            }
            if limit.needs_approver
                && let Err(cause) = self.approver(waiver, &file.approvers_for(&limit.id))
            {
                standing = Standing::Unapproved(cause);
            }
        }
        match standing {
            Standing::Counts if now < waiver.first().start() => {
                Standing::Void(format!("does not count before {}", waiver.first()))
            }
            other => other,
        }
    }

    /// The name of the approver who signed it.
    pub fn approver(&self, waiver: &Waiver, approvers: &[&str]) -> Result<String, String> {
        let signature = waiver.signature.as_deref().ok_or("no approver has signed it")?;
        let statement = waiver.statement(&self.world.checkout()?.project()?);
        approval::signer(&statement, signature, approvers, &waiver.by, self.world)
    }
}

/// What may excuse the rules of one policy in one decision.
pub(crate) struct Excuses<'a> {
    policy: &'a Policy,
    terms: Terms<'a>,
    layer: Option<&'a str>,
    overrides: &'a [&'a str],
    waivers: OnceCell<Waivers>,
    /// By the waiver's place and the cloud project, since a signature takes a process to check.
    standings: RefCell<HashMap<(usize, Option<String>), Standing>>,
    notes: RefCell<IndexSet<String>>,
}

impl<'a> Excuses<'a> {
    pub fn new(
        policy: &'a Policy,
        setting: Setting<'a>,
        overrides: &'a [&'a str],
        world: &'a dyn World,
    ) -> Self {
        let files =
            [policy].into_iter().chain(setting.beside.iter().copied()).map(Policy::file).collect();
        let (waivers, standings, notes) = Default::default();
        Self {
            policy,
            terms: Terms { files, world },
            layer: setting.layer,
            overrides,
            waivers,
            standings,
            notes,
        }
    }

    pub fn into_notes(self) -> impl Iterator<Item = String> {
        self.notes.into_inner().into_iter()
    }

    fn note(&self, note: String) {
        self.notes.borrow_mut().insert(note);
    }

    pub fn apply(&self, result: &mut RuleResult, rule: &Rule, facts: &Facts) {
        if !result.status.objects() {
            return;
        }
        if result.status == Status::Ask
            && let Some(name) = self.approver_of_deploy(rule, facts)
        {
            result.values.insert(approval::APPROVED_BY.to_owned(), name.clone());
            (result.status, result.message, result.fix) =
                (Status::Pass, format!("{name} approved this commit"), None);
        } else if let Some(waiver) = self.waiver(rule, facts) {
            (result.status, result.waiver) = (Status::Waived, Some(waiver.clone()));
        } else if let Some(flag) = &rule.override_flag {
            match self.overrides.contains(&flag.as_str()) {
                true => {
                    (result.status, result.overridden_by) = (Status::Overridden, Some(flag.clone()))
                }
                false => self.note(format!("{flag} overrides {}, and is logged", rule.id)),
            }
        }
    }

    fn waiver(&self, rule: &Rule, facts: &Facts) -> Option<&Waiver> {
        let world = self.terms.world;
        let waivers = self.waivers.get_or_init(|| {
            let read = world.read(FILE).and_then(|text| Waivers::parse(&text.unwrap_or_default()));
            read.inspect_err(|cause| self.note(format!("no waiver counts: {cause}")))
                .unwrap_or_default()
        });
        let name = match self.layer {
            Some(layer) if layer_of(&rule.id).is_none() => format!("{layer}/{}", rule.id),
            _ => rule.id.clone(),
        };
        let bare = rule.id.rsplit('/').next().unwrap_or_default();
        if waivers.latest(&name).is_none() {
            if waivers.latest(bare).is_some() {
                self.note(format!("the waiver for {bare} is for the project's own policy, and does not lift {name}"));
            }
            return None;
        }
        if !rule.is_waivable() {
            self.note(format!("{} cannot be waived; its waiver is ignored", rule.id));
            return None;
        }
        let current = waivers.current(world.now()).into_iter().enumerate();
        let mut faults = Vec::new();
        for (place, waiver) in current.filter(|(_, waiver)| waiver.rule == name) {
            match self.fault(place, waiver, facts) {
                Some(fault) => faults.push(format!("the waiver for {} {fault}", rule.id)),
                None => return Some(waiver),
            }
        }
        self.notes.borrow_mut().extend(faults);
        None
    }

    fn fault(&self, place: usize, waiver: &Waiver, facts: &Facts) -> Option<String> {
        let project = facts.cloud_project();
        let has_a_project = facts.flags.spec.option("project").is_some();
        // A project that is not known may be any.
        let binds = |limit: &Limit| {
            limit.only_in.as_ref().is_none_or(|it| {
                has_a_project && project.as_deref().is_none_or(|id| it.may_hold(id))
            })
        };
        let mut standings = self.standings.borrow_mut();
        match standings
            .entry((place, project.clone()))
            .or_insert_with(|| self.terms.standing(waiver, binds))
        {
            Standing::Void(fault) => return Some(fault.clone()),
            Standing::Unapproved(cause) => return Some(format!("is not approved: {cause}")),
            Standing::Counts => {}
        }
        let when = waiver.when.as_deref()?;
        let holds = cel::condition(when, facts.flags.spec)
            .map_err(|mistake| mistake.message)
            .and_then(|condition| Evaluator::silent(facts).test(&condition));
        match holds {
            Ok(true) => None,
            Ok(false) => Some(format!("counts only when `{when}`")),
            Err(cause) => Some(format!("counts only when `{when}`, and {cause}")),
        }
    }

    fn approver_of_deploy(&self, rule: &Rule, facts: &Facts) -> Option<String> {
        let (world, file) = (self.terms.world, self.policy.file());
        let approvers = file.approvers_for(&rule.id);
        let project = facts.cloud_project().filter(|_| !approvers.is_empty())?;
        let environment = file.environment_of(&project).unwrap_or(&project);
        let Some(signature) = world.variable(approval::VARIABLE).filter(|it| !it.trim().is_empty())
        else {
            let variable = approval::VARIABLE;
            self.note(format!("in CI, an approver runs `gatewright approve --deploy {environment} --key KEY`, and the job gets its output in {variable}"));
            return None;
        };
        let signer = world.checkout().and_then(|checkout| {
            let statement =
                approval::of_deploy(&checkout.project()?, checkout.clean_commit()?, environment);
            approval::signer(
                &statement,
                &signature,
                &approvers,
                &ci::job(world).and_then(|job| job.actor).unwrap_or_default(),
                world,
            )
        });
        signer
            .inspect_err(|cause| {
                self.note(format!(
                    "{} does not approve this commit for {environment}: {cause}",
                    approval::VARIABLE
                ))
            })
            .ok()
    }
}
