//! Adds our entries to a host's settings in JSON, or removes them, and touches nothing else.

use gatewright_rules::glob;
use serde_json::{Map, Value, json};

use crate::description::{Form, Json};
use crate::known::claude;
use crate::{Host, Subscription, Watch};

pub type Settings = Map<String, Value>;

impl Host {
    pub(crate) fn json_form(self) -> Option<Json> {
        match self.description().settings.as_ref()?.form {
            Form::Json(form) => Some(form),
            Form::Script(_) => None,
        }
    }

    /// The entry in the settings that has `command` called before each shell or file tool.
    pub fn entry(self, command: &str) -> Value {
        let always = Watch::default().subscriptions(self);
        always.first().map(|before| self.entry_for(before, command)).unwrap_or_default()
    }

    /// The entry in the settings that has `command` called at an event.
    pub fn entry_for(self, Subscription { event, tools }: &Subscription, command: &str) -> Value {
        let form = form_of(self);
        let is_awaited =
            *event == self.event() || Some(*event) == self.description().protocol.before_mcp;
        let names = tools.join("|");
        let is_list =
            form.takes_a_list && names.chars().all(|it| it.is_alphanumeric() || "_|".contains(it));
        // A regular expression would otherwise match inside any name.
        let matcher = if is_list { names } else { format!("^({names})$") };
        let mut entry =
            Map::from_iter((!tools.is_empty()).then(|| ("matcher".to_owned(), matcher.into())));
        match (form.handler)(command, is_awaited) {
            Value::Object(handler) if form.is_flat => entry.extend(handler),
            handler => entry.extend([("hooks".to_owned(), json!([handler]))]),
        }
        entry.into()
    }
}

fn form_of(host: Host) -> Json {
    host.json_form().unwrap_or(claude::JSON)
}

/// The program that a handler runs, if it calls this hook. Gatewright may have moved since.
fn our_program(handler: &Value, host: Host) -> Option<String> {
    let words = shlex::split(handler.get("command")?.as_str()?)?;
    let (program, arguments) = words.split_first()?;
    let file = program.rsplit(['/', '\\']).next()?;
    (file.starts_with("gatewright") && arguments == ["hook", "--host", host.name()])
        .then(|| program.clone())
}

/// The same, for an entry that is a handler or has a list of them.
fn our_program_in(entry: &Value, host: Host) -> Option<String> {
    let handlers = entry.get("hooks").and_then(Value::as_array).into_iter().flatten();
    handlers.chain([entry]).find_map(|handler| our_program(handler, host))
}

/// The program that the hook before a tool runs.
pub(crate) fn program(settings: &Settings, host: Host) -> Option<String> {
    let entries = settings.get(form_of(host).key)?.get(host.event())?.as_array()?;
    entries.iter().find_map(|entry| our_program_in(entry, host))
}

/// Settings that have our entries and nothing else.
pub(crate) fn alone(host: Host, command: &str, wanted: &[Subscription]) -> Value {
    let mut settings = Settings::new();
    // Only what is there already can be of the wrong shape.
    subscribe(&mut settings, host, command, wanted).ok();
    settings.into()
}

/// Registers the hook for the shell and file tools.
pub fn add(settings: &mut Settings, host: Host, command: &str) -> Result<(), String> {
    subscribe(settings, host, command, &Watch::default().subscriptions(host))
}

