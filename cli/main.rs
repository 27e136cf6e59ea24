//! The `evenboard` command.
fn main() {}
