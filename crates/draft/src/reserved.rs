//! Notices a sentence that sets out to take over a command which the CLI keeps for itself.

const VERBS: [&str; 9] =
    ["override", "replace", "wrap", "gate", "intercept", "block", "refuse", "forbid", "disable"];
/// With none of these and no such verb, a sentence only mentions the command.
const BANS: [&str; 7] = ["never", "nobody", "deny", "prevent", "forbidden", "blocked", "refused"];

/// The command, as in "override login".
pub fn claimed_in(sentence: &str, reserved: &[&str]) -> Option<String> {
    let lower = sentence.to_lowercase();
    let words: Vec<&str> = lower
        .split(|c: char| !c.is_alphanumeric() && c != '-')
        .filter(|word| !word.is_empty() && *word != "the")
        .collect();
    // "Run agents-cli install before a deploy" only mentions it.
    if words.iter().any(|word| word.starts_with("deploy") || word.starts_with("publish")) {
        return None;
    }
    if !words.iter().any(|word| VERBS.contains(word) || BANS.contains(word)) {
        return None;
    }
    let claimed = words.windows(2).find_map(|pair| match *pair {
        [name, "command"] | ["agents-cli", name] if reserved.contains(&name) => Some(name),
        [verb, "login"] if VERBS.contains(&verb) => Some("login"),
        _ => None,
    });
    claimed.map(str::to_owned)
}
