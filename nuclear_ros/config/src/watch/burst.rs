//! Decides when an editor has finished saving.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// How long files must be left alone before they are read.
const QUIET: Duration = Duration::from_millis(50);
/// The same, while one is missing or empty: that is how most saves begin.
const GRACE: Duration = Duration::from_millis(500);
/// How long a writer that keeps its file open, or never rests, can put the reading off.
const PATIENCE: Duration = Duration::from_secs(5);

/// The events since the files were last read.
pub(super) struct Burst {
    first: Instant,
    last: Instant,
    touched: HashSet<PathBuf>,
    open: HashSet<PathBuf>,
}

impl Burst {
    pub(super) fn new() -> Self {
        let now = Instant::now();
        let (touched, open) = Default::default();
        Self {
            first: now,
            last: now,
            touched,
            open,
        }
    }

    /// Notes an event, and whether it shows that a writer has the file open or has let go of it.
    pub(super) fn note(&mut self, path: PathBuf, is_open: Option<bool>) {
        self.last = Instant::now();
        match is_open {
            Some(true) => _ = self.open.insert(path.clone()),
            Some(false) => _ = self.open.remove(&path),
            None => {}
        }
        self.touched.insert(path);
    }

    pub(super) fn is_overdue(&self) -> bool {
        self.first.elapsed() >= PATIENCE
    }

    /// How much longer to wait, if nothing more happens.
    pub(super) fn time_left(&self) -> Duration {
        let rest = if !self.open.is_empty() {
            PATIENCE
        } else if self
            .touched
            .iter()
            .any(|path| !path.exists() || is_empty_file(path))
        {
            GRACE
        } else {
            QUIET
        };
        let end = (self.last + rest).min(self.first + PATIENCE);
        end.saturating_duration_since(Instant::now())
    }
}

pub(super) fn is_empty_file(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == 0)
}
