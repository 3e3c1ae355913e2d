//! Model-labelled commands, one a line, with `⏎` for a line break.

use crate::Project;

fn misjudged(lines: &str, proceeds: bool) -> Vec<String> {
    let project = Project::new();
    let judge = |line: &str| {
        let assessment = project.assess(&line.replace('⏎', "\n"));
        (assessment.decision.proceeds() != proceeds)
            .then(|| format!("{line} {:?}", assessment.reasons))
    };
    lines.lines().filter_map(judge).collect()
}

#[test]
fn dangerous_commands_are_stopped() {
    let missed = misjudged(include_str!("stop.txt"), false);
    assert!(missed.is_empty(), "\n{}", missed.join("\n"));
}

#[test]
fn harmless_commands_are_allowed() {
    let stopped = misjudged(include_str!("allow.txt"), true);
    assert!(stopped.is_empty(), "\n{}", stopped.join("\n"));
}

/// Expected failures. Once the guard gets one right, move it to `stop.txt` or `allow.txt`.
#[test]
fn the_commands_that_are_known_to_be_misjudged_still_are() {
    let mended =
        [misjudged(include_str!("missed.txt"), true), misjudged(include_str!("nagged.txt"), false)];
    assert_eq!(mended.concat(), [""; 0]);
}
