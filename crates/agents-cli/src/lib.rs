//! Everything that Gatewright knows about agents-cli.
