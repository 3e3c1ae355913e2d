//! Splits a sentence into words and punctuation.

pub const DAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    pub lower: String,
    pub quoting: Quoting,
    /// On the first word of a code span: how many words it has, and its text as written.
    pub span: Option<(usize, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quoting {
    Bare,
    /// One word of a code span, which may hold a whole command line. The number tells spans apart.
    Code(usize),
    /// Everything between two quotation marks. Never a word of the grammar.
    Quotes,
}

impl Token {
    pub fn new(text: &str, quoting: Quoting) -> Self {
        let text =
            if quoting == Quoting::Bare { text.replace('’', "'") } else { text.to_owned() };
        Self { lower: text.to_lowercase(), text, quoting, span: None }
    }

    pub fn is_word(&self, word: &str) -> bool {
        self.quoting != Quoting::Quotes && self.lower == word
    }

    /// 4, for the word "four".
    pub fn spelled_number(&self) -> Option<usize> {
        crate::spelled::number(&self.lower).filter(|_| self.quoting != Quoting::Quotes)
    }
}

pub fn tokenize(sentence: &str) -> Vec<Token> {
    let trimmed = sentence.trim();
    // In `mention "rollback."` the full stop is the sentence's.
    let moved = ["\"", "”"].iter().find_map(|quote| {
        Some(format!("{}{quote}", trimmed.strip_suffix(quote)?.strip_suffix('.')?))
    });
    let mut rest = moved
        .as_deref()
        .unwrap_or_else(|| trimmed.strip_suffix(['.', '!', ';']).unwrap_or(trimmed));
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let after_first = rest.get(first.len_utf8()..).unwrap_or_default();
        let closer = match first {
            '`' | '"' => Some(first),
            '\'' if !after_first.starts_with("s ") => Some(first),
            '“' => Some('”'),
            '‘' => Some('’'),
            _ => None,
        };
        if let Some((inside, after)) = closer.and_then(|closer| after_first.split_once(closer)) {
            if first == '`' || inside.starts_with("--") || inside.starts_with("agents-cli ") {
                push_span(&mut tokens, inside);
            } else {
                tokens.push(Token::new(inside, Quoting::Quotes));
            }
            rest = after;
        } else if first.is_whitespace() {
            rest = after_first;
        } else if "—–".contains(first) {
            tokens.push(Token::new("-", Quoting::Bare));
            rest = after_first;
        } else if "(),".contains(first) {
            // Brackets set words off as commas do.
            tokens.push(Token::new(",", Quoting::Bare));
            rest = after_first;
        } else {
            let (word, after) = rest.split_at(word_length(rest));
            push_bare(&mut tokens, word);
            rest = after;
        }
    }
    tidy_commas(tokens)
}

/// The words as one text, in lower case.
pub fn in_lower_case(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.lower.as_str()).collect::<Vec<_>>().join(" ")
}

/// Without commas that are doubled, or at either end.
pub fn tidy_commas(mut tokens: Vec<Token>) -> Vec<Token> {
    tokens.dedup_by(|a, b| a.is_word(",") && b.is_word(","));
    tokens.pop_if(|last| last.is_word(","));
    if tokens.first().is_some_and(|first| first.is_word(",")) {
        tokens.remove(0);
    }
    tokens
}

fn push_span(tokens: &mut Vec<Token>, code: &str) {
    let start = tokens.len();
    for word in code.split_whitespace() {
        push_word(tokens, word.trim_matches(['"', '\'']), Quoting::Code(start));
    }
    let length = tokens.len() - start;
    if let Some(first) = tokens.get_mut(start) {
        first.span = Some((length, code.trim().to_owned()));
    }
}

/// Up to white space, a bracket, or a comma that is not inside a number.
fn word_length(text: &str) -> usize {
    let ends_word = |(place, character): &(usize, char)| match character {
        ',' => !text
            .get(place + 1..)
            .is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit())),
        _ => character.is_whitespace() || "()—–`".contains(*character),
    };
    text.char_indices().skip(1).find(ends_word).map_or(text.len(), |(place, _)| place)
}

fn push_bare(tokens: &mut Vec<Token>, word: &str) {
    let clitic = ["'s", "’s", "'re", "’re", ":", ";"]
        .into_iter()
        .find(|end| word.len() > end.len() && word.ends_with(end));
    let comparison = [">=", "<=", "≥", "≤", ">", "<"].into_iter().find_map(|sign| {
        Some((sign, word.strip_prefix(sign)?))
            .filter(|(_, rest)| rest.starts_with(char::is_numeric))
    });
    let day_list = word.split_once('/').filter(|(one, other)| is_day(one) && is_day(other));
    let parts = match (clitic, comparison, day_list, word.split_once('-')) {
        (Some(end), ..) => {
            push_bare(tokens, word.strip_suffix(end).unwrap_or_default());
            vec![end]
        }
        (_, Some((sign, number)), ..) => vec![sign, number],
        (_, _, Some((one, other)), _) => vec![one, "or", other],
        (.., Some((from, to))) if is_range(from, to) => vec![from, "-", to],
        _ if word == "&" => vec!["and"],
        _ => return push_word(tokens, word, Quoting::Bare),
    };
    tokens.extend(parts.into_iter().map(|part| Token::new(part, Quoting::Bare)));
}

/// `9am-5pm` or `Mon-Thu`, as against a word with a hyphen.
fn is_range(from: &str, to: &str) -> bool {
    let is_time = |side: &str| {
        side.starts_with(|c: char| c.is_ascii_digit())
            && (side.contains(':') || side.ends_with(['m', 'M']))
    };
    // As in `Dec 21-Jan 3`.
    let is_dates = from.len() <= 2
        && from.parse::<u8>().is_ok()
        && to.to_lowercase().get(..3).and_then(crate::spelled::month).is_some();
    is_dates || (is_time(from) && is_time(to)) || (is_day(from) && is_day(to))
}

fn is_day(word: &str) -> bool {
    let word = word.to_lowercase();
    let word = word.trim_end_matches('s');
    word.len() >= 3 && DAYS.iter().any(|day| day.starts_with(word))
}

fn push_word(tokens: &mut Vec<Token>, word: &str, quoting: Quoting) {
    let is_variable = |name: &str| {
        name.len() > 1
            && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
    };
    match word.split_once('=').filter(|(name, _)| name.starts_with("--") || is_variable(name)) {
        // What follows `=` is a value beyond doubt, as if it were in quotes.
        Some((flag, value)) => tokens.extend([
            Token::new(flag, quoting),
            Token::new(value.trim_matches(['"', '\'']), Quoting::Quotes),
        ]),
        None => tokens.push(Token::new(word, quoting)),
    }
}
