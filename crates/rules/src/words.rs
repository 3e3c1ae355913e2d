//! Wording shared by messages.

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let allowed = (typed.len() / 3).clamp(1, 4);
    candidates
        .into_iter()
        .map(|candidate| {
            (strsim::damerau_levenshtein(&typed, &candidate.to_lowercase()), candidate)
        })
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// "did you mean `x`?", or else all the choices.
pub fn suggestion<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match closest(typed, candidates.iter().copied()) {
        Some(candidate) => format!("did you mean `{candidate}`?"),
        None if candidates.is_empty() => "there are none".to_owned(),
        None => format!("choose from {}", candidates.join(", ")),
    }
}

/// "a, b or c".
pub fn listing(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

/// A command as it is typed: `eval.run` becomes `eval run`.
pub fn typed(command: &str) -> String {
    command.replace('.', " ")
}

/// A command line that a shell would split back into these words.
pub fn shell_line(words: &[impl AsRef<str>]) -> String {
    let plain = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_=,./:@+%".contains(c))
    };
    let quoted = words.iter().map(AsRef::as_ref).map(|word| match shlex::try_quote(word) {
        Ok(quoted) if !plain(word) => quoted.into_owned(),
        _ => word.to_owned(),
    });
    quoted.collect::<Vec<_>>().join(" ")
}
