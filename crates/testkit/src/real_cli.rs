//! The real agents-cli, for tests.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use gatewright_exec::process::{self, Limits};
use gatewright_exec::sandbox::{Network, Reads, Sandbox};

use crate::{Ran, Scratch};

/// Where tests keep what they install.
pub fn tools_folder() -> PathBuf {
    let cache = std::env::var_os("XDG_CACHE_HOME")
        .map_or_else(|| std::env::home_dir().unwrap().join(".cache"), PathBuf::from);
    std::env::var_os("GATEWRIGHT_TEST_TOOLS")
        .map_or_else(|| cache.join("gatewright-test-tools"), PathBuf::from)
}

/// Makes the folder, and keeps other test programs from installing in it until the lock is dropped.
pub(crate) fn take_turn(folder: &Path, lock_name: &str) -> File {
    fs::create_dir_all(folder).unwrap();
    let lock = File::create(folder.join(lock_name)).unwrap();
    lock.lock().unwrap();
    lock
}

/// The CLI as `--install-judge` installs it, and a Gatewright home in which its surface is cached.
fn installed(binary: &Path) -> &'static (PathBuf, PathBuf) {
    static INSTALLED: OnceLock<(PathBuf, PathBuf)> = OnceLock::new();
    INSTALLED.get_or_init(|| {
        let home = tools_folder().join("judge");
        let _turn = take_turn(&home, "tests.lock");
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("policy.md"), "Only deploy from the main branch.").unwrap();
        let program = home.join("agents-cli-1.11.0/bin/agents-cli");
        let mut draft = Command::new(binary);
        draft
            .args(["draft", "--install-judge"])
            .current_dir(&folder)
            .env("GATEWRIGHT_HOME", &home)
            .env("AGENTS_CLI_BIN", &program);
        Ran::of(&mut draft).exits(0);
        (program, home.join("cache"))
    })
}

/// The real CLI's executable, which `binary` installs on first need.
pub fn program(binary: &Path) -> &'static Path {
    &installed(binary).0
}

impl Scratch {
    /// Points `AGENTS_CLI_BIN` at the real CLI, which is not on `PATH`, and keeps it from calling out.
    pub fn with_real_cli(mut self) -> Self {
        let (program, cache) = installed(&self.binary);
        let own_cache = self.home().join(".gatewright/cache");
        fs::create_dir_all(&own_cache).unwrap();
        for entry in fs::read_dir(cache).unwrap().map(Result::unwrap) {
            // Another test run may be replacing a file there.
            let _ = fs::copy(entry.path(), own_cache.join(entry.file_name()));
        }
        let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
        fs::create_dir_all(self.home().join(".agents")).unwrap();
        fs::write(self.home().join(".agents/.acli_update_check"), now.to_string()).unwrap();
        self.set("AGENTS_CLI_BIN", program)
            .set("CI", "1")
            .set("DO_NOT_TRACK", "1")
            .set("NO_GCE_CHECK", "true");
        self.set("npm_config_offline", "true").set("LANG", "C.UTF-8").set("COLUMNS", "400");
        self
    }

    /// The real CLI, by its absolute path. Run it with [`Ran::offline`].
    pub fn agents_cli(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(program(&self.binary));
        command.args(arguments);
        command
    }
}

impl Ran {
    /// Runs a command with the network cut, where the system can do that.
    pub fn offline(command: &mut Command) -> Self {
        Self::confined(Network::Off, command)
    }

    /// The same, but for one port, on which the test's own server listens.
    pub fn reaching_only(port: u16, command: &mut Command) -> Self {
        Self::confined(Network::TcpPort(port), command)
    }

    fn confined(network: Network, command: &mut Command) -> Self {
        let sandbox = Sandbox { read: Reads::Everything, write: vec!["/".into()], network };
        let limits = Limits {
            sandbox: Some(sandbox),
            timeout: std::time::Duration::from_secs(300),
            ..Limits::default()
        };
        let finished = process::run(command, &limits).unwrap();
        Self { code: finished.code, stdout: finished.stdout.text, stderr: finished.stderr.text }
    }
}
