//! Names facts in plain words, so that a message needs no knowledge of CEL.

use super::tree::Node;
use crate::value::Value;

/// What a fact or function is called. `{0}` stands for its first argument.
const NAMES: &[(&str, &str)] = &[
    ("command", "the command"),
    ("manifest", "the manifest"),
    ("now", "the time"),
    ("git.branch", "the branch"),
    ("git.changes", "the uncommitted files"),
    ("git.tags", "the commit's tags"),
    ("git.deployed_to", "the projects that the commit was deployed to"),
    ("ci.system", "the CI system"),
    ("deployment.variables", "the service's variables"),
    ("deployment.secrets", "the variables from Secret Manager"),
    ("deployment.variable_names", "the service's variables and secrets"),
    ("deployment.plain_secrets", "the secrets in plain variables"),
    ("deployment.image_tag", "the image's tag"),
    ("dotenv.names", "the variables in .env"),
    ("dotenv.secrets", "the secrets in .env"),
    ("dockerfile.user", "the Dockerfile's user"),
    ("dockerfile.images", "the Dockerfile's base images"),
    ("evals.metrics", "the metrics of the evals"),
    ("evals.created", "the time of the evals"),
    ("data", "{0}"),
    ("text", "{0}"),
    ("evalScore", "the score for {0}"),
    ("evalErrors", "the number of errors in {0}"),
    ("weekday", "the day in {0}"),
    ("date", "the date in {0}"),
    ("time", "the time in {0}"),
    ("size", "the size of {0}"),
    ("sum", "the total of {0}"),
];

/// What to say where a fact or function is true, and where it is false.
const STATEMENTS: &[(&str, &str, &str)] = &[
    ("git.dirty", "there are uncommitted changes", "everything is committed"),
    ("dockerfile.runs_as_root", "the image runs as root", "the image does not run as root"),
    ("git.pushed", "the commit is pushed", "the commit is not pushed"),
    ("ci.running", "this is a CI job", "this is not a CI job"),
    (
        "deployment.default_identity",
        "it runs as a default service account",
        "it has its own identity",
    ),
    ("deployment.public", "the internet can reach it", "the internet cannot reach it"),
    ("deployment.unauthenticated", "anyone may call it", "it is not open to everyone"),
    ("deployment.image_pinned", "the image is given by digest", "no image is given by digest"),
    ("committed", "{0} is committed", "{0} is not committed"),
    ("yearly", "it is between {0} and {1} in {2}", "it is not between {0} and {1} in {2}"),
    ("passed", "{0} is given", "{0} is not given"),
    ("exists", "{0} exists", "{0} is missing"),
];

impl Node {
    /// What this node reads: "totals in coverage.json".
    pub fn place(&self) -> String {
        match self {
            Self::Literal(value) => value.to_string(),
            Self::Local(_) => "it".to_owned(),
            Self::Flag(name) => name.replace('_', "-"),
            Self::Variable(name) => format!("the variable {name}"),
            Self::Item { owner, key } => format!("{} in {}", key.place(), owner.place()),
            Self::Loop(each) => format!("what is picked from {}", each.over.place()),
            _ => match NAMES.iter().find(|(name, _)| Some(*name) == self.name()) {
                Some((_, phrase)) => self.fill(phrase),
                None => "the value".to_owned(),
            },
        }
    }

    /// Says that this node has a value: "the branch is main".
    pub fn statement(&self, value: &Value, shown: &str) -> String {
        match STATEMENTS.iter().find(|(name, ..)| Some(*name) == self.name()) {
            Some((_, yes, no)) => self.fill(if shown == "true" { yes } else { no }),
            None if matches!(value, Value::List(_) | Value::Map(_) | Value::Partial(_)) => {
                format!("{}: {shown}", self.place())
            }
            None => format!("{} is {shown}", self.place()),
        }
    }

    fn fill(&self, phrase: &str) -> String {
        let Self::Call(_, arguments) = self else { return phrase.to_owned() };
        arguments.iter().enumerate().fold(phrase.to_owned(), |phrase, (place, argument)| {
            phrase.replace(&format!("{{{place}}}"), &argument.place())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cel::functions::FUNCTIONS;
    use crate::cel::named_facts::FACTS;

    #[test]
    fn everything_that_a_message_can_show_has_words() {
        let functions = FUNCTIONS.iter().filter(|function| function.is_shown);
        for name in FACTS.iter().map(|fact| fact.name).chain(functions.map(|it| it.name())) {
            let is_named = NAMES.iter().any(|(own, _)| *own == name);
            assert!(is_named || STATEMENTS.iter().any(|(own, ..)| *own == name), "{name}");
        }
    }
}
