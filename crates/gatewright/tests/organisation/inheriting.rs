use crate::*;

#[test]
fn layers_bring_their_rules_definitions_and_starters_and_then_need_no_source() {
    let org = Organisation::with(&format!(
        "{POLICY}- Refuse deploys when spent in budget.json exceeds limit.\n"
    ));
    let by_hand = "rules:\n  - {id: no-fixes, commands: [lint], require: '!flags.fix', examples: [{expect: allow, run: lint}, {expect: block, run: lint --fix}]}\n";
    org.edit("acme/policy.rules.yaml", "\nrules:\n", &format!("\n{by_hand}"));
    org.publish("acme", &org.0.read("acme/policy.md"), "v2");
    org.publish(
        "pay",
        "---\nextends: ../acme#v2\n---\nIn production, memory is capped at 2Gi.",
        "v1",
    );
    let policy = format!(
        "\u{feff}---\r\nextends: {}\r\n---\r\nIn staging, memory is capped at 1Gi.",
        org.source("pay", "v1")
    );
    org.0.write("shop/policy.md", policy).write(&format!("shop/{PROJECT}"), "");
    org.run("shop", "draft").exits(0).says("5 rules of acme").says("1 rule of pay");
    assert!(org.0.read("shop/policy.rules.yaml").contains("budget.json: "));

    org.shell(".", "mv acme gone && mv pay lost").exits(0);
    org.0.write("shop/budget.json", r#"{"spent": 1, "limit": 2}"#);
    org.check("shop", "").exits(0);
    org.check("shop", "--region us-east1").exits(1).says("acme/region");
    org.check("shop", "--project shop-prod --memory 4Gi").exits(1).says("pay/production-memory");
    org.check("shop", "--project shop-stg --memory 2Gi").exits(1).says("1Gi");
    org.run("shop", "check -- lint --fix").exits(1).says("acme/no-fixes");
    org.run("shop", "assess 'terraform destroy'").says("deny");
    org.run("shop", "log --rule region").says("acme/region (deny)");
    org.run("shop", "draft").exits(0).says("is unchanged");
}

#[test]
fn a_team_can_only_add() {
    let org = Organisation::with(POLICY);
    org.project("shop", "Memory is capped at 32Gi.").exits(0).never_says("WARNING");
    org.check("shop", "--memory 16Gi").exits(1).says("acme/memory");

    let rules = org.0.read("shop/policy.rules.yaml");
    for (old, new) in [
        ("8Gi", "64Gi"),
        ("id: acme/memory\n", "id: acme/memory\n    override_flag: --force\n"),
        ("id: acme/region", "id: region"),
    ] {
        org.0.write("shop/policy.rules.yaml", &rules);
        org.edit("shop/policy.rules.yaml", old, new);
        org.check("shop", "").exits(1).says("`acme` was edited");
        org.run("shop", "compile --locked").exits(1).says("`acme` was edited");
    }
    org.0.write("shop/policy.rules.yaml", rules.replace("8Gi", "64Gi"));
    org.run("shop", "draft").exits(0).says("fetched again");
    assert_eq!(org.0.read("shop/policy.rules.yaml"), rules);

    org.project("far", "Only deploy to us-east1.")
        .exits(0)
        .says("acme/region and region together allow nothing");
    org.project("near", "Only deploy to us-east1 or europe-west4.").exits(0).never_says("WARNING");
}

#[test]
fn an_extends_that_cannot_be_followed_is_never_passed_over() {
    let org = Organisation::with(POLICY);
    for (front_matter, cause) in [
        ("---\nextends: ../acme#v9\n---", "v9"),
        ("---\nextends: ../nowhere\n---", "there is no folder"),
        ("---  \nextends: ../nowhere  \n---  ", "there is no folder"),
        ("---\nextend: ../acme\n---", "did you mean `extends`"),
        ("---\nextends: [../acme\n---", "line 2"),
        ("extends: ../acme", "line 1"),
        ("---\nextends:\n---", "must be a line of text"),
    ] {
        org.0.write("shop/policy.md", format!("{front_matter}\n\nMemory is capped at 4Gi."));
        org.run("shop", "draft").exits(1).says(cause);
        assert!(!org.0.path("shop/policy.rules.yaml").exists());
    }
}

#[test]
fn a_folder_with_only_a_document_is_read_as_it_stands() {
    let org = Organisation::with(POLICY);
    org.0
        .write("common/AGENTS.md", "Never run `git push --force`.")
        .write("app/AGENTS.md", "---\nextends: ../common\n---\n");
    org.run("app", "draft --policy AGENTS.md").exits(0).says("1 rule of common");
    org.run("app", "verify --requires ../common//AGENTS.md").exits(0);
    org.0.write("common/AGENTS.md", "Never run `git push --force`.\n\nNever run `npm publish`.");
    org.run("app", "verify --requires ../common//AGENTS.md")
        .exits(1)
        .says("BEHIND")
        .says("npm publish");
    org.run("app", "update").exits(0).says("new.");
    org.run("app", "assess 'npm publish'").says("deny");
}
