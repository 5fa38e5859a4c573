//! `NetworkEmit`: send a message to peers.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use nuclear_ros_core::DropReason;
use nuclear_ros_core::extend::{Cause, Declaration, Input};
use nuclear_ros_core::graph::{Node, Relation};
use serde::Serialize;

use super::hub::Hub;
use super::link::Parcel;
use super::{SendError, wire};

/// Sends messages of one type to other plants, where they trigger [`Network<T>`](super::Network).
/// Nothing is emitted in this plant. A reactor may keep it, or give it to a thread.
///
/// ```
/// # use nuclear_ros::network::{NetworkEmit, SendError};
/// # #[derive(serde::Serialize)] struct Pass;
/// # fn pass(passes: NetworkEmit<Pass>) -> Result<(), SendError> {
/// passes.send(&Pass)?; // to all, and lost if the network is congested
/// passes.to("striker").reliable().send(&Pass)?;
/// # Ok(()) }
/// ```
pub struct NetworkEmit<T> {
    hub: Arc<Hub>,
    kind: Arc<str>,
    to: Option<Arc<str>>,
    reliable: bool,
    message: PhantomData<fn(&T)>,
}

impl<T: Serialize> NetworkEmit<T> {
    /// Encodes the message on this thread, and queues it. It never waits for the network.
    ///
    /// # Errors
    /// If the message cannot be encoded, or is too large. What becomes of it later is
    /// [counted](super::NetworkNode::counters).
    pub fn send(&self, message: &T) -> Result<(), SendError> {
        let parcel = Parcel {
            kind: self.kind.clone(),
            to: self.to.clone(),
            reliable: self.reliable,
            bytes: wire::encode(message)?,
        };
        let node = self.hub.node.get();
        let node = node.expect("a reaction that takes an emitter is refused without a node");
        let queue = if self.reliable {
            &node.reliable
        } else {
            &node.unreliable
        };
        let bytes = parcel.bytes.len();
        queue.send(parcel, bytes);
        Ok(())
    }

    /// An emitter that sends only to the peers called `name`.
    #[must_use]
    pub fn to(&self, name: &str) -> Self {
        Self {
            to: Some(name.into()),
            ..self.clone()
        }
    }

    /// An emitter whose messages wait for a congested network rather than give way. They arrive
    /// once and in order at each peer that stays connected. One that is cut off misses them.
    #[must_use]
    pub fn reliable(&self) -> Self {
        Self {
            reliable: true,
            ..self.clone()
        }
    }
}

impl<T: Serialize + 'static> Input for NetworkEmit<T> {
    type State = Self;

    fn bind(declaration: &mut Declaration) -> Self {
        let kind = wire::kind_of::<T>();
        declaration.edge(Relation::Emit, Node::new("network", &kind));
        Self {
            hub: Hub::of(declaration),
            kind: kind.into(),
            to: None,
            reliable: false,
            message: PhantomData,
        }
    }

    fn fetch(emit: &Self, _: &mut Cause) -> Result<Self, DropReason> {
        Ok(emit.clone())
    }
}

impl<T> Clone for NetworkEmit<T> {
    fn clone(&self) -> Self {
        Self {
            hub: self.hub.clone(),
            kind: self.kind.clone(),
            to: self.to.clone(),
            ..*self
        }
    }
}

impl<T> fmt::Debug for NetworkEmit<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "NetworkEmit<{}>", self.kind)
    }
}
