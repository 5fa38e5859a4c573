//! The latest messages of one type, kept only if something reads them later.
//!
//! It does not know the type, or compiling it would be most of what each message costs a build.

use super::listeners::Listeners;
use super::shelf::{Entries, Entry, Shelf};
use crate::extend::{AnyMessage, Shared, typed};
use crate::scheduler::Held;
use crate::sync::Mutex;
use crate::sync::atomic::{AtomicUsize, Ordering};
use crate::{Message, Source};
use std::collections::VecDeque;
use std::sync::Arc;

/// Messages, oldest first.
type Window = VecDeque<Shared>;

pub(crate) struct Store {
    /// The most messages that any reader asked for.
    depth: AtomicUsize,
    windows: Mutex<Windows>,
}

struct Windows {
    all: Window,
    /// Empty until a message comes from a named source, which in most plants is never.
    by_source: Vec<(Source, Window)>,
    /// What is older than the messages in the windows, if any was ever deferred.
    shelf: Shelf,
}

impl Store {
    pub(super) fn new() -> Self {
        Self {
            depth: AtomicUsize::new(0),
            windows: Mutex::new(Windows::new()),
        }
    }

    #[inline]
    pub(super) fn is_kept(&self) -> bool {
        self.depth.load(Ordering::Relaxed) > 0
    }

    pub(super) fn retain(&self, depth: usize) {
        self.depth.fetch_max(depth, Ordering::Relaxed);
    }

    /// Keeps the message if it is read later. Gives it back, unless it is kept and has no `listeners`.
    #[inline]
    pub(super) fn write<T: Message>(
        &self,
        message: Held<T>,
        source: Source,
        listeners: &Listeners,
    ) -> Option<Held<T>> {
        if !self.is_kept() {
            return Some(message);
        }
        let heard = self.push(Arc::<T>::from(message), source, listeners)?;
        Some(typed::<T>(heard).into())
    }

    fn push(&self, message: Shared, source: Source, listeners: &Listeners) -> Option<Shared> {
        let mut windows = self.windows.lock();
        // Asked under the lock, so a new listener that then reads the store misses no message.
        let copy = (!listeners.is_empty()).then(|| message.clone());
        let evicted = windows.push(message, source, self.depth.load(Ordering::Relaxed));
        // Freeing a message may be slow, and runs the user's code.
        drop(windows);
        drop(evicted);
        copy
    }

    pub(super) fn keeps_only_the_newest(&self) -> bool {
        self.depth.load(Ordering::Relaxed) == 1
    }

    /// Makes an unmade message the newest, unless the shelf is full.
    pub(crate) fn defer(&self, entry: Entry) -> bool {
        let mut windows = self.windows.lock();
        let emptied = windows.move_to_shelf(entry.source());
        let useless = windows.shelf.tidy();
        let has_room = windows.shelf.has_room();
        if has_room {
            windows.shelf.push(entry);
        }
        drop(windows);
        drop((emptied, useless));
        has_room
    }

    /// The newest message that a reaction in `source` sees.
    pub(crate) fn newest(&self, source: Source) -> Option<Shared> {
        self.read(source, |window| window.back().cloned())
    }

    /// Shows `read` the messages that a reaction in `source` sees.
    pub(crate) fn read<R>(&self, source: Source, read: impl FnOnce(&Window) -> R) -> R {
        let windows = self.windows.lock();
        let window = windows.seen_from(source);
        if !window.is_empty() || windows.shelf.is_empty() {
            return read(window);
        }
        drop(windows);
        read(&self.read_shelf(source))
    }

    #[cold]
    fn read_shelf(&self, source: Source) -> Window {
        let newest = match source {
            Source::NONE => self.newest_of(None),
            own => (self.newest_of(Some(own))).or_else(|| self.newest_of(Some(Source::NONE))),
        };
        Window::from_iter(newest)
    }

    /// The newest message of one source, or of all, which may have to be made first.
    fn newest_of(&self, source: Option<Source>) -> Option<Shared> {
        let windows = self.windows.lock();
        let stored = match source {
            Some(own) if !windows.by_source.is_empty() => {
                (windows.position(own)).and_then(|own| windows.by_source[own].1.back())
            }
            Some(Source::NONE) | None => windows.all.back(),
            Some(_) => None,
        };
        if stored.is_some() {
            return stored.cloned();
        }
        let entries = windows.shelf.of(source);
        drop(windows);
        self.make_newest(&entries)
    }

