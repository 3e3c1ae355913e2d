//! Lets packages' keys end the line being edited.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gatewright_runtime::registrations::{Key, Keybinding, When};
use rustyline::{
    Cmd, ConditionalEventHandler, Event, EventContext, KeyCode, KeyEvent, Modifiers, RepeatCount,
};

/// Clones share one state.
#[derive(Clone, Default)]
pub struct Keys(Arc<Mutex<State>>);

#[derive(Default)]
pub struct State {
    pub bindings: Vec<Keybinding>,
    /// The command of the key that ended the line.
    pub pressed: Option<String>,
}

impl Keys {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ConditionalEventHandler for Keys {
    fn handle(
        &self,
        event: &Event,
        _: RepeatCount,
        _: bool,
        context: &EventContext,
    ) -> Option<Cmd> {
        let (typed, mut state) = (KeyEvent::normalize(*event.get(0)?), self.state());
        let applies = |binding: &&Keybinding| {
            as_typed(&binding.key) == Some(typed)
                && (binding.when == When::Always || context.line().is_empty())
        };
        state.pressed = Some(state.bindings.iter().find(applies)?.command.clone());
        Some(Cmd::AcceptLine)
    }
}

/// What a terminal sends for a key. `None` where that cannot be told from a key that the prompt
/// needs: Ctrl+Shift+C arrives as Ctrl+C, and Ctrl+J as a line feed.
fn as_typed(key: &Key) -> Option<KeyEvent> {
    let mut held = Modifiers::NONE;
    held.set(Modifiers::CTRL, key.ctrl);
    held.set(Modifiers::ALT, key.alt);
    held.set(Modifiers::SHIFT, key.shift);
    let code = match key.name.as_str() {
        "up" => KeyCode::Up,
        "down" => KeyCode::Down,
        "left" => KeyCode::Left,
        "right" => KeyCode::Right,
        "tab" => KeyCode::Tab,
        "space" => KeyCode::Char(if key.ctrl { '@' } else { ' ' }),
        "c" | "d" | "j" if key.ctrl && !key.alt => return None,
        name if name.len() > 1 => KeyCode::F(name.trim_start_matches('f').parse().ok()?),
        name => KeyCode::Char(
            if key.shift { name.to_uppercase() } else { name.to_owned() }.parse().ok()?,
        ),
    };
    Some(KeyEvent::normalize(KeyEvent(code, held)))
}
