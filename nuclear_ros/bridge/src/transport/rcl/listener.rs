//! The node's one thread, which takes messages and follows who subscribes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;

use super::context::Context;
use super::publisher::RclPublisher;
use super::subscription::RclSubscription;
use super::wait_set::{Doorbell, WaitSet};
use crate::Error;

/// Stops the thread when dropped.
pub(super) struct Listener {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

struct Shared {
    publishers: Roster<RclPublisher>,
    subscriptions: Roster<RclSubscription>,
    stop: AtomicBool,
    doorbell: Doorbell,
}

impl Listener {
    pub(super) fn start(context: &Arc<Context>) -> Result<Self, Error> {
        let wait_set = WaitSet::new(context)?;
        let shared = Arc::new(Shared {
            publishers: Roster(Mutex::default()),
            subscriptions: Roster(Mutex::default()),
            stop: AtomicBool::new(false),
            doorbell: Doorbell::new(context)?,
        });
        let for_thread = Arc::clone(&shared);
        let thread = thread::Builder::new()
            .name("ros-listener".to_owned())
            .spawn(move || {
                if let Err(error) = for_thread.listen(wait_set) {
                    tracing::error!("the node has stopped listening: {error}");
                }
            })
            .map_err(|cause| Error::Transport {
                action: "start the listener thread".to_owned(),
                cause: cause.to_string(),
            })?;
        Ok(Self {
            shared,
            thread: Some(thread),
        })
    }

    pub(super) fn watch_publisher(&self, publisher: RclPublisher) -> Watched<RclPublisher> {
        self.watch(self.shared.publishers.add(publisher))
    }

    pub(super) fn watch_subscription(
        &self,
        subscription: RclSubscription,
    ) -> Watched<RclSubscription> {
        self.watch(self.shared.subscriptions.add(subscription))
    }

    fn watch<T>(&self, ticket: Ticket<T>) -> Watched<T> {
        self.shared.doorbell.ring();
        Watched {
            ticket,
            _ring: RingOnDrop(Arc::clone(&self.shared)),
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.shared.stop.store(true, Ordering::Release);
        self.shared.doorbell.ring();
        // A callback can own the node, and then the thread may be the one that drops it.
        let thread = self.thread.take();
        let other = thread.filter(|thread| thread.thread().id() != thread::current().id());
        if other.is_some_and(|thread| thread.join().is_err()) {
            tracing::error!("the listener thread panicked");
        }
    }
}

impl Shared {
    fn listen(&self, mut wait_set: WaitSet) -> Result<(), Error> {
        let mut subscriptions = Vec::new();
        while !self.stop.load(Ordering::Acquire) {
            let woken = wait_set.wait(&self.doorbell, &subscriptions)?;
            // One message from each in turn, so that a flooded topic cannot starve the others.
            for (subscription, has_message) in subscriptions.iter().zip(woken.has_message()) {
                if has_message {
                    warn_of(subscription.deliver_one(|info| self.publishers.any(|p| p.sent(info))));
                }
            }
            if woken.graph_changed {
                subscriptions = self.subscriptions.current();
                for publisher in self.publishers.current() {
                    let own = subscriptions.iter();
                    let own = own.filter(|own| own.topic() == publisher.topic());
                    warn_of(publisher.report_demand(own.count()));
                }
            }
        }
        Ok(())
    }
}

fn warn_of(outcome: Result<(), Error>) {
    if let Err(error) = outcome {
        tracing::warn!("{error}");
    }
}

/// An endpoint that the listener serves until this is dropped.
pub(super) struct Watched<T> {
    ticket: Ticket<T>,
    /// After the ticket, so that the woken listener finds it gone and lets go of the endpoint.
    _ring: RingOnDrop,
}

impl<T> Watched<T> {
    pub(super) fn endpoint(&self) -> &T {
        &self.ticket
    }
}

struct RingOnDrop(Arc<Shared>);

impl Drop for RingOnDrop {
    fn drop(&mut self) {
        self.0.doorbell.ring();
    }
}

/// The owner's claim on an endpoint. The listener shares only the inner `Arc`, which keeps the
/// endpoint open through a wait, so the outer one tells whether the owner still wants it.
type Ticket<T> = Arc<Arc<T>>;

struct Roster<T>(Mutex<Vec<Weak<Arc<T>>>>);

impl<T> Roster<T> {
    fn add(&self, endpoint: T) -> Ticket<T> {
        let ticket = Arc::new(Arc::new(endpoint));
        let mut tickets = self.0.lock();
        tickets.retain(|ticket| ticket.strong_count() > 0);
        tickets.push(Arc::downgrade(&ticket));
        ticket
    }

    fn current(&self) -> Vec<Arc<T>> {
        let tickets = self.0.lock();
        let held = tickets.iter().filter_map(Weak::upgrade);
        held.map(Arc::unwrap_or_clone).collect()
    }

    fn any(&self, test: impl Fn(&T) -> bool) -> bool {
        let tickets = self.0.lock();
        let mut held = tickets.iter().filter_map(Weak::upgrade);
        held.any(|endpoint| test(&endpoint))
    }
}
