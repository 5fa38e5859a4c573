//! What a server takes, and what it returns.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;
use std::thread::{self, ThreadId};

use nuclear_ros_core::extend::{Declaration, Outbox, Outcome, Output};
use nuclear_ros_core::{BoxError, CurrentTask};
use nuclear_ros_interfaces::{RosMessage, RosService};
use parking_lot::Mutex;
use serde_json::Value;

use crate::transport::Reply;

/// One request to a service `S`. It dereferences to the service's request type.
///
/// Take it as a parameter of a reaction that is bound with [`serves`](super::Serves::serves), and
/// return what [`respond`](Self::respond) gives. For a slow job, keep it in the reactor, and respond
/// from a later reaction.
///
/// If it is dropped instead, and the response has a `bool success`, the client gets `false` there
/// and the cause in `message`. ROS has no other way to refuse a request.
pub struct Request<S: RosService> {
    message: S::Request,
    debt: Debt,
}

impl<S: RosService> Request<S> {
    /// A request from nobody, to call a reaction from a test.
    pub fn new(message: S::Request) -> Self {
        Self::owing(message, Debt(None))
    }

    pub(super) fn owing(message: S::Request, debt: Debt) -> Self {
        Self { message, debt }
    }

    /// The answer to this request. It is sent when a reaction returns it.
    pub fn respond(self, message: S::Response) -> Response<S> {
        let debt = self.debt;
        Response { message, debt }
    }
}

impl<S: RosService> Deref for Request<S> {
    type Target = S::Request;

    fn deref(&self) -> &S::Request {
        &self.message
    }
}

impl<S: RosService> fmt::Debug for Request<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(formatter)
    }
}

/// The answer to a [`Request`]. It dereferences to the service's response type.
#[must_use = "a response is sent when a reaction returns it"]
pub struct Response<S: RosService> {
    message: S::Response,
    debt: Debt,
}

impl<S: RosService> Deref for Response<S> {
    type Target = S::Response;

    fn deref(&self) -> &S::Response {
        &self.message
    }
}

impl<S: RosService> fmt::Debug for Response<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(formatter)
    }
}

impl<S: RosService> Output for Response<S> {
    type State = ();

    fn bind(_: &mut Declaration) {}

    fn deliver(mut self, (): &(), _: &mut Outbox) -> Result<(), BoxError> {
        let mut payload = Vec::new();
        self.message.encode(&mut payload)?;
        if let Some((reply, _)) = self.debt.0.take() {
            reply.send(&payload)?;
        }
        Ok(())
    }
}

/// A client that waits. Dropping this refuses it.
pub(super) struct Debt(Option<(Reply, Arc<Refusals>)>);

impl Debt {
    pub(super) fn new(reply: Reply, refusals: Arc<Refusals>) -> Self {
        Self(Some((reply, refusals)))
    }
}

impl Drop for Debt {
    fn drop(&mut self) {
        let Some((reply, refusals)) = self.0.take() else {
            return;
        };
        let is_own = |task: CurrentTask| {
            task.scope::<Arc<Refusals>>()
                .is_some_and(|own| Arc::ptr_eq(own, &refusals))
        };
        if CurrentTask::get().is_some_and(is_own) {
            // The task is on its way out, and its error or panic is not known until it has ended.
            let thread = thread::current().id();
            refusals.parked.lock().push((thread, reply));
        } else {
            let cause = "the server dropped the request: it is busy, switched off or stopping";
            refusals.refuse(reply, cause);
        }
    }
}

/// Answers the requests of one server that get no response.
pub(super) struct Refusals {
    service: String,
    encode: fn(&str) -> Option<Vec<u8>>,
    /// Requests that were dropped by a task that has not ended yet.
    parked: Mutex<Vec<(ThreadId, Reply)>>,
    count: Mutex<u64>,
}

impl Refusals {
    pub(super) fn new(service: String, encode: fn(&str) -> Option<Vec<u8>>) -> Self {
        Self {
            service,
            encode,
            parked: Mutex::default(),
            count: Mutex::default(),
        }
    }

    /// Refuses what the task that has just ended on this thread let go of.
    pub(super) fn settle(&self, outcome: &Outcome) {
        let cause = match outcome {
            Outcome::Completed => "the server gave no response",
            Outcome::Failed(failure) => &failure.cause,
            _ => return,
        };
        let this_thread = thread::current().id();
        let is_own = |(thread, _): &mut (ThreadId, Reply)| *thread == this_thread;
        let own: Vec<_> = self.parked.lock().extract_if(.., is_own).collect();
        for (_, reply) in own {
            self.refuse(reply, cause);
        }
    }

    pub(super) fn refuse(&self, reply: Reply, cause: &str) {
        let is_told = (self.encode)(cause).is_some_and(|payload| reply.send(&payload).is_ok());
        let mut count = self.count.lock();
        *count += 1;
        if count.is_power_of_two() {
            let (service, fate) = (
                &self.service,
                if is_told {
                    "was refused"
                } else {
                    "got no answer"
                },
            );
            tracing::warn!("a request to {service} {fate} ({count} so far): {cause}");
        }
    }
}

/// The response that says that a request failed, if `R` can say so. Any other default response would
/// pass for a real answer.
pub(super) fn refusal<R: RosMessage>(cause: &str) -> Option<Vec<u8>> {
    let mut fields = serde_json::to_value(R::default()).ok()?;
    let mut fill = |names: &[&str], fits: fn(&Value) -> bool, value: Value| {
        let name = names.iter().find(|&&name| fits(&fields[name]))?;
        fields[name] = value;
        Some(())
    };
    fill(&["success", "successful"], Value::is_boolean, false.into())?;
    let text_fields = ["message", "status_message", "reason", "failure_reason"];
    fill(&text_fields, Value::is_string, cause.into());

    let encode = |response: R| {
        let mut payload = Vec::new();
        response.encode(&mut payload).ok().map(|()| payload)
    };
    // The cause may be too long for a bounded string.
    encode(serde_json::from_value(fields).ok()?)
        .or_else(|| (!cause.is_empty()).then(|| refusal::<R>(""))?)
}
