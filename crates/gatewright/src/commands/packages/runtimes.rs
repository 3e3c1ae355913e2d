//! Sets up the host of runtime code, for a session and for `doctor`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use gatewright_packages::{Registry, Stage};
use gatewright_runtime::{Host, Notice, Settings};

use crate::output::{self, FAINT, one_line};
use crate::settings;

const LIMIT_VARIABLE: &str = "GATEWRIGHT_RUNTIME_TIMEOUT";

pub fn settings(workspace: &Path) -> Result<Settings> {
    let mut settings = Settings::new(settings::home()?, workspace.to_owned(), report);
    if let Some(text) = std::env::var(LIMIT_VARIABLE).ok().filter(|text| !text.is_empty()) {
        let seconds = text.trim().parse::<u16>().ok().filter(|seconds| *seconds > 0);
        let seconds = seconds.with_context(|| {
            format!("{LIMIT_VARIABLE} must be a whole number of seconds, from 1 to 65535")
        })?;
        settings.limit = Duration::from_secs(seconds.into());
    }
    Ok(settings)
}

/// Tries every trusted runtime, and leaves its failures in the registry.
pub fn probe(registry: &mut Registry, workspace: &Path) -> Result<()> {
    let mut settings = settings(workspace)?;
    settings.report = Box::new(|notice| {
        if matches!(notice, Notice::InstallingUi) {
            report(notice);
        }
    });
    Host::new(settings).probe(registry);
    Ok(())
}

fn report(notice: Notice) {
    match notice {
        Notice::InstallingUi => note!(
            "Installing React and Ink with npm, for the views of packages. This is done once."
        ),
        Notice::Printed { id, text } => {
            for line in anstream::adapter::strip_str(&text).to_string().lines() {
                note!("{FAINT}[{id}]{FAINT:#} {}", one_line(line));
            }
        }
        Notice::Failed { id, failure } => {
            let state = match failure.stage {
                Stage::Activation => "failed to activate",
                Stage::Running => "has stopped",
                Stage::Cleanup => "did not stop cleanly",
                Stage::Views => "cannot open its views",
            };
            output::warn(&format!("{id} {state}: {}", failure.message));
        }
        _ => {}
    }
}
