//! The end of the log. It is kept with no browser open, since one is opened after things go wrong.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use nuclear_ros_observe::{LogLine, LogListener, Logger};

const MAX_LINES: usize = 500;

/// Lines are numbered from 1.
type Numbered = (u64, Arc<LogLine>);

pub(crate) struct Journal {
    lines: Arc<Mutex<VecDeque<Numbered>>>,
    _listener: LogListener,
}

impl Journal {
    pub(crate) fn keep(logger: &Logger) -> Self {
        let lines = Arc::<Mutex<VecDeque<Numbered>>>::default();
        let kept = lines.clone();
        let _listener = logger.listen(move |line| {
            let line = Arc::new(line.clone());
            let mut lines = kept.lock().unwrap_or_else(PoisonError::into_inner);
            let number = lines.back().map_or(1, |(last, _)| last + 1);
            if lines.len() == MAX_LINES {
                lines.pop_front();
            }
            lines.push_back((number, line));
        });
        Self { lines, _listener }
    }

    /// The lines that follow line `seen`.
    pub(crate) fn after(&self, seen: u64) -> Vec<Numbered> {
        let lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        let first = lines.partition_point(|(number, _)| *number <= seen);
        lines.range(first..).cloned().collect()
    }
}
