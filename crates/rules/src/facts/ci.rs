//! What a CI system says, in its variables, about the build that it is running.

use serde::{Deserialize, Serialize};

use crate::world::World;

/// The run of a CI system that a decision was made in, by that system's own account.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Job {
    pub system: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// Who started it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
}

/// The commit that a build is for, and how it came to be built.
#[derive(Debug, Default)]
pub struct Build {
    pub commit: Option<String>,
    /// None for a tag's build. For a pull request, the branch that it comes from.
    pub branch: Option<String>,
    pub tag: Option<String>,
    pub is_pull_request: bool,
}

/// Where one system keeps each fact. The first variable that is set counts.
struct System {
    name: &'static str,
    /// All of these are set in its jobs.
    signs: &'static [&'static str],
    commit: &'static [&'static str],
    /// A branch's name, or a whole ref such as `refs/tags/v1`.
    branch: &'static [&'static str],
    tag: &'static [&'static str],
    pull_request: &'static [&'static str],
    repository: &'static [&'static str],
    actor: &'static [&'static str],
    run: &'static [&'static str],
}

const OTHER: &str = "other";
const NONE: &str = "none";

const SYSTEMS: [System; 8] = [
    System {
        name: "github",
        signs: &["GITHUB_ACTIONS"],
        commit: &["GITHUB_SHA"],
        branch: &["GITHUB_HEAD_REF", "GITHUB_REF", "GITHUB_REF_NAME"],
        tag: &[],
        pull_request: &["GITHUB_HEAD_REF", "GITHUB_BASE_REF"],
        repository: &["GITHUB_REPOSITORY"],
        actor: &["GITHUB_TRIGGERING_ACTOR", "GITHUB_ACTOR"],
        run: &["GITHUB_RUN_ID"],
    },
    System {
        name: "gitlab",
        signs: &["GITLAB_CI"],
        commit: &["CI_COMMIT_SHA"],
        branch: &["CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_COMMIT_BRANCH", "CI_COMMIT_REF_NAME"],
        tag: &["CI_COMMIT_TAG"],
        pull_request: &["CI_MERGE_REQUEST_IID", "CI_EXTERNAL_PULL_REQUEST_IID"],
        repository: &["CI_PROJECT_PATH"],
        actor: &["GITLAB_USER_LOGIN", "GITLAB_USER_EMAIL"],
        run: &["CI_PIPELINE_ID", "CI_JOB_ID"],
    },
    System {
        name: "circleci",
        signs: &["CIRCLECI"],
        commit: &["CIRCLE_SHA1"],
        branch: &["CIRCLE_BRANCH"],
        tag: &["CIRCLE_TAG"],
        pull_request: &["CIRCLE_PR_NUMBER"],
        repository: &["CIRCLE_PROJECT_REPONAME"],
        actor: &["CIRCLE_USERNAME"],
        run: &["CIRCLE_WORKFLOW_ID"],
    },
    System {
        name: "buildkite",
        signs: &["BUILDKITE"],
        commit: &["BUILDKITE_COMMIT"],
        branch: &["BUILDKITE_BRANCH"],
        tag: &["BUILDKITE_TAG"],
        pull_request: &["BUILDKITE_PULL_REQUEST"],
        repository: &[],
        actor: &["BUILDKITE_BUILD_CREATOR_EMAIL"],
        run: &["BUILDKITE_BUILD_ID"],
    },
    System {
        name: "azure",
        signs: &["TF_BUILD"],
        commit: &["BUILD_SOURCEVERSION"],
        branch: &["SYSTEM_PULLREQUEST_SOURCEBRANCH", "BUILD_SOURCEBRANCH"],
        tag: &[],
        pull_request: &["SYSTEM_PULLREQUEST_PULLREQUESTID", "SYSTEM_PULLREQUEST_SOURCEBRANCH"],
        repository: &["BUILD_REPOSITORY_NAME"],
        actor: &["BUILD_REQUESTEDFOREMAIL"],
        run: &["BUILD_BUILDID"],
    },
    System {
        name: "jenkins",
        // JENKINS_URL alone is also how a person points a client at the server.
        signs: &["JENKINS_URL", "BUILD_NUMBER"],
        commit: &["GIT_COMMIT"],
        branch: &["CHANGE_BRANCH", "BRANCH_NAME", "GIT_LOCAL_BRANCH", "GIT_BRANCH"],
        tag: &["TAG_NAME"],
        pull_request: &["CHANGE_ID"],
        repository: &[],
        actor: &["BUILD_USER_ID"],
        run: &["BUILD_TAG"],
    },
    System { signs: &["BUILDER_OUTPUT"], ..CLOUD_BUILD },
    CLOUD_BUILD,
];

