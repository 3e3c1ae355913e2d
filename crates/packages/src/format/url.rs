//! Tells an absolute URL from other text. The address is never used, so a full parser, with the
//! Unicode tables that it would add to every start of the binary, is not worth having.

use super::text;

/// The schemes that always have a host.
const WEB_SCHEMES: [&str; 5] = ["http", "https", "ftp", "ws", "wss"];

pub fn is_absolute(address: &str) -> bool {
    let address = address.to_ascii_lowercase();
    let Some((scheme, rest)) = address.split_once(':') else { return false };
    if !text::starts_with_letter(scheme) || !text::is_lowercase_word(scheme, "+-.") {
        return false;
    }
    let needs_host = WEB_SCHEMES.contains(&scheme);
    let rest = match rest.strip_prefix("//") {
        _ if needs_host => rest.trim_start_matches(['/', '\\']),
        Some(rest) => rest,
        None => return true,
    };
    let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or_default();
    let server = authority.rsplit('@').next().unwrap_or_default();
    let (host, port) =
        server.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).unwrap_or((server, ""));
    let is_host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(literal) => literal.parse::<std::net::Ipv6Addr>().is_ok(),
        None if host.is_empty() => !needs_host,
        None => !host.contains([' ', '<', '>', '^', '|', '[', ']', ':', '\0']),
    };
    is_host && (port.is_empty() || port.parse::<u16>().is_ok())
}
