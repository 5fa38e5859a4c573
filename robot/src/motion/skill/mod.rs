//! Skills, which each perform one kind of movement.

mod walk;

pub use walk::{Velocity, Walk, Walker};
