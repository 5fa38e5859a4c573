//! Where lines go: the console, a file, and listeners.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::backlog::Backlog;
use super::{LogLevel, LogLine};
use crate::Error;

pub(super) type Listener = dyn Fn(&LogLine) + Send + Sync;

#[derive(Clone)]
pub(super) struct Outputs {
    pub(super) console: bool,
    colour: bool,
    pub(super) backlog: Option<Backlog>,
    pub(super) file: Option<Arc<LogFile>>,
    pub(super) listeners: Vec<Arc<Listener>>,
}

impl Default for Outputs {
    fn default() -> Self {
        let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Self {
            console: true,
            colour: wants_colour && io::stderr().is_terminal(),
            backlog: None,
            file: None,
            listeners: Vec::new(),
        }
    }
}

impl Outputs {
    pub(super) fn write(&self, line: &LogLine) {
        self.listeners.iter().for_each(|listener| listener(line));
        if self.console {
            self.print(match colour_of(line.level).filter(|_| self.colour) {
                Some(colour) => format!("\x1b[{colour}m{line}\x1b[0m\n"),
                None => format!("{line}\n"),
            });
        }
        if let Some(error) = self.file.as_ref().and_then(|file| file.append(line)) {
            self.print(format!("{error}\n"));
        }
    }

    fn print(&self, text: String) {
        match &self.backlog {
            Some(backlog) => backlog.offer(text),
            None => print(&text),
        }
    }
}

fn colour_of(level: LogLevel) -> Option<u8> {
    match level {
        LogLevel::Error => Some(31),
        LogLevel::Warn => Some(33),
        LogLevel::Debug | LogLevel::Trace => Some(32),
        LogLevel::Off | LogLevel::Info => None,
    }
}

/// A closed pipe is no reason to stop a robot, and there is nowhere to report it.
pub(super) fn print(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

pub(super) struct LogFile {
    file: File,
    path: PathBuf,
    is_failing: AtomicBool,
}

impl LogFile {
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let file = File::options().create(true).append(true).open(path);
        Ok(Self {
            file: file.map_err(|cause| cannot_write(path, cause))?,
            path: path.to_owned(),
            is_failing: AtomicBool::new(false),
        })
    }

    /// Gives the first error of a run of them.
    fn append(&self, line: &LogLine) -> Option<Error> {
        let written = (&self.file).write_all(format!("{line}\n").as_bytes());
        let was_failing = self.is_failing.swap(written.is_err(), Relaxed);
        let cause = written.err().filter(|_| !was_failing)?;
        Some(cannot_write(&self.path, cause))
    }
}

fn cannot_write(path: &Path, cause: io::Error) -> Error {
    let what = format!("the log {}", path.display());
    Error::Write { what, cause }
}
