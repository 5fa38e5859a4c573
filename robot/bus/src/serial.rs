//! The robot's USB serial port.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsRawFd;
use std::path::Path;
use std::time::{Duration, Instant};

use nix::fcntl::{FlockArg, flock};
use serialport::{ClearBuffer, SerialPort as _, TTYPort};

use crate::Port;

const BAUD: u32 = 1_000_000;
/// The kernel's buffer holds many cycles' requests, so a write waits only for a dead adapter.
const WRITE_TIMEOUT: Duration = Duration::from_millis(2);

/// A serial device at 1 Mbaud, 8N1, which no other driver can open meanwhile.
#[derive(Debug)]
pub struct SerialPort {
    path: String,
    tty: Option<TTYPort>,
    sent_at: Instant,
}

impl SerialPort {
    /// Opens a device, such as `/dev/ttyUSB0`. An error names it, and says what to do.
    pub fn open(path: &str) -> io::Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            tty: Some(open(path)?),
            sent_at: Instant::now(),
        })
    }

    fn tty(&mut self) -> io::Result<&mut TTYPort> {
        Ok(self.tty.as_mut().ok_or(ErrorKind::NotConnected)?)
    }
}

impl Port for SerialPort {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        let tty = self.tty()?;
        tty.set_timeout(WRITE_TIMEOUT)?;
        tty.write_all(bytes)?;
        self.sent_at = Instant::now();
        Ok(())
    }

    fn receive(&mut self, buffer: &mut [u8], within: Duration) -> io::Result<usize> {
        loop {
            let left = within.saturating_sub(self.sent_at.elapsed());
            let tty = self.tty()?;
            tty.set_timeout(left)?;
            return match tty.read(buffer) {
                Ok(0) => Err(ErrorKind::UnexpectedEof.into()),
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) if error.kind() == ErrorKind::TimedOut => Ok(0),
                result => result,
            };
        }
    }

    fn discard(&mut self) -> io::Result<()> {
        Ok(self.tty()?.clear(ClearBuffer::Input)?)
    }

    fn reopen(&mut self) -> io::Result<()> {
        // While the old one is held, its lock is too, and an adapter comes back under a new name.
        self.tty = None;
        self.tty = Some(open(&self.path)?);
        Ok(())
    }
}

fn open(path: &str) -> io::Result<TTYPort> {
    let tty = open_locked(path).map_err(|error| {
        let (kind, cause) = match error.kind() {
            serialport::ErrorKind::Io(kind @ ErrorKind::NotFound) => (
                kind,
                "there is no such device; is the CM-730 plugged in?".into(),
            ),
            serialport::ErrorKind::Io(kind @ ErrorKind::PermissionDenied) => (
                kind,
                "permission denied; join the group that owns it, usually `dialout`".into(),
            ),
            serialport::ErrorKind::NoDevice => (
                ErrorKind::ResourceBusy,
                "another program is using it".into(),
            ),
            _ => (ErrorKind::Other, format!("{error}; is it a serial port?")),
        };
        io::Error::new(kind, format!("cannot open {path}: {cause}"))
    })?;
    shorten_latency(path);
    Ok(tty)
}

/// `serialport`'s exclusive mode also sets `TIOCEXCL`, which can outlive a killed process and lock
/// out the one that comes to sit the robot down. A `flock` alone always ends with its holder.
fn open_locked(path: &str) -> serialport::Result<TTYPort> {
    let tty = serialport::new(path, BAUD).exclusive(false).open_native()?;
    flock(tty.as_raw_fd(), FlockArg::LockExclusiveNonblock)
        .map_err(|error| serialport::Error::new(serialport::ErrorKind::NoDevice, error.desc()))?;
    Ok(tty)
}

/// An FTDI adapter holds received bytes for 16 ms unless told otherwise: two whole cycles.
fn shorten_latency(path: &str) {
    let device = fs::canonicalize(path).unwrap_or_default();
    let timer = Path::new("/sys/bus/usb-serial/devices")
        .join(device.file_name().unwrap_or_default())
        .join("latency_timer");
    let too_long = fs::read_to_string(&timer).is_ok_and(|ms| !matches!(ms.trim(), "0" | "1"));
    if too_long && let Err(error) = fs::write(&timer, "1") {
        tracing::warn!(
            "cannot set {} to 1 ({error}), so replies will be late; docs/servo-bus.md has a udev rule",
            timer.display()
        );
    }
}
