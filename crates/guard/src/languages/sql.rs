//! SQL statements as lower-case words, without their comments and strings.

/// What a string or a quoted name becomes.
const QUOTED: &str = "'";

/// A bracketed part is a statement of its own, so a subquery's `WHERE` does not count for the
/// `UPDATE` around it, and a `DELETE` inside `WITH` is seen.
pub fn statements(code: &str) -> Vec<Vec<String>> {
    let (mut done, mut enclosing, mut words) = (Vec::new(), Vec::new(), Vec::<String>::new());
    let mut rest = code;
    while let Some(next) = rest.chars().next() {
        let after = rest.get(next.len_utf8()..).unwrap_or_default();
        let past = |end: &str| after.split_once(end).map_or("", |(_, rest)| rest);
        let is_word = |c: char| c.is_alphanumeric() || "_.=\\".contains(c);
        rest = match next {
            '-' if after.starts_with('-') => past("\n"),
            // MySQL runs what is inside `/*! */`.
            '/' if after.starts_with('*') && !after.starts_with("*!") => past("*/"),
            '\'' | '"' | '`' => {
                words.push(QUOTED.to_owned());
                past(next.encode_utf8(&mut [0; 4]))
            }
            '(' => {
                enclosing.push(std::mem::take(&mut words));
                after
            }
            // A client's own commands, such as `\c` and `.mode`, end with their line.
            ')' | ';' | '\n'
                if next != '\n' || words.first().is_some_and(|w| w.starts_with(['\\', '.'])) =>
            {
                let outer = if next == ')' { enclosing.pop() } else { None };
                done.push(std::mem::replace(&mut words, outer.unwrap_or_default()));
                after
            }
            _ if is_word(next) => {
                let end = rest.trim_start_matches(is_word);
                let word = rest.strip_suffix(end).unwrap_or_default().to_lowercase();
                if matches!(word.as_str(), "begin" | "go" | "then") {
                    done.push(std::mem::take(&mut words));
                } else {
                    words.push(word);
                }
                end
            }
            _ => after,
        };
    }
    done.extend(enclosing);
    done.push(words);
    done
}
