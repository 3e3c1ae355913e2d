//! The real gcloud, Terraform, OpenTofu and Google provider, and zsh, for tests. They are installed
//! from conda-forge on first need.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::Ran;
use crate::real_cli::{take_turn, tools_folder};

const GCLOUD: &str = "588.0.0";
const OTHERS: [&str; 3] =
    ["terraform=1.15.5", "opentofu=1.11.5", "terraform-provider-google=7.33.0"];

/// The folder that holds the `bin` and `plugins` of the tools that deploy.
pub fn folder() -> PathBuf {
    let gcloud = format!("google-cloud-sdk={GCLOUD}");
    environment(&format!("gcloud-{GCLOUD}"), &[&[gcloud.as_str()], &OTHERS[..]].concat())
}

/// The default shell of macOS.
pub fn zsh() -> PathBuf {
    environment("zsh-5.9", &["zsh=5.9"]).join("bin/zsh")
}

fn environment(name: &str, packages: &[&str]) -> PathBuf {
    let parent = tools_folder().join("deploy-tools");
    let _turn = take_turn(&parent, "lock");
    let folder = parent.join(name);
    if !folder.join("ready").exists() {
        let is_there = Command::new("micromamba").arg("--version").output().is_ok();
        assert!(is_there, "the tests need micromamba on PATH to install {name}");
        let mut install = Command::new("micromamba");
        install.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]);
        Ran::of(install.arg(&folder).args(packages)).exits(0);
        fs::write(folder.join("ready"), "").unwrap();
    }
    folder
}

/// The folder of gcloud's own code.
pub fn gcloud_sdk() -> PathBuf {
    let entries = folder().join("share").read_dir().unwrap().map(Result::unwrap);
    let mut sdks =
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("google-cloud-sdk"));
    sdks.next().unwrap().path()
}
