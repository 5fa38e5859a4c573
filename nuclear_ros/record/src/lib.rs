//! Recording, replay and crash capture for `nuclear_ros`. Use it through that crate.
