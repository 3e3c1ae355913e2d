//! An agent's file: JSON, or Markdown whose frontmatter is lines of `key: value` and not YAML.

use super::report::Report;
use super::{files, text};
use crate::{Agent, Provenance};

pub fn read(report: &mut Report, provenance: &Provenance) -> Option<Agent> {
    let suffix = files::suffix(&provenance.file);
    let file_name = provenance.file.file_name()?.to_string_lossy();
    let mut agent = Agent {
        // The format keeps a suffix that is not in lower case.
        name: file_name.strip_suffix(&format!(".{suffix}")).unwrap_or(&file_name).to_owned(),
        description: String::new(),
        prompt: String::new(),
        tools: vec!["*".into()],
        model: None,
        provenance: provenance.clone(),
    };
    match suffix.as_str() {
        "json" => read_json(report, &mut agent),
        "md" | "markdown" => read_markdown(report, &mut agent),
        _ => {
            report.error(
                None,
                "an agent must be a .md, .markdown or .json file",
                "rename the file",
            );
            return None;
        }
    }
    if agent.name == file_name {
        let message = format!("the agent is named {file_name:?}, with the suffix");
        report.warn(None, message, "write the suffix in lower case");
    }
    Some(agent)
}

fn read_json(report: &mut Report, agent: &mut Agent) {
    let Some(mut object) = report.object() else { return };
    agent.description = report.string(&mut object, "description").unwrap_or_default();
    let prompt = report.string(&mut object, "systemPrompt");
    if prompt.as_ref().is_some_and(|prompt| text::trim(prompt).is_empty()) {
        report.warn(report.line_of(&["systemPrompt"]), "`systemPrompt` is blank", "fill it in");
    }
    agent.prompt = prompt.unwrap_or_default();
    match report.required(&mut object, "tools").map(serde_json::from_value) {
        Some(Ok(tools)) => agent.tools = tools,
        Some(Err(_)) => {
            report.bad("tools", "is not a list of names", r#"write ["*"] for every tool"#)
        }
        None => {}
    }
    if object.contains_key("model") {
        agent.model = report.string(&mut object, "model");
    }
}

fn read_markdown(report: &mut Report, agent: &mut Agent) {
    let opened = report.text.split_once('\n').filter(|(first, _)| first.trim_end() == "---");
    let opened = opened.map(|(_, rest)| rest);
    let mut description = None;
    match opened.and_then(|rest| rest.split_once("\n---")) {
        Some((frontmatter, body)) => {
            description = read_frontmatter(report, frontmatter, agent);
            agent.prompt = text::trim(body).to_owned();
        }
        None => {
            if text::trim(report.text).starts_with("---") {
                let message =
                    "the frontmatter is read as part of the prompt, so the agent gets every tool";
                report.warn(
                    Some(1),
                    message,
                    "put exactly --- on the first line, and after the keys",
                );
            }
            agent.prompt = report.text.to_owned();
        }
    }
    agent.description = description.unwrap_or_else(|| title(&agent.prompt)).to_owned();
    if text::trim(&agent.prompt).is_empty() {
        report.error(None, "the agent has no prompt", "write its instructions in the file's body");
    } else if agent.description.is_empty() {
        report.error(None, "the agent has no description", "give it a `description:` or a title");
    }
}

fn title(prompt: &str) -> &str {
    let first = prompt.lines().map(text::trim).find(|line| !line.is_empty());
    text::trim(first.unwrap_or_default().trim_start_matches('#'))
}

/// Returns the description.
fn read_frontmatter<'a>(
    report: &mut Report,
    frontmatter: &'a str,
    agent: &mut Agent,
) -> Option<&'a str> {
    let mut description = None;
    let lines = frontmatter.split('\n').map(|line| line.strip_suffix('\r').unwrap_or(line));
    for (index, line) in lines.clone().enumerate() {
        let Some((key, written)) = line.split_once(':') else { continue };
        let (number, value) = (Some(index + 2), text::trim(written));
        match key {
            "description" if !written.is_empty() => {
                if matches!(value, ">" | ">-" | "|" | "|-") {
                    let message =
                        format!("the description is just {value:?}, since this is not YAML");
                    report.warn(number, message, "write it on the line of its key");
                }
                description = Some(value);
            }
            "model" if !value.is_empty() => agent.model = Some(value.to_owned()),
            "tools" => {
                agent.tools = tool_list(report, number, value, lines.clone().skip(index + 1))
            }
            _ if key.trim().eq_ignore_ascii_case("tools") => {
                let message = format!("{key:?} is ignored, so it does not limit the agent's tools");
                report.warn(number, message, "write `tools:` at the start of the line");
            }
            _ => {}
        }
    }
    description
}

/// YAML's lists are honoured too: to ignore one would give the agent every tool.
fn tool_list<'a>(
    report: &mut Report,
    line: Option<usize>,
    value: &'a str,
    later_lines: impl Iterator<Item = &'a str>,
) -> Vec<String> {
    let is_continuation =
        |line: &&str| line.is_empty() || line.starts_with([' ', '\t', '-', '#', ']']);
    let is_yaml = value.is_empty() || value.starts_with(['[', '#']);
    let continued = later_lines.take_while(|line| is_yaml && is_continuation(line));
    let is_padding = |one: char| text::is_space(one) || "-[]'\"".contains(one);
    let names: Vec<String> = std::iter::once(value)
        .chain(continued)
        .flat_map(|line| line.split('#').next().unwrap_or_default().split(','))
        .map(|name| name.trim_matches(is_padding).to_owned())
        .filter(|name| !name.is_empty())
        .collect();
    if names.is_empty() && !value.starts_with('[') {
        report.warn(line, "`tools` is empty, which means every tool", "list the tools, or write *");
        return vec!["*".into()];
    }
    if is_yaml {
        let message = "`tools` is a YAML list, which Gatewright honours but Autohand does not";
        report.warn(line, message, "write the names on one line, with commas");
    }
    names
}
