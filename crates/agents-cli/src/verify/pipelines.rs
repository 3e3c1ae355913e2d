//! Checks a project's CI files for deploys with no gate, and for what would keep a gate from running.

use std::io::Read;
use std::path::{Path, PathBuf};

use gatewright_deploys::{Tool, bare_name};
use gatewright_exec::files;
use gatewright_rules::words;

use super::copies::Gate;
use super::finding::{BYPASS, Finding, PIPELINE, UNCHECKED, UNGATED, UPLOAD};
use super::folders::Tree;
use super::machine;
use super::steps::{self, Known, Step};
use crate::BYPASS_VARIABLE;
use crate::extension::COPIES;
use crate::extension::scope::names_of;

const FOLDERS: [&str; 4] = [".github/workflows", ".cloudbuild", ".circleci", ".buildkite"];
const FILES: [&str; 7] = [
    "cloudbuild.yaml",
    "cloudbuild.yml",
    ".gitlab-ci.yml",
    "azure-pipelines.yml",
    "bitbucket-pipelines.yml",
    "Jenkinsfile",
    ".envrc",
];

/// GitHub's actions that deploy by themselves.
const DEPLOYING_ACTIONS: [&str; 1] = ["google-github-actions/deploy-cloudrun"];

/// The CI systems whose files get more than a reading.
#[derive(Clone, Copy, PartialEq)]
pub enum System {
    GitHub,
    CloudBuild,
}

impl System {
    /// `path` starts inside the project, since the folders above it may have any name.
    pub fn of(path: &Path) -> Option<Self> {
        if path.starts_with(".github") {
            Some(Self::GitHub)
        } else {
            path.to_string_lossy().contains("cloudbuild").then_some(Self::CloudBuild)
        }
    }
}

pub fn findings(tree: &Tree, gates: &[&Gate], known: &Known) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut check = |path: &Path, text: &str| {
        let read =
            if is_yaml(path) { known.steps(text) } else { Ok(steps::of_script(text).into()) };
        let steps = match read {
            Ok(steps) => steps,
            Err(line) => {
                let cause = "the pipeline is not valid YAML, so its steps were not read";
                return findings
                    .push(UNCHECKED.found(cause, "mend it").in_file(path).on_line(line));
            }
        };
        let calls = calls(&steps);
        let mut found: Vec<Finding> = bypasses(&steps).collect();
        found.extend(calls.iter().flat_map(|call| call.findings(gates)));
        if gates.iter().any(|gate| gate.gates("deploy")) {
            found.extend(steps.iter().filter_map(ungated));
        }
        findings.extend(found.into_iter().map(|finding| finding.in_file(path)));
        if path.strip_prefix(&tree.root).ok().and_then(System::of) == Some(System::CloudBuild) {
            findings.extend(not_uploaded(tree, &calls, gates));
        }
    };
    for (path, text) in read(&tree.root, |name| tree.may_have(name)) {
        check(&path, &text);
    }
    // In a monorepo the pipelines are at the top, and name the folder that they work in.
    if let Some(top) = tree.repository.as_ref().filter(|top| **top != tree.root) {
        let folder = tree.root.strip_prefix(top).unwrap_or(&tree.root).to_string_lossy();
        for (path, text) in read(top, |_| true).filter(|(_, text)| text.contains(&*folder)) {
            check(&path, &text);
        }
    }
    findings
}

pub fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml")
}

/// Whether these steps run a gate, or a command of agents-cli that may have one.
pub fn needs_gatewright(steps: &[Step]) -> bool {
    let is_a_gate =
        |step: &Step| step.words.starts_with(&["gatewright", "gate"].map(str::to_owned));
    let may_be_gated = |call: &Mention| {
        call.words.first().is_some_and(|word| {
            ["deploy", "publish", "infra", "eval", "run", "lint", "scaffold"].contains(word)
        })
    };
    steps.iter().any(is_a_gate) || calls(steps).iter().any(may_be_gated)
}

pub fn read(
    root: &Path,
    may_have: impl Fn(&str) -> bool,
) -> impl Iterator<Item = (PathBuf, String)> {
    let folders = FOLDERS.iter().filter(|folder| may_have(folder));
    let listed =
        folders.flat_map(|folder| root.join(folder).read_dir().into_iter().flatten().flatten());
    let mut paths: Vec<PathBuf> = listed
        .map(|entry| entry.path())
        .filter(|path| is_yaml(path))
        .chain(FILES.iter().filter(|file| may_have(file)).map(|file| root.join(file)))
        .collect();
    paths.sort();
    paths.into_iter().filter_map(|path| files::read_text(&path).ok().map(|text| (path, text)))
}

