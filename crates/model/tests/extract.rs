use gatewright_model::{ExtractError, json_object};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

/// What models and chat windows put around an answer, which is the `@`.
const WRAPPINGS: &[&str] = &[
    "@",
    "\u{feff}@\r\n",
    "```json\n@\n```",
    "```JSON\r\n@\r\n```",
    "```json @```",
    "json\nCopy code\n@",
    "Sure! With {name} set to {}, it is: @. Note that {\"a\": 1} would not do.",
    "Here's the \"answer:\n\n```\n@\n```\nUse {\"a\": 1} or { otherwise.",
    "<think>\nMaybe\n{\"a\": 1}\nor {\"b\n</think>\n@",
    "Perhaps\n{\"a\": 1}\nor {\"b\": \n</think>\n\n@",
    "Perhaps {\"a\": 1}.</think>So: @",
    "[THINK]{\"a\": 1}[/THINK]@",
    "I left out the <think> block.\n@",
    "@\n\nOnce more:\n@",
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 64,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_object_comes_whole_out_of_any_wrapping(text in r#"(<think>|</think>|```|[{}"\\\né ]){0,8}"#) {
        let object = json!({"text": text, "rules": [{"a": {}}]});
        for wrapping in WRAPPINGS {
            for written in [format!("{object}"), format!("{object:#}")] {
                let found = json_object(&wrapping.replace('@', &written));
                prop_assert_eq!(found.as_ref(), Ok(&object), "{}", wrapping);
            }
        }
    }

    #[test]
    fn any_text_gives_an_object_or_an_error(text in r#"(<think>|</think>|[{}"\\\né:a“ ]){0,30}"#) {
        prop_assert!(json_object(&text).map_or(true, |value| value.is_object()));
    }
}

#[test]
fn no_part_of_a_cut_object_is_taken_for_the_answer() {
    let whole = format!("{:#}", json!({"rules": [{"a": 1}, {"b": "}"}], "c": {}}));
    for end in 1..whole.len() {
        assert_eq!(json_object(&whole[..end]), Err(ExtractError::CutOff), "{}", &whole[..end]);
    }
}

#[test]
fn no_part_of_a_broken_object_is_taken_for_the_answer() {
    for text in [
        "{\"a\": {\"b\": 1},}",
        "{a: {\"b\": 1}}",
        "{'a': {}}",
        "{“a”: {}}",
        "{ // note\n\"a\":\n{}}",
        "{\n...\n\"a\":\n{}}",
        "{\"a\": \"x </think> y\", \"b\": {},}",
        &"{\"a\":".repeat(100_000),
    ] {
        assert!(json_object(text).is_err(), "{text}");
    }
}

#[test]
fn none_or_several_is_an_error() {
    for text in ["", "I cannot.", "[1]", "<think>{\"a\": 1}"] {
        assert_eq!(json_object(text), Err(ExtractError::Missing), "{text}");
    }
    assert_eq!(json_object("{\"a\": 1}\nor\n{\"a\": 2}"), Err(ExtractError::Several));
}

#[test]
fn no_break_spaces_may_indent_and_are_kept_in_strings() {
    assert_eq!(json_object("{\n\u{a0}\"a\": \"\u{a0}\"\n}"), Ok(json!({"a": "\u{a0}"})));
}
