//! Skills, which each perform one kind of movement.

mod brace;
mod get_up;
mod kick;
mod look;
mod stand;
mod walk;

pub use brace::Brace;
pub(super) use brace::{Bracer, Relax};
pub use get_up::GetUp;
pub(super) use get_up::Riser;
pub use kick::{Kick, Kicker};
pub use look::{Look, Looker};
pub(super) use stand::{Idle, Stander};
pub use walk::{Velocity, Walk, Walker};