/// Registers the hook for just these events.
pub fn subscribe(
    settings: &mut Settings,
    host: Host,
    command: &str,
    wanted: &[Subscription],
) -> Result<(), String> {
    let Json { key, is_flat, .. } = form_of(host);
    if is_flat {
        settings.entry("version").or_insert(json!(1));
    }
    for subscription in wanted {
        let event = subscription.event;
        let hooks = settings.entry(key).or_insert(json!({})).as_object_mut();
        let hooks = hooks.ok_or_else(|| format!("`{key}` is not an object"))?;
        let entries = hooks.entry(event).or_insert(json!([])).as_array_mut();
        let entries = entries.ok_or_else(|| format!("`{key}.{event}` is not a list"))?;
        let entry = host.entry_for(subscription, command);
        // Codex ties its trust to an entry's place in the list, so one that is right stays put.
        if !entries.contains(&entry) {
            remove_handlers(entries, host);
            entries.push(entry);
        }
    }
    for event in events(host).filter(|event| wanted.iter().all(|it| it.event != *event)) {
        unsubscribe(settings, host, event);
    }
    Ok(())
}

pub fn remove(settings: &mut Settings, host: Host) {
    events(host).for_each(|event| unsubscribe(settings, host, event));
}

/// What the hook is registered for. An entry that is for every tool has `.*`.
pub fn subscriptions(settings: &Settings, host: Host) -> Vec<Subscription> {
    let tools_of = |entry: &Value| -> Vec<String> {
        let matcher = entry.get("matcher").and_then(Value::as_str).unwrap_or_default();
        let names =
            matcher.strip_prefix("^(").and_then(|it| it.strip_suffix(")$")).unwrap_or(matcher);
        let names = if matches!(names, "" | "*") { ".*" } else { names };
        names.split('|').map(str::to_owned).collect()
    };
    let has_no_tools = [host.finish_event(), host.description().protocol.before_mcp];
    let of_event = |event| {
        let entries = settings.get(form_of(host).key)?.get(event)?.as_array()?;
        let ours = entries.iter().filter(|entry| our_program_in(entry, host).is_some());
        let mut tools: Vec<String> = ours.flat_map(tools_of).collect();
        if tools.is_empty() {
            return None;
        }
        if has_no_tools.contains(&Some(event)) {
            tools.clear();
        }
        Some(Subscription { event, tools })
    };
    events(host).filter_map(of_event).collect()
}

/// The events and tools that are wanted and not among those present, for people to read.
pub fn lacking(wanted: &[Subscription], present: &[Subscription]) -> Vec<String> {
    let of_event = |wanted: &Subscription| {
        let own: Vec<&Subscription> =
            present.iter().filter(|it| it.event == wanted.event).collect();
        let is_covered = |tool: &&String| {
            let mut patterns = own.iter().flat_map(|it| &it.tools);
            patterns.any(|it| glob::matches(&it.replace(".*", "*"), &tool.replace(".*", "*")))
        };
        match own.is_empty() {
            true => vec![format!("the event {}", wanted.event)],
            false => (wanted.tools.iter().filter(|tool| !is_covered(tool)))
                .map(|tool| format!("the tool {tool} at {}", wanted.event))
                .collect(),
        }
    };
    wanted.iter().flat_map(of_event).collect()
}

fn events(host: Host) -> impl Iterator<Item = &'static str> {
    Watch::everything().subscriptions(host).into_iter().map(|subscription| subscription.event)
}

fn unsubscribe(settings: &mut Settings, host: Host, event: &str) {
    let key = form_of(host).key;
    let Some(hooks) = settings.get_mut(key).and_then(Value::as_object_mut) else { return };
    let Some(entries) = hooks.get_mut(event).and_then(Value::as_array_mut) else { return };
    if !entries.is_empty() {
        remove_handlers(entries, host);
        if entries.is_empty() {
            hooks.shift_remove(event);
        }
        if hooks.is_empty() {
            settings.shift_remove(key);
        }
    }
}

/// Removes our handlers, and each entry that held nothing else.
fn remove_handlers(entries: &mut Vec<Value>, host: Host) {
    entries.retain_mut(|entry| {
        let Some(handlers) = entry.get_mut("hooks").and_then(Value::as_array_mut) else {
            return our_program(entry, host).is_none();
        };
        let was_empty = handlers.is_empty();
        handlers.retain(|handler| our_program(handler, host).is_none());
        was_empty || !handlers.is_empty()
    });
}
