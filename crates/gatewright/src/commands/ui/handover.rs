//! How an accepted extension leaves the page: applied, as a folder to apply, or in an archive.

use std::io::{Cursor, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use gatewright_agents_cli::extension::Contents;
use gatewright_agents_cli::judge::Judge;
use gatewright_agents_cli::verify::Verifier;
use gatewright_agents_cli::{apply, render};
use gatewright_compile::Target;
use gatewright_rules::{digest, words};
use gatewright_web::{Reply, Run};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use super::desk::Desk;
use super::document::{Document, NAME};
use super::text::Text;

/// Where `compile` puts what it writes, unless it is told otherwise.
const OUT: &str = "out";

/// Named for the rules, so that a line that was copied always installs what was judged.
pub fn out(desk: &Desk, rules: &str) -> PathBuf {
    let digest = digest(rules.replace("\r\n", "\n"));
    desk.home.join("compiled").join(format!("{digest:.12}"))
}

fn folder(desk: &Desk, rules: &str) -> PathBuf {
    Target::AgentsCli.folder(&out(desk, rules), NAME)
}

pub fn install_line(desk: &Desk, rules: &str) -> String {
    words::shell_line(&["gatewright", "apply", &folder(desk, rules).to_string_lossy()])
}

/// The files as `compile` would have left them, as far as the draft has come.
pub fn download(desk: &Desk, document: Document) -> Result<Reply> {
    let text = match document.drafted(desk) {
        Ok(drafted) => document.text(&drafted),
        Err(_) => Text { policy: document.policy, rules: document.rules.unwrap_or_default() },
    };
    let sources = document.file.with(&text).into_iter().filter(|(_, text)| !text.is_empty());
    let sources = sources.map(|(name, text)| (name.to_owned(), desk.folder.spelled(name, text)));
    let compiled = Contents::read(&out(desk, &text.rules))?.0;
    let compiled = compiled.into_iter().map(|(path, bytes)| (format!("{OUT}/{path}"), bytes));
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in sources.chain(compiled) {
        archive.start_file(path, SimpleFileOptions::default())?;
        archive.write_all(&bytes)?;
    }
    Ok(Reply::Zip(archive.finish()?.into_inner()))
}

/// `apply out/policy` for the saved policy, and then `verify`.
pub fn apply(desk: &Desk, document: Document, run: &Run) -> Result<Value> {
    let root = desk.folder.project.as_ref().context("this folder is in no agents-cli project")?;
    let text = document.to_save(desk)?;
    ensure!(
        desk.folder.read(document.file)? == text,
        "the project's files differ from these, so the gate would be stale; save first"
    );
    let contents = Contents::read(&folder(desk, &text.rules))?;
    ensure!(!contents.0.is_empty(), "these rules have not been accepted yet; compile them first");
    let out = desk.folder.path.join(OUT);
    Target::AgentsCli.check_replaceable(&out, NAME)?;
    let source = Target::AgentsCli.folder(&out, NAME);
    render::write(&contents, &source)?;

    let applied = desk.with_judge(&run.abandoned().into(), |runner| {
        let on_event = &mut |event| run.emit(&event);
        let report = Judge::new(runner, desk.confine, on_event)?.folder(&source)?;
        Ok(apply::apply(runner, &source, &report, root)?)
    })?;
    let verifier = Verifier::new(&desk.home, None, jiff::Timestamp::now());
    let findings =
        verifier.verify(std::slice::from_ref(root)).into_iter().flat_map(|it| it.findings);
    let errors = findings.filter(|finding| finding.is_error());
    let reasons: Vec<String> = errors.map(|it| format!("{}; {}", it.cause, it.fix)).collect();
    Ok(json!({
        "verdict": if reasons.is_empty() { "LIVE" } else { "APPLIED" },
        "reasons": reasons,
        "warnings": apply::misfits(&document.checked(desk)?, root),
        "applied": applied,
    }))
}
