//! A ban holds through the project's own scripts, and ordinary ones stay quiet.

use super::*;

fn project() -> Project {
    let rule = "{id: x, run: [terraform destroy, npm publish], edit: [infra/], read: [.env]}";
    let project = Project::with(&about_agents(rule));
    project.write("infra/main.tf", "").write(".env", "TOKEN=placeholder\n");
    project
}

const MAKEFILE: &str = "\
include common.mk
-include .env
ACTION ?= plan
BUILD := out # where it goes
ROOT := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
.PHONY: all check wipe
all: check
check:
\t@pytest $(OPTIONS)
\t-rm -rf $(BUILD) $(shell cat stale.txt)
wipe: check
\tcd infra && \\
\t  $(TF) destroy
tf: ; $(TF) $(ACTION)
tf-%:
\t$(TF) $*
again:
\t$(MAKE) tf
forced: ACTION = destroy
forced: tf
by-call:
\t$(call terraform,destroy)
staged:
ifeq ($(STAGE),old)
\t$(TF) destroy
else
\t$(TF) plan
endif
stamp:
\ttouch $(ROOT)infra/stamp
loop:
\t$(MAKE) loop
";

#[test]
fn makefile_targets_are_followed() {
    let project = project();
    let common = "TF = terraform\nSTAGE = new\ndefine terraform\n@echo start\n$(TF) $(1)\nendef\n";
    project.write("Makefile", MAKEFILE).write("common.mk", common);
    project.write("ops/Makefile", "\u{FEFF}down:\r\n\ttofu destroy\r\n");
    project.expect(
        Deny,
        &[
            "make wipe",
            "make -j 4 check wipe",
            "make tf ACTION=destroy",
            "ACTION=destroy make tf",
            "make tf-destroy",
            "make again ACTION=destroy",
            "make forced",
            "make by-call",
            "make staged STAGE=old",
            "make stamp",
            "make -C ops",
            "cd ops && gmake down",
            "make -f ops/Makefile down",
            "printf 'x:\\n\\tnpm publish\\n' > new.mk; make -f new.mk",
        ],
    );
    project.expect(
        Allow,
        &[
            "make",
            "make tf",
            "make tf-plan",
            "make staged",
            "make -n wipe",
            "make loop",
            "make absent",
        ],
    );
    let verdict = project.decide("make wipe");
    let reason = "`terraform destroy` (shop/Makefile:13, from `make wipe`) runs terraform destroy";
    assert!(verdict.reasons()[0].starts_with(reason), "{:?}", verdict.reasons());
}

#[test]
fn a_prerequisite_that_is_up_to_date_is_not_made() {
    let project = project();
    project.write("Makefile", "test: ready\n\tpytest\nready:\n\tnpm publish\n");
    project.expect(Deny, &["make test"]).write("ready", "");
    project.expect(Allow, &["make test"]).expect(Deny, &["make -B test", "make ready"]);
}

#[test]
fn package_scripts_are_followed_with_the_steps_around_them() {
    let project = project();
    let manifest = r#"{
  "workspaces": ["packages/*"],
  "scripts": {
    "build": "rimraf dist && tsc",
    "ship": "npm run build",
    "postship": "npm publish",
    "tf": "terraform",
    "ci:one": "tsc",
    "ci:two": "yarn ship",
    "ci": "run-s ci:*",
    "both": "concurrently npm:build npm:ship",
    "prepare": "node tools/prepare.js"
  }
}"#;
    project.write("package.json", manifest).write("src/a.ts", "");
    let member = r#"{"name": "@shop/api", "scripts": {"test": "npm publish"}}"#;
    project.write("packages/api/package.json", member);
    project.expect(
        Deny,
        &[
            "npm run ship",
            "pnpm ship",
            "yarn run ship",
            "bun run ship",
            "cd src && npm run-script ship",
            "npm run tf -- destroy",
            "yarn tf destroy",
            "npm run ci",
            "npm run both",
            "npm t -w @shop/api",
            "npm test --prefix packages/api",
            "pnpm -r test",
            "pnpm --filter api test",
            "yarn workspace @shop/api test",
            "npx turbo run test",
        ],
    );
    project.expect(
        Allow,
        &["npm run build", "npm test", "npm ci", "npm run ship --ignore-scripts", "yarn tf plan"],
    );
    assert!(project.decide("npm run ship").reasons()[0].contains("(shop/package.json:6,"));
    project.write("package.json", r#"{"scripts": {"postinstall": "cat .env"}}"#);
    project.expect(Deny, &["npm ci", "yarn"]).expect(Allow, &["npm install left-pad"]);
}

#[test]
fn justfile_recipes_are_followed() {
    let project = project();
    let justfile = r#"set shell := ["bash", "-c"]
tool := env_var_or_default("SHOP_TOOL", "terraform")
alias w := wipe

# The first is the default.
check *options:
    pytest {{options}}

tf action="plan":
    @{{ tool }} {{action}}

[private]
wipe: check (tf "destroy")

release: check && publish

publish:
    #!/usr/bin/env bash
    set -e

    npm publish
"#;
    project.write("justfile", justfile);
    project.expect(
        Deny,
        &["just wipe", "just w", "just tf destroy", "just release", "just tf plan publish"],
    );
    project.expect(
        Allow,
        &["just", "just tf", "just check -k wipe", "just --show wipe", "just tool=echo wipe"],
    );
    assert!(project.decide("just publish").reasons()[0].contains("(shop/justfile:21,"));
}

