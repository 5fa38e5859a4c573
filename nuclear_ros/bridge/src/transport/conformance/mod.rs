//! What every transport must do. Each test runs once for each transport.

macro_rules! for_each_transport {
    ($($test:ident),* $(,)?) => {
        for_each_transport!(memory: crate::Transport::Memory(crate::MemoryBus::new()); $($test)*);
        #[cfg(feature = "ros")]
        for_each_transport!(rcl: crate::Transport::Ros; $($test)*);
        #[cfg(feature = "zenoh")]
        for_each_transport!(zenoh: crate::Transport::Zenoh(crate::ZenohSettings::isolated()); $($test)*);
    };
    ($name:ident: $transport:expr; $($test:ident)*) => {
        mod $name {
            $(#[test] fn $test() {
                super::$test(&super::Network::new($transport, stringify!($test)));
            })*
        }
    };
}

mod mismatches;
pub(super) mod network;
mod node;
mod services;
mod topics;
