//! An rcl subscription to serialised messages.

use std::ffi::CString;
use std::sync::Arc;
use std::{ptr, slice};

use parking_lot::Mutex;
use r2r_rcl::*;

use super::context::Context;
use super::handle::Handle;
use super::status::{self, check, log};
use super::{c_string, qos, type_support};
use crate::Error;
use crate::transport::{Endpoint, OnPayload};

pub(super) struct RclSubscription {
    handle: Handle<rcl_subscription_t>,
    context: Arc<Context>,
    topic: CString,
    /// Grows to the largest message seen. Its lock also keeps takes apart, as rcl requires.
    buffer: Mutex<Handle<rcl_serialized_message_t>>,
    on_payload: OnPayload,
}

impl RclSubscription {
    pub(super) fn new(
        context: &Arc<Context>,
        topic: &Endpoint,
        on_payload: OnPayload,
    ) -> Result<Self, Error> {
        let type_support = type_support::load(topic.type_name)?;
        // SAFETY: these only return plain structs. An empty array needs only its allocator.
        let (handle, buffer) = unsafe {
            let buffer = rcl_serialized_message_t {
                allocator: rcutils_get_default_allocator(),
                ..rcutils_get_zero_initialized_uint8_array()
            };
            (rcl_get_zero_initialized_subscription(), buffer)
        };
        let subscription = Self {
            handle: Handle::new(handle),
            context: Arc::clone(context),
            topic: c_string(&topic.name)?,
            buffer: Mutex::new(Handle::new(buffer)),
            on_payload,
        };
        // SAFETY: the subscription is zeroed and the type support lives for ever. rcl copies the
        // name and the options.
        let status = context.with_node(|node| unsafe {
            let mut options = rcl_subscription_get_default_options();
            qos::apply(topic.qos, &mut options.qos);
            let (handle, name) = (subscription.as_ptr(), subscription.topic.as_ptr());
            rcl_subscription_init(handle, node, type_support, name, &options)
        });
        check(status, format_args!("subscribe to {}", topic.name))?;
        Ok(subscription)
    }

    pub(super) fn as_ptr(&self) -> *mut rcl_subscription_t {
        self.handle.as_ptr()
    }

    pub(super) fn topic(&self) -> &CString {
        &self.topic
    }

    /// Takes one message, if there is one, and hands it to the owner unless it `is_ours`.
    ///
    /// rmw's `ignore_local_publications` cannot do the filtering: Fast DDS's serialised take
    /// does not look at it. Comparing identifiers is what rclcpp relies on, with any middleware.
    pub(super) fn deliver_one(
        &self,
        is_ours: impl FnOnce(&rmw_message_info_t) -> bool,
    ) -> Result<(), Error> {
        let buffer = self.buffer.lock();
        let mut info = rmw_message_info_t::default();
        // SAFETY: the subscription is initialised, the lock excludes other takes, and rcl
        // resizes the buffer with the buffer's own allocator.
        let status = unsafe {
            rcl_take_serialized_message(self.as_ptr(), buffer.as_ptr(), &mut info, ptr::null_mut())
        };
        if status::is(status, RCL_RET_SUBSCRIPTION_TAKE_FAILED) {
            return Ok(());
        }
        check(status, format_args!("take from {:?}", self.topic))?;
        if !is_ours(&info) {
            // SAFETY: a take leaves `buffer_length` initialised bytes at `buffer`, which stay as
            // they are while the lock is held. The pointer may be null only if there are none.
            let payload = unsafe {
                let taken = &*buffer.as_ptr();
                match taken.buffer_length {
                    0 => &[],
                    length => slice::from_raw_parts(taken.buffer, length),
                }
            };
            (self.on_payload)(payload);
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
        // SAFETY: the array is empty or was allocated by its own allocator.
        let status = unsafe { rcutils_uint8_array_fini(self.buffer.get_mut().as_ptr()) };
        log(status, "free a receive buffer");
    }
}
