//! What a project can show for itself: which code it holds, where that went, and who signed for it.

use std::path::PathBuf;
use std::process::Stdio;

use gatewright_exec::{files, log};
use gatewright_rules::facts::ci;
use gatewright_rules::{Checkout, approval};

use crate::git::repository_in;
use crate::project::Project;

/// Names logs that were collected from other machines, as `PATH` names folders.
const RECORDS_VARIABLE: &str = "GATEWRIGHT_RECORDS";
/// The CLI rewrites this on each deploy.
const NOT_CODE: &str = ":(exclude)deployment_metadata.json";

/// From git, and from CI where git has no answer. Cloud Build uploads a commit without its `.git`.
pub fn checkout(project: &Project) -> Checkout {
    let status = project.git(&[
        "status",
        "--porcelain=v2",
        "--branch",
        "--no-ahead-behind",
        "-uno",
        "--",
        ".",
        NOT_CODE,
    ]);
    let ask = |arguments: &[&str]| {
        let answer = status.as_ref().ok().and_then(|_| project.git(arguments).ok())?;
        Some(answer.trim().trim_end_matches('/').to_owned()).filter(|answer| !answer.is_empty())
    };
    let lines = || status.iter().flat_map(|status| status.lines());
    let header = |name: &str| {
        lines()
            .find_map(|line| line.strip_prefix(name))
            .filter(|it| !it.starts_with('('))
            .map(str::to_owned)
    };
    let build = ci::build(project).unwrap_or_default();
    let origin = ask(&["config", "remote.origin.url"]).map(|url| repository_in(&url));
    Checkout {
        repository: origin.or_else(|| ci::job(project)?.repository.map(|name| name.to_lowercase())),
        folder: ask(&["rev-parse", "--show-prefix"]),
        commit: header("# branch.oid ").or(build.commit),
        branch: header("# branch.head ").or(build.branch.filter(|_| !build.is_pull_request)),
        modified: lines().any(|line| !line.starts_with('#')),
    }
}

/// The cloud projects to which a gate saw this project's commit deployed.
pub fn deployed_to(project: &Project) -> Result<Vec<String>, String> {
    let own = checkout(project);
    let commit = own.clean_commit()?;
    let collected: Vec<PathBuf> =
        std::env::split_paths(&std::env::var_os(RECORDS_VARIABLE).unwrap_or_default()).collect();
    let mut files: Vec<PathBuf> = collected
        .iter()
        .filter(|path| path.exists())
        .flat_map(|path| log::files_at(path))
        .collect();
    files.extend(log::home().iter().flat_map(|home| log::files_in(home)));
    let mut projects = Vec::new();
    for record in log::Reader::of(files).mentioning(commit) {
        let record = record.map_err(|error| error.to_string())?;
        let is_same = |git: &Checkout| git.clean_commit() == Ok(commit) && git.folder == own.folder;
        if record.git.as_ref().is_some_and(is_same)
            && record.ended.is_some_and(|ended| ended.exit_code == 0)
        {
            // One that did not wait has not seen the deploy end.
            let waited =
                record.deployments.iter().filter(|it| !it.settings.contains_key("no_wait"));
            projects.extend(waited.filter_map(|it| it.project().map(str::to_owned)));
        }
    }
    projects.sort();
    projects.dedup();
    Ok(projects)
}

/// Asks `ssh-keygen` which of these keys made a signature over the statement.
pub fn signing_key(statement: &str, signature: &str, keys: &[String]) -> Result<usize, String> {
    let cannot =
        |error: std::io::Error| format!("cannot run ssh-keygen, which checks signatures: {error}");
    let folder = files::private_folder().map_err(cannot)?;
    let signers: String =
        keys.iter().enumerate().map(|(place, key)| format!("{place} {key}\n")).collect();
    let armoured =
        format!("-----BEGIN SSH SIGNATURE-----\n{signature}\n-----END SSH SIGNATURE-----\n");
    for (name, text) in
        [("signers", signers.as_str()), ("signature", &armoured), ("statement", statement)]
    {
        std::fs::write(folder.path().join(name), text).map_err(cannot)?;
    }
    let run = |arguments: &[&str]| {
        let mut command = crate::command("ssh-keygen");
        command
            .arg("-Y")
            .args(arguments)
            .args(["-f", "signers", "-s", "signature"])
            .current_dir(&folder);
        let statement = std::fs::File::open(folder.path().join("statement")).map_err(cannot)?;
        command.stdin(statement).stderr(Stdio::null()).output().map_err(cannot)
    };
    let found = run(&["find-principals"])?.stdout;
    let place: Option<usize> =
        String::from_utf8_lossy(&found).lines().next().and_then(|line| line.trim().parse().ok());
    let place = place.ok_or("it is not signed by the key of a listed approver")?;
    match run(&["verify", "-n", approval::NAMESPACE, "-I", &place.to_string()])?.status.success() {
        true => Ok(place),
        false => Err("the signature is for other content, or for another repository".to_owned()),
    }
}
