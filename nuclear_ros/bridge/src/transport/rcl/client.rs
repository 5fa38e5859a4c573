//! An rcl service client.

use std::sync::Arc;

use parking_lot::Mutex;
use r2r_rcl::*;

use super::context::Context;
use super::handle::Handle;
use super::message::CMessage;
use super::status::{self, check, log};
use super::type_support::{self, CType};
use super::{c_string, qos};
use crate::Error;
use crate::transport::service::PendingCalls;
use crate::transport::{Call, Endpoint, OnResponse};

pub(super) struct RclClient {
    /// The lock keeps requests and takes apart, as rcl requires.
    handle: Mutex<Handle<rcl_client_t>>,
    context: Arc<Context>,
    name: String,
    request: CType,
    response: CType,
    pending: PendingCalls,
}

impl RclClient {
    pub(super) fn new(context: &Arc<Context>, service: &Endpoint) -> Result<Self, Error> {
        let type_support = type_support::service(service)?;
        let (request, response) = CType::of_service(service.type_name)?;
        let name = c_string(&service.name)?;
        let client = Self {
            // SAFETY: this only returns a zeroed struct.
            handle: Mutex::new(Handle::new(unsafe { rcl_get_zero_initialized_client() })),
            context: Arc::clone(context),
            name: service.name.clone(),
            request,
            response,
            pending: PendingCalls::default(),
        };
        // SAFETY: the client is zeroed and the type support lives for ever. rcl copies the name
        // and the options.
        let status = context.with_node(|node| unsafe {
            let mut options = rcl_client_get_default_options();
            qos::apply(service.qos, &mut options.qos);
            rcl_client_init(client.as_ptr(), node, type_support, name.as_ptr(), &options)
        });
        check(status, format_args!("create a client of {}", service.name))?;
        Ok(client)
    }

    pub(super) fn as_ptr(&self) -> *mut rcl_client_t {
        self.handle.lock().as_ptr()
    }

    pub(super) fn server_is_ready(&self) -> bool {
        let mut ready = false;
        // SAFETY: the client was made from this node, and both are locked.
        let status = self.context.with_node(|node| unsafe {
            rcl_service_server_is_available(node, self.handle.lock().as_ptr(), &mut ready)
        });
        log(status, format_args!("look for a server of {}", self.name));
        ready
    }

    pub(super) fn call(&self, request: &[u8], on_response: OnResponse) -> Result<Call, Error> {
        let request = CMessage::deserialise(self.request, request)?;
        // Held until the call is noted, so that its response cannot be taken before.
        let handle = self.handle.lock();
        let mut number = 0;
        // SAFETY: the client is initialised and locked, and the message is of its request type.
        let status = unsafe { rcl_send_request(handle.as_ptr(), request.as_ptr(), &mut number) };
        check(status, format_args!("call {}", self.name))?;
        Ok(self.pending.add_numbered(number, on_response))
    }

    /// Takes one response, if there is one, and hands it to whoever waits for it.
    pub(super) fn deliver_one(&self) -> Result<(), Error> {
        let response = CMessage::new(self.response)?;
        let mut id = rmw_request_id_t {
            writer_guid: Default::default(),
            sequence_number: 0,
        };
        // SAFETY: the client is initialised and locked, and the message is of its response type.
        let status =
            unsafe { rcl_take_response(self.handle.lock().as_ptr(), &mut id, response.as_ptr()) };
        if status::is(status, RCL_RET_CLIENT_TAKE_FAILED) {
            return Ok(());
        }
        check(status, format_args!("take a response from {}", self.name))?;
        self.pending
            .answer(id.sequence_number, response.serialise()?.bytes());
        Ok(())
    }
}

impl Drop for RclClient {
    fn drop(&mut self) {
        // SAFETY: the client is zeroed or was made from this node. No wait set is waiting on it,
        // since `WaitSet::wait` borrows it.
        let status = self
            .context
            .with_node(|node| unsafe { rcl_client_fini(self.as_ptr(), node) });
        log(status, "close a client");
    }
}
