//! The real gcloud, Terraform, OpenTofu and Google provider, for tests.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::Ran;
use crate::real_cli::{take_turn, tools_folder};

const GCLOUD: &str = "588.0.0";
const OTHERS: [&str; 3] =
    ["terraform=1.15.5", "opentofu=1.11.5", "terraform-provider-google=7.33.0"];

/// The folder that holds their `bin` and `plugins`. They are installed from conda-forge on first need.
pub fn folder() -> PathBuf {
    let parent = tools_folder().join("deploy-tools");
    let _turn = take_turn(&parent, "lock");
    let folder = parent.join(format!("gcloud-{GCLOUD}"));
    if !folder.join("ready").exists() {
        let is_there = Command::new("micromamba").arg("--version").output().is_ok();
        assert!(is_there, "the tests of gcloud and Terraform need micromamba on PATH");
        let mut install = Command::new("micromamba");
        install
            .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
            .arg(&folder);
        Ran::of(install.arg(format!("google-cloud-sdk={GCLOUD}")).args(OTHERS)).exits(0);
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
