//! Backslash escapes, as `$'…'` and `printf` read them.

pub fn unescape(text: &str) -> String {
    let mut plain = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let Some(escape) = characters.next_if(|_| character == '\\') else {
            plain.push(character);
            continue;
        };
        let mut number = |mut code: u32, radix, most_digits| {
            for _ in 0..most_digits {
                let digit = characters.next_if(|c| c.is_digit(radix));
                code = digit.and_then(|c| c.to_digit(radix)).map_or(code, |d| code * radix + d);
            }
            char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
        };
        match escape {
            'n' => plain.push('\n'),
            't' => plain.push('\t'),
            'r' => plain.push('\r'),
            'x' => plain.push(number(0, 16, 2)),
            'u' => plain.push(number(0, 16, 4)),
            'U' => plain.push(number(0, 16, 8)),
            '0'..='7' => plain.push(number(escape.to_digit(8).unwrap_or(0), 8, 2)),
            '\\' | '\'' | '"' => plain.push(escape),
            _ => plain.extend(['\\', escape]),
        }
    }
    plain
}
