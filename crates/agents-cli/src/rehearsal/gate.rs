//! Which rules a rehearsal meets, and how they get into the copy.

use std::path::{Path, PathBuf};

use gatewright_exec::files;
use gatewright_rules::Policy;
use gatewright_rules::format::{RULES_FILE, Rule};

use super::report::{Commentary, Gating};
use crate::error::Error;
use crate::extension::{self, COPIES, LIST};
use crate::runner::Runner;
use crate::{judge, render, stage};

const DEFAULT_NAME: &str = "policy";

pub struct Gate {
    gating: Gating,
    pub policy: Option<Policy>,
    /// The extension's name. Staged rules take that of the applied ones, and so replace them.
    name: String,
}

impl Gate {
    /// The rules given, else those applied in one of `scopes`, else the project's own file.
    pub fn find(
        given: Option<Policy>,
        root: &Path,
        scopes: &[PathBuf],
        commentary: &mut Commentary,
    ) -> Result<Self, Error> {
        let (name, applied) = applied(scopes)?.unzip();
        let (gating, policy) = match (given, applied) {
            (Some(given), _) => (Gating::Staged, Some(given)),
            (None, Some(applied)) => {
                let own = files::read_optional(&root.join(RULES_FILE))?;
                if own.is_some_and(|own| !crate::verify::rules::says_the_same(&own, &applied)) {
                    commentary.warn(format!(
                        "{RULES_FILE} differs from the applied policy, and a deploy meets both; \
                         to rehearse the file alone, pass --rules {RULES_FILE}."
                    ));
                }
                (Gating::Applied, Some(applied))
            }
            (None, None) => {
                let own = extension::rules_of(root)?;
                if own.as_ref().is_some_and(covers_deploy) {
                    commentary.warn(format!(
                        "{RULES_FILE} is not applied, so it gates this rehearsal but not a real \
                         deploy; run `gatewright compile`, then `gatewright apply`."
                    ));
                }
                (Gating::Staged, own)
            }
        };
        match &policy {
            None => commentary
                .warn("This project has no policy that covers deploy, so no gate will run."),
            Some(policy) if !covers_deploy(policy) => {
                commentary.warn("No rule of the policy covers deploy, so no gate will run.");
            }
            Some(_) => {}
        }
        let name = name.unwrap_or_else(|| DEFAULT_NAME.to_owned());
        Ok(Self { gating, policy, name })
    }

    /// Forgets a policy that lets `infra` go round its rules.
    pub fn keep_only_for_infra(&mut self, commentary: &mut Commentary) {
        if self.policy.take_if(|policy| !policy.file().gates_infra()).is_some() {
            commentary.warn(format!(
                "The policy does not gate `infra`, so no rule will be met; add `gate_infra: true` to {RULES_FILE}."
            ));
        }
    }

    /// Whether the project's own rules file has a script that the gate would run too.
    pub fn meets_own_scripts(&self, root: &Path) -> Result<bool, Error> {
        if self.gating != Gating::Applied {
            return Ok(false);
        }
        let own = extension::rules_of(root)?;
        let on_deploy = |rule: &&Rule| rule.commands.iter().any(|command| command == "deploy");
        Ok(own.is_some_and(|own| {
            own.file().rules.iter().filter(on_deploy).any(|rule| rule.script.is_some())
        }))
    }

    pub fn gating(&self) -> Gating {
        if self.policy.as_ref().is_some_and(covers_deploy) { self.gating } else { Gating::None }
    }

    /// Does to the copy what `apply` would do to the project, if the rules are not applied yet.
    pub fn install(&self, runner: &Runner, commentary: &mut Commentary) -> Result<(), Error> {
        let (Some(policy), Gating::Staged) = (&self.policy, self.gating) else {
            return Ok(());
        };
        let (source, copy) =
            (runner.stage.path("rendered").join(&self.name), runner.stage.project());
        // The gate would hold the deploy to the project's own file as well.
        let own = copy.join(RULES_FILE);
        if own.symlink_metadata().is_ok() {
            std::fs::remove_file(&own).map_err(files::FileError::of("delete", &own))?;
        }
        render::render(policy, &self.name)?.write_into(&source)?;
        // With overrides on, the CLI would spend seconds loading an earlier gate.
        let added = runner.run_confined(&judge::add(&source).with(crate::BYPASS_VARIABLE, "1"))?;
        if added.code != 0 {
            return Err(Error::Refused(format!(
                "the CLI would not install the rules in the copy: {}",
                added.words()
            )));
        }
        for (path, content) in &policy.file().data {
            if !copy.join(path).exists() {
                stage::write(&copy.join(path), content)?;
                commentary.note(format!("The copy got the policy's starter file {path}."));
            }
        }
        Ok(())
    }
}

pub fn covers_deploy(policy: &Policy) -> bool {
    policy.commands().contains(&"deploy")
}

/// The first applied policy that covers `deploy`, with its extension's name.
fn applied(scopes: &[PathBuf]) -> Result<Option<(String, Policy)>, Error> {
    for scope in scopes {
        for copy in extension::recorded(scope)? {
            let name = copy.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if !copy.exists() {
                return Err(Error::Refused(format!(
                    "{} lists `{name}`, but {COPIES}/{name} is missing, so a deploy would skip \
                     it; restore it with `agents-cli install`",
                    scope.join(LIST).display()
                )));
            }
            if let Some(policy) = extension::rules_of(&copy)?.filter(covers_deploy) {
                return Ok(Some((name, policy)));
            }
        }
    }
    Ok(None)
}
