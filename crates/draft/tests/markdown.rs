//! Finding sentences in Markdown as people write it.

use gatewright_draft::markdown::sentences;

fn rules(markdown: &str) -> Vec<String> {
    sentences(markdown)
        .into_iter()
        .filter(|sentence| !sentence.is_prose)
        .map(|sentence| format!("{} {}", sentence.line, sentence.text))
        .collect()
}

#[test]
fn lists_wrapping_emphasis_and_links_leave_plain_sentences() {
    let markdown = "---\ntitle: Policy\n---\nTitle\n=====\n\n1. Only deploy\n   from **the _main_ branch**. Use [this](https://example.com/a.b).\n   - [x] At most ~~5~~ 10\n\n\
                    ```\nNot a rule.\n```\n\n    Nor this.\n\n> Quote `a. b` and \"c. D\", e.g. here.\n";
    let expected = [
        "7 Only deploy from the main branch.",
        "8 Use this.",
        "9 At most 10",
        "17 Quote `a. b` and \"c. D\", e.g. here.",
    ];
    assert_eq!(rules(markdown), expected);
    assert_eq!(rules(&markdown.replace('\n', "\r\n")), expected);
    assert_eq!(rules(&markdown.replace("1. ", "1.\u{a0}")), expected);
}

#[test]
fn no_rule_hides_in_a_table_in_html_or_between_rulers() {
    assert_eq!(
        rules("| Rule | Owner |\n|---|---|\n| No GKE. Ever. | ops |\n"),
        ["3 No GKE. Ever. | ops"]
    );
    assert_eq!(rules("<div>\nNo GKE.\n</div>\n\n<!-- Not this. -->\n"), ["1 No GKE."]);
    assert_eq!(rules("---\nNo GKE.\n\n---\n"), ["2 No GKE."]);
    assert_eq!(rules("---\nNote: binding.\n\nNo GKE.\n\n---\n"), ["2 Note: binding.", "4 No GKE."]);
    assert_eq!(rules("Title\n---\n\nNo GKE.\n---\n"), ["4 No GKE."]);
    assert_eq!(
        rules("Use <your project> only, under < 5 CPUs."),
        ["1 Use <your project> only, under < 5 CPUs."]
    );
}

#[test]
fn prose_is_marked_by_sentence_by_block_or_by_section() {
    assert_eq!(rules("Why. <!-- prose --> Rule one. Because <!-- Prose -->"), ["1 Rule one."]);
    assert_eq!(rules("<!-- prose -->\nWhy. And why.\n\nRule."), ["4 Rule."]);
    assert_eq!(rules("<!-- prose -->\n\nWhy.\n\nRule."), ["5 Rule."]);
    assert_eq!(
        rules("<!-- prose:start -->\n\nWhy.\n\n- More.\n\n<!-- prose:end -->\n\nRule."),
        ["9 Rule."]
    );
}

#[test]
fn a_marker_on_its_own_line_never_takes_the_wrong_sentence() {
    assert_eq!(rules("Why.\n<!-- prose -->\n\nRule."), ["4 Rule."]);
    assert_eq!(rules("- Why.\n  <!-- prose -->\n- Rule."), ["3 Rule."]);
}

#[test]
fn other_scripts_end_sentences_too() {
    assert_eq!(
        rules("金曜日は禁止。本番は承認が必要。"),
        ["1 金曜日は禁止。", "1 本番は承認が必要。"]
    );
}
