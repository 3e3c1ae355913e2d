//! Checks that a compiled policy is in force in a project.
