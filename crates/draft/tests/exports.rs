//! Documents as word processors and wikis export them.

#![cfg(test)]

use std::sync::LazyLock;

use gatewright_draft::markdown::sentences;
use gatewright_draft::phrasebook::Phrasebook;
use gatewright_draft::{Draft, Drafted, Options, Target};
use gatewright_rules::ScriptRun;

static BOOK: LazyLock<Phrasebook> = LazyLock::new(|| Phrasebook::built_in().unwrap());

const CLEAN: &str = "## Never\n\n- run `npm publish`\n- edit `gen-api/a_b.ts`\n\n\
                     ## Before committing\n\nRun `make lint`.\n\n## Files\n\nDo not read `.env`.\n";

fn draft(document: &str, earlier: Option<&str>) -> Drafted {
    let target = Target { table: &Default::default(), reserved: &[] };
    let options =
        Options { is_for_agents: true, is_locked: earlier.is_some(), ..Options::default() };
    let earlier = earlier.map(|text| ("rules", text));
    let draft = Draft::with_options(&BOOK, target, document, earlier, options).unwrap();
    draft.finish(&|_, _, _| ScriptRun { passed: true, summary: String::new() }).unwrap()
}

/// Each read-back and each reason.
fn outcome(document: &str) -> Vec<String> {
    let drafted = draft(document, None);
    let reasons = drafted.not_enforced().filter_map(|sentence| sentence.reason.clone());
    drafted.read_backs().into_iter().map(|rule| rule.means).chain(reasons).collect()
}

fn texts(markdown: &str) -> Vec<String> {
    sentences(markdown).iter().map(|found| format!("{} {}", found.line, found.text)).collect()
}

#[test]
fn an_export_gives_the_rules_of_the_clean_document_and_stays_in_step() {
    let expected = outcome(CLEAN);
    assert_eq!(expected.len(), 4, "{expected:?}");
    for (clean, exported) in [
        ("## Never", "## **Never** {#never}"),
        ("## Never", "##Never"),
        ("## Never", "<h2 id=\"never\">Never</h2>"),
        ("## Never", "__Never__"),
        ("## Never", "<b>Never</b>"),
        ("## Never", "__Where things run__\n\n__Never__"),
        ("## Never", "**2\\. Never**"),
        ("## Before committing\n", "# Checks\n\n**Before committing**"),
        ("committing", "com\u{ad}mitting\u{200e}"),
        ("gen-api", "gen\u{2011}api"),
        ("- ", "-\u{202f}"),
        ("- ", "▪\t"),
        ("- ", "\\- "),
        ("- ", "1\\. "),
        ("`gen-api/a_b.ts`", "<code>gen-api/a\\_b.ts</code>"),
        ("Do not", "Do <u>not</u>"),
        ("`.env`", "<del>`.npmrc` or </del>`.env`"),
        ("## Files", "<del>\nNever run `ls`.\n</del>\n\n## Files"),
        ("Do not read `.env`.", "<aside>\n    💡 Do not read `.env`.\n\n</aside>"),
        (
            "- run `npm publish`\n- edit `gen-api/a_b.ts`",
            "<ul><li>run <code>npm publish</code></li><li>edit `gen-api/a_b.ts`</li></ul>",
        ),
    ] {
        let document = CLEAN.replace(clean, exported);
        assert_eq!(outcome(&document), expected, "{exported}");
        assert!(!draft(&document, Some(&draft(&document, None).text)).is_changed, "{exported}");
    }
}

#[test]
fn sentences_keep_the_lines_that_they_were_written_on() {
    assert_eq!(
        texts("<ul><li>One</li><li>Two</li></ul>\n\nThree."),
        ["1 One", "1 Two", "3 Three."]
    );
    assert_eq!(texts("| | |\n|-|-|\n| Rule | Owner |\n| No GKE | ops |"), ["4 No GKE | ops"]);
}

#[test]
fn what_only_looks_like_an_export_is_left_alone() {
    assert_eq!(texts("Pass <s> or <code> to it."), ["1 Pass <s> or <code> to it."]);
    assert_eq!(texts("Never write `<u>a</u>`."), ["1 Never write `<u>a</u>`."]);
    assert_eq!(texts("__Never force-push__"), ["1 Never force-push"]);
    assert_eq!(texts("#Ops owns this."), ["1 #Ops owns this."]);
    assert_eq!(texts("| | |\n|-|-|\n| Memory | 8Gi |"), ["3 Memory | 8Gi"]);
}

#[test]
fn what_cannot_be_mended_names_its_cause() {
    assert!(outcome("Never run `git commit –no-verify`.").concat().contains("long dash"));
    let wide: String = CLEAN.chars().flat_map(|letter| [letter, '\0']).collect();
    assert!(outcome(&wide).concat().contains("UTF-16"));
}

#[test]
fn locked_rules_that_quote_the_marks_of_an_export_stay_in_step() {
    let document = "Never run `ls`.\n\nThe code is <i1>old</i1>.\n";
    let with_marks = |text: &str| text.replace("i1>", "u>");
    let earlier = with_marks(&draft(document, None).text);
    assert!(earlier.contains("<u>old</u>"));
    assert!(!draft(&with_marks(document), Some(&earlier)).is_changed);
}
