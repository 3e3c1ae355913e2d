//! Reads a shell command and rates its risk.
