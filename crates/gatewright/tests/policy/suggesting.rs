use super::*;

#[test]
fn real_scaffolds_get_sentences_that_compile_with_evidence_and_no_secret() {
    for target in ["cloud_run", "agent_runtime", "gke"] {
        let scratch = Scratch::new(env!("CARGO_BIN_EXE_gatewright")).with_real_cli();
        Ran::offline(&mut scratch.agents_cli(&[
            "create",
            "demo",
            "-y",
            "-s",
            "-d",
            target,
            "--cicd-runner",
            "github_actions",
        ]))
        .exits(0);
        scratch
            .write("demo/.env", "A=1\nGEMINI_API_KEY=hunter2\n")
            .write("demo/policy.md", "# Ours\r\n\r\nDeploy memory must be at most 8Gi.");
        edit(
            &scratch,
            "demo/deployment/terraform/cicd/vars/env.tfvars",
            "your-production-project-id",
            "shop-prod",
        );

        let top = scratch.run(&["suggest", "demo", "--json"]).exits(0).never_says("hunter2").json();
        let top = top["suggestions"].as_array().unwrap();
        let files: Vec<&str> = top
            .iter()
            .map(|suggestion| suggestion["evidence"][0]["file"].as_str().unwrap())
            .collect();
        assert_eq!(files, [".env", "Dockerfile", "tests/eval/eval_config.yaml"]);
        assert_eq!(
            (&top[0]["evidence"][0]["line"], &top[0]["passes_today"]),
            (&2.into(), &false.into())
        );

        let all = scratch
            .run(&["suggest", "demo", "--all", "--write"])
            .exits(0)
            .never_says("hunter2")
            .says("shop-prod")
            .says("`main` branch");
        assert_eq!(all.stdout.contains("--ingress"), target == "cloud_run");
        assert!(
            scratch
                .read("demo/policy.md")
                .starts_with("# Ours\r\n\r\nDeploy memory must be at most 8Gi.\r\n\r\n- ")
        );
        scratch.run(&["draft", "--policy", "demo/policy.md"]).exits(0);
        scratch.run(&["suggest", "demo"]).exits(0).says("Nothing to suggest");
    }
}
