//! `gatewright confine`.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, Result, bail};
use clap::Args;
use gatewright_exec::process;
use gatewright_exec::sandbox::Fences;
use gatewright_oversight::{Oversight, approvals};

use crate::exit::{Exit, refused};
use crate::output::{self, FAINT};
use crate::settings;

#[derive(Args)]
pub struct Arguments {
    /// The program and its arguments. With none, the fences are only listed
    #[arg(trailing_var_arg = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

pub fn run(arguments: Arguments, json: bool) -> Result<Exit> {
    let folder = std::env::current_dir()?.canonicalize()?;
    let oversight = Oversight::new(&settings::home()?, &settings::project_root(&folder), &[])?;
    // Only a folder that is there can be fenced. Without it, `approve` says that it cannot write.
    std::fs::create_dir_all(oversight.home.join(approvals::APPROVED)).ok();
    let fencing = oversight.fencing(&folder, true);
    if let Some(fault) = fencing.faults.first() {
        return Err(refused(fault));
    }
    if !Fences::are_possible() {
        bail!("nothing can be confined here: {}", Fences::IMPOSSIBLE);
    }
    let mut report = fencing.report.to_string();
    if !fencing.has_bans {
        report.insert_str(0, "No rule in force here bans a path.\n");
    }
    let report = output::printable(report.trim_end());
    let Some((program, rest)) = arguments.command.split_first() else {
        if json {
            output::json(&fencing.report);
        } else {
            say!("{report}");
        }
        return Ok(Exit::DONE);
    };
    note!("{FAINT}{report}{FAINT:#}");
    let mut command = Command::new(program);
    fencing.fences.enclose(command.args(rest), None)?;
    Err(process::replace_this_process(&mut command))
        .with_context(|| format!("cannot run {}", program.display()))
}
