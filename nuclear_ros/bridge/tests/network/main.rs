//! Messages between robots.

#[cfg(feature = "zenoh")]
mod hosts;
mod in_memory;
