//! Gives gatewright to the pipeline jobs that run agents-cli. It only adds and removes whole
//! lines, so comments and layout stay as they are.

mod release;

use std::ops::Range;
use std::path::{Path, PathBuf};

use gatewright_exec::files;
use gatewright_rules::yaml::{self, Shape, Tree};
use serde::Serialize;

pub use self::release::Release;
use self::release::{CLOUD_BUILD_PATH, MARK};
use crate::error::Error;
use crate::verify::pipelines::{self, System};
use crate::verify::steps;

const UNUSUAL: &str = "its steps are not a plain list with one key a line";

/// What became of a pipeline that runs agents-cli.
#[derive(Debug, Serialize)]
pub struct Equipped {
    pub file: PathBuf,
    pub changed: bool,
    /// Why it must be edited by hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// Edits the GitHub Actions and Cloud Build files in a folder. Steps from an earlier run are replaced.
pub fn pipelines_in(folder: &Path, release: &Release) -> Result<Vec<Equipped>, Error> {
    let mut all = Vec::new();
    for (file, text) in pipelines::read(folder, |_| true) {
        let inside = file.strip_prefix(folder).unwrap_or(&file);
        let Some(edited) = equipped(&text, inside, release).transpose() else { continue };
        let changed = edited.as_ref().is_ok_and(|edited| *edited != text);
        if let (Ok(edited), true) = (&edited, changed) {
            files::write_atomic(&file, edited)?;
        }
        all.push(Equipped { file, changed, problem: edited.err().map(str::to_owned) });
    }
    Ok(all)
}

/// `None` if the pipeline does not need gatewright, or installs it in its own way. `file` is its
/// path inside the project.
fn equipped(text: &str, file: &Path, release: &Release) -> Result<Option<String>, &'static str> {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let Ok(tree) = parsed(&lines) else {
        let may_need_it = pipelines::is_yaml(file) && text.contains("agents-cli ");
        return if may_need_it { Err("it is not valid YAML") } else { Ok(None) };
    };
    // Edits go from the bottom up, so that the tree's line numbers stay true.
    for step in jobs(&tree).concat().into_iter().filter(|step| is_ours(step)).rev() {
        lines.drain(extent(&lines, step).ok_or(UNUSUAL)?);
    }
    let tree = parsed(&lines)?;
    let mut is_needed = false;
    for job in jobs(&tree).into_iter().rev() {
        let needing = steps_in_need(job);
        let (Some(first), Some(last)) = (needing.first(), needing.last()) else { continue };
        is_needed = true;
        let setup = match System::of(file)
            .ok_or("only GitHub Actions and Cloud Build are edited")?
        {
            System::GitHub => {
                let last = extent(&lines, last).ok_or(UNUSUAL)?;
                insert(&mut lines, last.end, last.start, &Release::github_record_step());
                release.github_steps(true)
            }
            System::CloudBuild => {
                needing.iter().rev().try_for_each(|step| prepare_container(&mut lines, step))?;
                let bucket = tree.get("logsBucket").and_then(Tree::text);
                release.cloud_build_steps(bucket.unwrap_or("gs://${PROJECT_ID}_cloudbuild"))
            }
        };
        let start = extent(&lines, first).ok_or(UNUSUAL)?.start;
        let above = lines.iter().take(start).rev();
        let comments = above.take_while(|line| line.trim_start().starts_with('#')).count();
        insert(&mut lines, start - comments, start, &setup);
    }
    parsed(&lines)?;
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(is_needed.then(|| lines.join(end) + if text.ends_with('\n') { end } else { "" }))
}

fn parsed(lines: &[String]) -> Result<Tree, &'static str> {
    yaml::read(&lines.join("\n")).map_err(|_| UNUSUAL)
}

/// Whether an earlier run added the step.
fn is_ours(step: &Tree) -> bool {
    ["name", "id"].iter().filter_map(|key| step.get(key)?.text()).any(|it| it.contains(MARK))
}

/// The steps that may run a gate. There are none in a job that installs gatewright itself.
fn steps_in_need(job: Vec<&Tree>) -> Vec<&Tree> {
    let installs = |command: steps::Step| {
        command.words.iter().any(|it| it == "install")
            && command.words.iter().any(|it| it.contains("gatewright"))
    };
    if job.iter().flat_map(|step| steps::of_tree(step, "")).any(installs) {
        return Vec::new();
    }
    job.into_iter().filter(|step| pipelines::needs_gatewright(&steps::of_tree(step, ""))).collect()
}

/// The steps of each job. A file of Cloud Build is one job.
fn jobs(tree: &Tree) -> Vec<Vec<&Tree>> {
    let jobs = match tree.get("jobs").map(|jobs| &jobs.shape) {
        Some(Shape::Map(jobs)) => jobs.iter().map(|(_, job)| job).collect(),
        _ => vec![tree],
    };
    let lists = jobs.into_iter().filter_map(|job| match &job.get("steps")?.shape {
        Shape::List(steps) => Some(steps.iter().collect()),
        _ => None,
    });
    lists.collect()
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The lines of a step, from its dash to the last that is indented under it.
fn extent(lines: &[String], step: &Tree) -> Option<Range<usize>> {
    let start = step.line.checked_sub(1)?;
    let (dash, below) = lines
        .get(start..)?
        .split_first()
        .filter(|(dash, _)| dash.trim_start().starts_with("- "))?;
    let inside: Vec<&String> = below
        .iter()
        .take_while(|line| line.trim().is_empty() || indent_of(line) > indent_of(dash))
        .collect();
    let blank = inside.iter().rev().take_while(|line| line.trim().is_empty()).count();
    Some(start..start + 1 + inside.len() - blank)
}

/// Puts `text` before the line at `place`, indented like the line at `model`.
fn insert(lines: &mut Vec<String>, place: usize, model: usize, text: &str) {
    let indent = " ".repeat(lines.get(model).map_or(0, |line| indent_of(line)));
    lines.splice(place..place, text.lines().map(|line| format!("{indent}{line}")));
}

/// Puts gatewright on a step's `PATH`, and gives it the variables that name the build.
fn prepare_container(lines: &mut Vec<String>, step: &Tree) -> Result<(), &'static str> {
    const NO_SCRIPT: &str =
        "its step that runs agents-cli is no script of several lines, or has `waitFor`";
    let range = extent(lines, step).filter(|_| step.get("waitFor").is_none()).ok_or(NO_SCRIPT)?;
    let own = lines.get(range.clone()).unwrap_or_default().to_vec();
    if step.get("automapSubstitutions").is_none() {
        insert(lines, range.end, range.start, "  automapSubstitutions: true");
    }
    if own.iter().all(|line| line.trim() != CLOUD_BUILD_PATH) {
        let opening = own.iter().position(|line| line.trim() == "- |").ok_or(NO_SCRIPT)?;
        insert(lines, range.start + opening + 1, range.start + opening + 1, CLOUD_BUILD_PATH);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folders_above_a_project_do_not_choose_its_ci_system() {
        let top = tempfile::tempdir().unwrap();
        let project = top.path().join("acme.github.io");
        let steps = "steps:\n  - name: python\n    args:\n      - -c\n      - |\n        agents-cli deploy\n";
        files::write_atomic(&project.join("cloudbuild.yaml"), steps).unwrap();
        pipelines_in(&project, &Release { source: None, pin: "v1".into(), version: "1" }).unwrap();
        let edited = files::read_text(&project.join("cloudbuild.yaml")).unwrap();
        assert!(edited.contains(CLOUD_BUILD_PATH) && !edited.contains("uses:"), "{edited}");
    }
}
