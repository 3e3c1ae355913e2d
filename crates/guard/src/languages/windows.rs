//! PowerShell and cmd commands as lower-case words. This is only good enough to spot known-fatal
//! ones, which is why every other is asked about.

use crate::knowledge::program_name;

pub fn commands(code: &str) -> Vec<Vec<String>> {
    let (mut done, mut words, mut word) = (Vec::new(), Vec::<String>::new(), String::new());
    let mut quote = None;
    for character in code.to_lowercase().chars().chain(['\n']) {
        let ends_command = ";|&\n(){}".contains(character);
        match character {
            _ if quote == Some(character) => quote = None,
            '"' | '\'' if quote.is_none() => quote = Some(character),
            '`' | '^' => {}
            '\\' => word.push('/'),
            _ if quote.is_some()
                || !(ends_command || character.is_whitespace() || character == ',') =>
            {
                word.push(character);
            }
            _ => {
                let typed = std::mem::take(&mut word);
                // A folder, with or without `\` or `\*` after it, is the same target.
                let plain = typed.trim_end_matches("*.*").trim_end_matches(['/', '*']);
                let plain = if plain.is_empty() { &typed } else { plain };
                if !plain.is_empty() {
                    words.push(if words.is_empty() && plain.len() > 2 {
                        program_name(plain)
                    } else {
                        plain.to_owned()
                    });
                }
                if ends_command {
                    done.push(std::mem::take(&mut words));
                }
            }
        }
    }
    done.push(words);
    done
}
