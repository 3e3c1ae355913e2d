//! Approves a waiver, or the deploy of one commit, with an SSH key.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};
use gatewright_agents_cli::project::Project;
use gatewright_exec::files;
use gatewright_oversight::{Rules, deploy_root, waivers};
use gatewright_rules::waiver::{self, Standing, Waiver, Waivers};
use gatewright_rules::{World, approval};
use serde_json::json;

use crate::exit::{Exit, refused};
use crate::output::{self, GOOD, one_line};
use crate::{asking, waivers_file};

#[derive(Args)]
#[command(group = ArgGroup::new("subject").requires("means"), group = ArgGroup::new("means").requires("subject"))]
pub struct Options {
    /// Sign the latest waiver of this rule
    #[arg(long, value_name = "RULE", group = "subject")]
    pub waiver: Option<String>,
    /// Sign for one commit to be deployed to this environment, or cloud project
    #[arg(long, value_name = "ENVIRONMENT", group = "subject")]
    pub deploy: Option<String>,
    /// That commit [default: HEAD]
    #[arg(long, requires = "deploy")]
    commit: Option<String>,
    /// Your SSH key, as `ssh-keygen -Y sign -f` takes it
    #[arg(long, value_name = "FILE", group = "means")]
    key: Option<PathBuf>,
    /// Only print the text to sign, for `ssh-keygen -Y sign -n gatewright`
    #[arg(long, group = "means")]
    statement: bool,
    /// A signature that was made over that text
    #[arg(long, value_name = "FILE", group = "means")]
    signature: Option<PathBuf>,
}

impl Options {
    pub fn sign_waiver(&self, rule: &str, json: bool) -> Result<Exit> {
        let here = std::env::current_dir()?;
        let rule = waivers::find(&here, &Rules::InForce, rule)?.map_err(refused)?;
        let project = Project::around(&rule.project);
        let text = files::read_optional(&project.root.join(waiver::FILE))?;
        let all = Waivers::parse(&text.unwrap_or_default()).map_err(refused)?;
        let own = || {
            all.waivers
                .iter()
                .rev()
                .filter(|waiver| waiver.rule == rule.name && !waiver.has_expired(project.now))
        };
        let asked = own().find(|waiver| waiver.signature.is_none()).or(own().next());
        let asked = asked.ok_or_else(|| {
            refused(format!(
                "{} has no waiver for {} that could still count",
                waiver::FILE,
                rule.name
            ))
        })?;
        let name = project.checkout().and_then(|it| it.project()).map_err(refused)?;
        let Some(signature) = self.signature(&asked.statement(&name), json)? else {
            return Ok(Exit::DONE);
        };

        let signed = Waiver { signature: Some(signature), ..asked.clone() };
        let assessment = waivers::assess(&here, &Rules::InForce, &signed, None)?;
        let approver = match (assessment.standing, assessment.approver) {
            (Standing::Unapproved(cause), _) | (_, Err(cause)) => {
                return Err(refused(format!(
                    "the waiver is left as it was, since this approval would not count: {cause}"
                )));
            }
            (_, Ok(approver)) => approver,
        };
        let path = waivers_file::edit(&project.root, |all| {
            all.waivers.iter_mut().filter(|it| *it == asked).for_each(|it| it.clone_from(&signed));
        })?;
        if json {
            output::json(&json!({"waiver": signed, "approver": approver, "file": path}));
        } else {
            say!("{GOOD}Approved{GOOD:#} by {}. Commit {}.", one_line(&approver), path.display());
        }
        Ok(Exit::DONE)
    }

    pub fn sign_deploy(&self, environment: &str, json: bool) -> Result<Exit> {
        let project = Project::around(&deploy_root(&std::env::current_dir()?));
        let name = project.checkout().and_then(|it| it.project()).map_err(refused)?;
        let wanted = self.commit.as_deref().unwrap_or("HEAD");
        let commit = project.git(&[
            "rev-parse",
            "--verify",
            "--end-of-options",
            &format!("{wanted}^{{commit}}"),
        ]);
        let commit = commit
            .map_err(|_| refused(format!("this clone has no commit {wanted}; fetch it first")))?;
        let statement = approval::of_deploy(&name, commit.trim(), &environment.to_lowercase());
        let Some(signature) = self.signature(&statement, json)? else { return Ok(Exit::DONE) };
        if json {
            output::json(
                &json!({"signature": signature, "variable": approval::VARIABLE, "statement": statement}),
            );
        } else {
            note!("Give the deploy's job this, in the variable {}:", approval::VARIABLE);
            say!("{signature}");
        }
        Ok(Exit::DONE)
    }

    /// `None` if only the statement was asked for, which is then printed.
    fn signature(&self, statement: &str, json: bool) -> Result<Option<String>> {
        let armoured = match (&self.key, &self.signature) {
            (Some(key), _) => {
                note!("This is what you sign:\n\n    {}\n", one_line(statement.trim_end()));
                if asking::agrees("Sign it?") == Some(false) {
                    return Err(refused("it was not approved"));
                }
                let mut signer = Command::new("ssh-keygen");
                signer.args(["-q", "-Y", "sign", "-n", approval::NAMESPACE, "-f"]).arg(key);
                let mut signer = signer
                    .stdin(Stdio::piped())
                    .stdout(Stdio::piped())
                    .spawn()
                    .context("cannot run ssh-keygen")?;
                // If it has ended already, its exit code says so.
                signer.stdin.take().map(|mut input| input.write_all(statement.as_bytes()));
                let signed = signer.wait_with_output()?;
                ensure!(
                    signed.status.success(),
                    "ssh-keygen could not sign with {}",
                    key.display()
                );
                String::from_utf8(signed.stdout)?
            }
            (_, Some(file)) => files::read_text(file)?,
            _ => {
                match json {
                    true => output::json(&json!({"statement": statement})),
                    false => say!("{}", statement.trim_end()),
                }
                return Ok(None);
            }
        };
        Ok(Some(approval::unwrapped(&armoured)))
    }
}
