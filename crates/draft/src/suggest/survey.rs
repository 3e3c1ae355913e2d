//! Looks through a project's files for lines that bear on a policy.

use gatewright_rules::World;
use regex::Regex;
use serde::Serialize;

const MAX_DEPTH: usize = 4;
const MAX_FILES: usize = 500;
const CI_PLACES: [&str; 5] =
    [".github/workflows", ".cloudbuild", "cloudbuild.yaml", ".gitlab-ci.yml", "Makefile"];
const TERRAFORM_PLACES: [&str; 3] = ["deployment", "terraform", "infra"];

/// Where a project shows the need for a policy. The note never quotes a value from `.env`.
#[derive(Clone, Debug, Serialize)]
pub struct Evidence {
    pub file: String,
    pub line: usize,
    pub note: String,
}

impl Evidence {
    pub fn new(file: &str, line: usize, note: impl Into<String>) -> Self {
        Self { file: file.to_owned(), line, note: note.into() }
    }
}

/// A line that matched, and what its pattern's first group caught.
pub struct Found {
    pub file: String,
    pub line: usize,
    pub caught: String,
}

impl Found {
    pub fn because(&self, note: impl Into<String>) -> Evidence {
        Evidence::new(&self.file, self.line, note)
    }
}

pub struct Survey<'a> {
    pub world: &'a dyn World,
    pub ci_files: Vec<String>,
    pub terraform_files: Vec<String>,
}

impl<'a> Survey<'a> {
    pub fn new(world: &'a dyn World) -> Self {
        let under = |places: &[&str]| {
            let mut files = Vec::new();
            places
                .iter()
                .filter(|place| world.exists(place))
                .for_each(|place| walk(world, place, 0, &mut files));
            files
        };
        let mut terraform_files = under(&TERRAFORM_PLACES);
        terraform_files.retain(|path| path.ends_with(".tf") || path.ends_with(".tfvars"));
        Self { world, ci_files: under(&CI_PLACES), terraform_files }
    }

    /// An unreadable file counts as empty here; the rule's own verdict will name it.
    pub fn text(&self, path: &str) -> String {
        self.world.read(path).ok().flatten().unwrap_or_default()
    }

    /// The first match in each file. A pattern may span lines; comments are passed over.
    pub fn search(&self, files: &[impl AsRef<str>], pattern: &str) -> Vec<Found> {
        let Ok(pattern) = Regex::new(&format!("(?m){pattern}")) else { return Vec::new() };
        let first_in = |file: &str| {
            let text = self.text(file);
            let code: Vec<&str> = text
                .lines()
                .map(|line| if line.trim_start().starts_with('#') { "" } else { line })
                .collect();
            let code = code.join("\n");
            let captures = pattern.captures(&code)?;
            let caught = captures.get(1).or(captures.get(0))?;
            let line = code.get(..caught.start())?.matches('\n').count() + 1;
            Some(Found { file: file.to_owned(), line, caught: caught.as_str().to_owned() })
        };
        files.iter().filter_map(|file| first_in(file.as_ref())).collect()
    }
}

fn walk(world: &dyn World, path: &str, depth: usize, files: &mut Vec<String>) {
    let mut names = world.list(path);
    if names.is_empty() {
        files.push(path.to_owned());
    }
    names.sort();
    for name in names.iter().filter(|name| !name.starts_with('.') && depth < MAX_DEPTH) {
        if files.len() < MAX_FILES {
            walk(world, &format!("{path}/{name}"), depth + 1, files);
        }
    }
}
