//! The other plants on a network.

use std::fmt;
use std::sync::Arc;

use nuclear_ros_core::Message;

/// One run of a plant on the network. It prints as its name.
///
/// Names need not be unique. A robot that restarts comes back with the same name, as a `Peer` that
/// is not equal to the old one, and may join before the old one is known to have left.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Peer {
    name: Arc<str>,
    pub(super) run: Arc<str>,
}

impl Peer {
    /// A peer called `name`, to call a reaction from a test.
    pub fn new(name: &str) -> Self {
        Self::in_run(name, "")
    }

    /// The name that it gave its [`NetworkNode`](super::NetworkNode).
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn in_run(name: &str, run: &str) -> Self {
        let (name, run) = (name.into(), run.into());
        Self { name, run }
    }

    /// Any host name is a valid name, and none means anything special in a Zenoh key.
    pub(super) fn is_valid_name(name: &str) -> bool {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
        (1..=255).contains(&name.len()) && name.bytes().all(is_plain)
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.name)
    }
}

/// Emitted when a peer comes within reach, and for each that is there when this plant starts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NetworkJoin {
    /// Who joined.
    pub peer: Peer,
}

/// Emitted when a peer that had joined ends, dies or is cut off.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NetworkLeave {
    /// Who left.
    pub peer: Peer,
}

impl NetworkJoin {
    /// The message, to call a reaction from a test.
    pub fn new(peer: Peer) -> Self {
        Self { peer }
    }
}

impl NetworkLeave {
    /// The message, to call a reaction from a test.
    pub fn new(peer: Peer) -> Self {
        Self { peer }
    }
}

impl Message for NetworkJoin {
    fn as_debug(&self) -> Option<&dyn std::fmt::Debug> {
        Some(self)
    }
}

impl Message for NetworkLeave {
    fn as_debug(&self) -> Option<&dyn std::fmt::Debug> {
        Some(self)
    }
}
