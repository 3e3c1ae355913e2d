use super::*;

#[test]
fn a_rule_about_a_command_holds_in_any_spelling() {
    let scratch = drafted(ABOUT_AGENTS);
    let destroying = [
        "terraform destroy",
        "terraform -chdir=infra destroy -auto-approve",
        "terraform apply -destroy",
        "cd /tmp && /usr/local/bin/terraform destroy",
        "bash -c 'timeout 5 terraform \"destroy\"'",
        "T=terraform; echo $($T destroy)",
    ];
    assert_rated(&scratch, "deny", "Agents must never run terraform destroy", &destroying);
    assert_rated(
        &scratch,
        "ask",
        "git push",
        &["git push", "git -C . push origin fix", "make && git push -u origin fix"],
    );
    let harmless = [
        "terraform plan",
        "git pull",
        "git commit -m 'never terraform destroy or git push'",
        "git stash push",
    ];
    assert_rated(&scratch, "allow", "", &harmless);
}

#[test]
fn a_rule_about_files_follows_paths_links_and_patterns() {
    let scratch = drafted(ABOUT_AGENTS);
    std::os::unix::fs::symlink("infra", scratch.path("shortcut")).unwrap();
    let changing = [
        "echo x >> infra/main.tf",
        "sed -i s/a/b/ src/../infra/main.tf",
        "cd infra && touch new.tf",
        "cp src/app.py infra/",
        "mv infra old",
        "rm inf*/*.tf",
        "echo x | tee shortcut/main.tf",
    ];
    assert_rated(&scratch, "deny", "infra/", &changing);
    let reading = [
        "cat .env",
        "grep WORD ./.env",
        "cp .env copy",
        "source .env",
        "cd src; head < ../.env",
        "cat .e*",
    ];
    assert_rated(&scratch, "deny", ".env", &reading);
    let harmless = [
        "cat infra/main.tf",
        "touch infrastructure.md",
        "cat .env.example",
        "ls -l .env",
        "echo .env >> .gitignore",
    ];
    assert_rated(&scratch, "allow", "", &harmless);
}

#[test]
fn a_rule_only_tightens_and_no_exception_lifts_it() {
    let scratch = drafted("Agents must ask before running rm.\n\nAgents must never run git push.");
    scratch.write_home(".gatewright/gatewright.toml", "[guard]\nexceptions = ['git push']");
    assert_rated(&scratch, "deny", "", &["rm -rf /", "git push"]);
}

#[test]
fn rules_that_cannot_be_read_make_every_command_ask() {
    let scratch = drafted(ABOUT_AGENTS);
    scratch
        .write("policy.rules.yaml", format!("<<<<<<< HEAD\n{}", scratch.read("policy.rules.yaml")));
    assert_rated(&scratch, "ask", "policy.rules.yaml is not valid", &["ls"]);
}

#[test]
fn a_policy_about_agents_needs_no_cli_and_its_examples_are_tests() {
    let scratch = Scratch::new(env!("CARGO_BIN_EXE_gatewright"));
    scratch
        .write("policy.md", ABOUT_AGENTS)
        .run(&["compile"])
        .exits(0)
        .says("NOT JUDGED")
        .never_says("ACCEPTED");
    scratch.run(&["test"]).exits(0);
    let rules = scratch.read("policy.rules.yaml").replace("run: [git push]", "run: [git pull]");
    scratch.write("policy.rules.yaml", rules).run(&["test"]).exits(1).says("git push");
    scratch.run(&["compile"]).exits(1).says("REJECTED");
}

#[test]
fn a_command_is_known_by_its_other_names_and_wherever_its_options_stand() {
    let banned = [
        "kubectl --context prod",
        "./scripts/ship.sh",
        "pip",
        "docker compose down",
        "git push origin main",
    ];
    let scratch =
        drafted(&banned.map(|command| format!("- Agents must not run `{command}`.\n")).concat());
    let spellings = [
        "kubectl get pods --context prod",
        "kubectl --context=prod get pods",
        "bash -x scripts/ship.sh",
        "source ./scripts/ship.sh",
        "pip3 install x",
        "python3 -m pip install x",
        "docker-compose -f a.yaml down",
        "git push -u origin HEAD:main",
    ];
    assert_rated(&scratch, "deny", "Agents must not run", &spellings);
    let others = [
        "kubectl --context dev get pods",
        "cat scripts/ship.sh",
        "docker-compose up",
        "git push origin main:fix",
    ];
    assert_rated(&scratch, "allow", "", &others);
}

#[test]
fn formatters_and_searches_count_and_coincidences_do_not() {
    let scratch = drafted(&format!("{ABOUT_AGENTS}- Agents may not read secrets/.\n"));
    scratch.write("secrets/key", "");
    let reaching = [
        "terraform fmt infra",
        "cd infra && terraform fmt",
        "npx prettier --write infra/",
        "grep -r A --include=.env .",
        "cd secrets && rg x",
    ];
    assert_rated(&scratch, "deny", "Agents may not", &reaching);
    assert_rated(
        &scratch,
        "ask",
        "may read secrets/",
        &["make secrets", "git ls-files | xargs cat"],
    );
    assert_rated(
        &scratch,
        "allow",
        "",
        &[
            "kubectl get secrets",
            "gcloud secrets list",
            "terraform fmt -check infra",
            "ruff format src",
        ],
    );
    assert_rated(&drafted(ABOUT_AGENTS), "allow", "", &["git ls-files '*.py' | xargs wc -l"]);
}
