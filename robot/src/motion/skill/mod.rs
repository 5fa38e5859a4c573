//! Skills, which each perform one kind of movement.

mod brace;
mod get_up;
mod kick;
mod look;
mod stand;
mod walk;

pub use brace::{Brace, Bracer, Relax};
pub use get_up::{GetUp, Riser};
pub use kick::{Kick, Kicker};
pub use look::{Look, Looker};
pub use stand::Stander;
pub use walk::{Velocity, Walk, Walker};
