//! Splits a sentence into words and punctuation.

#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    pub lower: String,
    pub quoting: Quoting,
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
    fn new(text: &str, quoting: Quoting) -> Self {
        let text =
            if quoting == Quoting::Bare { text.replace('’', "'") } else { text.to_owned() };
        Self { lower: text.to_lowercase(), text, quoting }
    }

    pub fn is_word(&self, word: &str) -> bool {
        self.quoting != Quoting::Quotes && self.lower == word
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
                let span = Quoting::Code(tokens.len());
                inside
                    .split_whitespace()
                    .for_each(|word| push_word(&mut tokens, word.trim_matches(['"', '\'']), span));
            } else {
                tokens.push(Token::new(inside, Quoting::Quotes));
            }
            rest = after;
        } else if first.is_whitespace() {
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
    tokens.dedup_by(|a, b| a.is_word(",") && b.is_word(","));
    tokens.pop_if(|last| last.is_word(","));
    tokens
}

/// Up to white space, a bracket, or a comma that is not inside a number.
fn word_length(text: &str) -> usize {
    let ends_word = |(place, character): &(usize, char)| match character {
        ',' => !text
            .get(place + 1..)
            .is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit())),
        _ => character.is_whitespace() || "()".contains(*character),
    };
    text.char_indices().find(ends_word).map_or(text.len(), |(place, _)| place)
}

fn push_bare(tokens: &mut Vec<Token>, word: &str) {
    let clitic = ["'s", "’s", "'re", "’re", ":", ";"]
        .into_iter()
        .find(|end| word.len() > end.len() && word.ends_with(end));
    let is_time = |side: &str| {
        side.starts_with(|c: char| c.is_ascii_digit())
            && (side.contains(':') || side.ends_with('m'))
    };
    let is_range = |(from, to): &(&str, &str)| {
        is_time(from) && is_time(to) || from.ends_with("day") && to.ends_with("day")
    };
    if let Some(end) = clitic {
        push_word(tokens, word.strip_suffix(end).unwrap_or(word), Quoting::Bare);
        tokens.push(Token::new(end, Quoting::Bare));
    } else if let Some((from, to)) =
        word.split_once('–').or_else(|| word.split_once('-').filter(is_range))
    {
        tokens.extend(
            [from, "-", to]
                .into_iter()
                .filter(|part| !part.is_empty())
                .map(|part| Token::new(part, Quoting::Bare)),
        );
    } else {
        push_word(tokens, word, Quoting::Bare);
    }
}

fn push_word(tokens: &mut Vec<Token>, word: &str, quoting: Quoting) {
    match word.split_once('=').filter(|_| word.starts_with("--")) {
        // What follows `=` is a value beyond doubt, as if it were in quotes.
        Some((flag, value)) => tokens.extend([
            Token::new(flag, quoting),
            Token::new(value.trim_matches(['"', '\'']), Quoting::Quotes),
        ]),
        None => tokens.push(Token::new(word, quoting)),
    }
}
