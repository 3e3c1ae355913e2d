//! The steps with which a pipeline installs one exact gatewright.

use gatewright_rules::words::shell_line;

/// Every step of ours has this in its name or id, by which a later run knows it.
pub const MARK: &str = "gatewright-setup";
/// Cloud Build's steps share their home folder.
pub const CLOUD_BUILD_PATH: &str = r#"export PATH="$$HOME/.local/bin:$$PATH""#;

/// Which gatewright a pipeline gets.
pub struct Release {
    /// A git URL. With none, the pipeline takes it from a variable.
    pub source: Option<String>,
    /// A commit's hash, or a tag.
    pub pin: String,
    pub version: &'static str,
}

impl Release {
    /// `variable` is how the pipeline's shell names the source.
    fn install(&self, variable: &str, root: &str, decides_only: bool) -> String {
        let source = self.source.as_ref().map_or(variable.to_owned(), |url| shell_line(&[url]));
        let kind =
            if self.pin.chars().all(|digit| digit.is_ascii_hexdigit()) { "--rev" } else { "--tag" };
        let features = if decides_only { " --no-default-features" } else { "" };
        format!(
            "test -x {root}/bin/gatewright ||\n  cargo install --locked --git {source} {kind} {} --root {root}{features} gatewright",
            self.pin
        )
    }

    pub fn github_steps(&self, decides_only: bool) -> String {
        let Self { pin, version, .. } = self;
        let root = "~/.cache/gatewright-bin";
        let install = self
            .install(r#""${SOURCE:?set the variable GATEWRIGHT_GIT_URL}""#, root, decides_only)
            .replace('\n', "\n    ");
        let variable = if self.source.is_none() {
            "\n  env:\n    SOURCE: ${{ vars.GATEWRIGHT_GIT_URL }}"
        } else {
            ""
        };
        let kind = if decides_only { "gate" } else { "whole" };
        format!(
            "\
- name: Cache gatewright {version} ({MARK})
  uses: actions/cache@v4
  with:
    path: {root}
    key: gatewright-{pin}-{kind}-${{{{ runner.os }}}}-${{{{ runner.arch }}}}
- name: Install gatewright {version} ({MARK})
  run: |
    {install}
    echo {root}/bin >> \"$GITHUB_PATH\"{variable}
"
        )
    }

    pub fn github_record_step() -> String {
        format!(
            "\
- name: Keep the policy's records ({MARK})
  if: always()
  uses: actions/upload-artifact@v4
  with:
    name: gatewright-${{{{ github.job }}}}-${{{{ strategy.job-index }}}}-${{{{ github.run_attempt }}}}
    path: ~/.gatewright/decisions.jsonl
    include-hidden-files: true
    if-no-files-found: ignore
"
        )
    }

    /// Cloud Build has no cache, so the program is kept in a bucket that the build can write.
    /// The image has an old C library, so that the program runs in whichever image deploys.
    pub fn cloud_build_steps(&self, bucket: &str) -> String {
        let Self { pin, version, .. } = self;
        let (kept, program) = (
            format!("{}/gatewright/{pin}", bucket.trim_end_matches('/')),
            "$$HOME/.local/bin/gatewright",
        );
        let install =
            self.install("${_GATEWRIGHT_GIT_URL}", "$$HOME/.local", true).replace('\n', "\n      ");
        let step = |image: &str, id: &str, script: &str| {
            format!(
                "- name: {image}\n  id: {MARK}-{id}\n  entrypoint: /bin/bash\n  args:\n    - -c\n    - |\n      {script}\n"
            )
        };
        let gcloud = "gcr.io/cloud-builders/gcloud";
        [
            step(gcloud, "restore", &format!("mkdir -p $$HOME/.local/bin\n      gcloud storage cp {kept} {program} && chmod +x {program} || true")),
            step("rust:1.95-bullseye", &format!("install-{version}"), &install),
            step(gcloud, "keep", &format!("gcloud storage cp --no-clobber {program} {kept} || true")),
        ]
        .concat()
    }
}
