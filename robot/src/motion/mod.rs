//! How the robot moves, as Director providers in three layers.
//!
//! [`planning`] decides how to move, a [`skill`] performs one kind of movement, and [`actuation`]
//! holds the limbs that the skills compete for.

pub mod actuation;
mod balance;
pub mod planning;
pub mod script;
pub mod skill;
mod stability;

pub use balance::Direction;
pub use stability::Stability;
