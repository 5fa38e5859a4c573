//! Checks the files that a command line names, before any is opened.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{self, Path, PathBuf};

use super::command_line::{Command, CommandLine};
use crate::roles::Role;

/// Refuses a file that the command would not write, and one that is named for two purposes.
pub(super) fn check(line: &CommandLine) -> Result<(), String> {
    let record = ("--record", line.options.recording.file.as_ref());
    let report = ("--report", line.options.report.as_ref());
    let trace = ("--trace", line.trace.as_ref());
    let mut files = vec![record, report, trace];

    match &line.command {
        // These take a role's arguments, and write none of its files.
        Some(Command::Graph { .. } | Command::Config { .. } | Command::Guardian) => return Ok(()),
        Some(Command::Table(_) | Command::Info(_)) => refuse(&files, "this command only prints")?,
        Some(Command::Check(check)) => {
            refuse(&[record, trace], "a check is neither recorded nor traced")?;
            files.push(("--junit", check.junit.as_ref()));
        }
        Some(Command::Replay(replay)) => files.push(("replay", Some(&replay.file))),
        Some(Command::Run(Role::Match(_))) => {
            refuse(&[trace], "a match is five plants, and a trace follows one")?;
        }
        Some(Command::Run(Role::Vision(vision))) => {
            files.push(("--detections", vision.detections.as_ref()));
        }
        Some(Command::Run(_)) | None => {}
    }
    keep_apart(&files)
}

/// An argument, and its file if it was given.
type Named<'a> = (&'static str, Option<&'a PathBuf>);

fn refuse(files: &[Named], reason: &str) -> Result<(), String> {
    match files.iter().find(|(_, file)| file.is_some()) {
        Some((option, _)) => Err(format!("{reason}: leave out {option}")),
        None => Ok(()),
    }
}

fn keep_apart(files: &[Named]) -> Result<(), String> {
    let given = Vec::from_iter(files.iter().filter_map(|&(by, file)| Some((by, file?))));
    for (index, (second, file)) in given.iter().enumerate() {
        if let Some((first, _)) = given[..index].iter().find(|it| is_one_file(it.1, file)) {
            let file = file.display();
            return Err(format!(
                "{first} and {second} both name {file}: give each a file of its own"
            ));
        }
    }
    Ok(())
}

/// Whether two paths lead to one file, which need not exist yet. A device or a pipe may be shared.
fn is_one_file(first: &Path, second: &Path) -> bool {
    match (fs::metadata(first), fs::metadata(second)) {
        (Ok(a), Ok(b)) => a.is_file() && (a.dev(), a.ino()) == (b.dev(), b.ino()),
        (Err(_), Err(_)) => place_of(first).is_some_and(|it| Some(it) == place_of(second)),
        _ => false,
    }
}

/// Where a new file would be, with the links and `..` of its folder resolved.
fn place_of(file: &Path) -> Option<PathBuf> {
    let file = path::absolute(file).ok()?;
    Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?))
}