    fn make_newest(&self, entries: &Entries) -> Option<Shared> {
        let mut complaints = Vec::new();
        let mut newest_first = entries.iter().rev();
        let newest = newest_first.find_map(|entry| entry.make(&mut complaints));
        let useless = self.windows.lock().shelf.tidy();
        drop(useless);
        complaints.into_iter().for_each(|complain| complain());
        newest
    }

    pub(crate) fn newest_by_source(&self) -> Vec<(Source, Shared)> {
        let windows = self.windows.lock();
        if windows.shelf.is_empty() {
            return windows.newest_by_source();
        }
        let mut sources = Vec::from_iter(windows.by_source.iter().map(|(source, _)| *source));
        drop(windows);
        if sources.is_empty() {
            sources.push(Source::NONE);
        }
        let newest = |source| Some((source, self.newest_of(Some(source))?));
        sources.into_iter().filter_map(newest).collect()
    }

    pub(super) fn newest_of_each_source(&self) -> Vec<AnyMessage> {
        let newest = self.newest_by_source().into_iter();
        Vec::from_iter(newest.map(|(source, message)| AnyMessage { message, source }))
    }

    pub(super) fn close(&self) {
        self.depth.store(0, Ordering::Relaxed);
        let windows = std::mem::replace(&mut *self.windows.lock(), Windows::new());
        drop(windows);
    }
}

impl Windows {
    fn new() -> Self {
        Self {
            all: Window::new(),
            by_source: Vec::new(),
            shelf: Shelf::new(),
        }
    }

    #[inline]
    fn seen_from(&self, source: Source) -> &Window {
        if source == Source::NONE || self.by_source.is_empty() {
            return &self.all;
        }
        // The first window is that of the messages from no source.
        &self.by_source[self.position(source).unwrap_or(0)].1
    }

    fn position(&self, source: Source) -> Option<usize> {
        self.by_source.iter().position(|(own, _)| *own == source)
    }

    fn newest_by_source(&self) -> Vec<(Source, Shared)> {
        let newest = |source, window: &Window| Some((source, window.back()?.clone()));
        if self.by_source.is_empty() {
            return Vec::from_iter(newest(Source::NONE, &self.all));
        }
        let sources = self.by_source.iter();
        sources
            .filter_map(|(source, window)| newest(*source, window))
            .collect()
    }

    /// Shelves the newest of each source, and leaves `source` with a window of its own. Returns what
    /// the windows held, which are all empty now.
    fn move_to_shelf(&mut self, source: Source) -> Vec<Shared> {
        let mut newest = self.newest_by_source();
        let last = self.all.back();
        newest.sort_by_key(|(_, message)| last.is_some_and(|last| Arc::ptr_eq(last, message)));
        for (source, message) in newest {
            self.shelf.push(Entry::made(source, message));
        }
        if source != Source::NONE && self.position(source).is_none() {
            if self.by_source.is_empty() {
                self.by_source.push((Source::NONE, Window::new()));
            }
            self.by_source.push((source, Window::new()));
        }
        let windows = self.by_source.iter_mut().map(|(_, window)| window);
        let windows = windows.chain([&mut self.all]);
        windows.flat_map(|window| window.drain(..)).collect()
    }

    /// Returns the messages that no longer fit.
    fn push(&mut self, message: Shared, source: Source, depth: usize) -> [Option<Shared>; 2] {
        let push = |window: &mut Window, message| {
            let evicted = (window.len() >= depth).then(|| window.pop_front());
            window.push_back(message);
            evicted.flatten()
        };
        if self.by_source.is_empty() {
            if source == Source::NONE {
                return [push(&mut self.all, message), None];
            }
            self.by_source.push((Source::NONE, self.all.clone()));
        }
        let own = self.position(source).unwrap_or_else(|| {
            self.by_source.push((source, Window::new()));
            self.by_source.len() - 1
        });
        [
            push(&mut self.all, message.clone()),
            push(&mut self.by_source[own].1, message),
        ]
    }
}