#[test]
fn a_script_is_held_to_the_branch_that_its_arguments_pick() {
    let project = project();
    let script = r#"#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source tools/lib.sh
really=false
[ $# -eq 0 ] && die "no action"
action=$1; shift
while [[ $# -gt 0 ]]; do
  case "$1" in
    --really) really=true; shift ;;
    *) break ;;
  esac
done
case "$action" in
  test|lint) pytest "$@" ;;
  down) if $really; then teardown; else terraform plan -destroy; fi ;;
  stamp) date > infra/stamp ;;
  *) die "unknown action" ;;
esac
"#;
    let library = "die() { echo \"$1\"; exit 1; }\n# terraform destroy\nteardown() {\n  terraform destroy\n}\n";
    project.write("tools/run", script).write("tools/lib.sh", library);
    project.expect(
        Deny,
        &[
            "tools/run down --really",
            "cd tools && bash run stamp",
            "./tools/run \"$WHAT\" --really",
        ],
    );
    project.expect(
        Allow,
        &[
            "tools/run",
            "tools/run test -x",
            "tools/run down",
            "source tools/lib.sh",
            "bash -n tools/run",
        ],
    );
    project.expect(Deny, &["source tools/lib.sh && teardown"]);
    assert!(
        project.decide("tools/run down --really").reasons()[0].contains("(shop/tools/lib.sh:4,")
    );
}

#[test]
fn a_test_of_what_is_only_guessed_decides_nothing() {
    let project = project();
    for script in [
        "[ -z \"$(command -v tofu)\" ] && npm publish",
        "x=$(echo a | grep b); [ \"$x\" = a ] || npm publish",
        "set -e; ok() { [ a = b ]; }; ok || npm publish",
        "x=; mark() { x=1; return; }; mark; [ -n \"$x\" ] && npm publish",
        "x=1; own() { local x=2; }; own; [ $x = 1 ] && npm publish",
        "case a in a) : ;& b) npm publish ;; esac",
        "until false; do npm publish; done",
        "i=0; while [ $i -lt 3 ]; do i=$((i+1)); done; npm publish",
        "while true; do sleep 1; test -f x && break; done; npm publish",
        "cd absent || npm publish",
        "[ -n \"${CI+x}\" ] || npm publish",
    ] {
        project.write("a.sh", script);
        assert_eq!(project.decide("sh a.sh").outcome(), Deny, "{script}");
    }
}

#[test]
fn what_cannot_be_worked_out_in_a_script_asks_only_near_a_rule() {
    let project = project();
    project.write("infra/__pycache__/a.pyc", "");
    for (outcome, script) in [
        (Allow, "rm -rf \"$OUT\" \"$TMP\"/*; $CC -o \"$1\" a.c > \"$LOG\"; eval \"$(setup)\""),
        (Allow, "cd \"$WORK\" && rm -rf * && sudo make install; docker compose down -v"),
        (Allow, "markdownlint *.md; echo ${(k)zsh_only}"),
        (Allow, "find . | grep pyc | xargs rm -rf; find . -name __pycache__ -exec rm -r {} +"),
        (Allow, "again() { again & }; sh a.sh"),
        (Ask, "terraform \"$ACTION\""),
        (Ask, "rm \"infra/$NAME\""),
        (Ask, ". ./.env"),
        (Ask, "git push --force"),
        (Ask, "echo ${(k)zsh_only}\nnpm publish"),
        (Deny, "rm -rf ~"),
    ] {
        project.write("a.sh", script);
        let verdict = project.decide("sh a.sh");
        assert_eq!(verdict.outcome(), outcome, "{script}: {:?}", verdict.reasons());
    }
}

#[test]
fn a_script_past_the_limits_is_skimmed() {
    let project = project();
    let padding = "mkdir -p out/a && echo done\n".repeat(10_000);
    project.write("long.sh", &padding).write("hiding.sh", &format!("{padding}npm publish\n"));
    for level in 0..9 {
        project.write(&format!("{level}.sh"), &format!("sh {}.sh", level + 1));
    }
    project.write("8.sh", "npm publish");
    project.expect(Allow, &["sh long.sh"]).expect(Ask, &["sh hiding.sh", "sh 0.sh"]);
    project.expect(Deny, &["sh 1.sh", "sh long.sh; npm publish"]);
}

#[test]
fn an_allow_list_judges_only_what_is_typed() {
    let project = Project::named("shop");
    project.write(
        "gatewright.toml",
        "[guard]\nallowed_commands = ['make']\nblocked_commands = ['scp']\n",
    );
    project.write("Makefile", "all:\n\t$$CC a.c && strip a.out\nsend:\n\tscp a.out web:\n");
    project.expect(Allow, &["make"]).expect(Deny, &["make send", "strip a.out"]);
}

#[test]
fn a_file_that_leads_back_to_itself_is_read_to_its_end() {
    let project = project();
    project.write("Makefile", "X = $(eval Y := $$(X))\nall:\n\tnpm publish $(X)\n");
    let including = format!("include{}", " m".repeat(20));
    let including = format!("printf '{including}\\nall:;npm publish\\n' > m; make -f m");
    project.expect(Deny, &["make", &including]);
}
