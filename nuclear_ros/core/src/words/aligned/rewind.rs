//! Hides the messages from before a jump back in time, whose stamps are of another time line.
//!
//! They stay in the store, since a map or a calibration is still a good `With` after the jump.

use crate::extend::{History, Retained};
use crate::sync::Mutex;
use crate::time::Rewind;
use crate::{Clock, Message, Source};
use std::sync::{Arc, Weak};

pub(super) struct SinceRewind<T> {
    history: History<T>,
    /// How many to show. The history may hold more, for another reader.
    depth: usize,
    /// Each source's newest message at the last jump. Weak, which keeps its address from reuse.
    boundaries: Mutex<Vec<Weak<T>>>,
}

impl<T: Message> SinceRewind<T> {
    pub(super) fn new(history: History<T>, depth: usize, clock: &Clock) -> Arc<Self> {
        let boundaries = Mutex::default();
        let this = Arc::new(Self {
            history,
            depth,
            boundaries,
        });
        clock.on_rewind(Arc::<Self>::downgrade(&this));
        this
    }

    /// As [`History::inspect`].
    pub(super) fn inspect<R>(&self, source: Source, look: impl FnOnce(Retained<'_, T>) -> R) -> R {
        self.history.inspect(source, |messages| {
            let boundaries = self.boundaries.lock();
            let position = |boundary: &Weak<T>| {
                (messages.clone()).rposition(|message| std::ptr::eq(&*message, boundary.as_ptr()))
            };
            let alive = boundaries.iter().filter(|it| it.strong_count() > 0);
            let hidden = alive.filter_map(position).max().map_or(0, |last| last + 1);
            let shown = (messages.len() - hidden).min(self.depth);
            look(messages.newest(shown))
        })
    }
}

impl<T: Message> Rewind for SinceRewind<T> {
    fn rewind(&self) {
        let newest = self.history.newest_by_source();
        let boundaries = newest.iter().map(|(_, message)| Arc::downgrade(message));
        *self.boundaries.lock() = boundaries.collect();
    }
}
