//! An incident: waivers within limits, and approvals by real SSH keys.

use crate::*;

const LIMITS: &str = "
- Waivers last at most 7 days.
- Production rules cannot be waived.
- Waivers need an approver and a ticket.
- In production, max instances is capped at 5.
- Never deploy to staging without a person's approval.
";
const WAIVE: &str = "waive memory --reason 'Leak in the index' --ticket OPS-7";
const BIG: &str = "--memory 16Gi --service-name search";

/// `lead` and `dev` are approvers, and `stranger` is not. The project `shop` inherits it all.
fn with_approvers() -> Organisation {
    let org = Organisation::with("Memory is capped at 8Gi.");
    org.shell(".", "for name in lead dev stranger; do ssh-keygen -q -t ed25519 -N '' -C $name@example.com -f $name; done").exits(0);
    let [lead, dev] = ["lead.pub", "dev.pub"].map(|file| org.0.read(file));
    org.shell("acme", "git tag -d v1").exits(0);
    org.publish(
        "acme",
        &format!("---\napprovers:\n  - {lead}  - {dev}---\n{POLICY}{LIMITS}"),
        "v1",
    );
    org.project("shop", "").exits(0);
    org.commit("shop");
    org
}

#[test]
fn a_waiver_counts_only_signed_narrowed_and_within_its_hours() {
    let org = with_approvers();
    org.run("shop", &format!("{WAIVE} --for 8d")).exits(1).says("Waivers last at most 7 days");
    org.run("shop", &format!("{WAIVE} --until 31/01/2027")).exits(2).says("write it as 2027-01-31");
    org.run("shop", &format!("{WAIVE} --for 1h --when flags.colour")).exits(1).says("colour");
    org.run("shop", "waive memory --reason r --for 1h").exits(1).says("names no ticket");
    org.run("shop", "waive production-max-instances --reason r --ticket t --for 1h")
        .exits(1)
        .says("Production rules cannot be waived");
    org.run("shop", &format!("{WAIVE} --for 24h --service search"))
        .exits(0)
        .says("approve --waiver acme/memory");
    org.check("shop", BIG).exits(1).says("no approver has signed it");

    org.run("shop", "approve --waiver memory --key ../dev")
        .exits(1)
        .says("both asked for it and signed it");
    org.run("shop", "approve --waiver memory --key ../stranger")
        .exits(1)
        .says("not signed by the key of a listed approver");
    let by_hand = "gatewright approve --waiver memory --statement | ssh-keygen -q -Y sign -n gatewright -f ../lead > ../signature";
    org.shell("shop", by_hand).exits(0);
    org.run("shop", "approve --waiver memory --signature ../signature")
        .exits(0)
        .says("lead@example.com");
    org.check("shop", BIG).exits(0).says("WAIVED").says("OPS-7");
    org.check("shop", "--memory 16Gi --service-name other").exits(1).says("counts only when");
    org.check("shop", &format!("{BIG} --project shop-prod"))
        .exits(1)
        .says("Production rules cannot be waived");
    for (hours, cause) in [(25, "expired"), (-1, "does not count before")] {
        let time = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(hours);
        org.run("shop", &format!("check --at {time} -- {DEPLOY} {BIG}")).exits(1).says(cause);
    }

    org.shell(
        ".",
        "cp -r shop desk && git -C desk config remote.origin.url git@example.com:acme/desk.git",
    )
    .exits(0);
    org.check("desk", BIG).exits(1).says("another repository");
    org.edit("shop/policy.waivers.yaml", "Leak in the index", "Another reason");
    org.check("shop", BIG).exits(1).says("other content");
}

#[test]
fn limits_bind_entries_written_by_hand_and_a_team_cannot_name_its_own_approvers() {
    let org = with_approvers();
    let entry = "version: 1\nwaivers:\n- {rule: acme/memory, reason: r, by: CISO, granted: 2020-01-01, until: 2999-01-01}";
    org.0.write("shop/policy.waivers.yaml", entry);
    org.check("shop", BIG).exits(1).says("lasts too long");
    org.edit("shop/policy.waivers.yaml", "2999-01-01", "2999-02-30");
    org.check("shop", BIG).exits(1).says("`2999-02-30` is no day or time");

    org.0.write("shop/policy.waivers.yaml", "");
    org.edit(
        "shop/policy.md",
        "extends:",
        &format!("approvers: {}extends:", org.0.read("stranger.pub")),
    );
    org.run("shop", "draft").exits(0);
    org.run("shop", &format!("{WAIVE} --for 2h")).exits(0);
    org.run("shop", "approve --waiver memory --key ../stranger").exits(1).says("listed approver");
    org.run("shop", "approve --waiver memory --key ../lead").exits(0);
    org.check("shop", BIG).exits(0);
}

#[test]
fn a_signature_answers_a_call_for_approval_for_one_commit_and_environment() {
    let org = with_approvers();
    let signed = |environment| {
        org.run("shop", &format!("approve --deploy {environment} --key ../lead")).exits(0).stdout
    };
    let deploy = |signature: &str, actor: &str| {
        let job = format!(
            "GITHUB_ACTIONS=true GITHUB_ACTOR={actor} GATEWRIGHT_APPROVAL={}",
            signature.trim()
        );
        org.deploy("shop", &job, "--project shop-stg", 0)
    };
    let signature = signed("staging");
    deploy("", "dev").exits(1).says("approve --deploy staging");
    deploy(&signed("production"), "dev").exits(1).says("does not approve this commit for staging");
    deploy(&signature, "lead").exits(1).says("both asked for it and signed it");
    deploy(&signature, "dev")
        .exits(0)
        .says(r#""approved_by":"lead@example.com""#)
        .says(r#""approved":true"#);
    org.0.write(&format!("shop/{PROJECT}"), "name: changed");
    deploy(&signature, "dev").exits(1).says("differ from the commit");
    org.commit("shop");
    deploy(&signature, "dev").exits(1).says("other content");
}
