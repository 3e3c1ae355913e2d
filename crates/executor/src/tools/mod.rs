//! The six tools. Each turns its input into a [`Plan`], and does nothing until that is run.

pub mod create_pdf;
mod encoding;
pub mod list;
pub mod read;
pub mod read_document;
pub mod shell;
pub mod write;

use std::collections::BTreeMap;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::output::Output;
use crate::workspace::{Target, Workspace};
use crate::{Controls, Failure};

pub const ALL: [Tool; 6] = [
    Tool::of::<shell::Input>("shell_execute", "Execute Shell Command", true),
    Tool::of::<read::Input>("file_read", "Read File", false),
    Tool::of::<write::Input>("file_write", "Write File", true),
    Tool::of::<list::Input>("list_directory", "List Directory", false),
    Tool::of::<create_pdf::Input>("create_pdf", "Create PDF", true),
    Tool::of::<read_document::Input>("read_document", "Read Document", false),
];

/// How a tool presents itself to a model.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ToolSpec {
    /// What a model calls it by.
    pub name: String,
    /// What a person is shown.
    pub display_name: String,
    /// What the model is told about it.
    pub description: String,
    /// Whether it can change anything.
    pub has_side_effects: bool,
    /// A JSON Schema.
    pub input_schema: Map<String, Value>,
    /// Where an extension's tool came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Value>,
}

impl ToolSpec {
    /// Of an extension's tool, which is a command and so may do anything.
    pub fn of_command(name: &str, description: &str, input_schema: Map<String, Value>) -> Self {
        Self {
            name: name.to_owned(),
            display_name: name.to_owned(),
            description: description.to_owned(),
            has_side_effects: true,
            input_schema,
            provenance: None,
        }
    }
}

pub fn find(name: &str) -> Option<&'static Tool> {
    ALL.iter().find(|known| known.name == name)
}

/// What a call would do to the machine. This is all that authorization looks at.
pub enum Action {
    Run {
        command: String,
        cwd: Target,
        env: BTreeMap<String, String>,
    },
    Read(Target),
    Append(Target),
    /// Makes or replaces the file.
    Write(Target),
}

impl Action {
    pub fn target(&self) -> &Target {
        match self {
            Self::Run { cwd: target, .. }
            | Self::Read(target)
            | Self::Append(target)
            | Self::Write(target) => target,
        }
    }
}

/// What a tool runs with.
pub struct Context<'a> {
    /// The policy's fences, for a command that gets any.
    pub fencing: Option<&'a gatewright_oversight::Fencing>,
    pub workspace: &'a Workspace,
    pub controls: &'a Controls,
    pub risk: gatewright_guard::Risk,
}

pub struct Plan {
    pub action: Action,
    pub input: Box<dyn Work>,
}

/// A tool's input. Its doc comments are what the model reads.
pub trait Work: Send {
    fn action(&self, workspace: &Workspace) -> Result<Action, Failure>;
    /// Runs on the very path that `action` named and that was judged.
    fn run(self: Box<Self>, target: &Target, context: &Context) -> Result<Output, Failure>;
}

pub struct Tool {
    pub name: &'static str,
    display_name: &'static str,
    has_side_effects: bool,
    schema: fn() -> Schema,
    parse: fn(Value) -> Result<Box<dyn Work>, Failure>,
}

impl Tool {
    const fn of<Input: Work + DeserializeOwned + JsonSchema + 'static>(
        name: &'static str,
        display_name: &'static str,
        has_side_effects: bool,
    ) -> Self {
        let parse = |input: Value| match serde_path_to_error::deserialize::<_, Input>(input) {
            Ok(input) => Ok(Box::new(input) as Box<dyn Work>),
            Err(error) => Err(Failure::Invalid(error.to_string())),
        };
        Self { name, display_name, has_side_effects, schema: schema::<Input>, parse }
    }

    pub fn plan(&self, input: Value, workspace: &Workspace) -> Result<Plan, Failure> {
        if !input.is_object() {
            return Err(Failure::Invalid("the input must be a JSON object".into()));
        }
        let input = (self.parse)(input)?;
        Ok(Plan { action: input.action(workspace)?, input })
    }

    pub fn spec(&self) -> ToolSpec {
        let mut input_schema = std::mem::take((self.schema)().ensure_object());
        let description = input_schema.shift_remove("description").unwrap_or_default();
        ToolSpec {
            name: self.name.to_owned(),
            display_name: self.display_name.to_owned(),
            description: description.as_str().unwrap_or_default().replace('\n', " "),
            has_side_effects: self.has_side_effects,
            input_schema,
            provenance: None,
        }
    }
}

/// The plain subset of JSON Schema that every host and model provider accepts.
fn schema<Input: JsonSchema>() -> Schema {
    let simplify = |schema: &mut Schema| {
        schema.remove("format");
        schema.remove("title");
        if let Some(kind) = schema.get("type").and_then(|kinds| kinds.get(0)).cloned() {
            schema.insert("type".into(), kind);
        }
    };
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    settings
        .with_transform(RecursiveTransform(simplify))
        .into_generator()
        .into_root_schema_for::<Input>()
}
