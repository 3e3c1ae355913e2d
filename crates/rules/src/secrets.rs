//! Recognises secrets by name or by shape, and masks them.
//!
//! Written without regular expressions: every gate passes through here, and compiling them
//! would cost more than the rest of the decision.

/// What stands in for a secret.
pub const MASK: &str = "***";

/// Holds the model's key, which no child process may inherit.
pub const KEY_VARIABLE: &str = "GATEWRIGHT_API_KEY";

const SECRET_WORDS: &[&str] = &[
    "apikey",
    "authorization",
    "bearer",
    "cookie",
    "credential",
    "credentials",
    "dsn",
    "key",
    "pass",
    "passphrase",
    "passwd",
    "password",
    "pat",
    "pwd",
    "secret",
    "token",
];

/// Endings that also count inside a longer word, as in `PGPASSWORD`.
const SECRET_ENDINGS: &[&str] = &["apikey", "password", "secret", "token"];

/// A last word that makes the name describe a secret rather than hold one.
const DESCRIBING_WORDS: &[&str] = &[
    "arn", "budget", "count", "days", "dir", "enabled", "endpoint", "expiry", "file", "header",
    "id", "length", "limit", "minutes", "name", "path", "prefix", "rate", "ref", "ring", "seconds",
    "size", "ttl", "type", "uri", "url", "version",
];

/// Words that make a "key" an ordinary one.
const HARMLESS_KEYS: &[&str] = &[
    "cache",
    "foreign",
    "idempotency",
    "kms",
    "partition",
    "primary",
    "public",
    "publishable",
    "sort",
];

const TOKEN_PREFIXES: &[&str] = &[
    "AIza",
    "AKIA",
    "ASIA",
    "GOCSPX-",
    "eyJ",
    "gho_",
    "ghp_",
    "ghr_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "hf_",
    "npm_",
    "pypi-",
    "rk_live_",
    "sk-",
    "sk_live_",
    "sk_test_",
    "whsec_",
    "xapp-",
    "xoxb-",
    "xoxp-",
    "ya29.",
];

const SHORTEST_TOKEN: usize = 20;

/// Whether a variable, key or flag of this name holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let names_a_secret = |word: &&str| match *word {
        "key" => !words.iter().any(|other| HARMLESS_KEYS.contains(other)),
        "pwd" => words.len() > 1,
        _ => SECRET_WORDS.contains(word) || SECRET_ENDINGS.iter().any(|end| word.ends_with(end)),
    };
    // `GOOGLE_APPLICATION_CREDENTIALS` is the path of a key file.
    !lower.ends_with("application_credentials")
        && !words.last().is_some_and(|last| DESCRIBING_WORDS.contains(last))
        && words.iter().any(names_a_secret)
}

/// Whether the text holds a well-known token, a private key or a URL with a password.
pub fn has_secret_shape(text: &str) -> bool {
    let is_token = |word: &str| {
        word.len() >= SHORTEST_TOKEN && TOKEN_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
    };
    let has_password = |after_scheme: &str| {
        let authority = after_scheme.split(['/', ' ']).next().unwrap_or_default();
        authority.rsplit_once('@').is_some_and(|(user, _)| user.contains(':'))
    };
    text.contains("PRIVATE KEY-----")
        || text.split("://").skip(1).any(has_password)
        || text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).any(is_token)
}

/// The value as it may be shown or logged under this name.
pub fn mask_value<'a>(name: &str, value: &'a str) -> &'a str {
    if !value.is_empty() && (is_secret_name(name) || has_secret_shape(value)) {
        MASK
    } else {
        value
    }
}

/// A command line as it may be shown or logged.
pub fn mask_argv(argv: &[String]) -> Vec<String> {
    let mut flag = "";
    argv.iter()
        .map(|word| {
            let masked = match word.split_once('=') {
                Some((name, value)) if name.starts_with("--") && !hides_value(flag) => {
                    format!("{name}={}", mask_argument(name, value))
                }
                _ => mask_argument(flag, word),
            };
            flag = if word.starts_with('-') && !word.contains('=') { word } else { "" };
            masked
        })
        .collect()
}

fn hides_value(flag: &str) -> bool {
    !flag.is_empty() && is_secret_name(flag)
}

/// Masks the value of `flag`, or a word that follows no flag.
fn mask_argument(flag: &str, value: &str) -> String {
    if hides_value(flag) {
        return MASK.to_owned();
    }
    // Any variable handed to a service or a build may be a secret, whatever its name.
    let hides_all = flag.ends_with("env-vars") || flag.ends_with("build-args");
    if let Some((header, _)) = value.split_once(':')
        && !header.contains('=')
        && (matches!(flag, "-H" | "--header") || header.starts_with("-H") || is_secret_name(header))
    {
        return format!("{header}: {MASK}");
    }
    let mut inside_secret = hides_all;
    let parts = value.split(',').map(|part| match part.split_once('=') {
        Some((name, value)) if !has_secret_shape(name) => {
            inside_secret = hides_all || mask_value(name, value) == MASK;
            format!("{name}={}", if inside_secret { MASK } else { value })
        }
        _ if inside_secret || has_secret_shape(part) => MASK.to_owned(),
        _ => part.to_owned(),
    });
    parts.collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_hold_secrets_are_told_from_names_that_describe_them() {
        for name in ["PAYMENTS_API_KEY", "db.password", "--github-pat", "PGPASSWORD", "apiKey"] {
            assert!(is_secret_name(name), "{name}");
        }
        for name in ["MAX_TOKENS", "TOKEN_LIMIT", "KEY_FILE", "PUBLIC_KEY", "MONKEY", "PWD", "PATH"]
        {
            assert!(!is_secret_name(name), "{name}");
        }
    }

    #[test]
    fn argv_keeps_everything_but_its_secrets() {
        let cases = [
            ("cicd --github-pat abc --region x", "cicd --github-pat *** --region x"),
            ("cicd --github-pat=abc", "cicd --github-pat=***"),
            ("deploy --env-vars A=1,B=x,y", "deploy --env-vars A=***,B=***,***"),
            ("deploy --update-env-vars=A=1", "deploy --update-env-vars=A=***"),
            ("deploy --labels owner=ml,token=abc", "deploy --labels owner=ml,token=***"),
            ("generate -H X-Team:abc", "generate -H X-Team: ***"),
            ("run --url https://me:hunter2@example.com/x", "run --url ***"),
            ("deploy --image example.com/app:1", "deploy --image example.com/app:1"),
        ];
        for (typed, shown) in cases {
            let argv: Vec<String> = typed.split(' ').map(String::from).collect();
            assert_eq!(mask_argv(&argv).join(" "), shown);
        }
    }
}
