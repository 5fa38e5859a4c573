//! The `darwin` program. docs/darwin.md describes its command line.

fn main() -> std::process::ExitCode {
    darwin::program::main()
}
