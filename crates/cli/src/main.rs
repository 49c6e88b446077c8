//! The `spelld` command.

fn main() {}
