//! The entry point.

use std::cmp::Reverse;

use crate::analysis;
use crate::assessment::{Assessment, Risk};
use crate::context::Context;
use crate::knowledge::Knowledge;
use crate::mask::mask_secrets;

/// The longest command that is read. A longer one is asked about.
pub const MAX_COMMAND_BYTES: usize = 1 << 20;

const MAX_REASONS: usize = 8;

/// What a user adds to the built-in knowledge.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Allow lists, of entries such as `git` or `npm test`. Each parsed command must be on every
    /// list that is not empty, so a further list can only tighten. Being on them lifts no risk.
    pub allowed: Vec<Vec<String>>,
    /// Commands that are always denied, such as `su` or `git push --force`.
    pub blocked: Vec<String>,
    /// Whole commands that may run despite their risk, such as `git reset --hard origin/*`.
    pub exceptions: Vec<String>,
    pub knowledge: Vec<Knowledge>,
}

/// Rates commands. Cheap to build, and may be shared between threads.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    options: Options,
}

impl Guard {
    pub fn new(options: Options) -> Self {
        Self { options }
    }

    /// Rates a command line. It looks up paths on disk, but opens and runs nothing.
    pub fn assess(&self, command: &str, context: &Context) -> Assessment {
        let (risk, mut findings, commands) = analysis::analyse(command, context, &self.options);
        findings.retain(|finding| finding.risk >= risk.min(Risk::High));
        findings.sort_by_key(|finding| Reverse(finding.risk));
        findings.truncate(MAX_REASONS);

        let is_usable = |candidate: &&String| {
            analysis::analyse(candidate, context, &self.options).0 < Risk::High
                && mask_secrets(candidate) == **candidate
        };
        let gravest = findings.iter().filter(|finding| finding.risk == risk);
        let safer = gravest.flat_map(|finding| &finding.safer).find(is_usable).cloned();

        let mut reasons: Vec<String> = findings.into_iter().map(|finding| finding.reason).collect();
        if reasons.is_empty() {
            let reason = if risk == Risk::Safe { "changes nothing" } else { "does no known harm" };
            reasons.push(format!("The command {reason}"));
        }
        Assessment { decision: risk.decision(), risk, reasons, safer, commands }
    }
}
