//! The status line and the help line.

use anstyle::{AnsiColor, Style};
use gatewright_runtime::registrations::{Colour, Line, Registrations, Segment};
use gatewright_session::{Mode, Session};

use super::console;
use crate::output::{FAINT, count, one_line};

pub fn both(session: &Session) -> String {
    let lines = [status(session), help(session)];
    lines.into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

fn status(session: &Session) -> String {
    let mode = match session.mode() {
        Mode::Ask => "",
        Mode::Unrestricted => "unrestricted",
        Mode::Restricted => "restricted",
    };
    let used = Some(session.used()).filter(|used| *used != Default::default());
    let defaults = vec![
        ("status", count(session.catalog.registry().active().count(), "package")),
        ("agent", session.catalog.agent().map(|name| format!("agent {name}")).unwrap_or_default()),
        ("mode", mode.to_owned()),
        ("metrics", used.map(|used| used.to_string()).unwrap_or_default()),
    ];
    render(session, defaults, |all| &all.status_lines)
}

pub fn help(session: &Session) -> String {
    let defaults = vec![
        ("provider", session.model_name().unwrap_or_else(|_| "no model".to_owned())),
        ("command-hint", "/help for commands, $ for skills, ctrl+d to leave".to_owned()),
    ];
    render(session, defaults, |all| &all.help_lines)
}

fn render(
    session: &Session,
    defaults: Vec<(&str, String)>,
    added: fn(&Registrations) -> &Vec<Line>,
) -> String {
    let additions: Vec<&Line> = session.host.registered().flat_map(|(_, all)| added(all)).collect();
    let Line { segments, separator, .. } = Line::merge(defaults, &additions);
    let paint = |Segment { text, colour, .. }: Segment| {
        let style = if console::has_colour() { style(colour) } else { Style::new() };
        format!("{style}{}{style:#}", one_line(&text))
    };
    segments
        .into_iter()
        .map(paint)
        .collect::<Vec<_>>()
        .join(&one_line(separator.as_deref().unwrap_or(" · ")))
}

fn style(colour: Colour) -> Style {
    match colour {
        Colour::Text => Style::new(),
        Colour::Muted | Colour::Dim => FAINT,
        Colour::Accent => AnsiColor::Cyan.on_default(),
        Colour::Success => AnsiColor::Green.on_default(),
        Colour::Warning => AnsiColor::Yellow.on_default(),
        Colour::Error => AnsiColor::Red.on_default(),
    }
}
