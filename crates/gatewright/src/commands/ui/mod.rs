//! `gatewright ui`. Each route calls what the matching command calls.

mod consulting;
mod desk;
mod document;
mod drafts;
mod elsewhere;
mod folder;
mod handover;
mod history;
mod line_ends;
mod saving;
mod starters;
mod surroundings;
mod syncing;
mod text;
mod trying;
mod verdicts;

use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;
use gatewright_web::{Api, Run, Server};
use serde_json::{Value, json};

use self::desk::Desk;
use crate::exit::Exit;
use crate::interrupt::Interrupts;
use crate::judging::ScriptOptions;
use crate::model::ModelOptions;
use crate::output::{self, FAINT};
use crate::views;

#[derive(Args)]
pub struct Arguments {
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    scripts: ScriptOptions,
    #[command(flatten)]
    model: ModelOptions,
}

pub fn run(Arguments { port, scripts, model }: Arguments, json: bool) -> Result<Exit> {
    let port = port.unwrap_or_default();
    let server = Server::bind(port)
        .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
    let interrupts = Interrupts::while_working()?;
    let desk = Arc::new(Desk::new(scripts, model, interrupts.cancel())?);

    if json {
        output::json_line(&json!({"url": server.url()?}));
    } else {
        say!("{}", server.url()?);
    }
    note!("{FAINT}Open that address in a browser. Ctrl+C stops the server.{FAINT:#}");
    std::thread::scope(|scope| {
        scope.spawn(|| desk.warm_up());
        server.serve(api(Arc::clone(&desk)), interrupts.flag())
    })?;
    desk.close();
    Ok(Exit::DONE)
}

fn api(desk: Arc<Desk>) -> Api<Desk> {
    Api::new(desk)
        .call("status", surroundings::status)
        .call("workbench", surroundings::workbench)
        .call("models", surroundings::models)
        .call("phrasebook", surroundings::phrasebook)
        .call("suggest", surroundings::suggest)
        .call("sync", syncing::sync)
        .call("earlier", syncing::earlier)
        .call("choose", syncing::choose)
        .call("read", document::read)
        .call("draft", document::draft)
        .call("inherit", document::inherit)
        .call("remove", document::remove)
        .call("combine", document::combine)
        .call("changes", saving::changes)
        .call("save", saving::save)
        .call("history", history::history)
        .call("replay", history::replay)
        .call("check", trying::check)
        .call("keep", trying::keep)
        .call("forget", trying::forget)
        .call("download", handover::download)
        .run("install", concluded(surroundings::install))
        .run("consult", concluded(consulting::consult))
        .run("verify", concluded(verdicts::verify))
        .run("apply", concluded(handover::apply))
        .run("run", concluded(verdicts::run_case))
        .run("rehearse", concluded(verdicts::rehearse))
}

/// Ends a run with one `done` event, whatever happens.
fn concluded<T>(work: fn(&Desk, T, &Run) -> Result<Value>) -> impl Fn(&Desk, T, &Run) + Copy {
    move |desk, request, run| {
        let fields = work(desk, request, run).unwrap_or_else(|error| views::failure(&error));
        run.emit(&views::event("done", &fields));
    }
}
