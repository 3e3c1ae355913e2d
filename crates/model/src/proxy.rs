//! Picks the proxy for an endpoint. ureq's own choice ignores the scheme and proxies loopback.

use ureq::Proxy;

use crate::Error;
use crate::endpoint::{Endpoint, is_loopback};

/// Looks up an environment variable.
pub(crate) type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

pub(crate) fn choose(endpoint: &Endpoint, variables: Variables) -> Result<Option<Proxy>, Error> {
    let setting = |name: &str| {
        [name.to_owned(), name.to_uppercase()].into_iter().find_map(|name| {
            let value = variables(&name)?.trim().to_owned();
            (!value.is_empty()).then_some((name, value))
        })
    };
    let exempt = setting("no_proxy").is_some_and(|(_, list)| is_listed(&endpoint.host, &list));
    if exempt || is_loopback(&endpoint.host) {
        return Ok(None);
    }
    let chosen = setting(&format!("{}_proxy", endpoint.scheme)).or_else(|| setting("all_proxy"));
    let Some((name, value)) = chosen else { return Ok(None) };
    Proxy::new(&value).map(Some).map_err(|_| {
        Error::Setting(format!("{name} is not a proxy's URL; write it like http://proxy:3128"))
    })
}

fn is_listed(host: &str, list: &str) -> bool {
    list.to_ascii_lowercase().split([',', ' ']).any(|entry| {
        let domain = entry.trim_start_matches(['*', '.']).trim_matches(['[', ']']);
        let is_below = !domain.is_empty() && host.ends_with(&format!(".{domain}"));
        entry == "*" || host == domain || is_below
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn proxy_for(url: &str, settings: &[(&str, &str)]) -> Result<Option<String>, Error> {
        let variables = |name: &str| {
            settings.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string())
        };
        Ok(choose(&Endpoint::parse(url)?, &variables)?.map(|proxy| proxy.host().to_owned()))
    }

    #[test]
    fn the_scheme_picks_the_proxy_and_exempt_hosts_get_none() {
        let settings = [
            ("HTTPS_PROXY", "http://secure:1"),
            ("http_proxy", ""),
            ("all_proxy", "socks5h://other:1"),
            ("NO_PROXY", "corp.example, *.lab.example,"),
        ];
        for (url, proxy) in [
            ("https://example.com", Some("secure")),
            ("http://example.com", Some("other")),
            ("https://notcorp.example", Some("secure")),
            ("https://localhost.example.com", Some("secure")),
            ("https://llm.corp.example", None),
            ("https://a.lab.example", None),
            ("https://LOCALHOST:1", None),
            ("127.0.0.2:1", None),
            ("0.0.0.0:1", None),
            ("[::1]:1", None),
        ] {
            assert_eq!(proxy_for(url, &settings).unwrap().as_deref(), proxy, "{url}");
        }
    }

    #[test]
    fn a_bad_proxy_is_named_and_not_bypassed() {
        let error = proxy_for("example.com", &[("HTTPS_PROXY", "ftp://a:secret@b")]).unwrap_err();
        assert!(error.to_string().starts_with("HTTPS_PROXY is not"));
    }
}
