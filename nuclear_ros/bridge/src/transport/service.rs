//! The two ends of a service. Requests and responses are CDR with its header, not yet checked.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::Error;

/// Hears each request, with the means to answer it.
pub(crate) type OnRequest = Box<dyn Fn(&[u8], Reply) + Send + Sync>;

/// Hears the response to one call.
pub(crate) type OnResponse = Box<dyn FnOnce(&[u8]) + Send>;

/// Withdraws the service when dropped.
pub(crate) trait Server: Send + Sync {}

/// Once it is dropped, its calls get no response.
pub(crate) trait Client: Send + Sync {
    /// Whether a server is there now. ROS loses a request that is sent before.
    fn server_is_ready(&self) -> bool;

    /// Sends a request. The response may come before this returns, or never: the caller keeps the
    /// time, and drops the [`Call`] to give up.
    fn call(&self, request: &[u8], on_response: OnResponse) -> Result<Call, Error>;
}

/// The right to answer one request, now or later, from any thread. ROS has no way to refuse a
/// request, so if this is dropped the client hears nothing.
pub(crate) struct Reply(Box<SendResponse>);

type SendResponse = dyn FnOnce(&[u8]) -> Result<(), Error> + Send + Sync;

impl Reply {
    pub(super) fn new(
        send: impl FnOnce(&[u8]) -> Result<(), Error> + Send + Sync + 'static,
    ) -> Self {
        Self(Box::new(send))
    }

    /// It is no error if the client or the server has gone.
    pub(crate) fn send(self, response: &[u8]) -> Result<(), Error> {
        (self.0)(response)
    }
}

/// A request that awaits its response. Dropping it frees the callback, unheard.
#[must_use = "a call that is dropped gets no response"]
pub(crate) struct Call {
    waiting: Weak<Mutex<Waiting>>,
    number: i64,
}

impl Call {
    pub(super) fn unanswerable() -> Self {
        Self {
            waiting: Weak::new(),
            number: 0,
        }
    }

    #[cfg(feature = "zenoh")]
    pub(super) fn number(&self) -> i64 {
        self.number
    }

    /// A function that hands the caller its response, unless it has one or has given up.
    pub(super) fn answerer(&self) -> impl Fn(&[u8]) + Send + Sync + use<> {
        let (waiting, number) = (self.waiting.clone(), self.number);
        move |response| {
            if let Some(waiting) = waiting.upgrade() {
                PendingCalls(waiting).answer(number, response);
            }
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if let Some(waiting) = self.waiting.upgrade() {
            drop(PendingCalls(waiting).take(self.number));
        }
    }
}

/// The calls of one client that have no response yet, by sequence number.
#[derive(Default)]
pub(super) struct PendingCalls(Arc<Mutex<Waiting>>);

#[derive(Default)]
struct Waiting {
    last_number: i64,
    callbacks: HashMap<i64, OnResponse>,
}

impl PendingCalls {
    /// Adds a call under the next number, counting from 1.
    pub(super) fn add(&self, on_response: OnResponse) -> Call {
        let mut waiting = self.0.lock();
        waiting.last_number += 1;
        let number = waiting.last_number;
        drop(waiting);
        self.add_numbered(number, on_response)
    }

    pub(super) fn add_numbered(&self, number: i64, on_response: OnResponse) -> Call {
        self.0.lock().callbacks.insert(number, on_response);
        Call {
            waiting: Arc::downgrade(&self.0),
            number,
        }
    }

    pub(super) fn answer(&self, number: i64, response: &[u8]) {
        if let Some(on_response) = self.take(number) {
            on_response(response);
        }
    }

    /// The callback leaves the lock before it runs or is dropped, since it may own other calls.
    fn take(&self, number: i64) -> Option<OnResponse> {
        self.0.lock().callbacks.remove(&number)
    }
}
