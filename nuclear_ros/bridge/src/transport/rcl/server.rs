//! An rcl service server.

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
use crate::transport::{Endpoint, OnRequest, Reply};

pub(super) struct RclServer {
    /// The lock keeps takes and responses apart, as rcl requires.
    handle: Mutex<Handle<rcl_service_t>>,
    context: Arc<Context>,
    name: String,
    request: CType,
    response: CType,
    on_request: OnRequest,
}

impl RclServer {
    pub(super) fn new(
        context: &Arc<Context>,
        service: &Endpoint,
        on_request: OnRequest,
    ) -> Result<Self, Error> {
        let type_support = type_support::service(service)?;
        let (request, response) = CType::of_service(service.type_name)?;
        let name = c_string(&service.name)?;
        let server = Self {
            // SAFETY: this only returns a zeroed struct.
            handle: Mutex::new(Handle::new(unsafe { rcl_get_zero_initialized_service() })),
            context: Arc::clone(context),
            name: service.name.clone(),
            request,
            response,
            on_request,
        };
        // SAFETY: the service is zeroed and the type support lives for ever. rcl copies the name
        // and the options.
        let status = context.with_node(|node| unsafe {
            let mut options = rcl_service_get_default_options();
            qos::apply(service.qos, &mut options.qos);
            rcl_service_init(server.as_ptr(), node, type_support, name.as_ptr(), &options)
        });
        check(status, format_args!("serve {}", service.name))?;
        Ok(server)
    }

    pub(super) fn as_ptr(&self) -> *mut rcl_service_t {
        self.handle.lock().as_ptr()
    }

    /// Takes one request, if there is one, and hands it to the owner.
    pub(super) fn deliver_one(self: &Arc<Self>) -> Result<(), Error> {
        let request = CMessage::new(self.request)?;
        let mut id = rmw_request_id_t {
            writer_guid: Default::default(),
            sequence_number: 0,
        };
        // SAFETY: the service is initialised and locked, and the message is of its request type.
        let status =
            unsafe { rcl_take_request(self.handle.lock().as_ptr(), &mut id, request.as_ptr()) };
        if status::is(status, RCL_RET_SERVICE_TAKE_FAILED) {
            return Ok(());
        }
        check(status, format_args!("take a request for {}", self.name))?;
        let server = Arc::downgrade(self);
        let reply = Reply::new(move |response| {
            server
                .upgrade()
                .map_or(Ok(()), |server| server.respond(id, response))
        });
        (self.on_request)(request.serialise()?.bytes(), reply);
        Ok(())
    }

    fn respond(&self, mut id: rmw_request_id_t, response: &[u8]) -> Result<(), Error> {
        let response = CMessage::deserialise(self.response, response)?;
        // SAFETY: the service is initialised and locked, and the message is of its response type.
        let status =
            unsafe { rcl_send_response(self.handle.lock().as_ptr(), &mut id, response.as_ptr()) };
        let sent = check(status, format_args!("respond on {}", self.name));
        // A time-out means that the client has gone.
        if status::is(status, RCL_RET_TIMEOUT) {
            Ok(())
        } else {
            sent
        }
    }
}

impl Drop for RclServer {
    fn drop(&mut self) {
        // SAFETY: the service is zeroed or was made from this node. No wait set is waiting on it,
        // since `WaitSet::wait` borrows it.
        let status = self
            .context
            .with_node(|node| unsafe { rcl_service_fini(self.as_ptr(), node) });
        log(status, "close a service");
    }
}