/// A step that deploys by another tool, and not through `gatewright gate`.
fn ungated(step: &Step) -> Option<Finding> {
    let (cause, fix) = match step.words.as_slice() {
        [action] if DEPLOYING_ACTIONS.iter().any(|own| action.starts_with(own)) => (
            format!("the pipeline deploys by `{action}`, which no gate sees"),
            "use a step that runs `gatewright gate -- gcloud run deploy ...`".to_owned(),
        ),
        words => {
            let is_program = |word: &String| {
                Tool::of(word).is_some()
                    || ["gatewright", "echo", "printf"].contains(&bare_name(word))
            };
            // An image may be named like the program that its arguments start with.
            let start = words.iter().position(is_program)?;
            let start = start + usize::from(words.get(start) == words.get(start + 1));
            let (program, arguments) = words.get(start..)?.split_first()?;
            let tool = Tool::of(program)?;
            let command = format!("{} {}", bare_name(program), (tool.deploying)(arguments)?);
            let plan = if tool.name == "terraform" { " with a saved plan" } else { "" };
            (
                format!("the pipeline deploys by `{command}`, with no gate"),
                format!("run it as `gatewright gate -- {command} ...`{plan}"),
            )
        }
    };
    Some(UNGATED.found(cause, fix).on_line(step.line))
}

fn bypasses(steps: &[Step]) -> impl Iterator<Item = Finding> {
    let sets = |step: &&Step| {
        let line = step.words.join(" ");
        let value =
            line.split_once(BYPASS_VARIABLE).map(|(_, rest)| rest.trim_start_matches(['=', ' ']));
        value.is_some_and(|value| value.split(' ').next() == Some("1"))
    };
    steps.iter().filter(sets).map(|step| {
        let cause =
            format!("this file sets {BYPASS_VARIABLE}=1, so the CLI skips every gate there");
        BYPASS
            .found(cause, "delete that; `gatewright waive` makes an exception to one rule")
            .on_line(step.line)
    })
}

/// A start of agents-cli in a pipeline.
#[derive(Debug, PartialEq)]
struct Mention<'a> {
    line: usize,
    /// The two words after the program.
    words: Vec<&'a str>,
    /// The version that the file asks for.
    pin: Option<&'a str>,
    /// Whether the same job, or what all jobs share, mentions gatewright.
    has_gatewright: bool,
}

fn calls(steps: &[Step]) -> Vec<Mention<'_>> {
    let mentions_gatewright =
        |step: &&Step| step.words.iter().any(|word| word.contains("gatewright"));
    let equipped: Vec<usize> =
        steps.iter().filter(mentions_gatewright).map(|step| step.job).collect();
    let (mut calls, mut installed) = (Vec::new(), None);
    for step in steps {
        for (place, word) in step.words.iter().enumerate() {
            let Some((_, version)) = word.rsplit_once("agents-cli") else { continue };
            let pin = version.strip_prefix('@').or(version.strip_prefix("=="));
            if pin.is_none() && !version.is_empty() {
                continue;
            }
            let pin = pin.filter(|pin| pin.starts_with(|c: char| c.is_ascii_digit()));
            installed = pin.or(installed);
            calls.push(Mention {
                line: step.line,
                words: step.words.iter().skip(place + 1).take(2).map(String::as_str).collect(),
                pin: installed,
                has_gatewright: equipped.contains(&0) || equipped.contains(&step.job),
            });
        }
    }
    calls
}

impl Mention<'_> {
    /// The command, if the gate has it.
    fn gated_by(&self, gate: &Gate) -> Option<String> {
        let mut commands: Vec<&str> =
            gate.installed.commands.iter().flat_map(|own| names_of(own)).collect();
        commands.extend(gate.gates("eval.generate").then_some("eval.run"));
        let is_typed =
            |command: &&str| self.words.starts_with(&command.split('.').collect::<Vec<_>>());
        commands.into_iter().find(is_typed).map(words::typed)
    }

    fn findings(&self, gates: &[&Gate]) -> Vec<Finding> {
        // The project's gate comes first, and is the only one that a pipeline has.
        let Some((gate, command)) =
            gates.iter().find_map(|gate| Some((gate, self.gated_by(gate)?)))
        else {
            return Vec::new();
        };
        let trouble = match gate.vendored() {
            _ if gate.is_global => Some((
                "the policy is applied only for this user",
                "run `gatewright apply DIR` in the project, and commit the result",
            )),
            Some(binary) if is_for_another_system(&binary) => Some((
                "the vendored gatewright is not built for Linux",
                "compile with --vendor-binary on Linux, and apply again",
            )),
            None if !self.has_gatewright => Some((
                "has no gatewright for its gate to run",
                "run `gatewright init --pipelines --source URL`, or compile with --vendor-binary and apply again",
            )),
            _ => None,
        };
        let trouble = trouble.map(|(cause, fix)| {
            PIPELINE.found(format!("the pipeline runs `{command}`, and {cause}"), fix)
        });
        let version = self
            .pin
            .and_then(|pin| machine::out_of_range(gate, pin, "the pipeline pins agents-cli"));
        trouble.into_iter().chain(version).map(|finding| finding.on_line(self.line)).collect()
    }
}

