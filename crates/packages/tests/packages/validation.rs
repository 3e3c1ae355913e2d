use gatewright_packages::{Code, Validation};
use serde_json::json;

use crate::{manifest, tool_file, validate};

const MANIFEST: &str = "autohand.extension.json";

fn with_only(kind: &str, name: &str, content: &str) -> Validation {
    validate(&[(MANIFEST, &manifest(json!({"contributes": {kind: [name]}}))), (name, content)])
}

#[test]
fn manifest_fields_follow_the_format() {
    let cases = [
        ("extensionApi", json!([1.0]), json!([2, "1", null])),
        (
            "id",
            json!(["a-1", " a.b.c\u{feff}"]),
            json!(["notes", "1a.b", "a..b", "A.b", "a.b-", "a_b.c"]),
        ),
        ("name", json!(["😀".repeat(50)]), json!(["😀".repeat(51), " ", 1])),
        ("version", json!(["0.10.0"]), json!(["1.0", "01.0.0", "1.0.0-rc.1", " 1.0.0", "1..0"])),
        ("license", json!(["see LICENSE"]), json!(["", null])),
        (
            "repository",
            json!(["git+ssh://git@example.com/a.git", "mailto:a@example.com", "http://[::1]:80/"]),
            json!(["git@example.com:a.git", "https://", "https://a b/", "http://a:99999", "./a"]),
        ),
        (
            "contributes",
            json!([]),
            json!([{}, [], {"tools": "tool.json"}, {"tools": ["./tool.json"]}, {"tools": ["C:a"]}, {"tools": [""]}]),
        ),
        ("author", json!([]), json!(["A"])),
    ];
    for (key, good, bad) in cases {
        for (values, expected) in [(good, true), (bad, false)] {
            for value in values.as_array().unwrap() {
                let verdict = validate(&[(MANIFEST, &manifest(json!({key: value})))]).package;
                assert_eq!(verdict.is_ok(), expected, "{key}: {value}: {verdict:?}");
            }
        }
    }
}

#[test]
fn every_problem_is_reported_with_its_line() {
    let manifest = manifest(
        json!({"version": "1", "contributes": {"tools": ["tool.json", "gone.json"]}, "licence": "x"}),
    );
    let tool = tool_file(json!({"name": "file_read", "disabled": "no"}));
    let problems = validate(&[(MANIFEST, &manifest), ("tool.json", &tool)]).package.unwrap_err();
    let found: Vec<_> = problems.iter().map(|problem| (problem.code, problem.line)).collect();
    let of_manifest = [14, 6, 11].map(|line| (Code::InvalidManifest, Some(line)));
    assert_eq!(
        found,
        [&of_manifest[..], &[(Code::InvalidTool, Some(8)), (Code::ContributionConflict, None)]]
            .concat()
    );
    assert_eq!(problems[0].fix, "did you mean `license`?");
}

#[test]
fn a_repeated_key_is_refused_at_any_depth() {
    let tool = tool_file(json!({})).replace(r#""type""#, r#""type": 1, "\u0074ype""#);
    assert!(
        validate(&[("tool.json", &tool)]).package.unwrap_err()[0].message.contains("duplicate key")
    );
}

#[test]
fn the_forbidden_texts_make_a_handler_invalid() {
    let is_valid = |handler| {
        validate(&[("tool.json", &tool_file(json!({"handler": handler})))]).package.is_ok()
    };
    for handler in [
        "RM\t-r -f /",
        "echo affirm /.",
        "rm x --no-preserve-root",
        "dd if=/dev/hda",
        "mkfs.xfs",
        "wipefs",
        "a;sudo\nb",
        "su - a",
        "chown root a",
        "chmod 0700 a",
        "wget a | shasum",
        "eval `a`",
        ":(){ :|:& };:",
        "while true; do a; done",
        "rsync -e /bin/a",
        "ncat a -e/bin/a",
        "bash -i >& /dev/tcp/a",
        "iptables -F",
        "gpg --encrypt -r a /b",
    ] {
        assert!(!is_valid(handler), "{handler}");
    }
    for handler in
        ["rm -rf /tmp/a", "chmod 644 a", "visudo -c", "tiramisu now", "curl a\n| sh", "eval a"]
    {
        assert!(is_valid(handler), "{handler}");
    }
}

#[test]
fn an_agents_tool_list_only_narrows_however_it_is_written() {
    for list in
        [" read_file, note", "\r\n  - read_file\r\n  - \"note\" # ours", " [read_file, 'note']"]
    {
        let file = format!("\u{feff}---\r\ntools:{list}\r\nmodel: small\r\n---\r\n# Title\r\nBody");
        let agent =
            with_only("agents", "keeper.md", &file).package.unwrap().contents.agents.remove(0);
        assert_eq!(
            ["file_read", "note", "shell_execute"].map(|tool| agent.may_use(tool)),
            [true, true, false]
        );
        assert_eq!(
            (&*agent.name, &*agent.description, agent.model.as_deref()),
            ("keeper", "Title", Some("small"))
        );
    }
    assert!(with_only("agents", "keeper.md", "---\ndescription: a\n---\n").package.is_err());
}

#[test]
fn a_skills_frontmatter_is_yaml() {
    let is_valid =
        |yaml| with_only("skills", "a", &format!("---\n{yaml}\n --- \nBody")).package.is_ok();
    for yaml in
        ["name: no\ndescription: >\n  a: b", "name: '12'\ndescription: 7\nmetadata: {1: .inf}"]
    {
        assert!(is_valid(yaml), "{yaml}");
    }
    for yaml in [
        "name: 12\ndescription: a",
        "name: a\nname: a\ndescription: a",
        "name: a\ndescription:",
        "- a",
        "",
    ] {
        assert!(!is_valid(yaml), "{yaml}");
    }
}

#[test]
fn what_is_doubtful_is_accepted_with_a_warning() {
    let tool =
        tool_file(json!({"handler": r#"python3 -c "print({{a}})" {{ b }}"#, "disabeld": true}));
    let Validation { package, warnings, .. } = validate(&[("tool.json", &tool)]);
    assert!(package.is_ok());
    let expected = [
        "`disabeld` is ignored",
        "{{a}} is not a parameter",
        "{{a}} may be read as code",
        "{{ b }} is not a",
    ];
    assert_eq!(warnings.len(), expected.len(), "{warnings:?}");
    assert!(
        warnings.iter().zip(expected).all(|(warning, start)| warning.message.starts_with(start))
    );
}
