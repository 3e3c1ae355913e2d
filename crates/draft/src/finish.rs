//! Ends a draft: gives the new rules file, and the report on each sentence.

use std::collections::HashMap;

use gatewright_rules::format::{NotEnforced, Rule, RulesFile};
use gatewright_rules::options::OptionTable;
use gatewright_rules::waiver::Limit;
use gatewright_rules::{Policy, ScriptRunner};

use crate::draft::{Draft, DraftError, State};
use crate::merge::Merger;
use crate::owners::{Origin, Owners};
use crate::reader::Statement;
use crate::report::{Drafted, ReadBack, SentenceReport, SentenceStatus};
use crate::rewordings::Rewordings;
use crate::{fingerprint, flips, layout};

impl Draft<'_> {
    /// Gives the new rules file. `scripts` runs script rules, to see which verdicts change.
    pub fn finish(self, scripts: ScriptRunner) -> Result<Drafted, DraftError> {
        let Self { mut file, sentences, target, earlier, options, inherited, .. } = self;
        let owners = Owners::new(sentences.iter().map(|(statement, _)| statement));
        let rewordings = Rewordings::new(&sentences, &file, options.is_for_agents);
        let has_drafts = fingerprint::has_drafts(&file);
        let mut merger = Merger::new(&mut file, &owners, &rewordings);
        // An emptied policy is more often an accident than a repeal of every rule.
        let is_emptied = has_drafts
            && inherited.extends.is_empty()
            && !sentences.iter().any(|(_, state)| state.is_a_rule());
        if !is_emptied {
            merger.merge(&sentences);
        }
        let Merger { mut notes, replaced, mut kept, .. } = merger;

        let mut read_backs = read_backs(&file, &owners);
        let report = |(place, (statement, state)): (usize, &(Statement, State))| {
            let rules = read_backs.remove(&place).unwrap_or_default();
            SentenceReport::new(statement, state, rules, kept.remove(&place).unwrap_or_default())
        };
        let reports: Vec<SentenceReport> = sentences.iter().enumerate().map(report).collect();
        if !is_emptied {
            list_the_rest(&mut file, &sentences, &reports, options.is_locked);
            file.put_under(inherited);
            let mut commands: Vec<&str> =
                file.rules.iter().flat_map(|rule| &rule.commands).map(String::as_str).collect();
            commands.extend(
                file.agent_rules.iter().any(|rule| rule.deploy.is_some()).then_some("deploy"),
            );
            file.cli = match file.needs_option_table() {
                true => target.table.narrowed_to(&commands),
                false => OptionTable::default(),
            };
            file.version = file.needed_version();
            notes.extend(between_layers(&file));
        }

        let by_id: HashMap<&String, &Rule> =
            file.rules.iter().map(|rule| (&rule.id, rule)).collect();
        let pairs = replaced.iter().filter_map(|(old, id)| Some((old, *by_id.get(id)?)));
        let flips = pairs.flat_map(|(old, new)| flips::between(old, new, target.table, scripts));
        let flips = flips.collect();
        let text = match options.is_report_only {
            true => String::new(),
            false => layout::write(&file, earlier.as_ref().map(|(text, file)| (*text, file)))?,
        };
        let is_changed = earlier.is_none_or(|(earlier, _)| earlier != text);
        Ok(Drafted { sentences: reports, notes, flips, is_changed, text, file })
    }
}

/// What a team may not expect of its own rules beside the inherited ones.
fn between_layers(file: &RulesFile) -> Vec<String> {
    let mut notes = Vec::new();
    for pin in &file.extends {
        let differs = |(name, own): &(&String, _)| {
            pin.definitions.environments.get(*name).is_some_and(|theirs| theirs != *own)
        };
        notes.extend(file.definitions.environments.iter().filter(differs).map(|(name, _)| {
            format!(
                "This policy's meaning of {name} holds for its own rules. Those of {} keep theirs.",
                pin.layer
            )
        }));
    }
    if let Some(Ok(policy)) = file.extends.first().map(|_| Policy::from_draft(file.clone())) {
        notes.extend(policy.clashes().into_iter().map(|clash| format!("WARNING: {clash}.")));
    }
    let has_none =
        |limit: &&Limit| limit.needs_approver && file.approvers_for(&limit.id).is_empty();
    notes.extend(file.waiver_limits.iter().filter(has_none).map(|limit| {
        format!("WARNING: {} asks for an approver, and its policy's front matter lists no `approvers`, so no waiver can count.", limit.id)
    }));
    notes
}

/// What the file holds for each sentence, by the sentence's place.
fn read_backs(file: &RulesFile, owners: &Owners) -> HashMap<usize, Vec<ReadBack>> {
    let mut found: HashMap<usize, Vec<ReadBack>> = HashMap::new();
    let mut add = |origin: Origin, read_back: &dyn Fn() -> ReadBack| {
        for place in owners.of(origin) {
            found.entry(place).or_default().push(read_back());
        }
    };
    for rule in &file.rules {
        add(rule.into(), &|| ReadBack::of_rule(rule));
        add(Origin::anywhere(rule.override_source.as_deref()), &|| ReadBack::of_override(rule));
    }
    for rule in &file.agent_rules {
        add(rule.into(), &|| ReadBack::of_agent_rule(rule));
    }
    for limit in &file.waiver_limits {
        add(limit.into(), &|| ReadBack::of_limit(limit));
    }
    for command in &file.added_commands {
        add(command.into(), &|| ReadBack::of_command(command));
    }
    found
}

/// Records the sentences that have no rule, so that a reviewer sees them in the diff.
fn list_the_rest(
    file: &mut RulesFile,
    sentences: &[(Statement, State)],
    reports: &[SentenceReport],
    is_locked: bool,
) {
    let earlier = std::mem::take(&mut file.not_enforced);
    let key = |listed: &NotEnforced| (listed.source.clone(), listed.context.clone());
    let earlier: HashMap<_, _> = earlier.iter().map(|listed| (key(listed), listed)).collect();
    file.background.clear();
    for ((statement, _), report) in sentences.iter().zip(reports) {
        if report.status == SentenceStatus::Background {
            file.background.push(report.text.clone());
        }
        let Some(reason) = report.reason.clone() else { continue };
        let (source, context) = (report.text.clone(), statement.context.clone());
        let mut listed = NotEnforced { source, context, reason, keeps: report.keeps.clone() };
        let of_format_1 =
            || if is_locked { earlier.get(&(report.text.clone(), None)) } else { None };
        // The reason on file stays, so that the file does not depend on whether a model was at hand.
        if let Some(known) = earlier.get(&key(&listed)).or_else(of_format_1) {
            listed = NotEnforced { keeps: listed.keeps, ..(*known).clone() };
        }
        file.not_enforced.push(listed);
    }
}
