use gatewright_packages::Dialect;
use serde_json::{Value, json};

use crate::tool;

fn render(handler: &str, arguments: Value) -> Result<String, String> {
    tool(json!({"handler": handler}))
        .command(&arguments, Dialect::Posix)
        .map_err(|error| error.to_string())
}

#[test]
fn values_are_spelled_as_the_format_says() {
    let arguments = json!({"a": "it's {{b}} $& $$", "b": [1, 2.0, "c"], "c": true, "d": {"k": 1}});
    assert_eq!(
        render(r#"echo {{a}} "{{b}}" '{{c}}' {{d}} {{ a }}"#, arguments).unwrap(),
        r#"echo 'it'"'"'s {{b}} $& $$' '1,2,c' 'true' '{"k":1}' {{ a }}"#
    );
    assert_eq!(render("echo {{a}}", json!({"a": null})).unwrap_err(), "a is required");
    assert!(render("echo {{a}}", json!({"a": "\0"})).unwrap_err().contains("NUL"));
}

#[test]
fn arithmetic_takes_only_numbers() {
    for handler in [
        "echo $(( {{v}} + 1 ))",
        "(( {{v}} ))",
        "[[ -n a && {{v}} -gt 1 ]]",
        "let n={{v}}",
        "echo ${PWD:{{v}}}",
        "a[{{v}}]=1",
    ] {
        assert_eq!(render(handler, json!({"v": 3})).unwrap(), handler.replace("{{v}}", "3"));
        assert!(
            render(handler, json!({"v": "a[$(date)]"})).unwrap_err().contains("must be a number"),
            "{handler}"
        );
    }
}

#[test]
fn where_no_quoting_is_sure_only_plain_words_pass() {
    let deep = "$(".repeat(900) + "{{v}}";
    for handler in [
        r#"echo "${X:-{{v}}}""#,
        "echo 'open {{v}}",
        "echo >&{{v}}",
        r#"sh -c "$(echo {{v}})""#,
        &deep,
    ] {
        assert_eq!(render(handler, json!({"v": "a.b"})).unwrap(), handler.replace("{{v}}", "a.b"));
        assert!(
            render(handler, json!({"v": "a;b"})).unwrap_err().contains("only letters"),
            "{handler}"
        );
    }
    assert!(
        tool(json!({"handler": "echo {{v}}"}))
            .command(&json!({"v": "a&b"}), Dialect::Other)
            .is_err()
    );
}

#[test]
fn every_fault_against_the_schema_is_named() {
    let tool = tool(json!({"parameters": {"type": "object", "required": ["word"], "properties": {
        "count": {"type": "integer", "maximum": 5},
        "mode": {"enum": ["a"]},
        "tags": {"type": "array", "items": {"type": "string", "pattern": "^[a-z]+$"}},
        "sloppy": {"type": "text", "required": true},
    }}}));
    let check =
        |arguments| tool.command(&arguments, Dialect::Posix).map_err(|error| error.to_string());
    assert!(check(json!({"word": "w", "count": 2.0, "sloppy": 1, "extra": 1})).is_ok());
    assert_eq!(
        check(json!({"word": "", "count": 6, "mode": "b", "tags": [1, "-x"]})).unwrap_err(),
        r#"word is required; count must be at most 5; mode must be one of ["a"]; tags[0] must be of type "string"; tags[1] must match "^[a-z]+$""#
    );
    assert!(check(json!([])).is_err());
}
