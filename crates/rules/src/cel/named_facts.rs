//! The facts that take no argument.

use super::types::Type;
use crate::facts::{Facts, evals};
use crate::value::Value;

#[derive(Debug)]
pub struct Fact {
    pub name: &'static str,
    pub kind: Type,
    pub about: &'static str,
    pub read: fn(&Facts) -> Result<Value, String>,
}

pub static FACTS: &[Fact] = &[
    Fact {
        name: "command",
        kind: Type::Text,
        about: "The command, as in `deploy` or `scaffold.create`.",
        read: |facts| Ok(Value::text(facts.command)),
    },
    Fact {
        name: "manifest",
        kind: Type::Map,
        about: "The project's agents-cli-manifest.yaml.",
        read: |facts| facts.manifest(),
    },
    Fact {
        name: "now",
        kind: Type::Timestamp,
        about: "The time of the decision.",
        read: |facts| Ok(Value::Timestamp(facts.world.now())),
    },
    Fact {
        name: "git.branch",
        kind: Type::Text,
        about: "The branch that is checked out.",
        read: |facts| facts.world.git_branch().map(Value::text),
    },
    Fact {
        name: "git.dirty",
        kind: Type::Bool,
        about: "Whether anything is uncommitted. Untracked files count.",
        read: |facts| Ok(Value::Bool(!facts.git_changes()?.as_list()?.is_empty())),
    },
    Fact {
        name: "git.changes",
        kind: Type::TextList,
        about: "The uncommitted paths.",
        read: |facts| facts.git_changes(),
    },
    Fact {
        name: "dotenv.names",
        kind: Type::TextList,
        about: "The variables that .env sets; none if there is no such file.",
        read: |facts| Ok(Value::texts(facts.dotenv()?.iter().map(|variable| &variable.name))),
    },
    Fact {
        name: "dotenv.secrets",
        kind: Type::TextList,
        about: "Those of them that hold a secret, judged by name and by shape.",
        read: |facts| {
            Ok(Value::texts(
                facts.dotenv()?.iter().filter(|entry| entry.is_secret()).map(|entry| &entry.name),
            ))
        },
    },
    Fact {
        name: "dockerfile.user",
        kind: Type::Text,
        about: "The USER of the Dockerfile's last stage; `root` if it has none.",
        read: |facts| Ok(Value::text(facts.dockerfile()?.user)),
    },
    Fact {
        name: "dockerfile.runs_as_root",
        kind: Type::Bool,
        about: "Whether that user is `root` or 0.",
        read: |facts| facts.dockerfile()?.runs_as_root().map(Value::Bool),
    },
    Fact {
        name: "dockerfile.images",
        kind: Type::TextList,
        about: "The Dockerfile's base images.",
        read: |facts| Ok(Value::texts(facts.dockerfile()?.images)),
    },
    Fact {
        name: "evals.metrics",
        kind: Type::TextList,
        about: "The metrics in the latest eval results.",
        read: |facts| Ok(Value::texts(evals::latest(facts.world)?.metrics())),
    },
    Fact {
        name: "evals.created",
        kind: Type::Timestamp,
        about: "When those results were made.",
        read: |facts| {
            Value::text(evals::latest(facts.world)?.created()?).as_timestamp().map(Value::Timestamp)
        },
    },
];
