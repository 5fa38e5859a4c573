//! The crate's only `unsafe`: four small parts with safe interfaces, each there for the speed of a hop.

#![allow(unsafe_code)]

pub(crate) mod current;
mod gate;
mod held;
mod parcel;

pub(crate) use gate::{Access, Guarded, Permit};
pub(super) use gate::{CAPACITY, Gate};
pub(crate) use held::Held;
pub(crate) use parcel::Parcel;
