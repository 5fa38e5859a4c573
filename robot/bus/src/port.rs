//! The line between the driver and the devices.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A byte's time on the line: ten bits at 1 Mbaud.
pub const BYTE_TIME: Duration = Duration::from_micros(10);

/// The host's end of a half-duplex line. Any error means that the line is gone.
pub trait Port: Send + Sync {
    /// Starts sending `bytes`, and does not wait until they have left.
    fn send(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// Takes the bytes that have arrived. If there are none it waits for some, until `within` has
    /// passed since the last [`send`](Self::send), and then returns zero.
    fn receive(&mut self, buffer: &mut [u8], within: Duration) -> io::Result<usize>;

    /// Drops the bytes that have arrived.
    fn discard(&mut self) -> io::Result<()>;

    /// Closes the line, and opens it again.
    fn reopen(&mut self) -> io::Result<()>;
}

impl<P: Port + ?Sized> Port for Box<P> {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        P::send(self, bytes)
    }

    fn receive(&mut self, buffer: &mut [u8], within: Duration) -> io::Result<usize> {
        P::receive(self, buffer, within)
    }

    fn discard(&mut self) -> io::Result<()> {
        P::discard(self)
    }

    fn reopen(&mut self) -> io::Result<()> {
        P::reopen(self)
    }
}

/// A port whose other end is in this process, with a simulator or a test.
impl<P: Port> Port for Arc<Mutex<P>> {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        lock(self).send(bytes)
    }

    fn receive(&mut self, buffer: &mut [u8], within: Duration) -> io::Result<usize> {
        lock(self).receive(buffer, within)
    }

    fn discard(&mut self) -> io::Result<()> {
        lock(self).discard()
    }

    fn reopen(&mut self) -> io::Result<()> {
        lock(self).reopen()
    }
}

fn lock<P>(port: &Mutex<P>) -> MutexGuard<'_, P> {
    port.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The time that `count` bytes take on the line.
pub(crate) fn line_time(count: usize) -> Duration {
    BYTE_TIME * u32::try_from(count).unwrap_or(u32::MAX)
}
