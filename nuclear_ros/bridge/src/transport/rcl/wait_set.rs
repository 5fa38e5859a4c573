//! Sleeping until a message arrives, the graph changes or another thread calls.

use std::ptr;
use std::sync::Arc;

use parking_lot::Mutex;
use r2r_rcl::*;

use super::client::RclClient;
use super::context::Context;
use super::handle::{Handle, entries};
use super::server::RclServer;
use super::status::{self, check, log};
use super::subscription::RclSubscription;
use crate::Error;

/// Wakes a [`WaitSet`] from another thread. A ring before the wait starts is not lost.
pub(super) struct Doorbell {
    handle: Mutex<Handle<rcl_guard_condition_t>>,
    _context: Arc<Context>,
}

impl Doorbell {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self, Error> {
        // SAFETY: the context is initialised, and the guard condition is zeroed first.
        let handle = unsafe {
            let handle = Handle::new(rcl_get_zero_initialized_guard_condition());
            let options = rcl_guard_condition_get_default_options();
            let status = rcl_guard_condition_init(handle.as_ptr(), context.as_ptr(), options);
            check(status, "create a guard condition")?;
            handle
        };
        Ok(Self {
            handle: Mutex::new(handle),
            _context: Arc::clone(context),
        })
    }

    pub(super) fn ring(&self) {
        let handle = self.handle.lock();
        // SAFETY: the guard condition is initialised, and the lock keeps triggers apart.
        let status = unsafe { rcl_trigger_guard_condition(handle.as_ptr()) };
        log(status, "wake the listener");
    }
}

impl Drop for Doorbell {
    fn drop(&mut self) {
        // SAFETY: no wait set is waiting on it, since `WaitSet::wait` borrows it.
        let status = unsafe { rcl_guard_condition_fini(self.handle.get_mut().as_ptr()) };
        log(status, "free a guard condition");
    }
}

pub(super) struct WaitSet {
    handle: Handle<rcl_wait_set_t>,
    context: Arc<Context>,
}

/// Everything of a node that can have something to take.
#[derive(Default)]
pub(super) struct Receivers {
    pub(super) subscriptions: Vec<Arc<RclSubscription>>,
    pub(super) servers: Vec<Arc<RclServer>>,
    pub(super) clients: Vec<Arc<RclClient>>,
}

/// What ended a wait.
pub(super) struct Woken<'a> {
    /// The doorbell rang, or some node's endpoints changed.
    pub(super) graph_changed: bool,
    pub(super) subscriptions: Ready<'a, rcl_subscription_t>,
    pub(super) servers: Ready<'a, rcl_service_t>,
    pub(super) clients: Ready<'a, rcl_client_t>,
}

/// One entry for each receiver, which rcl has made null unless there is something to take.
pub(super) struct Ready<'a, T>(&'a [*const T]);

impl<T> Ready<'_, T> {
    pub(super) fn among<'r, R>(&self, receivers: &'r [R]) -> impl Iterator<Item = &'r R> {
        let entries = receivers.iter().zip(self.0);
        entries.filter_map(|(receiver, entry)| (!entry.is_null()).then_some(receiver))
    }
}

/// The doorbell and the node's graph guard condition.
const GUARDS: usize = 2;

impl WaitSet {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self, Error> {
        // SAFETY: the context is initialised, and the wait set is zeroed first.
        let handle = unsafe {
            let handle = Handle::new(rcl_get_zero_initialized_wait_set());
            let (set, allocator) = (handle.as_ptr(), rcutils_get_default_allocator());
            let status = rcl_wait_set_init(set, 0, GUARDS, 0, 0, 0, 0, context.as_ptr(), allocator);
            check(status, "create a wait set")?;
            handle
        };
        Ok(Self {
            handle,
            context: Arc::clone(context),
        })
    }

    /// Blocks with no time-out, so an idle node uses no CPU.
    pub(super) fn wait(
        &mut self,
        doorbell: &Doorbell,
        receivers: &Receivers,
    ) -> Result<Woken<'_>, Error> {
        const ACTION: &str = "wait for messages";
        let Receivers {
            subscriptions,
            servers,
            clients,
        } = receivers;
        let sizes = (subscriptions.len(), clients.len(), servers.len());
        let set = self.handle.as_ptr();
        // SAFETY: the node is initialised, and owns this guard condition for as long as it lives.
        let graph = self
            .context
            .with_node(|node| unsafe { rcl_node_get_graph_guard_condition(node) });
        let guards: [_; GUARDS] = [doorbell.handle.lock().as_ptr().cast_const(), graph];

        // SAFETY: `&mut self` excludes other use of the set. It is emptied first, has room for
        // all that is added, and all of that is borrowed until `rcl_wait` returns. A node has one
        // wait set, so nothing is in two at once.
        unsafe {
            if (
                (*set).size_of_subscriptions,
                (*set).size_of_clients,
                (*set).size_of_services,
            ) != sizes
            {
                let status = rcl_wait_set_resize(set, sizes.0, GUARDS, 0, sizes.1, sizes.2, 0);
                check(status, ACTION)?;
            }
            check(rcl_wait_set_clear(set), ACTION)?;
            for guard in guards {
                let status = rcl_wait_set_add_guard_condition(set, guard, ptr::null_mut());
                check(status, ACTION)?;
            }
            for subscription in subscriptions {
                let entry = subscription.as_ptr();
                let status = rcl_wait_set_add_subscription(set, entry, ptr::null_mut());
                check(status, ACTION)?;
            }
            for server in servers {
                let status = rcl_wait_set_add_service(set, server.as_ptr(), ptr::null_mut());
                check(status, ACTION)?;
            }
            for client in clients {
                let status = rcl_wait_set_add_client(set, client.as_ptr(), ptr::null_mut());
                check(status, ACTION)?;
            }
            // A middleware may report a spurious wake-up as a time-out.
            let status = rcl_wait(set, -1);
            if !status::is(status, RCL_RET_TIMEOUT) {
                check(status, ACTION)?;
            }
        }

        // SAFETY: the set owns arrays of these lengths, which change only through `&mut self`.
        Ok(unsafe {
            let guards = entries((*set).guard_conditions, GUARDS);
            Woken {
                graph_changed: guards.iter().any(|guard| !guard.is_null()),
                subscriptions: Ready(entries((*set).subscriptions, subscriptions.len())),
                servers: Ready(entries((*set).services, servers.len())),
                clients: Ready(entries((*set).clients, clients.len())),
            }
        })
    }
}

impl Drop for WaitSet {
    fn drop(&mut self) {
        // SAFETY: the set is initialised, and finalising it does not touch what it once held.
        let status = unsafe { rcl_wait_set_fini(self.handle.as_ptr()) };
        log(status, "free a wait set");
    }
}
