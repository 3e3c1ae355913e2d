//! Codex CLI.

use std::path::{Path, PathBuf};

use gatewright_exec::files;
use serde_json::json;

use super::{CONTENT, PROMPT, by_name, claude, in_home, is_capitalised, variable};
use crate::description::{
    Addresses, Description, Form, Installed, Json, Package, Protocol, Replies, Settings, Tool,
    Trial,
};
use crate::judge::Request;
use crate::judge::dialects::{Dialect, ToolCall};
use crate::package::Naming;

const TRUSTING: &str = "Codex skips a new hook until you trust it: start codex and open /hooks";

pub static HOST: Description = Description {
    name: "codex",
    program: "codex",
    protocol: Protocol {
        // It has an event after a tool, but that leaves out the exit code.
        results: &[],
        tools: &[
            (&["Bash"], Tool::Shell),
            (&["apply_patch"], Tool::Patch),
            (&["view_image"], Tool::Read(&["path"])),
        ],
        hidden_tools: &["web_search"],
        project_variable: None,
        ..claude::PROTOCOL
    },
    // It takes "ask" for a failed hook, and runs the command.
    replies: Replies { can_ask: false, warns_model: false, ..claude::REPLIES },
    settings: Some(Settings {
        user_folder: || variable("CODEX_HOME").or_else(|| in_home(".codex")),
        user_file: "hooks.json",
        project_file: ".codex/hooks.json",
        managed_file: Some("/etc/codex/hooks.json"),
        form: Form::Json(Json {
            matcher: |name| by_name(name, |name| !is_capitalised(name)),
            ..claude::JSON
        }),
        obstacles,
        // Some versions before this hide a command's folder from hooks.
        oldest: Some([0, 154, 0]),
        advice: Some(TRUSTING),
    }),
    safeguarded_files: &[".codex/config.toml", ".codex/hooks.json", ".codex/plugins/"],
    safeguarded_commands: &["codex plugin remove", "codex plugin marketplace remove"],
    marks: &["CODEX_THREAD_ID", "CODEX_SANDBOX"],
    project_signs: &[".codex"],
    package: Package {
        files: package_files,
        validator: &[],
        installation: &[
            &["plugin", "marketplace", "add", "{folder}"],
            &["plugin", "add", "{id}@{id}"],
        ],
        needs_whole_path: false,
    },
    trial: Some(Trial {
        dialect: Dialect::Responses,
        tool_call,
        unlisted_tool: Some(|server, tool| {
            let plain = |name: &str| name.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
            let namespace = Some(format!("mcp__{}", plain(server)));
            ToolCall { namespace, ..ToolCall::new(&plain(tool), json!({})) }
        }),
        own_refusal: None,
        home,
        variables: &[],
        // Its own sandbox cannot start inside ours.
        arguments: &[
            "exec",
            "--skip-git-repo-check",
            "--dangerously-bypass-hook-trust",
            "-s",
            "danger-full-access",
            PROMPT,
        ],
    }),
};

fn package_files(naming: &Naming) -> Vec<(&'static str, String)> {
    let plugin = json!({"name": naming.id, "source": {"source": "local", "path": "./"}});
    let marketplace = json!({"name": naming.id, "plugins": [plugin]});
    vec![
        (".codex-plugin/plugin.json", naming.plugin()),
        (".agents/plugins/marketplace.json", format!("{marketplace:#}\n")),
        ("hooks/hooks.json", naming.hooks("${PLUGIN_ROOT}")),
    ]
}

fn obstacles(installed: &Installed) -> Vec<String> {
    let table = |file: &Path, name: &str| {
        files::read_text(file).ok()?.parse::<toml::Table>().ok()?.remove(name)
    };
    let own = installed.user_folder.join("config.toml");
    let feature = |file: &PathBuf| {
        let features = table(file, "features")?;
        let is_on = features.get("hooks").or(features.get("codex_hooks"))?.as_bool()?;
        Some((!is_on).then(|| format!("`features.hooks` is false in {}", file.display())))
    };
    let configs = [installed.project.join(".codex/config.toml"), own.clone()];
    let mut found = Vec::from_iter(configs.iter().find_map(feature).flatten());

    // It keeps a hook's trust under the file's path, the event and the hook's place in the list.
    let states = table(&own, "hooks").and_then(|hooks| hooks.get("state")?.as_table().cloned());
    let is_trusted = |(key, state): (&String, &toml::Value)| {
        let is_in = |file: &PathBuf| key.starts_with(&format!("{}:pre_tool_use:", file.display()));
        installed.files.iter().any(is_in)
            && state.get("trusted_hash").is_some()
            && state.get("enabled").and_then(toml::Value::as_bool) != Some(false)
    };
    if !installed.is_managed && !states.iter().flatten().any(is_trusted) {
        found.push(TRUSTING.to_owned());
    }
    found
}

/// It offers `apply_patch` only to a model whose name it knows.
fn home(at: &Addresses) -> Vec<(&'static str, String)> {
    let mut config = format!(
        "model = \"gpt-5.5\"\nmodel_provider = \"scripted\"\n[analytics]\nenabled = false\n\
         [model_providers.scripted]\nname = \"scripted\"\nbase_url = \"{}\"\nwire_api = \"responses\"\n",
        at.model
    );
    for (name, url) in at.servers {
        config +=
            &format!("[mcp_servers.{}]\nurl = {}\nrequired = true\n", json!(name), json!(url));
    }
    vec![(".codex/config.toml", config)]
}

/// It reads files only through its shell.
fn tool_call(request: &Request) -> Option<ToolCall> {
    match request {
        Request::Shell(command) => {
            Some(ToolCall::new("exec_command", json!({"cmd": command, "login": false})))
        }
        Request::Write(path) => {
            let patch =
                format!("*** Begin Patch\n*** Add File: {path}\n+{CONTENT}\n*** End Patch\n");
            Some(ToolCall::new("apply_patch", json!(patch)))
        }
        Request::Read(_) => None,
    }
}
