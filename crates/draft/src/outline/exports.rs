//! Rewrites what word processors and wikis export as the plain Markdown that it stands for.

use std::collections::HashSet;

use pulldown_cmark::{Event, Parser, Tag};

use super::html::{BREAK, as_markdown, unescaped};
use super::marks::is_bold_title;
use crate::signs::is_listed;

/// They show as nothing, and split a word in two.
const INVISIBLE: [char; 4] = ['\u{ad}', '\u{200e}', '\u{200f}', '\u{2060}'];
const HYPHENS: [char; 2] = ['\u{2010}', '\u{2011}'];
const SPACES: [char; 6] = ['\u{2002}', '\u{2003}', '\u{2007}', '\u{2009}', '\u{202f}', '\u{3000}'];
const BULLETS: [char; 6] = ['▪', '■', '▸', '►', '➢', '⁃'];
const BOLD: [(&str, &str); 4] =
    [("**", "**"), ("__", "__"), ("<b>", "</b>"), ("<strong>", "</strong>")];
const CALL_OUTS: &str = "warning note important caution tip";
/// With one of these, bold words may be a rule or the start of one.
const RULING: &str = "never not no don't only always must should avoid without unless";
/// And so they may if they open with one of these.
const ORDERING: &str = "do use run ask keep at";

/// The new text, and for each of its lines the number of the line that it comes from.
/// `has_hollow_bullets` makes a square one the third level, as in Google Docs.
pub fn plain(markdown: &str, has_hollow_bullets: bool) -> (String, Vec<usize>) {
    let text = markdown.replace(INVISIBLE, "").replace(HYPHENS, "-").replace(SPACES, " ");
    let text = as_markdown(&with_plain_lines(&text, has_hollow_bullets));
    let numbered = text.split('\n').zip(1..);
    let origins = numbered.flat_map(|(line, number)| line.split(BREAK).map(move |_| number));
    (text.replace(BREAK, "\n"), origins.collect())
}

fn with_plain_lines(markdown: &str, has_hollow_bullets: bool) -> String {
    let mut lines: Vec<String> = markdown.split('\n').map(str::to_owned).collect();
    let code = lines_of_code(markdown);
    let mut titles = Vec::new();
    for at in (0..lines.len()).filter(|at| !code.contains(at)) {
        let line_at =
            |at: Option<usize>| at.and_then(|at| lines.get(at)).map_or("", String::as_str);
        let (above, line, below) =
            (line_at(at.checked_sub(1)), line_at(Some(at)), line_at(Some(at + 1)));
        if above.trim().is_empty() {
            titles.extend(title(line, below).map(|title| (at, title)));
        }
        if is_empty_header(line, below, line_at(Some(at + 2))) {
            let names =
                lines.get_mut(at + 2).map(|names| std::mem::replace(names, "| |".to_owned()));
            lines.splice(at..=at, names);
        } else if let Some(plain) = heading(line).or_else(|| item(line, has_hollow_bullets)) {
            lines.splice(at..=at, [plain]);
        }
    }
    // All or none, since a title that is passed over would leave its section in the one before.
    if titles.iter().all(|(_, title)| title.is_some()) {
        for (at, title) in titles {
            lines.splice(at..=at, title);
        }
    }
    lines.join("\n")
}

/// `##Production`, and `## Production {#production}`.
fn heading(line: &str) -> Option<String> {
    let title = line.trim_start_matches('#');
    let marks = line.strip_suffix(title).filter(|marks| (1..=6).contains(&marks.len()))?;
    // One mark with no space is a channel or a ticket.
    let lacks_a_space = marks.len() > 1 && title.starts_with(char::is_uppercase);
    let anchored = title.trim_end().strip_suffix('}').and_then(|title| title.rsplit_once(" {#"));
    let title = anchored.map_or(title, |(title, _)| title);
    (lacks_a_space || title.starts_with(' ')).then(|| format!("{marks} {}", title.trim_start()))
}

/// An item whose mark is escaped, or is one of the rarer bullets.
fn item(line: &str, has_hollow_bullets: bool) -> Option<String> {
    let text = line.trim_start_matches([' ', '\t']);
    let indent = line.strip_suffix(text)?;
    if let Some(item) = text.strip_prefix(BULLETS) {
        let indent = if indent.is_empty() && has_hollow_bullets { "    " } else { indent };
        return Some(format!("{indent}- {}", item.trim_start()));
    }
    let (mark, item) = text.split_once(' ')?;
    let is_numbered = mark.strip_suffix("\\.").is_some_and(|number| number.parse::<u8>().is_ok());
    (is_numbered || ["\\-", "\\*"].contains(&mark))
        .then(|| format!("{indent}{} {item}", unescaped(mark)))
}

/// For a line in bold that is not written as `**Title**` on its own: that form, unless it may be a rule.
fn title(line: &str, below: &str) -> Option<Option<String>> {
    let line = line.trim_end();
    let inside =
        BOLD.iter().find_map(|(start, end)| line.strip_prefix(start)?.strip_suffix(end))?;
    let is_number = |word: &str| {
        word.contains('.') && word.chars().all(|c| c.is_ascii_digit() || "\\.".contains(c))
    };
    let words = inside
        .split_once(' ')
        .filter(|(first, _)| is_number(first))
        .map_or(inside, |(_, words)| words);
    let (plain, lower) = (format!("**{words}**"), words.to_lowercase().replace('’', "'"));
    let is_tight = below.starts_with(char::is_uppercase);
    let stands_apart =
        below.trim().is_empty() || below.starts_with('|') || super::tidy::is_item(below);
    let needs_rewriting = is_tight || stands_apart && line != plain;
    if !needs_rewriting || words.ends_with(['.', ':', '!']) || is_listed(&lower, CALL_OUTS) {
        return None;
    }
    let has_force = lower.split(' ').any(|word| is_listed(word, RULING))
        || lower.split(' ').next().is_some_and(|first| is_listed(first, ORDERING));
    let may_rule = has_force && (is_tight || lower.contains(' '));
    Some((is_bold_title(&plain) && !may_rule).then(|| format!("{plain}{BREAK}")))
}

/// Exports give a table with no header row an empty one, and the names of its columns come below.
fn is_empty_header(line: &str, below: &str, names: &str) -> bool {
    let is_made_of =
        |line: &str, signs: &str| line.starts_with('|') && line.chars().all(|c| signs.contains(c));
    is_made_of(line, "| ")
        && is_made_of(below, "| -:")
        && names.split('|').nth(1).is_some_and(|first| {
            is_listed(&first.trim_matches([' ', '*']).to_lowercase(), "environment rule setting")
        })
}

/// The lines that are in code blocks, counted from 0.
fn lines_of_code(markdown: &str) -> HashSet<usize> {
    let ends: Vec<usize> = markdown.match_indices('\n').map(|(place, _)| place).collect();
    let line_of = |place: usize| ends.partition_point(|end| *end < place);
    let blocks = Parser::new(markdown)
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))));
    blocks
        .flat_map(|(_, range)| line_of(range.start)..=line_of(range.end.saturating_sub(1)))
        .collect()
}
