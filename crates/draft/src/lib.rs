//! Turns a Markdown policy into rules.
