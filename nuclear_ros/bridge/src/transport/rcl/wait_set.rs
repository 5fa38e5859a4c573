//! Sleeping until a message arrives, the graph changes or another thread calls.

use std::ptr;
use std::sync::Arc;

use parking_lot::Mutex;
use r2r_rcl::*;

use super::context::Context;
use super::handle::Handle;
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

/// What ended a wait.
pub(super) struct Woken<'a> {
    /// The doorbell rang, or some node's publishers or subscriptions changed.
    pub(super) graph_changed: bool,
    /// One entry for each subscription, which rcl has made null unless it has a message.
    subscriptions: &'a [*const rcl_subscription_t],
}

impl Woken<'_> {
    pub(super) fn has_message(&self) -> impl Iterator<Item = bool> {
        self.subscriptions.iter().map(|entry| !entry.is_null())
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
        subscriptions: &[Arc<RclSubscription>],
    ) -> Result<Woken<'_>, Error> {
        const ACTION: &str = "wait for messages";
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
            if (*set).size_of_subscriptions != subscriptions.len() {
                let status = rcl_wait_set_resize(set, subscriptions.len(), GUARDS, 0, 0, 0, 0);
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
            // A middleware may report a spurious wake-up as a time-out.
            let status = rcl_wait(set, -1);
            if !status::is(status, RCL_RET_TIMEOUT) {
                check(status, ACTION)?;
            }
        }

        // SAFETY: the set owns arrays of these lengths, which change only through `&mut self`.
        let (guards, subscriptions) = unsafe {
            (
                entries((*set).guard_conditions, GUARDS),
                entries((*set).subscriptions, subscriptions.len()),
            )
        };
        Ok(Woken {
            graph_changed: guards.iter().any(|guard| !guard.is_null()),
            subscriptions,
        })
    }
}

/// # Safety
///
/// Unless `length` is zero, `array` must point at that many entries, unchanged during `'a`.
unsafe fn entries<'a, T>(array: *const T, length: usize) -> &'a [T] {
    match length {
        0 => &[],
        // SAFETY: the caller's promise.
        _ => unsafe { std::slice::from_raw_parts(array, length) },
    }
}

impl Drop for WaitSet {
    fn drop(&mut self) {
        // SAFETY: the set is initialised, and finalising it does not touch what it once held.
        let status = unsafe { rcl_wait_set_fini(self.handle.as_ptr()) };
        log(status, "free a wait set");
    }
}
