//! The `toggles` program.

fn main() {}
