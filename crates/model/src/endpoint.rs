//! Turns a base URL, as people type it, into the address of the chat endpoint.

use std::net::IpAddr;

use ureq::http::Uri;

use crate::Error;
use crate::key::unquote;

const CHAT_PATH: &str = "/chat/completions";
const OLLAMA_PORT: u16 = 11434;

#[derive(Clone)]
pub(crate) struct Endpoint {
    pub scheme: &'static str,
    /// In lower case, and without the brackets of an IPv6 address.
    pub host: String,
    /// The URL without its query, which may hold a secret.
    pub shown: String,
    pub url: String,
}

impl Endpoint {
    pub fn parse(typed: &str) -> Result<Self, Error> {
        // The text is never repeated: it may be a key in the wrong variable.
        let bad = |fault: &str| {
            Error::Setting(format!(
                "GATEWRIGHT_BASE_URL {fault}; write it like https://api.openai.com/v1 \
                 or http://localhost:11434/v1"
            ))
        };
        let typed = unquote(typed);
        let (scheme, rest) = typed.split_once("://").unwrap_or(("", typed));
        let uri: Uri = format!("http://{rest}").parse().map_err(|_| bad("is not a URL"))?;
        let authority = uri.authority().ok_or_else(|| bad("has no host"))?;
        if authority.as_str().contains('@') {
            return Err(bad("holds a user name or password, but keys go in GATEWRIGHT_API_KEY"));
        }
        let host = authority.host().trim_matches(['[', ']']).to_ascii_lowercase();
        if host.is_empty() || (authority.port().is_none() && authority != authority.host()) {
            return Err(bad("has a bad host or port"));
        }
        let scheme = match scheme.to_ascii_lowercase().as_str() {
            "" if is_private(&host) && uri.port_u16() != Some(443) => "http",
            "" | "https" => "https",
            "http" => "http",
            _ => return Err(bad("must start with https:// or http://")),
        };
        let shown = format!("{scheme}://{authority}{}{CHAT_PATH}", base_path(&host, &uri));
        let url = uri.query().map_or_else(|| shown.clone(), |query| format!("{shown}?{query}"));
        Ok(Self { scheme, host, shown, url })
    }

    pub fn models_url(&self) -> String {
        self.url.replacen(CHAT_PATH, "/models", 1)
    }
}

fn base_path<'a>(host: &str, uri: &'a Uri) -> &'a str {
    let path = uri.path().trim_end_matches('/');
    if let Some(base) = path.strip_suffix(CHAT_PATH) {
        return base.trim_end_matches('/');
    }
    match (host, path) {
        ("generativelanguage.googleapis.com", "" | "/v1" | "/v1beta") => "/v1beta/openai",
        ("openrouter.ai", "" | "/api" | "/v1") => "/api/v1",
        (_, "/api" | "/api/chat" | "/api/generate") if uri.port_u16() == Some(OLLAMA_PORT) => "/v1",
        (_, "" | "/v1/messages" | "/v1/responses" | "/v1/models") => "/v1",
        _ => path,
    }
}

/// Whether the host is this machine. Servers print `0.0.0.0` as their address, and people copy it.
pub(crate) fn is_loopback(host: &str) -> bool {
    match host.parse::<IpAddr>().map(|address| address.to_canonical()) {
        Ok(address) => address.is_loopback() || address.is_unspecified(),
        Err(_) => host.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
    }
}

/// Whether the host is on a private network, where model servers seldom have a certificate.
fn is_private(host: &str) -> bool {
    is_loopback(host)
        || match host.parse() {
            Ok(IpAddr::V4(address)) => address.is_private(),
            Ok(IpAddr::V6(address)) => address.is_unique_local(),
            Err(_) => {
                !host.contains('.') || host.ends_with(".local") || host.ends_with(".internal")
            }
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn base_urls_are_read_as_people_type_them() {
        let gemini = "https://generativelanguage.googleapis.com/v1beta/openai";
        for (typed, base) in [
            ("https://api.openai.com/v1", "https://api.openai.com/v1"),
            (" \"HTTPS://api.openai.com/v1/\"\r\n", "https://api.openai.com/v1"),
            ("api.openai.com", "https://api.openai.com/v1"),
            ("https://api.openai.com/v1//chat/completions/", "https://api.openai.com/v1"),
            ("https://api.anthropic.com/v1/messages", "https://api.anthropic.com/v1"),
            ("generativelanguage.googleapis.com/v1beta", gemini),
            (gemini, gemini),
            ("https://openrouter.ai", "https://openrouter.ai/api/v1"),
            ("localhost:11434/api/chat", "http://localhost:11434/v1"),
            ("[::1]:8080/#/chat", "http://[::1]:8080/v1"),
            ("192.168.1.9:8000", "http://192.168.1.9:8000/v1"),
            ("gpu-box:8000", "http://gpu-box:8000/v1"),
            ("llm.example.com:8000/team/a", "https://llm.example.com:8000/team/a"),
            ("https://example.com/chat/completions", "https://example.com"),
        ] {
            assert_eq!(Endpoint::parse(typed).unwrap().url, format!("{base}{CHAT_PATH}"));
        }
    }

    #[test]
    fn a_query_is_sent_but_not_shown() {
        let endpoint = Endpoint::parse("https://example.com/v1?api-version=1").unwrap();
        assert_eq!(endpoint.url, "https://example.com/v1/chat/completions?api-version=1");
        assert_eq!(endpoint.shown, "https://example.com/v1/chat/completions");
    }

    #[test]
    fn a_bad_url_is_refused_without_being_repeated() {
        for typed in
            ["", "/v1", ":80", "ftp://xyz", "xyz abc", "xyz:99999", "http:/xyz", "https://a:xyz@b"]
        {
            let message = Endpoint::parse(typed).err().expect(typed).to_string();
            assert!(message.starts_with("GATEWRIGHT_BASE_URL") && !message.contains("xyz"));
        }
    }
}