/// A step has these only where its pipeline maps them, as `automapSubstitutions` does.
const CLOUD_BUILD: System = System {
    name: "cloud-build",
    signs: &["BUILD_ID", "PROJECT_ID"],
    commit: &["COMMIT_SHA"],
    branch: &["_HEAD_BRANCH", "BRANCH_NAME"],
    tag: &["TAG_NAME"],
    pull_request: &["_PR_NUMBER", "_HEAD_BRANCH"],
    repository: &["REPO_FULL_NAME", "REPO_NAME"],
    actor: &["SERVICE_ACCOUNT_EMAIL", "TRIGGER_NAME"],
    run: &["BUILD_ID"],
};

/// A variable's value, unless it is one of the ways to say "no".
fn value(world: &dyn World, name: &str) -> Option<String> {
    let says_no = |text: &str| ["", "0", "false", "no", "off"].contains(&&*text.to_lowercase());
    world.variable(name).filter(|text| !says_no(text.trim()))
}

fn first_set(world: &dyn World, names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| value(world, name))
}

fn running(world: &dyn World) -> Option<&'static System> {
    SYSTEMS.iter().find(|system| system.signs.iter().all(|sign| value(world, sign).is_some()))
}

/// The name of the system that runs this job, if it is one that is known.
pub fn system(world: &dyn World) -> Option<&'static str> {
    running(world).map(|system| system.name)
}

/// Whether this is a job of any CI system, known or not.
pub fn is_running(world: &dyn World) -> bool {
    running(world).is_some() || value(world, "CI").is_some()
}

/// As [`system`], with a name for an unknown system and for none.
pub fn name(world: &dyn World) -> &'static str {
    system(world).unwrap_or(if is_running(world) { OTHER } else { NONE })
}

/// Everything that [`name`] can give.
pub fn names() -> impl Iterator<Item = &'static str> + Clone {
    SYSTEMS.iter().map(|system| system.name).chain([OTHER, NONE])
}

/// `None` outside CI.
pub fn job(world: &dyn World) -> Option<Job> {
    let Some(system) = running(world) else {
        return is_running(world).then(|| Job { system: OTHER.to_owned(), ..Job::default() });
    };
    Some(Job {
        system: system.name.to_owned(),
        repository: first_set(world, system.repository),
        actor: first_set(world, system.actor),
        run: first_set(world, system.run),
    })
}

pub fn build(world: &dyn World) -> Option<Build> {
    let system = running(world)?;
    let first = |names| first_set(world, names);
    let mut build = Build {
        commit: first(system.commit),
        branch: None,
        tag: first(system.tag),
        is_pull_request: first(system.pull_request).is_some(),
    };
    // Several systems put a tag's name where the branch's would be.
    let (Some(name), None) = (first(system.branch), &build.tag) else {
        return Some(build);
    };
    if let Some(tag) = name.strip_prefix("refs/tags/") {
        build.tag = Some(tag.to_owned());
    } else if system.name == "github" && value(world, "GITHUB_REF_TYPE").as_deref() == Some("tag") {
        build.tag = Some(name);
    } else if name.starts_with("refs/pull/") {
        build.is_pull_request = true;
    } else {
        let remote = if system.name == "jenkins" { "origin/" } else { "" };
        let starts = ["refs/heads/", "refs/remotes/origin/", remote];
        let short = starts.iter().find_map(|start| name.strip_prefix(start));
        build.branch = Some(short.unwrap_or(&name).to_owned());
    }
    Some(build)
}
