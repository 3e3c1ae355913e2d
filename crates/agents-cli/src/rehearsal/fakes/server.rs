//! One connection to the fakes: a stand-in program, or a client that takes us for its proxy.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use rustls::StreamOwned;
use serde_json::json;

use super::{Shared, UNKNOWN, api, grpc, tools};
use crate::rehearsal::report::Request;

const MAX_HEAD_BYTES: u64 = 64 << 10;
/// Agent Runtime gets the project's source inside one request.
const MAX_BODY_BYTES: u64 = 1 << 30;

struct Message {
    method: String,
    target: String,
    body: Vec<u8>,
}

pub fn serve(mut stream: TcpStream, shared: &Shared) -> io::Result<()> {
    let first = read(&mut stream)?;
    if first.target.strip_prefix('/') == Some(&shared.password) {
        let printed = tools::answer(serde_json::from_slice(&first.body)?, shared);
        return stream.write_all(&serde_json::to_vec(&printed)?);
    }
    if first.target.starts_with('/') {
        // Not a client of the proxy, so not part of the deploy.
        return Ok(());
    }
    if first.method != "CONNECT" {
        return respond(&mut stream, first, shared);
    }

    stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    let origin = format!("https://{}", first.target.trim_end_matches(":443"));
    let host = first.target.rsplit_once(':').map_or("", |(host, _)| host);
    let mut shake_hands = || {
        let mut tls = shared.authority.answer_as(host).map_err(io::Error::other)?;
        tls.complete_io(&mut stream).map(|_| tls)
    };
    let tls = shake_hands().inspect_err(|_| {
        // A client with its own list of authorities. Only the host can be told.
        shared
            .record(Request::Http { method: first.method, url: origin.clone(), body: None }, false);
    })?;
    let mut stream = StreamOwned::new(tls, stream);
    if stream.conn.alpn_protocol() == Some(b"h2") {
        return grpc::serve(&mut stream, &origin, shared);
    }
    let inner = read(&mut stream)?;
    respond(&mut stream, Message { target: origin + &inner.target, ..inner }, shared)?;
    stream.conn.send_close_notify();
    stream.flush()
}

fn read(stream: &mut impl Read) -> io::Result<Message> {
    let mut reader = BufReader::new(stream).take(MAX_HEAD_BYTES);
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        if reader.read_until(b'\n', &mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head).map_err(io::Error::other)?;
    let length = request
        .headers
        .iter()
        .find(|header| header.name.eq_ignore_ascii_case("content-length"))
        .and_then(|header| str::from_utf8(header.value).ok()?.parse().ok());
    reader.set_limit(length.unwrap_or(0).min(MAX_BODY_BYTES));
    let mut body = Vec::new();
    reader.read_to_end(&mut body)?;
    let text = |part: Option<&str>| part.unwrap_or_default().to_owned();
    Ok(Message { method: text(request.method), target: text(request.path), body })
}

fn respond(stream: &mut impl Write, message: Message, shared: &Shared) -> io::Result<()> {
    let Message { method, target: url, body } = message;
    let body = serde_json::from_slice(&body).ok();
    let answer = api::answer(&shared.cloud, &method, &url, body.as_ref());
    shared.record(Request::Http { method, url, body }, answer.is_some());
    // Google's libraries retry most server errors, but not this one.
    let refusal = json!({"error": {"code": 501, "status": "UNIMPLEMENTED", "message": UNKNOWN}});
    let (status, reply) = answer.unwrap_or((501, refusal));
    let reply = reply.to_string();
    let response = format!(
        "HTTP/1.1 {status} Rehearsed\r\nContent-Type: application/json\r\n\
         Content-Length: {}\r\nConnection: close\r\n\r\n{reply}",
        reply.len()
    );
    stream.write_all(response.as_bytes())
}
