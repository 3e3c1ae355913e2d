//! One organisation's policy in many projects, with local git remotes and the real CLI.

#![cfg(test)]
#![cfg(unix)]

mod evidence;
mod inheriting;
mod rollout;
mod waivers;

use gatewright_testkit::{Ran, Scratch};

const PROJECT: &str = "agents-cli-manifest.yaml";
const POLICY: &str = "
Production is the project `shop-prod`. Staging is the project `shop-stg`.

- Only deploy to europe-west1 or europe-west4.
- Memory is capped at 8Gi.
- Agents must never run terraform destroy.
";
const DEPLOY: &str = "deploy --project shop-dev --region europe-west1";

/// Folders that are repositories, beside the organisation's own, `acme`.
struct Organisation(Scratch);

impl Organisation {
    /// `acme` has this policy, at the tag `v1`.
    fn with(policy: &str) -> Self {
        let mut scratch = Scratch::new(env!("CARGO_BIN_EXE_gatewright")).with_real_cli();
        scratch.set("GIT_CONFIG_NOSYSTEM", "1");
        scratch.write_home(
            ".gitconfig",
            "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main",
        );
        let organisation = Self(scratch);
        organisation.publish("acme", policy, "v1");
        organisation
    }

    fn publish(&self, name: &str, policy: &str, tag: &str) {
        self.0.write(&format!("{name}/policy.md"), policy);
        self.run(name, "draft").exits(0);
        self.commit(name);
        self.shell(name, &format!("git tag {tag}")).exits(0);
    }

    fn source(&self, name: &str, tag: &str) -> String {
        format!("file://{}#{tag}", self.0.path(name).display())
    }

    /// A drafted project that extends `acme` at `v1`, and adds these sentences.
    fn project(&self, folder: &str, own: &str) -> Ran {
        let policy = format!("---\nextends: {}\n---\n{own}\n", self.source("acme", "v1"));
        self.0
            .write(&format!("{folder}/policy.md"), policy)
            .write(&format!("{folder}/{PROJECT}"), "");
        self.run(folder, "draft")
    }

    fn commit(&self, folder: &str) {
        let origin = format!("git config remote.origin.url git@example.com:acme/{folder}.git");
        self.shell(
            folder,
            &format!(
                "git init -q && {origin} && git add -A && git commit -qm change --allow-empty"
            ),
        )
        .exits(0);
    }

    fn shell(&self, folder: &str, line: &str) -> Ran {
        Ran::offline(self.0.program("sh").args(["-c", line]).current_dir(self.0.path(folder)))
    }

    fn run(&self, folder: &str, arguments: &str) -> Ran {
        self.shell(folder, &format!("gatewright {arguments}"))
    }

    fn check(&self, folder: &str, more: &str) -> Ran {
        self.run(folder, &format!("check -- {DEPLOY} {more}"))
    }

    fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.0.read(path);
        assert!(text.contains(old), "no {old:?} in {text}");
        self.0.write(path, text.replace(old, new));
    }

    /// Deploys through the gate, to a cloud that is a script which ends with `code`.
    fn deploy(&self, folder: &str, variables: &str, arguments: &str, code: u8) -> Ran {
        self.0.write_script("cloud", &format!("exit {code}"));
        let cloud = self.0.path("cloud");
        self.shell(
            folder,
            &format!(
                "{variables} AGENTS_CLI_BIN={} gatewright gate -- {DEPLOY} {arguments}",
                cloud.display()
            ),
        )
    }
}
