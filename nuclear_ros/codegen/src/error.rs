//! What went wrong, and where.

use std::fmt;
use std::path::{Path, PathBuf};

/// A fault in an interface file, or a failure to read or write one.
///
/// It prints as `msg/Ball.msg:7: cause`. `Debug` prints the same, as that is what Cargo shows
/// when a build script's `main` returns an error.
pub struct Error {
    file: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl Error {
    pub(crate) fn in_file(file: &Path, cause: impl fmt::Display) -> Self {
        Self {
            file: file.to_owned(),
            line: None,
            cause: cause.to_string(),
        }
    }

    pub(crate) fn at_line(file: &Path, line: usize, cause: impl fmt::Display) -> Self {
        Self {
            line: Some(line),
            ..Self::in_file(file, cause)
        }
    }

    /// The file or folder at fault.
    pub fn path(&self) -> &Path {
        &self.file
    }

    /// The line at fault, counting from 1, unless the fault is the whole file's.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Quotes a user's text in a cause: cut short, and with invisible characters spelled out.
pub(crate) fn quoted(text: &str) -> String {
    let mut characters = text.chars();
    let mut shown = String::new();
    for character in characters.by_ref().take(80) {
        match character {
            '"' | '\'' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    let ellipsis = if characters.next().is_some() {
        "…"
    } else {
        ""
    };
    format!("`{shown}{ellipsis}`")
}
