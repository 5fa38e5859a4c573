//! Recording, replay and crash capture for `nuclear_ros`. Use it through that crate.

mod codec;

pub use codec::msgpack;
