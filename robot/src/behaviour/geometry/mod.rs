//! The arithmetic of behaviour: pure functions on the field's plane.

pub(super) mod aim;
pub(super) mod line_up;
pub(super) mod places;
mod plane;
pub(super) mod route;
pub(super) mod steering;

pub(crate) use plane::Circle;
pub(super) use plane::{bearing, on_the_ground, towards};
