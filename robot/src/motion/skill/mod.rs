//! Skills, which each perform one kind of movement.

mod brace;
mod get_up;
mod kick;
mod look;
mod stand;
mod walk;

pub(super) use brace::{Brace, Bracer, Relax};
pub(super) use get_up::{GetUp, Riser};
pub use kick::{Kick, Kicker};
pub(crate) use look::{Look, Looker};
pub(super) use stand::{Idle, Stander};
pub use walk::{Velocity, Walk, Walker};
