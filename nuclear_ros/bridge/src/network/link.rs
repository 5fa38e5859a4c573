//! What carries bytes between plants.

use std::sync::Arc;

use super::Peer;
use crate::Error;

/// A message on its way out.
pub(super) struct Parcel {
    /// The [name of its type](super::wire::kind_of).
    pub(super) kind: Arc<str>,
    /// The name of its recipients, or `None` for all.
    pub(super) to: Option<Arc<str>>,
    pub(super) reliable: bool,
    pub(super) bytes: Vec<u8>,
}

/// A message on its way in, not yet checked.
pub(super) struct Arrival<'a> {
    pub(super) sender: &'a Peer,
    pub(super) reliable: bool,
    pub(super) bytes: &'a [u8],
}

pub(super) type OnArrival = Arc<dyn Fn(&Arrival<'_>) + Send + Sync>;

/// Hears `true` when a peer comes within reach, and `false` when it goes.
pub(super) type OnPresence = Box<dyn Fn(Peer, bool) + Send + Sync>;

/// One plant's end of a network. It never hears itself, and leaves when it is dropped.
///
/// Callbacks come on any thread, and must not call the link.
pub(super) trait Link: Send + Sync {
    /// From now on, hears the messages of one kind that are for all or for this end.
    fn listen(&self, kind: &str, on_arrival: OnArrival) -> Result<(), Error>;

    /// Lets peers see this end, and starts to watch for them.
    fn announce(&self, on_presence: OnPresence) -> Result<(), Error>;

    /// A reliable parcel may block until there is room for it.
    fn send(&self, parcel: &Parcel) -> Result<(), Error>;
}
