//! A message that waits for its time.

use super::Route;
use crate::extend::{Outbox, Sender};
use crate::{DropReason, Message};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// The delayed messages of a whole plant.
#[derive(Default)]
pub(super) struct Delays {
    pending: AtomicUsize,
    refused: AtomicU64,
}

/// If it is never delivered, each reaction that it would have triggered counts a drop.
pub(super) struct Delayed<T: Message> {
    route: Arc<Route<T>>,
    /// `None` once delivered.
    message: Option<Arc<T>>,
    sender: Sender,
}

impl<T: Message> Delayed<T> {
    /// `None` if `limit` messages are pending already.
    pub(super) fn new(
        route: &Arc<Route<T>>,
        message: Arc<T>,
        sender: Sender,
        limit: usize,
    ) -> Option<Self> {
        let Delays { pending, refused } = &route.dock.delays;
        let one_more = |pending| (pending < limit).then(|| pending + 1);
        if pending.fetch_update(Relaxed, Relaxed, one_more).is_ok() {
            return Some(Self {
                route: route.clone(),
                message: Some(message),
                sender,
            });
        }
        route
            .listeners
            .count_lost(sender.source, &DropReason::TooManyDelayed(limit));
        let count = refused.fetch_add(1, Relaxed) + 1;
        if count.is_power_of_two() {
            tracing::warn!("{limit} delayed emits are pending; dropped {count} more so far");
        }
        None
    }

    pub(super) fn deliver(mut self, outbox: &mut Outbox) {
        if let Some(message) = self.message.take() {
            self.route.deliver(message, self.sender, outbox);
        }
    }
}

impl<T: Message> Drop for Delayed<T> {
    fn drop(&mut self) {
        self.route.dock.delays.pending.fetch_sub(1, Relaxed);
        if self.message.is_some() {
            self.route
                .listeners
                .count_lost(self.sender.source, &DropReason::ShuttingDown);
        }
    }
}
