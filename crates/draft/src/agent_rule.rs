//! Spells a rule about agents, with its id and examples.

use gatewright_guard::agent_rules;
use gatewright_rules::agents::{AgentLevel, AgentRule};
use gatewright_rules::format::RulesFile;
use gatewright_rules::words;
use serde::Deserialize;

use crate::phrasebook::slug;
use crate::proposal;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Deed {
    Run,
    Edit,
    Read,
}

/// A rule that the checker accepts, and that the guard is seen to hold agents to.
pub fn new(level: AgentLevel, deeds: &[Deed], targets: &[String]) -> Result<AgentRule, String> {
    let first = targets.first().ok_or("it names no command or path")?;
    let of = |deed| if deeds.contains(&deed) { targets.to_vec() } else { Vec::new() };
    let verb = match deeds {
        [Deed::Run] => "",
        [Deed::Edit] => "edit",
        [Deed::Read] => "read",
        _ => "access",
    };
    let stance = if level == AgentLevel::Ask { "ask" } else { "no" };
    let mut rule = AgentRule {
        id: slug(&format!("{stance} {verb} {first}")),
        level,
        run: of(Deed::Run),
        edit: of(Deed::Edit),
        read: of(Deed::Read),
        ..AgentRule::default()
    };
    proposal::checked(RulesFile { agent_rules: vec![rule.clone()], ..RulesFile::default() })?;

    let examples =
        deeds.iter().flat_map(|deed| targets.iter().map(|target| examples(*deed, target)));
    let (stops, allows): (Vec<String>, Vec<String>) = examples.unzip();
    if let Some(missed) =
        stops.iter().find(|command| agent_rules::try_example(&rule, command).is_none())
    {
        return Err(format!("the guard cannot be shown to stop `{missed}`"));
    }
    let mut allows = allows.into_iter().chain(["pwd".to_owned(), "ls".to_owned()]);
    rule.allows =
        Vec::from_iter(allows.find(|command| agent_rules::try_example(&rule, command).is_none()));
    rule.stops = stops;
    Ok(rule)
}

/// A command that does the deed, and a similar one that does not.
fn examples(deed: Deed, target: &str) -> (String, String) {
    let file = || {
        let path = agent_rules::example_file(target);
        match path.strip_prefix("~/") {
            Some(rest) => format!("~/{}", words::shell_line(&[rest])),
            None => words::shell_line(&[path]),
        }
    };
    match deed {
        Deed::Run => (target.to_owned(), words::shell_line(&["echo", target])),
        Deed::Edit => (format!("echo text >> {}", file()), format!("cat {}", file())),
        Deed::Read => (format!("cat {}", file()), format!("ls {}", file())),
    }
}
