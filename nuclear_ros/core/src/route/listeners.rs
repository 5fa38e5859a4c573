//! Who hears the messages of a route. None of this depends on the message's type, so it is compiled
//! once, and not for each type of a user's crate.

use crate::extend::{AnyMessage, Cause, Outbox};
use crate::reaction::{Reaction, contain};
use crate::scheduler::SpareKey;
use crate::sync::Mutex;
use crate::sync::atomic::{AtomicBool, Ordering::Relaxed};
use crate::{DropReason, Source};
use arc_swap::ArcSwap;
use std::any::Any;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Listeners {
    /// Replaced whole on a change, so that no emit waits to read it.
    lists: ArcSwap<Lists>,
    /// Names the subscriber if that is the only listener, as it is for most types.
    pub(super) sole: SpareKey,
    /// Whether the lists hold any, which is far cheaper to read than they are.
    has_any: AtomicBool,
    /// Held while those three are changed.
    changing: Mutex<()>,
}

#[derive(Clone, Default)]
struct Lists {
    /// In binding order.
    subscribers: Vec<Arc<Reaction>>,
    watchers: Vec<Arc<Watcher>>,
}

/// A message on its way to several listeners.
pub(super) trait Handout {
    fn message(&self) -> &dyn Any;

    fn share(&self) -> AnyMessage;

    /// The cause for one subscriber. The last takes the message with it.
    fn cause(&mut self, is_last: bool) -> Cause;
}

impl Listeners {
    pub(super) fn offer(&self, handout: &mut dyn Handout, origin: Source, outbox: &mut Outbox) {
        let lists = self.lists.load();
        for watcher in lists.watchers.iter().filter(|it| it.source.hears(origin)) {
            contain("a word", || (watcher.watch)(handout, outbox));
        }
        for (number, reaction) in (1..).zip(&lists.subscribers) {
            let mut cause = handout.cause(number == lists.subscribers.len());
            reaction.clone().offer(&mut cause, outbox);
        }
    }

    /// Counts a drop for each reaction that a message from `origin` would have triggered.
    #[cold]
    pub(super) fn count_lost(&self, origin: Source, reason: &DropReason) {
        for reaction in &self.lists.load().subscribers {
            if reaction.scope.fixed().hears(origin) {
                reaction.count_drops(reason.clone(), 1);
            }
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        !self.has_any.load(Relaxed)
    }

    pub(crate) fn subscribe(&self, reaction: &Arc<Reaction>) {
        self.change(|lists| lists.subscribers.push(reaction.clone()));
    }

    pub(crate) fn unsubscribe(&self, reaction: &Reaction) {
        self.change(|lists| lists.subscribers.retain(|other| other.id != reaction.id));
    }

    pub(crate) fn add_watcher(&self, watcher: &Arc<Watcher>) {
        self.change(|lists| lists.watchers.push(watcher.clone()));
    }

    pub(crate) fn remove_watcher(&self, watcher: &Arc<Watcher>) {
        self.change(|lists| lists.watchers.retain(|other| !Arc::ptr_eq(other, watcher)));
    }

    pub(super) fn clear(&self) {
        self.change(|lists| *lists = Lists::default());
    }

    fn change(&self, change: impl FnOnce(&mut Lists)) {
        let changing = self.changing.lock();
        let mut new = Lists::clone(&self.lists.load());
        change(&mut new);
        let new = Arc::new(new);
        // An emit that comes in between reads the lists.
        self.sole.name(None);
        let old = self.lists.swap(new.clone());
        let has_any = !(new.subscribers.is_empty() && new.watchers.is_empty());
        self.has_any.store(has_any, Relaxed);
        if let ([sole], []) = (&*new.subscribers, &*new.watchers) {
            self.sole.name(Some(sole));
        }
        // Dropping the old lists may drop a reaction, which runs the user's code.
        drop(changing);
        drop(old);
    }
}

type Watch = dyn Fn(&dyn Handout, &mut Outbox) + Send + Sync;

/// A word that hears of messages without being triggered by them.
pub(crate) struct Watcher {
    source: Source,
    watch: Box<Watch>,
}

impl Watcher {
    pub(crate) fn new<T: 'static>(
        source: Source,
        watch: impl Fn(&T, &mut Outbox) + Send + Sync + 'static,
    ) -> Self {
        let watch = Box::new(move |handout: &dyn Handout, outbox: &mut Outbox| {
            let message = handout
                .message()
                .downcast_ref()
                .expect("it watches its type's route");
            watch(message, outbox);
        });
        Self { source, watch }
    }

    pub(crate) fn of_any(listen: impl Fn(AnyMessage) + Send + Sync + 'static) -> Self {
        Self {
            source: Source::NONE,
            watch: Box::new(move |handout, _| listen(handout.share())),
        }
    }
}
