//! The index that the build script makes. An entry is parsed the first time that it is needed.

use std::sync::OnceLock;

use gatewright_rules::glob;

use super::{Paths, Program};

include!(concat!(env!("OUT_DIR"), "/index.rs"));

pub fn programs(name: &str) -> Vec<&'static Program> {
    let first = NAMES.partition_point(|(own, _)| *own < name);
    let exact = NAMES.iter().skip(first).take_while(|(own, _)| *own == name);
    let families = FAMILIES.iter().filter(|(family, _)| glob::matches(family, name));
    exact.chain(families).filter_map(|&(_, number)| program(number)).collect()
}

fn program(number: usize) -> Option<&'static Program> {
    // Boxed, or the empty slots would take 100 kB of the executable.
    static PARSED: [OnceLock<Option<Box<Program>>>; COUNT] = [const { OnceLock::new() }; COUNT];
    let text = PROGRAMS.get(number)?;
    PARSED.get(number)?.get_or_init(|| serde_json::from_str(text).ok()).as_deref()
}

pub fn paths<'a>() -> Option<&'a Paths> {
    static PARSED: OnceLock<Option<Paths>> = OnceLock::new();
    PARSED.get_or_init(|| serde_json::from_str(PATHS).ok()).as_ref()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_indexed_entry_can_be_read() {
        assert!((0..COUNT).all(|number| program(number).is_some()));
        assert!(paths().is_some());
    }
}
