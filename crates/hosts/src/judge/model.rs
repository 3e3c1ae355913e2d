//! A scripted model on loopback, which asks for one tool call a reply.

use std::io;

use serde_json::Value;
use tiny_http::{Header, Response, Server};

use super::dialects;
use crate::Host;

pub struct Model {
    server: Server,
    pub port: u16,
}

impl Model {
    pub fn start() -> io::Result<Self> {
        let server = Server::http("127.0.0.1:0").map_err(io::Error::other)?;
        let port = server.server_addr().to_ip().map_or(0, |address| address.port());
        Ok(Self { server, port })
    }

    /// Answers the host while `turn` runs. Also gives what the host reported of each call.
    pub fn during<T>(
        &self,
        host: Host,
        calls: &[(&str, Value)],
        turn: impl FnOnce() -> T,
    ) -> (T, Vec<String>) {
        std::thread::scope(|scope| {
            let serving = scope.spawn(|| self.serve(host, calls));
            let ended = turn();
            self.server.unblock();
            (ended, serving.join().unwrap_or_default())
        })
    }

    fn serve(&self, host: Host, calls: &[(&str, Value)]) -> Vec<String> {
        let mut results = Vec::new();
        for mut request in self.server.incoming_requests() {
            let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
            // Hosts also ask for titles and summaries, without offering tools.
            let is_turn =
                body.get("tools").and_then(Value::as_array).is_some_and(|tools| !tools.is_empty());
            let call = calls.get(results.len()).filter(|_| is_turn);
            results.extend(is_turn.then(|| dialects::last_result(host, &body)));
            let line = |event: &Value| {
                let name = event
                    .get("type")
                    .and_then(Value::as_str)
                    .map(|name| format!("event: {name}\n"));
                format!("{}data: {event}\n\n", name.unwrap_or_default())
            };
            let mut stream: String =
                dialects::events(host, call, results.len()).iter().map(line).collect();
            stream.push_str(if host == Host::Autohand { "data: [DONE]\n\n" } else { "" });
            let mut response = Response::from_string(stream);
            if let Ok(header) = Header::from_bytes("Content-Type", "text/event-stream") {
                response.add_header(header);
            }
            // A host that hangs up shows in its own exit code.
            let _ = request.respond(response);
        }
        // The first request comes before any call.
        results.into_iter().skip(1).collect()
    }
}
