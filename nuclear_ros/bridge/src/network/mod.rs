//! Messages between robots: any serde type, to all or to one by name, with no ROS in between.
//!
//! Reactions send with [`NetworkEmit`], hear with [`Network`], and learn who is there from
//! [`NetworkJoin`] and [`NetworkLeave`]. A [`NetworkNode`] chooses the plant's name and network.
//!
//! ```
//! use nuclear_ros::network::{MemoryNetwork, Network, NetworkEmit, NetworkJoin, NetworkNode};
//! use nuclear_ros::{BoxError, Message, PowerPlant, Probe, Reactions, Reactor, Trigger};
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Serialize, Deserialize)]
//! struct Role { goalie: bool }
//!
//! #[derive(Message)]
//! struct Goalie(String);
//!
//! struct Team { goalie: bool }
//!
//! impl Reactor for Team {
//!     fn install(&mut self, reactions: &mut Reactions<Self>) {
//!         reactions.on(Self::greet);
//!         reactions.on(Self::hear);
//!     }
//! }
//!
//! impl Team {
//!     fn greet(&self, joined: Trigger<NetworkJoin>, roles: NetworkEmit<Role>) -> Result<(), BoxError> {
//!         Ok(roles.to(joined.peer.name()).reliable().send(&Role { goalie: self.goalie })?)
//!     }
//!
//!     fn hear(&self, role: Network<Role>) -> Option<Goalie> {
//!         role.goalie.then(|| Goalie(role.sender().name().to_owned()))
//!     }
//! }
//!
//! let (field, goalies) = (MemoryNetwork::new(), Probe::<Goalie>::new());
//! let robot = |name, goalie| {
//!     let node = NetworkNode::in_memory(name, &field);
//!     PowerPlant::builder().install(node).install(Team { goalie }).install(goalies.clone()).stepped()
//! };
//! let (mut ada, mut bob) = (robot("ada", true)?, robot("bob", false)?);
//! while ada.settle() | bob.settle() {}
//! assert_eq!(goalies.take()[0].0, "ada");
//! # Ok::<(), BoxError>(())
//! ```

// `emit` and `receive` are the words, which meet the `node` in the plant's `hub`. `wire` makes
// bytes of a message, and a `link` carries them: `zenoh` or `memory`.
mod counters;
mod emit;
mod error;
mod hub;
mod link;
mod memory;
mod node;
mod peer;
mod receive;
mod wire;
#[cfg(feature = "zenoh")]
mod zenoh;

pub use self::counters::{NetworkCounters, NetworkCounts};
pub use self::emit::NetworkEmit;
pub use self::error::SendError;
pub use self::memory::MemoryNetwork;
pub use self::node::NetworkNode;
pub use self::peer::{NetworkJoin, NetworkLeave, Peer};
pub use self::receive::Network;
