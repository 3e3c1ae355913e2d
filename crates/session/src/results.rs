//! A tool's result as text, for a person and a model alike.

use gatewright_executor::Response;
use gatewright_executor::output::Output;

pub fn result_text(response: &Response) -> String {
    let mut error = response.error.as_ref().map(ToString::to_string);
    let parts = match &response.output {
        Some(Output::Command(ran)) => {
            if error.as_ref() == Some(&ran.stderr) {
                error = Some(format!("the command exited with code {}", ran.exit_code));
            }
            vec![format!("$ {}", ran.command), ran.stdout.clone(), ran.stderr.clone()]
        }
        Some(Output::File(file)) if file.truncated => {
            vec![file.content.clone(), format!("(this is part of {} bytes)", file.size)]
        }
        Some(Output::File(file)) if file.content.is_empty() => vec!["(no content)".to_owned()],
        Some(Output::File(file)) => vec![file.content.clone()],
        Some(other) => vec![serde_json::to_string_pretty(other).unwrap_or_default()],
        None => Vec::new(),
    };
    let parts: Vec<String> =
        parts.into_iter().chain(error.map(|error| format!("error: {error}"))).collect();
    let filled = parts
        .iter()
        .map(|part| part.trim_end_matches(['\r', '\n']))
        .filter(|part| !part.is_empty());
    filled.collect::<Vec<_>>().join("\n")
}
