//! The two answers that a model gives, and their schemas.
//!
//! The schemas are written out because hosted models enforce only a subset of JSON Schema: every
//! object closed, every property required. Reading is lenient, for models that nothing constrains.

use gatewright_model::Schema;
use gatewright_rules::Git;
use gatewright_rules::format::{Example, Expect, Level};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Rules {
    pub name: String,
    pub description: String,
    pub rationale: String,
    /// Read one by one, so that a bad entry spoils only its own sentence.
    pub entries: Vec<Json>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum EntryType {
    Phrasebook,
    Cel,
    Script,
    Agent,
    Command,
    Override,
    Cannot,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    pub sentence: usize,
    #[serde(rename = "type")]
    pub kind_of_entry: Option<EntryType>,
    pub reason: String,
    pub id: String,
    pub means: String,
    pub commands: Vec<String>,
    pub level: Level,
    pub when: String,
    pub require: String,
    pub message: String,
    pub fix: String,
    pub override_flag: String,
    pub kind: String,
    pub must_hold: Option<bool>,
    pub values: Vec<Slot>,
    pub bash: String,
    pub tools: Vec<Tool>,
    pub name: String,
    pub description: String,
    pub rules: Vec<String>,
    pub deed: String,
    pub targets: Vec<String>,
    pub ask: bool,
    pub files: Vec<File>,
}

#[derive(Debug, Deserialize)]
pub struct Slot {
    pub slot: String,
    pub values: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Tool {
    pub name: String,
    #[serde(default)]
    pub command_line: String,
}

#[derive(Debug, Deserialize)]
pub struct File {
    pub path: String,
    pub content: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Cases {
    pub cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub sentence: usize,
    expect: Expect,
    run: String,
    #[serde(default)]
    files: Vec<File>,
    #[serde(default)]
    env: Vec<Variable>,
    #[serde(default)]
    at: String,
    #[serde(default)]
    branch: String,
    #[serde(default)]
    dirty: bool,
    #[serde(default)]
    tags: Vec<String>,
    #[serde(default)]
    pushed: bool,
    #[serde(default)]
    tools: Vec<StandIn>,
}

#[derive(Deserialize)]
struct Variable {
    name: String,
    value: String,
}

#[derive(Deserialize)]
struct StandIn {
    name: String,
    bash: String,
}

impl Case {
    pub fn into_example(self, is_shell: bool) -> Result<Example, String> {
        let at = given(&self.at)
            .map(|at| {
                at.parse().map_err(|_| format!("`{at}` is not a time such as 2026-03-06T14:30:00Z"))
            })
            .transpose()?;
        let has_repository = self.dirty || self.pushed || !self.tags.is_empty();
        let branch = given(&self.branch).or_else(|| has_repository.then(|| "main".to_owned()));
        let run = self.run.trim();
        let run = if is_shell { run } else { run.trim_start_matches("agents-cli ") };
        Ok(Example {
            expect: self.expect,
            run: run.to_owned(),
            at,
            env: self.env.into_iter().map(|variable| (variable.name, variable.value)).collect(),
            git: branch.map(|branch| Git {
                branch,
                dirty: self.dirty,
                tags: self.tags,
                pushed: self.pushed,
                ..Git::default()
            }),
            files: self
                .files
                .into_iter()
                .map(|file| (file.path, format!("{}\n", file.content.trim_end())))
                .collect(),
            tools: self.tools.into_iter().map(|tool| (tool.name, tool.bash)).collect(),
        })
    }
}

/// Text that is not empty.
pub fn given(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// Reads the JSON object in a reply. A null counts as a field left out.
pub fn read<T: DeserializeOwned>(reply: &str) -> Result<T, String> {
    let mut object = gatewright_model::json_object(reply).map_err(|error| error.to_string())?;
    drop_nulls(&mut object);
    serde_json::from_value(object)
        .map_err(|error| format!("the answer does not follow the schema: {error}"))
}

fn drop_nulls(value: &mut Json) {
    match value {
        Json::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Json::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

fn object(properties: &[(&str, Json)]) -> Json {
    let names: Vec<&str> = properties.iter().map(|(name, _)| *name).collect();
    json!({"type": "object", "properties": Json::from_iter(properties.iter().cloned()), "required": names, "additionalProperties": false})
}

fn list(items: Json) -> Json {
    json!({"type": "array", "items": items})
}

fn one_of(choices: &[&str]) -> Json {
    json!({"type": "string", "enum": choices})
}

fn texts<'a>(names: &[&'a str]) -> Vec<(&'a str, Json)> {
    names.iter().map(|name| (*name, json!({"type": "string"}))).collect()
}

fn files() -> (&'static str, Json) {
    ("files", list(object(&texts(&["path", "content"]))))
}

pub fn rules_schema(kinds: &[&str]) -> Schema {
    let names = || list(json!({"type": "string"}));
    let entry = |kind: &str, parts: &[Vec<(&str, Json)>]| {
        object(
            &[
                vec![("sentence", json!({"type": "integer"})), ("type", one_of(&[kind]))],
                parts.concat(),
            ]
            .concat(),
        )
    };
    let scope = [
        vec![("commands", names()), ("level", one_of(&["block", "ask", "warn"]))],
        texts(&["when", "override_flag"]),
    ]
    .concat();
    let values = list(object(&[texts(&["slot"]), vec![("values", names())]].concat()));
    let entries = [
        entry(
            "phrasebook",
            &[
                scope.clone(),
                vec![
                    ("kind", one_of(kinds)),
                    ("must_hold", json!({"type": "boolean"})),
                    ("values", values.clone()),
                ],
            ],
        ),
        entry(
            "cel",
            &[scope.clone(), texts(&["id", "require", "means", "message", "fix"]), vec![files()]],
        ),
        entry(
            "script",
            &[
                scope,
                texts(&["id", "bash", "means", "fix"]),
                vec![("tools", list(object(&texts(&["name", "command_line"])))), files()],
            ],
        ),
        entry(
            "agent",
            &[vec![
                ("deed", one_of(&super::agent_entry::DEEDS)),
                ("targets", names()),
                ("values", values),
                ("ask", json!({"type": "boolean"})),
            ]],
        ),
        entry("command", &[texts(&["name", "description", "bash"]), vec![files()]]),
        entry("override", &[texts(&["override_flag"]), vec![("rules", names())]]),
        entry("cannot", &[texts(&["reason"])]),
    ];
    Schema::new(
        "policy_rules",
        object(
            &[
                texts(&["name", "description", "rationale"]),
                vec![("entries", list(json!({"anyOf": entries})))],
            ]
            .concat(),
        ),
    )
}

pub fn cases_schema() -> Schema {
    let case = [
        vec![("sentence", json!({"type": "integer"}))],
        texts(&["run", "at", "branch"]),
        vec![
            ("dirty", json!({"type": "boolean"})),
            ("tags", list(json!({"type": "string"}))),
            ("pushed", json!({"type": "boolean"})),
            files(),
            ("env", list(object(&texts(&["name", "value"])))),
            ("tools", list(object(&texts(&["name", "bash"])))),
            // Last, so that the verdict is written after the facts that it rests on.
            ("expect", one_of(&["allow", "block", "ask", "warn"])),
        ],
    ];
    Schema::new("policy_examples", object(&[("cases", list(object(&case.concat())))]))
}
