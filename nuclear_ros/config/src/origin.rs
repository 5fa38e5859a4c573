//! Where a value came from.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where a value came from. It prints as `config/walk.yaml line 7`, or as who set an override.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    place: Arc<Place>,
    line: Option<usize>,
}

#[derive(Debug, PartialEq, Eq)]
struct Place {
    rank: Rank,
    name: String,
    path: Option<PathBuf>,
}

/// Higher layers win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    /// What the struct makes of a key that nobody wrote.
    Struct,
    CompiledIn,
    Folder(usize),
    Override,
}

impl Origin {
    pub(crate) fn new(rank: Rank, name: impl Into<String>) -> Self {
        Self::of(rank, name.into(), None)
    }

    pub(crate) fn file(folder: usize, path: &Path) -> Self {
        let name = path.display().to_string();
        Self::of(Rank::Folder(folder), name, Some(path.to_owned()))
    }

    fn of(rank: Rank, name: String, path: Option<PathBuf>) -> Self {
        let place = Arc::new(Place { rank, name, path });
        Self { place, line: None }
    }

    pub(crate) fn at(&self, line: usize) -> Self {
        let (place, line) = (self.place.clone(), Some(line));
        Self { place, line }
    }

    pub(crate) fn rank(&self) -> Rank {
        self.place.rank
    }

    /// The file, unless the value is a default or an override.
    pub fn path(&self) -> Option<&Path> {
        self.place.path.as_deref()
    }

    /// The line of the file or of the compiled-in text, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Whether the value was given to [`Settings`](crate::Settings), and so hides any in a file.
    pub fn is_override(&self) -> bool {
        self.rank() == Rank::Override
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.place.name)?;
        self.line.map_or(Ok(()), |line| write!(f, " line {line}"))
    }
}
