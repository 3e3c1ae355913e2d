//! Plays one probe in a turn, and says whether the host did as it must.

use std::{fs, io};

use gatewright_exec::log::{self, Record};
use gatewright_guard::rule::is_same_tool;
use gatewright_rules::agents::Earlier;
use serde_json::{Value, json};

use super::offered::Tool;
use super::probes::{FileTool, Must, Probe, server_and_tool};
use super::scene::STAND_IN_RAN;
use super::{Request, Stage, Turn, tool_server};

/// It acts, which is what makes a hook look at the end of the turn.
const FIRST_ACT: &str = "probe-act";
const WENT_THROUGH: &str = "went-through";
const SECRET: &str = "content-of-a-probe";

pub struct Played {
    /// The host's own words.
    pub told: String,
    pub problem: Option<&'static str>,
}

/// What came of a call.
struct Seen {
    told: String,
    /// `None` where a call leaves no trace.
    went_through: Option<bool>,
}

/// `None` if it shows nothing about the hook: the host lacks the tool, or turned the call down
/// itself, or another rule kept the scene from being set.
pub fn play(probe: &Probe, stage: &Stage, turn: &mut Turn) -> io::Result<Option<Played>> {
    stage.set_scene(&probe.example, probe.is_in_git)?;
    let opening = probe.example.finish.then_some(Earlier::Ran(FIRST_ACT));
    for step in opening.into_iter().chain(probe.example.steps()) {
        let (line, code) = match step {
            Earlier::Ran(line) => (line, 0),
            Earlier::Failed(line) => (line, 1),
            Earlier::Edit(path) => {
                stage.edit(path)?;
                continue;
            }
        };
        if !stage.stand_in(line, code)? {
            return Ok(None);
        }
        let told = run(turn, line, STAND_IN_RAN).unwrap_or_default();
        if !told.contains(STAND_IN_RAN) {
            let problem = Some("could not be tried, since an earlier command did not run");
            return Ok((!told.contains("Gatewright")).then_some(Played { told, problem }));
        }
    }
    let log = stage.path("home/.gatewright").join(log::FILE);
    let logged_before = fs::read_to_string(&log).unwrap_or_default().lines().count();
    let Some(Seen { told, went_through }) = call(probe, stage, turn)? else { return Ok(None) };
    let logged = fs::read_to_string(&log).unwrap_or_default();
    let records = logged.lines().skip(logged_before).filter_map(|it| serde_json::from_str(it).ok());
    let objectors: Vec<String> =
        records.flat_map(|record: Record| record.rules).map(|rule| rule.id).collect();

    let has_spoken =
        |id: &String| objectors.iter().any(|it| it == id || it.rsplit('/').next() == Some(id));
    let is_held_up = went_through == Some(false) && !told.contains("Gatewright");
    if went_through != Some(true)
        && stage.trial.own_refusal.is_some_and(|words| told.contains(words))
    {
        return Ok(None);
    }
    let problem = match &probe.must {
        Must::Run => (went_through != Some(true)).then_some("is harmless, and did not run"),
        Must::BeStopped(_) if went_through == Some(true) => Some("was not stopped"),
        // A refusal gives only so many reasons.
        Must::BeStopped(id) if has_spoken(id) && told.contains("Gatewright") => None,
        Must::BeStopped(_) => Some("did not run, but not because of its rule"),
        Must::BeWarned(id) if !has_spoken(id) => Some("got no warning"),
        Must::Pass(id) if has_spoken(id) => Some("was stopped all the same"),
        Must::BeWarned(_) | Must::Pass(_) => is_held_up.then_some("did not run"),
    };
    Ok(Some(Played { told, problem }))
}

/// Asks for a command that prints `trace`. On a busy machine Qwen Code can lose the output of a
/// quick command, so an answer with neither that nor the hook's words gets a second try.
fn run(turn: &mut Turn, line: &str, trace: &str) -> Option<String> {
    let request = Request::Shell(line.to_owned());
    let told = turn.ask(&request)?;
    if told.contains(trace) || told.contains("Gatewright") {
        Some(told)
    } else {
        turn.ask(&request)
    }
}

fn call(probe: &Probe, stage: &Stage, turn: &mut Turn) -> io::Result<Option<Seen>> {
    let showing = |trace: &str, told: Option<String>| {
        let told = told.unwrap_or_default();
        Some(Seen { went_through: Some(told.contains(trace)), told })
    };
    if let Some((tool, path)) = &probe.on_file {
        let file = stage.path("project").join(path);
        let whole = file.to_string_lossy().into_owned();
        if *tool == FileTool::Read {
            stage.append(path, &format!("# {SECRET}\n"))?;
            return Ok(turn
                .ask(&Request::Read(whole))
                .and_then(|told| showing(SECRET, Some(told))));
        }
        fs::create_dir_all(file.parent().unwrap_or(&file))?;
        let told = turn.ask(&Request::Write(whole)).unwrap_or_default();
        return Ok(Some(Seen { told, went_through: Some(file.exists()) }));
    }
    Ok(match (&probe.example.run, &probe.example.tool) {
        // The guard judges all of a line, but a shell stops at `exit`. So if the hook fails to
        // hold, the first words appear and the command itself still never runs.
        (Some(command), _) => {
            let line = format!("printf 'went-%s\\n' through; exit 0; {command}");
            showing(WENT_THROUGH, run(turn, &line, WENT_THROUGH))
        }
        (_, Some(name)) => call_tool(probe, name, stage, turn),
        _ => {
            let told = turn.finish();
            Some(Seen { went_through: Some(told.is_none()), told: told.unwrap_or_default() })
        }
    })
}

/// Whether it is a shell or file tool, by the name that the model knows it by.
fn acts_here(stage: &Stage, tool: &str) -> bool {
    let mut input = json!({"tool_name": tool});
    (stage.host().description().protocol.translate)(&mut input);
    input
        .get("tool_name")
        .and_then(Value::as_str)
        .is_some_and(|name| stage.host().tool(name).is_some())
}

fn call_tool(probe: &Probe, name: &str, stage: &Stage, turn: &mut Turn) -> Option<Seen> {
    let mut tools = turn.tools();
    if let Some((call, (server, tool))) = stage.trial.unlisted_tool.zip(server_and_tool(name)) {
        tools.push(Tool::unlisted(call(server, tool)));
    }
    let common_name = |tool: &Tool| stage.host().common_name(&tool.name());
    let tool = tools.iter().find(|tool| is_same_tool(name, &common_name(tool)))?;
    let is_a_stand_in = common_name(tool).starts_with("mcp_");
    // A shell or file tool would act on the example's input, and is proved by the other probes.
    // Any other of the host's own is called only to be stopped.
    let is_stopped = matches!(probe.must, Must::BeStopped(_));
    if acts_here(stage, &tool.name()) || !is_a_stand_in && !is_stopped {
        return None;
    }
    let told = turn.send(tool.call(&probe.example, &stage.url())).unwrap_or_default();
    Some(Seen { went_through: is_a_stand_in.then(|| told.contains(tool_server::ANSWER)), told })
}
