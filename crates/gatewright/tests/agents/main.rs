//! One policy for coding agents. A forbidden command is only ever rated, or is harmless.

#![cfg(unix)]
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]
#![expect(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    reason = "a failure in a helper should fail the test"
)]

mod deploys;
#[cfg(target_os = "linux")]
mod front_ends;
#[cfg(target_os = "linux")]
mod instructions;
#[cfg(target_os = "linux")]
mod kinds;
mod safeguards;
mod sentences;
#[cfg(target_os = "linux")]
mod targets;

use gatewright_testkit::Scratch;

const ABOUT_AGENTS: &str = "\
- Agents must never run terraform destroy.
- Agents must ask before running git push.
- Agents may not edit files under infra/.
- Agents may not read .env.
";
const ABOUT_DEPLOYS: &str = "\
- Only deploy to europe-west1.
- Refuse deploys when spent in budget.json exceeds limit.
";

fn drafted(policy: &str) -> Scratch {
    let scratch = Scratch::new(env!("CARGO_BIN_EXE_gatewright")).with_real_cli();
    scratch
        .write("agents-cli-manifest.yaml", "")
        .write("budget.json", r#"{"spent": 1, "limit": 2}"#);
    scratch.write("infra/main.tf", "").write("src/app.py", "").write(".env", "WORD=swordfish");
    scratch.write("policy.md", policy).run(&["draft"]).exits(0);
    scratch
}

/// Asserts that `assess` gives each line this decision, with a reason that holds `because`.
#[track_caller]
fn assert_rated(scratch: &Scratch, decision: &str, because: &str, lines: &[&str]) {
    let misjudged = lines.iter().filter_map(|line| {
        let answer = scratch.run(&["assess", "--json", line]).exits(0).json();
        let is_right =
            answer["decision"] == decision && answer["reasons"].to_string().contains(because);
        (!is_right).then(|| format!("{line}: {answer}\n"))
    });
    let misjudged: String = misjudged.collect();
    assert!(misjudged.is_empty(), "not {decision} because of {because:?}:\n{misjudged}");
}
