//! An rcl subscription to serialised messages.

use std::ptr;
use std::sync::Arc;

use parking_lot::Mutex;
use r2r_rcl::*;

use super::context::Context;
use super::handle::Handle;
use super::message::Buffer;
use super::status::{self, check, log};
use super::{c_string, qos, type_support};
use crate::Error;
use crate::transport::gaps::Gaps;
use crate::transport::{Endpoint, OnPayload};

pub(super) struct RclSubscription {
    handle: Handle<rcl_subscription_t>,
    context: Arc<Context>,
    endpoint: Endpoint,
    /// Its lock also keeps takes apart, as rcl requires.
    buffer: Mutex<Buffer>,
    gaps: Gaps,
    on_payload: OnPayload,
}

impl RclSubscription {
    pub(super) fn new(
        context: &Arc<Context>,
        topic: &Endpoint,
        on_payload: OnPayload,
    ) -> Result<Self, Error> {
        let type_support = type_support::message(topic.type_name)?;
        let name = c_string(&topic.name)?;
        let subscription = Self {
            // SAFETY: this only returns a zeroed struct.
            handle: Handle::new(unsafe { rcl_get_zero_initialized_subscription() }),
            context: Arc::clone(context),
            endpoint: topic.clone(),
            buffer: Mutex::new(Buffer::new()),
            gaps: Gaps::default(),
            on_payload,
        };
        // SAFETY: the subscription is zeroed and the type support lives for ever. rcl copies the
        // name and the options.
        let status = context.with_node(|node| unsafe {
            let mut options = rcl_subscription_get_default_options();
            qos::apply(topic.qos, &mut options.qos);
            let (handle, name) = (subscription.as_ptr(), name.as_ptr());
            rcl_subscription_init(handle, node, type_support, name, &options)
        });
        check(status, format_args!("subscribe to {}", topic.name))?;
        Ok(subscription)
    }

    pub(super) fn as_ptr(&self) -> *mut rcl_subscription_t {
        self.handle.as_ptr()
    }

    pub(super) fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// Takes one message, if there is one, and hands it to the owner unless it `is_ours`.
    ///
    /// rmw's `ignore_local_publications` cannot do the filtering: Fast DDS's serialised take
    /// does not look at it. Comparing identifiers is what rclcpp relies on, with any middleware.
    pub(super) fn deliver_one(
        &self,
        is_ours: impl FnOnce(&rmw_message_info_t) -> bool,
    ) -> Result<(), Error> {
        let mut buffer = self.buffer.lock();
        let mut info = rmw_message_info_t::default();
        // SAFETY: the subscription is initialised, the lock excludes other takes, and rcl
        // resizes the buffer with the buffer's own allocator.
        let status = unsafe {
            rcl_take_serialized_message(self.as_ptr(), buffer.as_ptr(), &mut info, ptr::null_mut())
        };
        if status::is(status, RCL_RET_SUBSCRIPTION_TAKE_FAILED) {
            return Ok(());
        }
        check(status, format_args!("take from {}", self.endpoint.name))?;
        if !is_ours(&info) {
            let number = info.publication_sequence_number;
            // A middleware that does not number its samples gives the largest value.
            if let Some(&gid) = info.publisher_gid.data.first_chunk()
                && number != u64::MAX
            {
                self.gaps.note(gid, number, &self.endpoint);
            }
            (self.on_payload)(buffer.bytes().to_vec());
        }
        Ok(())
    }
}

impl Drop for RclSubscription {
    fn drop(&mut self) {
        // SAFETY: the subscription is zeroed or was made from this node. No wait set is waiting
        // on it, since `WaitSet::wait` borrows it.
        let status = self
            .context
            .with_node(|node| unsafe { rcl_subscription_fini(self.as_ptr(), node) });
        log(status, "close a subscription");
    }
}
