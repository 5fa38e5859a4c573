//! The Darwin-OP's servo bus: Dynamixel protocol 1.0, from both ends.
//!
//! A [`Driver`] talks through a [`Port`]: a [`SerialPort`] on the robot, or an [`emulator`] of the
//! devices. This crate knows ids and counts, and nothing of joints or angles.
//!
//! ```
//! use darwin_bus::{Command, Driver, emulator::Emulator};
//! use std::time::Duration;
//!
//! let cycle = Duration::from_millis(8);
//! let mut driver = Driver::new(Emulator::new());
//! for tick in 0..50 {
//!     driver.read(cycle * tick);
//!     driver.port_mut().advance(cycle);
//! }
//! driver.command(19, Command::Reach { goal: 2100, gain: 32 });
//! driver.write();
//! assert_eq!(driver.port_mut().drive(19).goal, 2100);
//! ```

#![forbid(unsafe_code)]

mod devices;
mod driver;
pub mod emulator;
pub mod packet;
mod port;
mod serial;

pub use devices::{board, foot, servo};
pub use driver::{Command, Driver, Link, Snapshot};
pub use port::{BYTE_TIME, Port};
pub use serial::SerialPort;
