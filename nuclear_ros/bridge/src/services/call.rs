//! The messages of a client.

use std::fmt;
use std::sync::Arc;

use nuclear_ros_core::Message;
use nuclear_ros_interfaces::RosService;

use crate::host::MAX_REQUESTS;

/// Emit this to call a service. See [`Bridge::client`](crate::Bridge::client).
///
/// The tag stays in the process and comes back in the [`Reply`]. Its value tells calls apart, and
/// its type tells apart two services of one type.
#[non_exhaustive]
pub struct Call<S: RosService, T = ()> {
    /// What the server is sent.
    pub request: S::Request,
    /// Whatever the caller will need when the reply comes.
    pub tag: T,
}

impl<S: RosService> Call<S> {
    /// A call with no tag.
    pub fn new(request: S::Request) -> Self {
        Self::tagged(request, ())
    }
}

impl<S: RosService, T> Call<S, T> {
    /// A call whose reply will carry `tag`.
    pub fn tagged(request: S::Request, tag: T) -> Self {
        Self { request, tag }
    }
}

impl<S: RosService, T: Send + Sync + 'static> Message for Call<S, T> {}

impl<S: RosService, T: fmt::Debug> fmt::Debug for Call<S, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut call = formatter.debug_struct("Call");
        call.field("request", &self.request)
            .field("tag", &self.tag)
            .finish()
    }
}

/// How a [`Call`] ended. It comes from the call's [`Source`](nuclear_ros_core::Source).
#[non_exhaustive]
pub struct Reply<S: RosService, T = ()> {
    /// The call, as it was emitted.
    pub call: Arc<Call<S, T>>,
    /// The server's response, or why there is none.
    pub result: Result<S::Response, CallError>,
}

impl<S: RosService, T> Reply<S, T> {
    /// A reply, to call a reaction from a test.
    pub fn new(call: impl Into<Arc<Call<S, T>>>, result: Result<S::Response, CallError>) -> Self {
        let call = call.into();
        Self { call, result }
    }
}

impl<S: RosService, T: Send + Sync + 'static> Message for Reply<S, T> {}

impl<S: RosService, T: fmt::Debug> fmt::Debug for Reply<S, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut reply = formatter.debug_struct("Reply");
        reply
            .field("call", &self.call)
            .field("result", &self.result)
            .finish()
    }
}

/// Why a [`Call`] got no response.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CallError {
    /// No server appeared in time, so the request was never sent.
    #[error("no server appeared in time")]
    NoServer,
    /// The request was sent, and the server may have acted on it.
    #[error("the server did not respond in time")]
    TimedOut,
    /// The client had 1,000 calls open already, so the request was not sent.
    #[error("{MAX_REQUESTS} calls are waiting for their responses already")]
    TooMany,
    /// The request could not be encoded, or the transport refused it.
    #[error("the request could not be sent: {0}")]
    NotSent(String),
    /// What came back was not a response of the service's type.
    #[error("the response could not be read: {0}")]
    Malformed(String),
}
