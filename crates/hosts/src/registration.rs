//! Adds our entry to a host's settings, or removes it, and touches nothing else.

use serde_json::{Map, Value, json};

use crate::Host;

pub type Settings = Map<String, Value>;

/// Whether a handler calls this hook, from wherever Gatewright was installed at the time.
fn is_ours(handler: &Value, host: Host) -> bool {
    let words = handler.get("command").and_then(Value::as_str).and_then(shlex::split);
    words.unwrap_or_default().split_first().is_some_and(|(program, arguments)| {
        let file = program.rsplit(['/', '\\']).next().unwrap_or_default();
        file.starts_with("gatewright") && arguments == ["hook", "--host", host.name()]
    })
}

pub fn add(settings: &mut Settings, host: Host, command: &str) -> Result<(), String> {
    let event = host.event();
    let hooks = settings.entry("hooks").or_insert(json!({})).as_object_mut();
    let entries = hooks.ok_or("`hooks` is not an object")?.entry(event).or_insert(json!([]));
    let entries = entries.as_array_mut().ok_or_else(|| format!("`hooks.{event}` is not a list"))?;
    let entry = host.entry(command);
    // Codex ties its trust to an entry's place in the list, so one that is right stays put.
    if !entries.contains(&entry) {
        remove_handlers(entries, host);
        entries.push(entry);
    }
    Ok(())
}

pub fn remove(settings: &mut Settings, host: Host) {
    let Some(hooks) = settings.get_mut("hooks").and_then(Value::as_object_mut) else { return };
    let Some(entries) = hooks.get_mut(host.event()).and_then(Value::as_array_mut) else { return };
    if !entries.is_empty() {
        remove_handlers(entries, host);
        if entries.is_empty() {
            hooks.shift_remove(host.event());
        }
        if hooks.is_empty() {
            settings.shift_remove("hooks");
        }
    }
}

/// Removes our handlers, and each entry that held nothing else.
fn remove_handlers(entries: &mut Vec<Value>, host: Host) {
    entries.retain_mut(|entry| {
        let Some(handlers) = entry.get_mut("hooks").and_then(Value::as_array_mut) else {
            return true;
        };
        let was_empty = handlers.is_empty();
        handlers.retain(|handler| !is_ours(handler, host));
        was_empty || !handlers.is_empty()
    });
}
