//! Readers of all but shell: task runners' files, patches, and code that is cut into lists of words.

pub mod just;
pub mod make;
pub mod patch;
pub mod recipe;
pub mod script;
pub mod sql;
pub mod windows;
