//! A tool-calling conversation that hosts packages. It has no terminal of its own: it tells a
//! [`Front`] what happens, and asks it for approvals.

mod catalog;
mod chat;
mod front;
mod hooks;
mod models;
mod permissions;
mod results;
mod session;
mod tool_call;

pub use catalog::Catalog;
pub use front::{Answer, Event, Front, Span};
pub use models::{Models, PROVIDER_PREFIX};
pub use permissions::Mode;
pub use permissions::answers::Remembered;
pub use results::result_text;
pub use session::{Error, Session, Settings};
