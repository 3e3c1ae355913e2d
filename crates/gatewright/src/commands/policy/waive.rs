//! `gatewright waive`

use anyhow::{Context, Result, ensure};
use clap::Args;
use gatewright_agents_cli::project::Project;
use gatewright_oversight::waivers;
use gatewright_rules::waiver::{self, Moment, Standing, Waiver};
use gatewright_rules::words;
use jiff::SignedDuration;
use serde_json::json;

use crate::deciding::RulesOption;
use crate::exit::{Exit, refused};
use crate::output::{self, CAUTION, one_line};
use crate::waivers_file;

#[derive(Args)]
pub struct Arguments {
    /// The id of the rule, or LAYER/ID for one of another policy's, as in acme/region
    rule: String,
    /// Why the rule may go unmet
    #[arg(long)]
    reason: String,
    /// How long the waiver counts from now, as in 24h or 7d
    #[arg(long = "for", value_name = "SPAN", value_parser = waiver::span, required_unless_present = "until")]
    length: Option<SignedDuration>,
    /// Or the last day on which it counts, in UTC, as in 2027-01-31
    #[arg(long, value_name = "DATE", value_parser = Moment::parse, conflicts_with = "length")]
    until: Option<Moment>,
    /// Only for deploys of this service
    #[arg(long, value_name = "NAME")]
    service: Option<String>,
    /// Only for deploys to this cloud project
    #[arg(long, value_name = "ID", alias = "cloud-project")]
    project: Option<String>,
    /// Only where this condition is true, as in "flags.region == 'us-east1'"
    #[arg(long, value_name = "CEL")]
    when: Option<String>,
    /// The ticket that tracks it
    #[arg(long, value_name = "ID")]
    ticket: Option<String>,
    /// Who asks for it [default: your git identity, else your login name]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    #[command(flatten)]
    rules: RulesOption,
}

impl Arguments {
    fn waiver(&self, rule: String, project: &Project) -> Result<Waiver> {
        let now = Moment::at(project.now);
        let after = |length| now.start().checked_add(length).ok().map(Moment::at);
        let last = self.until.or_else(|| after(self.length?)).context("--for is too long")?;
        let by = self.by.clone().filter(|by| !by.trim().is_empty());
        let waiver = Waiver {
            rule,
            reason: self.reason.trim().to_owned(),
            by: by.unwrap_or_else(|| waivers_file::identity(project)),
            granted: now.day,
            until: last.day,
            granted_at: last.time.and(now.time),
            until_at: last.time,
            when: self.condition(),
            ticket: self.ticket.clone(),
            signature: None,
        };
        if waiver.has_expired(project.now) {
            return Err(refused(format!("--until {last} has passed; today is {} in UTC", now.day)));
        }
        Ok(waiver)
    }

    fn condition(&self) -> Option<String> {
        // JSON text is also CEL text.
        let equal = |fact, value: &String| format!("flags.{fact} == {}", json!(value));
        let mut parts =
            Vec::from_iter(self.service.as_ref().map(|name| equal("service_name", name)));
        parts.extend(self.project.as_ref().map(|id| equal("project", &id.to_lowercase())));
        let is_alone = parts.is_empty();
        parts.extend(
            self.when
                .as_ref()
                .map(|when| if is_alone { when.clone() } else { format!("({when})") }),
        );
        (!parts.is_empty()).then(|| parts.join(" && "))
    }
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Exit> {
    ensure!(
        !arguments.reason.trim().is_empty(),
        "--reason is empty; say why the rule may go unmet"
    );
    let (here, rules) = (std::env::current_dir()?, arguments.rules.choice());
    let rule = waivers::find(&here, &rules, &arguments.rule)?.map_err(refused)?;
    let project = Project::around(&rule.project);
    let waiver = arguments.waiver(rule.name, &project)?;
    let assessment = waivers::assess(&here, &rules, &waiver, arguments.project.as_deref())?;
    if let Standing::Void(why) = &assessment.standing {
        return Err(refused(format!(
            "nothing was recorded, because a waiver like this for {} {why}",
            waiver.rule
        )));
    }
    let path = waivers_file::edit(&project.root, |all| all.waivers.push(waiver.clone()))?;

    let counts = assessment.standing == Standing::Counts;
    if json {
        output::json(&json!({"waiver": waiver, "file": path, "counts": counts}));
        return Ok(Exit::DONE);
    }
    let (name, by, last) = (&waiver.rule, one_line(&waiver.by), waiver.last());
    let only =
        waiver.when.as_ref().map(|when| format!(" when `{}`,", one_line(when))).unwrap_or_default();
    let end =
        if last.time.is_some() { format!("until {last}") } else { format!("through {last} (UTC)") };
    if counts {
        say!("{CAUTION}Waived{CAUTION:#} {name}{only} {end}, by {by}.");
    } else {
        say!(
            "{CAUTION}Asked to waive{CAUTION:#} {name}{only} {end}, by {by}. It counts once an approver has run:"
        );
        say!("\n    gatewright approve --waiver {name} --key KEY\n");
    }
    assessment.elsewhere.iter().for_each(|limit| say!("{}", one_line(limit)));
    if !rule.namesakes.is_empty() {
        let others = words::listing(&rule.namesakes, "and");
        say!("It does not lift {others}; waive that by name if you mean to.");
    }
    say!("Commit {} for review. To end the waiver early, delete its entry.", path.display());
    Ok(Exit::DONE)
}
