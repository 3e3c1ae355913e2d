//! What verification can find.

use std::path::PathBuf;

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The policy is not live.
    Error,
    Warning,
    Note,
}

/// One kind of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Check {
    /// Its name in JSON and SARIF.
    pub id: &'static str,
    pub severity: Severity,
    pub summary: &'static str,
}

macro_rules! checks {
    ($($name:ident $id:literal $severity:ident $summary:literal;)*) => {
        $(pub(super) const $name: &Check =
            &Check { id: $id, severity: Severity::$severity, summary: $summary };)*
        /// Every kind of finding.
        pub const CHECKS: &[&Check] = &[$($name),*];
    };
}

checks! {
    NO_PROJECT "no-project" Error "The folder is in no agents-cli project";
    NOT_APPLIED "not-applied" Error "No compiled policy is applied";
    MISSING "missing" Error "The copy of an extension, or a file of it, is missing";
    EDITED "edited" Error "The copy is not what was judged";
    UNPARSABLE "unparsable" Error "The list of extensions, a manifest or the rules cannot be read";
    IGNORED "git-ignored" Error "Git ignores a file that a clone needs for the gate";
    SHADOWED "shadowed" Error "Another extension has a gated command";
    NESTED "nested" Error "A nested project is outside the policy";
    BYPASS "bypass" Error "The variable that turns every gate off is set";
    VERSION "cli-version" Error "agents-cli is outside the extension's range";
    NO_PROGRAM "no-gatewright" Error "The gate has no gatewright to run";
    PIPELINE "pipeline" Error "A pipeline runs a gated command where the gate cannot run";
    UNGATED "ungated-deploy" Error "A pipeline deploys by another tool, with no gate";
    STALE "stale" Error "The rules in force are not the reviewed ones";
    NOT_INHERITED "not-inherited" Error "The project holds none of the required rules";
    BEHIND "behind" Error "The project lacks some of the required rules, or has them in an older form";
    NOT_LIVE "not-live" Error "The real CLI does not reach the gate";
    OPEN_ROUTE "open-route" Warning "A command that the policy does not cover has a like effect";
    UPLOAD "not-uploaded" Warning "A build submitted from this folder would lack the copy";
    OUTDATED "outdated" Warning "The extension was compiled again after it was applied";
    STRANDED "stranded" Warning "An override is parked behind a gate that is gone";
    WAIVED "waived" Warning "A rule is waived";
    UNCHECKED "unchecked" Warning "Something could not be checked";
    DEAD_WAIVER "dead-waiver" Note "A waiver has expired, or never counted";
    ACCEPTED "accepted" Note "The project has accepted a warning, and recorded why";
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_map([("id", self.id.into()), ("severity", serde_json::json!(self.severity))])
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub check: &'static Check,
    pub cause: String,
    pub fix: String,
    /// From the project's root, or absolute if it is not inside.
    pub file: Option<PathBuf>,
    pub line: Option<usize>,
}

impl Check {
    pub(super) fn found(
        &'static self,
        cause: impl Into<String>,
        fix: impl Into<String>,
    ) -> Finding {
        Finding { check: self, cause: cause.into(), fix: fix.into(), file: None, line: None }
    }
}

impl Finding {
    pub(super) fn in_file(self, file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    pub(super) fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// A waiver has a reason and an end of its own, and must stay in view.
    pub fn can_be_accepted(&self) -> bool {
        self.check.severity == Severity::Warning && self.check != WAIVED
    }

    pub fn is_error(&self) -> bool {
        self.check.severity == Severity::Error
    }
}
