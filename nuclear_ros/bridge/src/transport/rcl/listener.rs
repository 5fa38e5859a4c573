//! The node's one thread, which takes messages, requests and responses, and follows the graph.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;

use super::client::RclClient;
use super::context::Context;
use super::graph;
use super::publisher::RclPublisher;
use super::server::RclServer;
use super::subscription::RclSubscription;
use super::wait_set::{Doorbell, Receivers, WaitSet};
use crate::Error;
use crate::transport::incident::Role;

/// Stops the thread when dropped.
pub(super) struct Listener {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

struct Shared {
    context: Arc<Context>,
    node_name: String,
    publishers: Roster<RclPublisher>,
    subscriptions: Roster<RclSubscription>,
    servers: Roster<RclServer>,
    clients: Roster<RclClient>,
    stop: AtomicBool,
    doorbell: Doorbell,
}

impl Listener {
    pub(super) fn start(context: &Arc<Context>, node_name: String) -> Result<Self, Error> {
        let wait_set = WaitSet::new(context)?;
        let shared = Arc::new(Shared {
            context: Arc::clone(context),
            node_name,
            publishers: Roster(Mutex::default()),
            subscriptions: Roster(Mutex::default()),
            servers: Roster(Mutex::default()),
            clients: Roster(Mutex::default()),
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

    pub(super) fn watch_server(&self, server: RclServer) -> Watched<RclServer> {
        self.watch(self.shared.servers.add(server))
    }

    pub(super) fn watch_client(&self, client: RclClient) -> Watched<RclClient> {
        self.watch(self.shared.clients.add(client))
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
        let mut receivers = Receivers::default();
        while !self.stop.load(Ordering::Acquire) {
            let woken = wait_set.wait(&self.doorbell, &receivers)?;
            // One message from each in turn, so that a flooded topic cannot starve the others.
            for subscription in woken.subscriptions.among(&receivers.subscriptions) {
                warn_of(subscription.deliver_one(|info| self.publishers.any(|p| p.sent(info))));
            }
            for server in woken.servers.among(&receivers.servers) {
                warn_of(server.deliver_one());
            }
            for client in woken.clients.among(&receivers.clients) {
                warn_of(client.deliver_one());
            }
            if woken.graph_changed {
                receivers = Receivers {
                    subscriptions: self.subscriptions.current(),
                    servers: self.servers.current(),
                    clients: self.clients.current(),
                };
                self.survey(&receivers.subscriptions);
            }
        }
        Ok(())
    }

    /// Reports who now wants each topic, and whose type or QoS does not fit ours.
    fn survey(&self, subscriptions: &[Arc<RclSubscription>]) {
        let compare = |topic, role| graph::compare(&self.context, &self.node_name, topic, role);
        let publishers = self.publishers.current();
        for publisher in &publishers {
            let own = subscriptions.iter();
            let own = own.filter(|own| own.endpoint().name == publisher.endpoint().name);
            warn_of(compare(publisher.endpoint(), Role::Publisher));
            warn_of(publisher.report_demand(own.count()));
        }
        for subscription in subscriptions {
            warn_of(compare(subscription.endpoint(), Role::Subscription));
        }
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