fn is_for_another_system(binary: &Path) -> bool {
    let mut magic = [0; 4];
    let read = binary.is_file()
        && std::fs::File::open(binary).and_then(|mut file| file.read_exact(&mut magic)).is_ok();
    read && magic != *b"\x7fELF"
}

fn not_uploaded(tree: &Tree, calls: &[Mention], gates: &[&Gate]) -> Option<Finding> {
    const FILE: &str = ".gcloudignore";
    calls.iter().find(|call| gates.iter().any(|gate| call.gated_by(gate).is_some()))?;
    let text = files::read_text(&tree.root.join(FILE)).ok()?;
    let index = text.lines().position(|line| line.trim().trim_matches(['/', '*']) == COPIES)?;
    let cause = format!(
        "{FILE} leaves out {COPIES}/, so a build submitted from this folder runs with no gate"
    );
    let fix = "delete that line, or start builds only from a repository trigger";
    Some(UPLOAD.found(cause, fix).in_file(FILE).on_line(index + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_is_found_however_it_is_spelled() {
        for text in [
            "run: uvx google-agents-cli@1.4.0 deploy --region x",
            "- pip install 'google-agents-cli==1.4.0'\r\n- .venv/bin/agents-cli \\\r\n    deploy --region x",
            "args: [\"google-agents-cli@1.4.0\", \"deploy\", \"--region\"]",
            "args:\n  - google-agents-cli@1.4.0\n  - deploy\n  - --region",
        ] {
            let steps = steps::of_yaml(text).unwrap();
            let call = calls(&steps).pop().unwrap();
            assert_eq!(
                (call.words, call.pin),
                (vec!["deploy", "--region"], Some("1.4.0")),
                "{text}"
            );
        }
    }

    #[test]
    fn comments_labels_and_file_names_are_no_calls() {
        let text = "# agents-cli deploy\n- name: agents-cli deploy\n  run: cat agents-cli-manifest.yaml # agents-cli deploy";
        assert_eq!(calls(&steps::of_yaml(text).unwrap()), []);
    }

    #[test]
    fn gatewright_counts_only_in_the_job_that_has_it() {
        let text = "jobs:\n  a:\n    steps:\n      - run: pip install gatewright\n      - run: agents-cli deploy\n  b:\n    steps:\n      - run: agents-cli deploy # no gatewright\n";
        assert_eq!(
            calls(&steps::of_yaml(text).unwrap())
                .iter()
                .map(|call| call.has_gatewright)
                .collect::<Vec<_>>(),
            [true, false]
        );
    }

    #[test]
    fn a_deploy_by_another_tool_is_found_at_its_line_unless_it_has_a_gate() {
        let text = "\
shared: &apply terraform -chdir=infra apply -auto-approve
steps:
  - name: gcloud run deploy is only this step's name
    run: |
      echo gcloud run deploy
      gcloud run services describe shop
      make image && gcloud beta \\
        run deploy shop
      gatewright gate -- gcloud run deploy shop
      kubectl apply --dry-run=client -f a.yaml # helm upgrade shop
  - run: >
      helm upgrade
      shop ./chart
  - run: *apply
  - name: gcr.io/cloud-builders/kubectl
    args: [apply, -f, a.yaml]
  - name: gcr.io/cloud-builders/gcloud
    entrypoint: bash
    args: [-c, gcloud run services replace service.yaml]
  - uses: google-github-actions/deploy-cloudrun@v2
";
        let steps = steps::of_yaml(text).unwrap();
        let lines: Vec<_> = steps.iter().filter_map(|step| ungated(step)?.line).collect();
        assert_eq!(lines, [1, 7, 12, 1, 16, 19, 20]);
    }

    #[test]
    fn a_deploy_is_found_after_a_quoted_hash_and_before_a_last_backslash() {
        let count = |script| steps::of_script(script).iter().filter_map(ungated).count();
        let scripts = [
            r#"echo "build #7" && gcloud run deploy shop"#,
            r#"echo 'a\' "b\" #7"; gcloud run deploy shop"#,
            "gcloud run deploy shop \\",
            "echo \"done\"\t# && gcloud run deploy shop",
        ];
        assert_eq!(scripts.map(count), [1, 1, 1, 0]);
    }

    #[test]
    fn only_the_value_1_is_a_bypass() {
        let count = |rest: &str| {
            bypasses(&steps::of_yaml(&format!("{BYPASS_VARIABLE}{rest}")).unwrap()).count()
        };
        assert_eq!(
            ["=1 agents-cli", ": \"1\"", ": 1", "=0", "=10", ""].map(count),
            [1, 1, 1, 0, 0, 0]
        );
    }
}
