//! Indexes the built-in knowledge by program name, so that an assessment reads only the entries
//! of the programs that it meets.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use serde_json::Value;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=knowledge");
    let mut files = Vec::new();
    for entry in fs::read_dir("knowledge")? {
        files.push(entry?.path());
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();

    let (mut programs, mut names, mut paths) = (Vec::new(), Vec::new(), Vec::new());
    for file in files {
        let area: Value = toml::from_str(&fs::read_to_string(&file)?)
            .map_err(|error| format!("{}: {error}", file.display()))?;
        paths.extend(area.get("paths").map(Value::to_string));
        for program in area.get("program").and_then(Value::as_array).into_iter().flatten() {
            let own = program.get("names").and_then(Value::as_str).ok_or("`names` is missing")?;
            names.extend(own.split_whitespace().map(|name| (name.to_owned(), programs.len())));
            programs.push(program.to_string());
        }
    }
    names.sort();
    let (families, names): (Vec<_>, Vec<_>) =
        names.iter().partition(|(name, _)| name.contains('*'));
    let [paths] = paths.as_slice() else { return Err("exactly one file must hold [paths]".into()) };

    let count = programs.len();
    let index = format!(
        "const COUNT: usize = {count};
         static PROGRAMS: [&str; COUNT] = {programs:?};
         static NAMES: &[(&str, usize)] = &{names:?};
         static FAMILIES: &[(&str, usize)] = &{families:?};
         static PATHS: &str = {paths:?};"
    );
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("index.rs"), index)?)
}
