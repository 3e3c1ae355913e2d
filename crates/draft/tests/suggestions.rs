//! Adding suggestions to a policy.

use gatewright_draft::suggest::{Suggestion, appended};

#[test]
fn a_suggestion_does_not_take_the_scope_of_the_last_section() {
    let suggestions = [Suggestion {
        sentence: "No GKE.".to_owned(),
        why: "",
        evidence: Vec::new(),
        passes_today: true,
        today: String::new(),
    }];
    for (policy, added) in [
        ("# Policy\n\n- At most 4 CPUs.\n", "- No GKE.\n"),
        ("# Policy\n\n## Everywhere\n\n- At most 4 CPUs.\n", "- No GKE.\n"),
        ("# Policy\n\n## Staging\n\n- At most 4 CPUs.\n", "\n## Everywhere\n\n- No GKE.\n"),
        ("# Policy\n\nAt most 4 CPUs.\n", "\n- No GKE.\n"),
        ("## Staging\n\n- At most 4 CPUs.\n", "\n## Everywhere\n\n- No GKE.\n"),
        ("For staging:\n\n- At most 4 CPUs.\n", "\n## Everywhere\n\n- No GKE.\n"),
    ] {
        assert_eq!(appended(policy, &suggestions), format!("{policy}{added}"));
    }
}
