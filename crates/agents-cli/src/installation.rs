//! Finds an installed agents-cli, and the Python that it runs in.

use std::path::{Path, PathBuf};

use gatewright_exec::files;

use crate::error::Error;
use crate::install;

#[derive(Clone, Debug)]
pub struct Installation {
    pub program: PathBuf,
}

impl Installation {
    /// `AGENTS_CLI_BIN`, else the one on `PATH`, else the one that Gatewright installed in `home`.
    pub fn find(home: &Path) -> Result<Self, Error> {
        let program = match std::env::var_os("AGENTS_CLI_BIN").filter(|named| !named.is_empty()) {
            Some(named) => which::which(&named).map_err(|_| {
                Error::Missing(format!(
                    "AGENTS_CLI_BIN is {}, which is not a program",
                    named.display()
                ))
            }),
            None => which::which("agents-cli")
                .ok()
                .or_else(|| install::installed(home))
                .ok_or_else(|| Error::Missing("agents-cli is not installed".to_owned())),
        }?;
        Ok(Self { program: std::path::absolute(&program).unwrap_or(program) })
    }

    /// The interpreter that the script's first line names, or else the one beside it.
    pub(crate) fn interpreter(&self) -> Option<PathBuf> {
        let script = self.program.canonicalize().ok()?;
        let text = files::read_text(&script).unwrap_or_default();
        let named = text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("#!")?.split_whitespace().next())
            .map(PathBuf::from);
        let is_python = |path: &PathBuf| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("python"))
        };
        // A wrapper's neighbours say nothing about the CLI; a virtual environment's do.
        let in_environment =
            script.parent()?.parent().filter(|root| root.join("pyvenv.cfg").exists());
        named.filter(is_python).or_else(|| python_in(in_environment?))
    }
}

/// The interpreter of a Python installation or virtual environment.
pub(crate) fn python_in(root: &Path) -> Option<PathBuf> {
    ["bin/python3", "Scripts/python.exe", "python.exe"]
        .iter()
        .map(|name| root.join(name))
        .find(|path| path.is_file())
}
