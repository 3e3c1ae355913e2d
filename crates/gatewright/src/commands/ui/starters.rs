//! The examples that one can start from. Each is a draft of its own, so opening one replaces nothing.

pub struct Starter {
    pub name: &'static str,
    pub policy: &'static str,
}

/// Also what a project with no policy starts with.
pub const FIRST: Starter = Starter {
    name: "Budget",
    policy: "# Release policy

- Refuse deploys when `projected_spend` in `budget.json` exceeds `monthly_budget`.
- Deploys must not use more than 10 max instances.
- Only deploy to us-east1, europe-west1 or europe-west4.
- Warn when a deploy has no owner label.
",
};

pub static ALL: [Starter; 5] = [
    FIRST,
    Starter {
        name: "Freeze",
        policy: "# Change control

- No deploys on Fridays after 15:00 Europe/Berlin.
- No deploys on weekends in Europe/Berlin.
- Only deploy from the main branch.
- Deploys require the environment variable CHANGE_TICKET to be set.
",
    },
    Starter {
        name: "Safety",
        policy: "# Before anything ships

- Refuse deploys when `.env` contains secrets.
- Refuse deploys when the Dockerfile runs as root.
- Deploys require the latest eval score for `response_quality` to be at least 0.8.
- Publishing requires MODEL_CARD.md to exist.
",
    },
    Starter {
        name: "Agents",
        policy: "# People and coding agents

- Only deploy from the main branch.
- Agents must never run terraform destroy.
- Agents must ask before running git push.
- Agents may not read `.env`.
",
    },
    Starter {
        name: "A rejection",
        policy: "# One that the CLI refuses

agents-cli keeps some commands for itself. <!-- prose -->

- Override the login command with our single sign-on.
",
    },
];
