use gatewright_rules::waiver::{FILE, Waiver, Waivers};

use super::*;

const WAIVERS: &str = include_str!("../formats/v1.waivers.yaml");

fn status_at(rule: Rule, waivers: &str, time: &str) -> Option<Status> {
    attempt(
        rule,
        &Example { at: Some(time.parse().unwrap()), ..scene("deploy", &[(FILE, waivers)]) },
    )
    .status
}

#[test]
fn a_waiver_counts_through_its_last_day_and_no_longer() {
    assert_eq!(status_at(rule("false"), WAIVERS, "2026-01-07T23:59:59Z"), Some(Status::Waived));
    assert_eq!(status_at(rule("false"), WAIVERS, "2026-01-08T00:00:00Z"), Some(Status::Block));
    assert_eq!(status_at(rule("true"), WAIVERS, "2026-01-07T00:00:00Z"), Some(Status::Pass));
}

#[test]
fn a_waiver_that_is_not_allowed_or_not_whole_does_not_count() {
    let time = "2026-01-05T00:00:00Z";
    assert_eq!(
        status_at(Rule { waivable: Some(false), ..rule("false") }, WAIVERS, time),
        Some(Status::Block)
    );
    for (old, new) in [
        ("Launch week", "''"),
        ("    until: 2026-01-07\n", ""),
        ("version: 1", "version: 3"),
        ("granted: 2026-01-02", "granted: 2026-01-06"),
        ("rule: rule", "rule: other"),
        ("waivers:", "<<<<<<< HEAD\nwaivers:"),
    ] {
        assert_eq!(
            status_at(rule("false"), &WAIVERS.replace(old, new), time),
            Some(Status::Block),
            "{new}"
        );
    }
}

#[test]
fn a_new_waiver_keeps_the_file_and_its_own_text_as_text() {
    let first = Waivers::parse(WAIVERS).unwrap().waivers.remove(0);
    let second = Waiver { reason: "a: b # c\n- rule: other".into(), ..first.clone() };
    for earlier in [WAIVERS.to_owned(), WAIVERS.replace('\n', "\r\n")] {
        let text = second.appended_to(Some(&earlier)).unwrap();
        assert!(text.starts_with(&earlier), "{text}");
        assert_eq!(Waivers::parse(&text).unwrap().waivers, [first.clone(), second.clone()]);
    }
}

#[test]
fn an_override_flag_counts_only_where_it_is_a_flag() {
    let forceable = || Rule { override_flag: Some("--force".into()), ..rule("false") };
    assert_eq!(
        attempt(forceable(), &scene("deploy --force", &[])).status,
        Some(Status::Overridden)
    );
    assert_eq!(
        attempt(forceable(), &scene("deploy --service-name --force", &[])).status,
        Some(Status::Block)
    );
    assert_eq!(attempt(rule("false"), &scene("deploy --force", &[])).status, Some(Status::Block));
}
