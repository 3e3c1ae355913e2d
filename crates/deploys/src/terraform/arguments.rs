//! Reads `terraform apply` as Go's flag parser does.

/// The options with a value that only say what to plan.
const PLANNING: [&str; 8] =
    ["var", "var-file", "target", "target-file", "exclude", "exclude-file", "replace", "invoke"];
const OTHER_VALUES: [&str; 7] =
    ["state", "state-out", "backup", "lock-timeout", "parallelism", "deprecation", "json-into"];
const SWITCHES: [&str; 6] = ["auto-approve", "destroy", "help", "json", "lock", "refresh"];

/// The options that `plan` does not take.
const ONLY_FOR_APPLY: [&str; 3] = ["auto-approve", "backup", "state-out"];

/// An `apply` that may create or change something.
pub struct Apply {
    /// From `-chdir`.
    pub folder: Option<String>,
    /// What comes before the word `apply`.
    global: Vec<String>,
    /// Each option's name, and its words.
    options: Vec<(String, Vec<String>)>,
    /// All that follows the options.
    pub plans: Vec<String>,
}

pub fn is_option(word: &str) -> bool {
    [&PLANNING[..], &OTHER_VALUES, &SWITCHES].concat().contains(&word.trim_start_matches('-'))
}

impl Apply {
    /// Terraform puts `added`, from its variables, in front of the options that were typed.
    pub fn parse(arguments: &[String], added: &[String]) -> Option<Self> {
        let place = arguments.iter().position(|word| !word.is_empty() && !word.starts_with('-'))?;
        let (global, rest) = arguments.split_at_checked(place)?;
        let (command, rest) = rest.split_first()?;
        let only_prints = |word: &String| matches!(word.as_str(), "-h" | "-help" | "--help");
        let mut before_the_end = arguments.iter().take_while(|word| *word != "--");
        if command != "apply" || before_the_end.any(only_prints) {
            return None;
        }
        let folder = global.iter().rev().find_map(|word| word.strip_prefix("-chdir="));
        let (mut options, mut destroys, mut only_refreshes) = (Vec::new(), false, false);
        let mut words = added.iter().chain(rest).cloned().peekable();
        while let Some(word) = words.next_if(|word| word.len() > 1 && word.starts_with('-')) {
            let option = word.trim_start_matches('-');
            let (name, value) =
                option.split_once('=').map_or((option, None), |(a, b)| (a, Some(b)));
            let is_on = matches!(value, None | Some("1" | "t" | "T" | "true" | "TRUE" | "True"));
            match name {
                "" => break,
                "destroy" => destroys = is_on,
                "refresh-only" => only_refreshes = is_on,
                _ => {}
            }
            let takes_next =
                value.is_none() && (PLANNING.contains(&name) || OTHER_VALUES.contains(&name));
            let own = [Some(word.clone()), words.next_if(|_| takes_next)];
            options.push((name.to_owned(), own.into_iter().flatten().collect()));
        }
        let plans: Vec<String> = words.collect();
        // With a saved plan, Terraform does what the plan says, whatever the mode.
        (!plans.is_empty() || !(destroys || only_refreshes)).then(|| Self {
            folder: folder.map(str::to_owned),
            global: global.to_vec(),
            options,
            plans,
        })
    }

    fn arguments(
        &self,
        command: &str,
        leaves_out: impl Fn(&str) -> bool,
        last: String,
    ) -> Vec<String> {
        let kept = self.options.iter().filter(|(name, _)| !leaves_out(name));
        let kept = kept.flat_map(|(_, words)| words.clone());
        self.global.iter().cloned().chain([command.to_owned()]).chain(kept).chain([last]).collect()
    }
}

/// The arguments of two commands that together do what one `apply` would.
pub struct Steps {
    pub plan: Vec<String>,
    pub apply: Vec<String>,
}

/// For an `apply` with no saved plan: how to save its plan in `file`, and apply that.
pub fn in_two_steps(arguments: &[String], file: &str) -> Option<Steps> {
    let apply = Apply::parse(arguments, &[]).filter(|apply| apply.plans.is_empty())?;
    let is_spent =
        |name: &str| PLANNING.contains(&name) || ["auto-approve", "refresh"].contains(&name);
    Some(Steps {
        plan: apply.arguments(
            "plan",
            |name| ONLY_FOR_APPLY.contains(&name),
            format!("-out={file}"),
        ),
        apply: apply.arguments("apply", is_spent, file.to_owned()),
    })
}
