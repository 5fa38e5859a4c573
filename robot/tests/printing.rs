//! Runs the commands that print something and exit.

use std::path::Path;
use std::process::Command;

/// What `darwin` prints, or else logs, for a user whose `~/.config` is `home`.
pub(crate) fn printed(home: &Path, arguments: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_darwin"));
    command.current_dir(home).env("XDG_CONFIG_HOME", home);
    let output = command.args(arguments.split_whitespace()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    match output.status.success() {
        true => Ok(text(output.stdout)),
        false => Err(text(output.stderr)),
    }
}
