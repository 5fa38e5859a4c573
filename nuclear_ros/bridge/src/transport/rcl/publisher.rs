//! An rcl publisher of serialised messages.

use std::ffi::CString;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use r2r_rcl::*;

use super::context::Context;
use super::handle::Handle;
use super::status::{self, check, log};
use super::{c_string, message, qos, type_support};
use crate::Error;
use crate::backlog::MAX_BYTES;
use crate::transport::{Endpoint, Incident, OnDemand};

/// How long a publisher waits for its messages to be acknowledged.
const PATIENCE_NS: i64 = 100_000_000;

/// Once one closing publisher has waited in vain, the node's others do not wait for this long.
const IMPATIENCE: Duration = Duration::from_secs(2);

pub(super) struct RclPublisher {
    handle: Handle<rcl_publisher_t>,
    context: Arc<Context>,
    endpoint: Endpoint,
    topic: CString,
    gid: Handle<rmw_gid_t>,
    on_demand: OnDemand,
    wanted: AtomicBool,
    /// Sent since all was last acknowledged, if it keeps all.
    unconfirmed_bytes: AtomicUsize,
}

impl RclPublisher {
    pub(super) fn new(
        context: &Arc<Context>,
        topic: &Endpoint,
        on_demand: OnDemand,
    ) -> Result<Self, Error> {
        let type_support = type_support::message(topic.type_name)?;
        let publisher = Self {
            // SAFETY: this only returns a zeroed struct.
            handle: Handle::new(unsafe { rcl_get_zero_initialized_publisher() }),
            context: Arc::clone(context),
            endpoint: topic.clone(),
            topic: c_string(&topic.name)?,
            gid: Handle::new(rmw_message_info_t::default().publisher_gid),
            on_demand,
            wanted: AtomicBool::new(false),
            unconfirmed_bytes: AtomicUsize::new(0),
        };
        let handle = publisher.handle.as_ptr();
        let action = format!("advertise {}", topic.name);
        // SAFETY: the publisher is zeroed and the type support lives for ever. rcl copies the
        // name and the options. The rmw handle is asked for only once it exists.
        context.with_node(|node| unsafe {
            let mut options = rcl_publisher_get_default_options();
            qos::apply(topic.qos, &mut options.qos);
            let name = publisher.topic.as_ptr();
            let status = rcl_publisher_init(handle, node, type_support, name, &options);
            check(status, &action)?;
            let rmw_handle = rcl_publisher_get_rmw_handle(handle);
            let status = rmw_get_gid_for_publisher(rmw_handle, publisher.gid.as_ptr());
            check(status, &action)
        })?;
        Ok(publisher)
    }

    pub(super) fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    pub(super) fn publish(&self, payload: &[u8]) -> Result<(), Error> {
        if self.endpoint.qos.keep_all && !self.make_room(payload.len()) {
            self.endpoint.report(Incident::Unsent);
            return Ok(());
        }
        // SAFETY: rcl allows publishing from any thread without the node. It takes the message
        // as `const`, so it neither writes to the borrowed buffer nor frees it.
        let status = unsafe {
            let message = message::borrowed(payload);
            rcl_publish_serialized_message(self.handle.as_ptr(), &message, ptr::null_mut())
        };
        check(status, format_args!("publish on {:?}", self.topic))
    }

    /// DDS bounds what it keeps for a stalled reader by a count of thousands, whatever the size.
    fn make_room(&self, bytes: usize) -> bool {
        if self.unconfirmed_bytes.load(Ordering::Relaxed) >= MAX_BYTES {
            if !self.wait_for_readers() {
                return false;
            }
            self.unconfirmed_bytes.store(0, Ordering::Relaxed);
        }
        self.unconfirmed_bytes.fetch_add(bytes, Ordering::Relaxed);
        true
    }

    /// Returns `false` if some message is still not acknowledged after a moment.
    fn wait_for_readers(&self) -> bool {
        // SAFETY: only an initialised publisher is wanted or publishes. Any thread may call this.
        let status = unsafe { rcl_publisher_wait_for_all_acked(self.handle.as_ptr(), PATIENCE_NS) };
        let is_late = status::is(status, RCL_RET_TIMEOUT);
        if !is_late && !status::is(status, RCL_RET_UNSUPPORTED) {
            log(status, "wait for acknowledgements");
        }
        !is_late
    }

    /// Whether this publisher sent the message that `info` describes.
    pub(super) fn sent(&self, info: &rmw_message_info_t) -> bool {
        // SAFETY: the identifier is written only in `new`.
        let gid = unsafe { &*self.gid.as_ptr() };
        gid.data == info.publisher_gid.data
    }

    /// Tells the owner if the topic has gained its first outside subscription or lost its last.
    ///
    /// This asks the graph rather than the publisher for the count: only the graph's count is
    /// sure to be up to date when the graph's guard condition fires.
    pub(super) fn report_demand(&self, own_subscriptions: usize) -> Result<(), Error> {
        let mut all = 0;
        // SAFETY: the node is valid and the name is a C string.
        let status = self.context.with_node(|node| unsafe {
            rcl_count_subscribers(node, self.topic.as_ptr(), &mut all)
        });
        check(status, format_args!("count who reads {:?}", self.topic))?;
        let wanted = all > own_subscriptions;
        if self.wanted.swap(wanted, Ordering::Relaxed) != wanted {
            (self.on_demand)(wanted);
        }
        Ok(())
    }

    /// Gives the last messages a moment to arrive, which closing the publisher would cut short.
    fn linger(&self) {
        let mut gave_up = self.context.gave_up_lingering.lock();
        let is_worth_it = gave_up.is_none_or(|when| when.elapsed() > IMPATIENCE);
        if is_worth_it && self.wanted.load(Ordering::Relaxed) && !self.wait_for_readers() {
            *gave_up = Some(Instant::now());
        }
    }
}

impl Drop for RclPublisher {
    fn drop(&mut self) {
        self.linger();
        // SAFETY: the publisher is zeroed or was made from this node, and nothing else uses it.
        let status = self
            .context
            .with_node(|node| unsafe { rcl_publisher_fini(self.handle.as_ptr(), node) });
        log(status, "close a publisher");
    }
}
