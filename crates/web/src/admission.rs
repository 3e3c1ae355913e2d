//! Who may call. The API starts processes, and any site that the user visits can send it requests.

use std::io;

use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use subtle::ConstantTimeEq;

pub struct Token(String);

impl Token {
    pub fn new() -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(io::Error::other)?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// Whether the request has it as a bearer token, or in its query.
    pub fn is_in(&self, request: &Parts) -> bool {
        let bearer = request.headers.get(AUTHORIZATION).and_then(|value| {
            let (scheme, token) = value.to_str().ok()?.split_once(' ')?;
            scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
        });
        let query = request.uri.query().unwrap_or_default().split('&');
        let mut given = query.filter_map(|pair| pair.strip_prefix("token=")).chain(bearer);
        given.any(|given| given.as_bytes().ct_eq(self.0.as_bytes()).into())
    }
}

/// Whether the request is addressed to this machine, and comes from this page or from no page.
/// Any port will do, so that the page works through `ssh -L`.
pub fn is_local(request: &Parts) -> bool {
    let Some(host) = request.headers.get(HOST).and_then(|host| host.to_str().ok()) else {
        return false;
    };
    let is_loopback = host.parse::<Authority>().is_ok_and(|authority| {
        ["127.0.0.1", "localhost"].iter().any(|name| authority.host().eq_ignore_ascii_case(name))
    });
    let own = format!("http://{host}");
    is_loopback && request.headers.get_all(ORIGIN).iter().all(|origin| *origin == own)
}
