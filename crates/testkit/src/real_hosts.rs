//! The real hosts of coding agents, for tests.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::model_server::ModelServer;
use crate::real_cli::{take_turn, tools_folder};
use crate::{Ran, Scratch};

/// The program of a host, which is installed on first need.
pub fn program(host: &str) -> PathBuf {
    let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    let system = if cfg!(target_os = "macos") { "darwin" } else { "linux" };
    match host {
        "copilot" => installed("@github/copilot@1.0.102")
            .join(format!("@github/copilot-{system}-{processor}/copilot")),
        "qwen" => installed("@qwen-code/qwen-code@0.24.4").join(".bin/qwen"),
        "opencode" => installed("opencode-ai@1.19.5")
            .join(format!("opencode-{system}-{processor}/bin/opencode")),
        "claude" => installed("@anthropic-ai/claude-code@2.1.358")
            .join(format!("@anthropic-ai/claude-code-{system}-{processor}/claude")),
        "gemini" => installed("@google/gemini-cli@0.72.0").join(".bin/gemini"),
        "codex" => installed("@openai/codex@0.177.3").join(".bin/codex"),
        _ => panic!("{host} is no host"),
    }
}

/// Puts the host on the scratch's `PATH`, signed in to the scripted model.
#[cfg(unix)]
pub fn install(scratch: &mut Scratch, host: &str, server: &ModelServer) {
    let (url, folder) = (format!("http://{}", server.address()), scratch.home().join("bin"));
    fs::create_dir_all(&folder).unwrap();
    std::os::unix::fs::symlink(program(host), folder.join(host)).unwrap();
    let inherited = std::env::var_os("PATH").unwrap();
    let folders = [folder].into_iter().chain(std::env::split_paths(&inherited));
    let gemini = serde_json::json!({
        "model": {"name": "scripted"},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": false},
    });
    let codex = format!(
        "model = 'gpt-5.5'\nmodel_provider = 'scripted'\n[analytics]\nenabled = false\n\
         [model_providers.scripted]\nname = 'scripted'\nbase_url = '{url}'\nwire_api = 'responses'\n"
    );
    scratch
        .set("PATH", std::env::join_paths(folders).unwrap())
        .set("ANTHROPIC_BASE_URL", &url)
        .set("ANTHROPIC_API_KEY", "none")
        .set("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
        .set("GOOGLE_GEMINI_BASE_URL", &url)
        .set("GEMINI_API_KEY", "none")
        .set("GEMINI_CLI_NO_RELAUNCH", "true")
        .write_home(".gemini/settings.json", gemini.to_string())
        .write_home(".codex/config.toml", codex);
}

/// The folder of a private copy of the npm package.
fn installed(package: &str) -> PathBuf {
    let folder = tools_folder().join("hosts").join(package.replace('/', "-"));
    let _turn = take_turn(&folder, "lock");
    if !folder.join("ready").exists() {
        let mut npm = Command::new("npm");
        npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", package, "--prefix"]);
        Ran::of(npm.arg(&folder)).exits(0);
        fs::write(folder.join("ready"), "").unwrap();
    }
    folder.join("node_modules")
}
