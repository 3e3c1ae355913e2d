//! Serves an [`Executor`] over the Model Context Protocol, on standard input and output.

mod approval;
mod prompts;
mod server;

use std::io;
use std::sync::Arc;

use gatewright_executor::{Executor, Response, ToolSpec};
pub use prompts::Prompt;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

/// Serves until the client leaves or the process is told to stop, then ends the commands that
/// still run. At each request for prompts, `prompts` gets the active tools and gives them.
/// `observe` sees each response.
pub fn serve(
    executor: Executor,
    prompts: impl Fn(&[ToolSpec]) -> Vec<Prompt> + Send + Sync + 'static,
    observe: fn(&Response),
) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let server = server::Server::new(executor, Box::new(prompts), observe);
    let executor = Arc::clone(&server.executor);
    let served = runtime.block_on(async {
        tokio::select! {
            biased;
            stopped = stop_signal() => stopped,
            left = converse(server) => left,
        }
    });
    // Drops the open requests, which cancels them. A plain drop would wait on standard input.
    runtime.shutdown_background();
    // Waits until the cancelled calls have ended their commands.
    drop(executor.write());
    served
}

async fn converse(server: server::Server) -> io::Result<()> {
    match server.serve(rmcp::transport::stdio()).await {
        Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    }
}

#[cfg(unix)]
async fn stop_signal() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    tokio::select! {
        interrupted = tokio::signal::ctrl_c() => interrupted,
        _ = terminate.recv() => Ok(()),
        _ = hangup.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn stop_signal() -> io::Result<()> {
    tokio::signal::ctrl_c().await
}
