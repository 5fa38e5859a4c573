//! Recording, replay and crash capture, as a user meets them.

mod codec;
