//! Serves the page on loopback, and carries its calls to the functions of an [`Api`].
//!
//! It knows nothing of policies. It decides who may call, and how much at once.

mod admission;
mod api;
mod page;
mod respond;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use api::{Api, Reply, Run};

use crate::admission::Token;
use crate::respond::Responder;

/// How often the stop flag is looked at.
const TICK: Duration = Duration::from_millis(100);
/// How long cancelled runs have to clean up when the server stops.
const LAST_WAIT: Duration = Duration::from_secs(5);

pub struct Server {
    listener: TcpListener,
    token: Token,
}

impl Server {
    /// Port 0 takes any free one.
    pub fn bind(port: u16) -> io::Result<Self> {
        Ok(Self { listener: TcpListener::bind((Ipv4Addr::LOCALHOST, port))?, token: Token::new()? })
    }

    /// The page's address, with the token that its calls need.
    pub fn url(&self) -> io::Result<String> {
        Ok(format!("http://{}/?token={}", self.listener.local_addr()?, self.token.text()))
    }

    /// Serves until `stop` is set, then cancels the runs that are left and waits for them.
    pub fn serve<S: Send + Sync + 'static>(self, api: Api<S>, stop: &AtomicBool) -> io::Result<()> {
        let responder = Arc::new(Responder::new(api, self.token));
        let router = axum::Router::new()
            .fallback(move |request| async move { responder.respond(request).await });
        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            use axum::serve::ListenerExt;
            // An event is a small write, which must not wait for the next.
            let listener = tokio::net::TcpListener::from_std(self.listener)?
                .tap_io(|connection| drop(connection.set_nodelay(true)));
            tokio::spawn(axum::serve(listener, router).into_future());
            while !stop.load(Ordering::Relaxed) {
                tokio::time::sleep(TICK).await;
            }
            io::Result::Ok(())
        })?;
        // Dropping it drops every connection, which cancels its run. `shutdown_timeout` would wait first.
        let (done, ended) = std::sync::mpsc::channel::<()>();
        std::thread::Builder::new().spawn(move || drop((runtime, done)))?;
        let _ = ended.recv_timeout(LAST_WAIT);
        Ok(())
    }
}
