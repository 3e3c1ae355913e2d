//! Takes overrides out of the CLI's sight, so that a gate can run first and hand off to them.
//!
//! A parked override stays in its manifest, as comment lines behind a mark. The gate reads it from
//! there, a review shows it, and taking the marks off gives back the same bytes.

use serde_json::Value;

use super::reading::data;

/// A stored format: another way of parking needs another mark.
pub const MARK: &str = "#gatewright-v1# ";

/// The manifest as its author wrote it.
pub fn unpark(text: &str) -> String {
    text.split_inclusive('\n').map(|line| line.strip_prefix(MARK).unwrap_or(line)).collect()
}

/// Parks the overrides named. `None` if the layout does not allow that without another change.
pub fn park(text: &str, commands: &[&str]) -> Option<String> {
    let mut keys: Vec<(usize, &str)> = Vec::new();
    let mut parked = String::new();
    for line in text.split_inclusive('\n') {
        let content = line.trim();
        let has_content = !content.is_empty() && !content.starts_with('#');
        if has_content {
            let indent = line.len() - line.trim_start().len();
            keys.retain(|(outer, _)| *outer < indent);
            let key = content.split(':').next().unwrap_or_default();
            keys.push((indent, key.trim_matches([' ', '"', '\'', '\u{feff}'])));
        }
        let is_inside = matches!(keys.as_slice(), [(_, "commands"), (_, "override"), (_, command), ..] if commands.contains(command));
        parked.extend([if has_content && is_inside { MARK } else { "" }, line]);
    }

    // The lines were picked by their indentation, so a parser has the last word.
    let mut wanted = data(text).ok()?;
    let overrides = wanted.pointer_mut("/commands/override")?;
    overrides.as_object_mut()?.retain(|command, _| !commands.contains(&command.as_str()));
    if overrides.as_object()?.is_empty() {
        *overrides = Value::Null;
    }
    (data(&parked).ok()? == wanted).then_some(parked)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MANIFEST: &str = "\
name: framework
commands:
  override:
    # Talks to the graph.
    run:
      run:
      - uv

      - run
    'eval.generate': {run: [generate]}
  add:
    run2: {run: [other]}
";

    #[test]
    fn version_1_marks_the_lines_of_the_override_and_no_others() {
        let parked = park(MANIFEST, &["run"]).unwrap();
        let marked: Vec<_> = parked.lines().filter(|line| line.contains("gatewright")).collect();
        assert_eq!(
            marked,
            [
                "#gatewright-v1#     run:",
                "#gatewright-v1#       run:",
                "#gatewright-v1#       - uv",
                "#gatewright-v1#       - run"
            ]
        );
    }

    #[test]
    fn unparking_gives_back_the_same_bytes_however_the_file_was_saved() {
        let windows = format!("\u{feff}{}", MANIFEST.replace('\n', "\r\n"));
        for text in [MANIFEST, MANIFEST.trim_end(), &windows] {
            assert_eq!(unpark(&park(text, &["run", "eval.generate"]).unwrap()), text);
        }
    }

    #[test]
    fn a_layout_that_lines_cannot_divide_is_declined() {
        let flow = "commands: {override: {run: {run: [a]}, lint: {run: [b]}}}";
        let anchored = "commands:\n  override:\n    run: &same {run: [a]}\n    lint: *same\n";
        assert_eq!((park(flow, &["run"]), park(anchored, &["run"])), (None, None));
    }
}
