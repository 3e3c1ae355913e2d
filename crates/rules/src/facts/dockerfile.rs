//! Who a Dockerfile's final image runs as, and what it is built from.

use std::collections::HashMap;

pub const FILE: &str = "Dockerfile";

#[derive(Clone, Debug, PartialEq)]
pub struct Dockerfile {
    /// `root` when no `USER` applies, since the base image cannot be inspected.
    pub user: String,
    /// The `USER` line that counts, or else the last `FROM`.
    pub line: usize,
    /// The base images, without references to earlier stages.
    pub images: Vec<String>,
}

impl Dockerfile {
    pub fn runs_as_root(&self) -> Result<bool, String> {
        let user = self.user.split(':').next().unwrap_or_default();
        if user.contains('$') {
            return Err(format!(
                "the user on line {} of {FILE} is a variable with no default",
                self.line
            ));
        }
        Ok(user.is_empty() || user == "root" || user.parse() == Ok(0u32))
    }
}

#[derive(Clone, Default)]
struct Stage {
    user: Option<(String, usize)>,
    variables: HashMap<String, String>,
}

pub fn parse(text: &str) -> Result<Dockerfile, String> {
    let mut finished: HashMap<String, Stage> = HashMap::new();
    let mut globals = HashMap::new();
    let (mut stage, mut stage_name, mut from_line) = (Stage::default(), None, None);
    let mut images = Vec::new();
    for (line, instruction) in instructions(text) {
        let mut words = instruction.split_whitespace().filter(|word| !word.starts_with("--"));
        match words.next().unwrap_or_default().to_ascii_uppercase().as_str() {
            "FROM" => {
                if from_line.replace(line).is_none() {
                    globals = stage.variables.clone();
                }
                finished.extend(stage_name.take().map(|name| (name, stage.clone())));
                let image = expand(words.next().unwrap_or_default(), &globals);
                stage = finished.get(&image.to_lowercase()).cloned().unwrap_or_else(|| {
                    images.push(image);
                    Stage::default()
                });
                stage_name = words.nth(1).map(str::to_lowercase);
            }
            "USER" => {
                stage.user =
                    Some((expand(words.next().unwrap_or_default(), &stage.variables), line))
            }
            "ARG" | "ENV" => {
                let first = words.next().unwrap_or_default();
                let rest: Vec<&str> = words.collect();
                let pairs = match (first.contains('='), rest.first()) {
                    (true, _) => std::iter::once(first)
                        .chain(rest)
                        .filter_map(|word| word.split_once('='))
                        .collect(),
                    (false, Some(value)) => vec![(first, *value)],
                    (false, None) => {
                        Vec::from_iter(globals.get(first).map(|value| (first, value.as_str())))
                    }
                };
                for (name, value) in pairs {
                    stage.variables.insert(name.to_owned(), expand(value, &stage.variables));
                }
            }
            _ => {}
        }
    }
    let from_line = from_line.ok_or_else(|| format!("{FILE} has no FROM line"))?;
    let (user, line) = stage.user.unwrap_or_else(|| ("root".to_owned(), from_line));
    Ok(Dockerfile { user, line, images })
}

/// Whole instructions with their first lines. Comments and here-documents are left out.
fn instructions(text: &str) -> Vec<(usize, String)> {
    let mut found: Vec<(usize, String)> = Vec::new();
    let mut continues = false;
    let mut lines = text
        .lines()
        .map(str::trim)
        .zip(1..)
        .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    while let Some((line, number)) = lines.next() {
        let content = line.trim_end_matches('\\');
        match found.last_mut().filter(|_| continues) {
            Some((_, instruction)) => instruction.extend([" ", content]),
            None => found.push((number, content.to_owned())),
        }
        continues = line.ends_with('\\');
        if let Some((_, instruction)) = found.last().filter(|_| !continues) {
            for marker in instruction.split_whitespace().filter_map(|word| word.strip_prefix("<<"))
            {
                let marker = marker.split(['>', '<', '|', ';', '&']).next().unwrap_or(marker);
                let marker = marker.trim_matches(['-', '"', '\'']);
                // With no end it was only text, and must not hide a later USER.
                let mut after = lines.clone();
                if marker.starts_with(char::is_alphabetic) && after.any(|(line, _)| line == marker)
                {
                    lines = after;
                }
            }
        }
    }
    found
}

/// Fills in `$NAME`, `${NAME}` and `${NAME:-default}`, and leaves unknown ones as they are.
fn expand(word: &str, variables: &HashMap<String, String>) -> String {
    const LONGEST: usize = 4096;
    let mut parts = word.trim_matches(['"', '\'']).split('$');
    let mut expanded = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let bare = || {
            part.split_at(
                part.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(part.len()),
            )
        };
        let (reference, after) =
            part.strip_prefix('{').and_then(|braced| braced.split_once('}')).unwrap_or_else(bare);
        let (name, default) = reference
            .split_once(":-")
            .map_or((reference, None), |(name, value)| (name, Some(value)));
        match variables
            .get(name)
            .map(String::as_str)
            .or(default)
            .filter(|_| expanded.len() < LONGEST)
        {
            Some(value) => expanded.extend([value, after]),
            None => expanded.extend(["$", part]),
        }
    }
    expanded
}
