//! The facts that take no argument.

use super::types::Type;
use crate::facts::{Facts, ci, evals, git};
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
        about: "The branch that is checked out. Where none is, the one that CI says it is building.",
        read: |facts| git::branch(facts.world),
    },
    Fact {
        name: "git.tags",
        kind: Type::TextList,
        about: "The tags on the commit, and the one that CI says it is building.",
        read: |facts| git::tags(facts.world).map(Value::texts),
    },
    Fact {
        name: "git.pushed",
        kind: Type::Bool,
        about: "Whether a remote-tracking branch holds the commit, or CI fetched it.",
        read: |facts| git::is_pushed(facts.world).map(Value::Bool),
    },
    Fact {
        name: "git.deployed_to",
        kind: Type::TextList,
        about: "The cloud projects that the log shows this commit deployed to, through a gate and with success.",
        read: |facts| facts.world.git_deployed_to().map(Value::texts),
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
        name: "ci.running",
        kind: Type::Bool,
        about: "Whether this is a job of a CI system.",
        read: |facts| Ok(Value::Bool(ci::is_running(facts.world))),
    },
    Fact {
        name: "ci.system",
        kind: Type::CiSystem,
        about: "`github`, `cloud-build`, `gitlab`, `circleci`, `jenkins`, `buildkite`, `azure` or `other`; `none` outside CI.",
        read: |facts| Ok(Value::text(ci::name(facts.world))),
    },
    Fact {
        name: "deployment.variables",
        kind: Type::TextMap,
        about: "The plain variables that the service gets, by name.",
        read: |facts| facts.deployment()?.variable_map(),
    },
    Fact {
        name: "deployment.secrets",
        kind: Type::TextList,
        about: "The names of the variables that it gets from Secret Manager.",
        read: |facts| facts.deployment()?.secret_list(),
    },
    Fact {
        name: "deployment.variable_names",
        kind: Type::TextList,
        about: "The names of both kinds.",
        read: |facts| facts.deployment()?.name_list(),
    },
    Fact {
        name: "deployment.plain_secrets",
        kind: Type::TextList,
        about: "The plain variables that hold a secret, judged by name and by shape.",
        read: |facts| facts.deployment()?.plain_secrets().map(Value::texts),
    },
    Fact {
        name: "deployment.default_identity",
        kind: Type::Bool,
        about: "Whether it would run as a default service account.",
        read: |facts| Ok(Value::Bool(facts.deployment()?.identity()?.is_default())),
    },
    Fact {
        name: "deployment.public",
        kind: Type::Bool,
        about: "Whether it has an address that the internet can reach.",
        read: |facts| facts.deployment()?.is_public().map(Value::Bool),
    },
    Fact {
        name: "deployment.unauthenticated",
        kind: Type::Bool,
        about: "Whether anyone on the internet may call it without signing in.",
        read: |facts| facts.deployment()?.is_unauthenticated().map(Value::Bool),
    },
    Fact {
        name: "deployment.image_tag",
        kind: Type::Text,
        about: "The tag of the image given; `latest` if it names none. Null for a digest, or with no image.",
        read: |facts| Ok(facts.deployment()?.image_tag()?.map_or(Value::Null, Value::text)),
    },
    Fact {
        name: "deployment.image_pinned",
        kind: Type::Bool,
        about: "Whether an image is given by its SHA-256 digest.",
        read: |facts| facts.deployment()?.is_image_pinned().map(Value::Bool),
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
        about: "The USER of the Dockerfile's last stage; `root` if it has none. Unknown with `--image`.",
        read: |facts| Ok(Value::text(facts.deployed_dockerfile()?.user)),
    },
    Fact {
        name: "dockerfile.runs_as_root",
        kind: Type::Bool,
        about: "Whether that user is `root` or 0.",
        read: |facts| facts.deployed_dockerfile()?.runs_as_root().map(Value::Bool),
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
