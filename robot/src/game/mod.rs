//! Obeying the referee.
//!
//! [`ControllerLink`] talks to RoboCup's GameController, whose datagrams [`packet`] reads.
//! [`Referee`] turns what it says into the [`GameState`] that behaviour obeys.

mod link;
pub mod packet;
mod player;
mod referee;
mod reply;
mod settings;
mod state;

pub use self::link::{ControllerLink, LinkStatus, PacketCounts};
pub use self::player::Player;
pub use self::referee::Referee;
pub use self::state::{GameState, Instruction, Phase, Score, Side};
