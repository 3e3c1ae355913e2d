//! Run with `scripts/real-model cargo test -p gatewright-model -- --ignored`.

use gatewright_model::json_object;

use crate::*;

fn ask_real(prompt: &str, schema: &Schema, budget: u64) -> Result<Answer, Error> {
    let setting = |name| std::env::var(name).expect("run this through scripts/real-model");
    let client = Client::new(&setting("GATEWRIGHT_BASE_URL"), &setting("GATEWRIGHT_MODEL"), None)?;
    client.with_token_budget(budget).ask(&[Message::user(prompt)], schema, &mut drop)
}

#[test]
#[ignore = "needs scripts/real-model"]
fn the_schema_is_enforced() {
    let answer = ask_real("Write a poem about the sea.", &schema(), 100).unwrap();
    let object = json_object(&answer.text).unwrap();
    assert!([json!({"colour": "red"}), json!({"colour": "green"})].contains(&object), "{object}");
    assert!(answer.usage.prompt_tokens > 0 && answer.usage.completion_tokens > 0);
}

#[test]
#[ignore = "needs scripts/real-model"]
fn a_schema_that_the_server_cannot_compile_is_dropped() {
    let broken = Schema::new("broken", json!({"$ref": "#/nowhere"}));
    let result = ask_real("Say hello.", &broken, 20);
    assert!(matches!(result, Ok(_) | Err(Error::OutOfTokens { .. })), "{result:?}");
}

#[test]
#[ignore = "needs scripts/real-model"]
fn a_tiny_budget_runs_out_twice() {
    let error = ask_real("Pick a colour.", &schema(), 2).unwrap_err();
    assert!(
        matches!(error, Error::OutOfTokens { had_content: true, budget: Some(4), .. }),
        "{error}"
    );
}

#[test]
#[ignore = "needs scripts/real-model"]
fn a_prompt_past_the_context_is_named() {
    let error = ask_real(&"word ".repeat(9000), &schema(), 100).unwrap_err();
    assert!(matches!(error, Error::PromptTooLong { .. }), "{error}");
}
