//! Descriptors, TCP and UDP as triggers. Use it as `nuclear_ros::io`.
//!
//! | Word | Runs the reaction | Parameter |
//! |---|---|---|
//! | [`io`](IoWords::io) | while a descriptor is ready | [`Io`] |
//! | [`tcp`](IoWords::tcp) | for each connection | [`Connection`] |
//! | [`udp`](IoWords::udp) | for each datagram | [`Datagram`] |
//!
//! A [`UdpSender`] sends messages as datagrams. Nothing needs installing: the first of these words
//! starts one thread for the plant, which sleeps until a descriptor is ready.
//!
//! ```
//! use nuclear_ros::io::{Datagram, IoWords, SettleIo, Udp};
//! use nuclear_ros::{Message, PowerPlant, Probe, Reactions, Reactor};
//!
//! #[derive(Message)]
//! struct Whistle(u8);
//!
//! struct Referee;
//!
//! impl Reactor for Referee {
//!     fn install(&mut self, reactions: &mut Reactions<Self>) {
//!         # let listening =
//!         reactions.on(Self::hear).udp(Udp::unicast("127.0.0.1:0"));
//!         # let address = listening.listener().unwrap().address();
//!         # nuclear_ros::io::UdpSender::new().send_bytes(&[3], address).unwrap();
//!     }
//! }
//!
//! impl Referee {
//!     fn hear(&self, datagram: Datagram) -> Option<Whistle> {
//!         datagram.payload().first().copied().map(Whistle)
//!     }
//! }
//!
//! let whistles = Probe::<Whistle>::new();
//! let mut plant = PowerPlant::builder().install(Referee).install(whistles.clone()).stepped()?;
//! // A datagram arrives.
//! plant.settle_io();
//! assert_eq!(whistles.take()[0].0, 3);
//! # Ok::<(), nuclear_ros::BuildError>(())
//! ```

#![forbid(unsafe_code)]

mod address;
mod descriptor;
mod event;
mod listener;
mod parameter;
mod poller;
mod tcp;
mod udp;
mod watch;
mod words;

pub use event::{Interest, Io};
pub use listener::Listener;
pub use poller::SettleIo;
pub use tcp::Connection;
pub use udp::{Datagram, Udp, UdpSender};
pub use words::IoWords;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// No code here leaves its data half changed when it panics, so poison means nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets the extension traits grow.
mod sealed {
    pub trait Sealed {}

    impl Sealed for nuclear_ros_core::Binding<'_> {}
    impl Sealed for nuclear_ros_core::SteppedPlant {}
}
