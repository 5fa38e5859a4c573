//! The latest messages of one type, kept only if something reads them later.

use crate::Source;
use crate::sync::Mutex;
use crate::sync::atomic::{AtomicUsize, Ordering};
use std::collections::VecDeque;
use std::sync::Arc;

/// Messages, oldest first.
type Window<T> = VecDeque<Arc<T>>;

pub(crate) struct Store<T> {
    /// The most messages that any reader asked for.
    depth: AtomicUsize,
    windows: Mutex<Windows<T>>,
}

struct Windows<T> {
    all: Window<T>,
    /// Empty until a message comes from a named source, which in most plants is never.
    by_source: Vec<(Source, Window<T>)>,
}

impl<T> Store<T> {
    pub(super) fn new() -> Self {
        Self {
            depth: AtomicUsize::new(0),
            windows: Mutex::new(Windows::new()),
        }
    }

    pub(super) fn retain(&self, depth: usize) {
        self.depth.fetch_max(depth, Ordering::Relaxed);
    }

    #[inline]
    pub(super) fn write(&self, message: &Arc<T>, source: Source) {
        let depth = self.depth.load(Ordering::Relaxed);
        if depth > 0 {
            self.push(message, source, depth);
        }
    }

    #[inline(never)]
    fn push(&self, message: &Arc<T>, source: Source, depth: usize) {
        let evicted = self.windows.lock().push(message, source, depth);
        // Outside the lock: freeing a message may be slow, and runs the user's code.
        drop(evicted);
    }

    /// Shows `read` the messages that a reaction in `source` sees.
    pub(crate) fn read<R>(&self, source: Source, read: impl FnOnce(&Window<T>) -> R) -> R {
        let windows = self.windows.lock();
        if source == Source::NONE || windows.by_source.is_empty() {
            return read(&windows.all);
        }
        let own = windows.position(source);
        // The first window is that of the messages from no source.
        read(&windows.by_source[own.unwrap_or(0)].1)
    }

    pub(crate) fn newest_by_source(&self) -> Vec<(Source, Arc<T>)> {
        let windows = self.windows.lock();
        let newest = |source, window: &Window<T>| Some((source, window.back()?.clone()));
        if windows.by_source.is_empty() {
            return Vec::from_iter(newest(Source::NONE, &windows.all));
        }
        let sources = windows.by_source.iter();
        sources
            .filter_map(|(source, window)| newest(*source, window))
            .collect()
    }

    pub(super) fn close(&self) {
        self.depth.store(0, Ordering::Relaxed);
        let windows = std::mem::replace(&mut *self.windows.lock(), Windows::new());
        drop(windows);
    }
}

impl<T> Windows<T> {
    fn new() -> Self {
        Self {
            all: Window::new(),
            by_source: Vec::new(),
        }
    }

    fn position(&self, source: Source) -> Option<usize> {
        self.by_source.iter().position(|(own, _)| *own == source)
    }

    /// Returns the messages that no longer fit.
    fn push(&mut self, message: &Arc<T>, source: Source, depth: usize) -> [Option<Arc<T>>; 2] {
        let push = |window: &mut Window<T>| {
            let evicted = (window.len() >= depth).then(|| window.pop_front());
            window.push_back(message.clone());
            evicted.flatten()
        };
        if self.by_source.is_empty() {
            if source == Source::NONE {
                return [push(&mut self.all), None];
            }
            self.by_source.push((Source::NONE, self.all.clone()));
        }
        let own = self.position(source).unwrap_or_else(|| {
            self.by_source.push((source, Window::new()));
            self.by_source.len() - 1
        });
        [push(&mut self.all), push(&mut self.by_source[own].1)]
    }
}
