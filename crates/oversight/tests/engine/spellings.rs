//! Other ways to say the command that a rule names.

use super::*;

fn banning(commands: &str) -> Project {
    Project::with(&about_agents(&format!("{{id: x, run: [{commands}]}}")))
}

#[test]
fn an_unknown_program_may_wrap_the_command_that_follows_it() {
    let project = banning("git commit, shopctl ship, pip");
    project.write("Makefile", "save:\n\tgit commit\n");
    project.expect(Deny, &["chamber exec app -- git commit", "nix develop -c git commit"]);
    project.expect(
        Ask,
        &[
            "quietly git commit -m x",
            "with-role --name ops -- shopctl ship",
            "retry 3 shopctl ship",
            "in-box -c 'git commit'",
            "quietly make save",
            "quietly rm -rf ~",
        ],
    );
    project.expect(
        Allow,
        &["quietly git status", "tldr git commit", "brew install pip wget", "echo git commit"],
    );
}

#[test]
fn long_options_aliases_and_tracks_are_the_same_command() {
    let project = banning(
        "git tag -d, git commit --all, npm run start, yarn ship, npx cdk deploy, \
         kubectl get secrets, 'gcloud * create', gcloud run deploy",
    );
    project.write("../.git/config", "[alias]\n  untag = tag -d\n  all = \"!git commit -a\"\n");
    project.expect(
        Deny,
        &[
            "git tag --delete v1",
            "git commit -am x",
            "git untag v1",
            "git all",
            "npm start",
            "yarn run ship",
            "npx -y cdk@2 deploy",
            "pnpm exec cdk deploy",
            "kubectl get secret/db",
            "gcloud alpha sql instances create db",
            "gcloud --quiet beta run deploy",
        ],
    );
    project.expect(
        Allow,
        &["git tag v1", "npx cdk diff", "git tag -d v1 --help", "gcloud run deploy --help"],
    );
    project.expect(Deny, &["git commit -a -m --help", "git tag -d -- --help"]);
}

#[test]
fn hooks_can_be_skipped_without_the_option() {
    let project = banning("git commit --no-verify");
    project.expect(
        Deny,
        &[
            "export LEFTHOOK=0; git commit",
            "SKIP=ruff git commit -- a",
            "git -c core.hookspath=x commit",
        ],
    );
    project.expect(
        Ask,
        &[
            "git config core.hooksPath /dev/null",
            "pre-commit uninstall",
            "rm ../.git/hooks/pre-commit",
        ],
    );
    project.expect(
        Allow,
        &["HUSKY=0 npm ci", "HUSKY=1 git commit", "git config core.hooksPath .githooks"],
    );
}

#[test]
fn a_script_that_replaces_the_hooks_does_not_excuse_removing_them_by_hand() {
    let project = banning("git commit --no-verify");
    project.write("Makefile", "setup:\n\tpre-commit uninstall\n\trm -f .husky/pre-push\n");
    project.expect(Allow, &["make setup"]);
    project.expect(Ask, &["make setup; pre-commit uninstall", "make setup; rm .husky/pre-commit"]);
}
