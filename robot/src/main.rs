//! The `darwin` program.

fn main() {}
