//! Cuts code in other languages than shell into lists of words that patterns can match.

pub mod patch;
pub mod script;
pub mod sql;
pub mod windows;
