//! Systems with no sandbox yet, macOS and Windows among them.

use std::io;

use super::{Confinement, Sandbox};

pub fn restrict_this_thread(_: &Sandbox) -> io::Result<Confinement> {
    Ok(Confinement::NONE)
}

pub fn probe() -> Confinement {
    Confinement::NONE
}
