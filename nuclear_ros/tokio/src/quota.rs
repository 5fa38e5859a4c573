//! Bounds the futures of one reaction.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

pub(crate) struct Quota {
    limit: usize,
    reaction: String,
    taken: AtomicUsize,
    refused: AtomicU64,
}

/// One future's part of a quota, until this is dropped.
pub(crate) struct Place(Arc<Quota>);

impl Quota {
    pub(crate) fn new(limit: usize, reaction: String) -> Arc<Self> {
        Arc::new(Self {
            limit,
            reaction,
            taken: AtomicUsize::new(0),
            refused: AtomicU64::new(0),
        })
    }

    pub(crate) fn take(self: &Arc<Self>) -> Option<Place> {
        let one_more = |taken| (taken < self.limit).then(|| taken + 1);
        if self.taken.fetch_update(Relaxed, Relaxed, one_more).is_ok() {
            return Some(Place(self.clone()));
        }
        let count = self.refused.fetch_add(1, Relaxed) + 1;
        if count.is_power_of_two() {
            let (name, limit) = (&self.reaction, self.limit);
            tracing::warn!("{name} has {limit} futures in flight; dropped {count} more so far");
        }
        None
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.0.taken.fetch_sub(1, Relaxed);
    }
}
