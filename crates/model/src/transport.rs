//! One HTTP exchange with the endpoint.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde_json::Value;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, RequestBuilder, http};

use crate::endpoint::Endpoint;
use crate::key::{quote, without_key};
use crate::proxy::{self, Variables};
use crate::{ApiKey, Error};

const LARGEST_REPLY: u64 = 8 << 20;
/// A stream spends a few hundred bytes on each token.
const LARGEST_STREAM: u64 = 64 << 20;
const CONNECT_LIMIT: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub(crate) struct Transport {
    agent: Agent,
    endpoint: Endpoint,
    pub key: Option<ApiKey>,
    pub time_limit: Duration,
}

pub(crate) struct Response {
    pub status: u16,
    pub retry_after: Option<Duration>,
    /// A body that is not JSON is held as a string.
    pub body: Value,
}

/// A response whose body has not been read yet.
pub(crate) struct Opened {
    pub status: u16,
    retry_after: Option<Duration>,
    pub body: Box<dyn BufRead>,
}

impl Transport {
    pub fn new(
        endpoint: Endpoint,
        key: Option<ApiKey>,
        time_limit: Duration,
        variables: Variables,
    ) -> Result<Self, Error> {
        #[expect(
            deprecated,
            reason = "ring has no post-quantum key exchange, but is light to build"
        )]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(provider));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy::choose(&endpoint, variables)?)
            .user_agent(concat!("gatewright/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            // Neither the key nor the policy goes to an address that the user did not give.
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_LIMIT));
        Ok(Self { agent: config.build().into(), endpoint, key, time_limit })
    }

    pub fn post(&self, body: &Value) -> Result<Response, Error> {
        self.finish(self.open(body, LARGEST_REPLY)?, Vec::new())
    }

    pub fn open_stream(&self, body: &Value) -> Result<Opened, Error> {
        self.open(body, LARGEST_STREAM)
    }

    pub fn get_models(&self) -> Result<Response, Error> {
        let send = |request: RequestBuilder<_>| {
            self.finish(self.opened(request.call(), LARGEST_REPLY)?, Vec::new())
        };
        let request = || self.agent.get(self.endpoint.models_url());
        let listing = send(self.prepared(request(), CONNECT_LIMIT))?;
        match &self.key {
            // Anthropic's chat endpoint takes a bearer key, and its list of models does not.
            Some(key) if matches!(listing.status, 400 | 401) => {
                let request = request()
                    .header("x-api-key", key.for_a_header())
                    .header("anthropic-version", "2023-06-01");
                let second = send(request.config().timeout_global(Some(CONNECT_LIMIT)).build());
                Ok(second.ok().filter(|second| second.status == 200).unwrap_or(listing))
            }
            _ => Ok(listing),
        }
    }

    fn open(&self, body: &Value, limit: u64) -> Result<Opened, Error> {
        let request = self.agent.post(&self.endpoint.url).content_type("application/json");
        self.opened(self.prepared(request, self.time_limit).send(body.to_string()), limit)
    }

    fn prepared<B>(&self, mut request: RequestBuilder<B>, limit: Duration) -> RequestBuilder<B> {
        if let Some(key) = &self.key {
            request = request.header("authorization", format!("Bearer {}", key.for_a_header()));
        }
        request.config().timeout_global(Some(limit)).build()
    }

    fn opened(
        &self,
        sent: Result<http::Response<Body>, ureq::Error>,
        limit: u64,
    ) -> Result<Opened, Error> {
        let response = sent.map_err(|error| self.explain(error))?;
        let header = |name: &str| response.headers().get(name)?.to_str().ok();
        if response.status().is_redirection()
            && let Some(location) = header("location")
        {
            let location = location.split('?').next().unwrap_or_default();
            return Err(Error::Redirected { location: self.quote(location) });
        }
        let retry_after = header("retry-after").and_then(parse_retry_after);
        let status = response.status().as_u16();
        let reader = response.into_body().into_with_config().limit(limit).reader();
        Ok(Opened { status, retry_after, body: Box::new(BufReader::new(reader)) })
    }

    /// Reads the rest of a body, of which `bytes` is the start.
    pub fn finish(&self, mut opened: Opened, mut bytes: Vec<u8>) -> Result<Response, Error> {
        opened.body.read_to_end(&mut bytes).map_err(|error| self.explain_read(error))?;
        let text = String::from_utf8_lossy(&bytes);
        let body = serde_json::from_str(&text).unwrap_or_else(|_| text.into());
        Ok(Response { status: opened.status, retry_after: opened.retry_after, body })
    }

    pub fn explain_read(&self, error: io::Error) -> Error {
        self.explain(error.into())
    }

    /// Outside text as it may be shown.
    pub fn quote(&self, text: &str) -> String {
        quote(text, self.key.as_ref())
    }

    /// The endpoint's address as it may be shown.
    pub fn url(&self) -> String {
        self.without_key(&self.endpoint.shown)
    }

    /// A setting or an answer, changed only where it holds the key.
    pub fn without_key(&self, text: &str) -> String {
        without_key(text, self.key.as_ref())
    }

    fn explain(&self, error: ureq::Error) -> Error {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        let cause = match error {
            ureq::Error::Timeout(ureq::Timeout::Connect) => "the connection timed out".to_owned(),
            ureq::Error::Timeout(_) => return Error::TimedOut { limit: self.time_limit },
            ureq::Error::BodyExceedsLimit(limit_bytes) => return Error::TooLarge { limit_bytes },
            ureq::Error::Io(cause) => match cause.kind() {
                BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof => {
                    let said = "the connection was dropped".to_owned();
                    return Error::Unavailable { retry_after: None, said };
                }
                _ => cause.to_string(),
            },
            other => other.to_string(),
        };
        let hint = if cause.contains("UnknownIssuer") {
            " (for a private authority, set SSL_CERT_FILE)"
        } else if cause.contains("corrupt message") {
            " (the server may speak http://, not https://)"
        } else {
            ""
        };
        let mut url = self.url();
        if let Some(proxy) = self.agent.config().proxy() {
            url += &format!(" through the proxy {}:{}", proxy.host(), proxy.port());
        }
        Error::Unreachable { url, cause: self.quote(&cause) + hint }
    }
}

/// `Retry-After` is a number of seconds or a date.
fn parse_retry_after(value: &str) -> Option<Duration> {
    parse_seconds(value).or_else(|| {
        let date = httpdate::parse_http_date(value).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    })
}

pub(crate) fn parse_seconds(value: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(value.trim_end_matches('s').parse().ok()?).ok()
}
