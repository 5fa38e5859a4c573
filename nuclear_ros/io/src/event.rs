//! `Io`: a descriptor, and what it is ready for.

use crate::parameter::{Provided, Remembered};
use nuclear_ros_core::DropReason;
use nuclear_ros_core::extend::{Cause, Declaration, Input};
use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::BitOr;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::Arc;

/// What a reaction waits for on a descriptor. Combine them with `|`.
///
/// A close and an error are always reported, asked for or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interest(u8);

impl Interest {
    /// There is something to read.
    pub const READ: Self = Self(1);
    /// There is room to write.
    pub const WRITE: Self = Self(2);
    /// The other end has closed. With [`WRITE`](Self::WRITE), it makes a peer that has only stopped
    /// sending count as closed.
    pub const CLOSE: Self = Self(4);

    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Interest {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The parameter of an [`io`](crate::IoWords::io) reaction: the descriptor, to read and write, and
/// what it was ready for when the task was made.
///
/// When another trigger runs the reaction, it gets the last one again, which is then not
/// [fresh](Self::is_fresh). Until there has been one, such tasks are dropped unless the parameter
/// is an `Option`.
///
/// ```
/// # use nuclear_ros::Message;
/// use nuclear_ros::io::{Interest, Io};
/// use std::io::{self, Read, Write};
///
/// # #[derive(Message)] struct Key(u8);
/// # struct Keyboard;
/// impl Keyboard {
///     fn read(&self, mut io: Io) -> io::Result<Vec<Key>> {
///         let mut keys = [0; 16];
///         let count = if io.is_readable() { io.read(&mut keys)? } else { 0 };
///         Ok(keys[..count].iter().copied().map(Key).collect())
///     }
/// }
///
/// let (reader, mut writer) = io::pipe()?;
/// writer.write_all(b"wasd")?;
/// assert_eq!(Keyboard.read(Io::new(reader, Interest::READ))?.len(), 4);
/// # Ok::<(), io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Io {
    file: Arc<File>,
    ready: Interest,
    error: Option<Arc<io::Error>>,
    is_fresh: bool,
}

impl Io {
    /// Says that `descriptor` is `ready`, to call a reaction from a test.
    pub fn new(descriptor: impl Into<OwnedFd>, ready: Interest) -> Self {
        Self::of(Arc::new(descriptor.into().into()), ready, None)
    }

    /// Adds an error, to call a reaction from a test.
    #[must_use]
    pub fn with_error(self, error: io::Error) -> Self {
        Self::of(self.file, self.ready, Some(Arc::new(error)))
    }

    pub(crate) fn of(file: Arc<File>, ready: Interest, error: Option<Arc<io::Error>>) -> Self {
        Self {
            file,
            ready,
            error,
            is_fresh: true,
        }
    }

    /// Whether there was something to read. One read then does not block, unless another reader
    /// came first.
    pub fn is_readable(&self) -> bool {
        self.ready.contains(Interest::READ)
    }

    /// Whether there was room to write.
    pub fn is_writable(&self) -> bool {
        self.ready.contains(Interest::WRITE)
    }

    /// Whether the other end has gone, a file has ended, or the descriptor has failed for good. It is
    /// the last event. A reaction that waits to read has been given all the data before it.
    pub fn is_closed(&self) -> bool {
        self.ready.contains(Interest::CLOSE)
    }

    /// What has gone wrong with the descriptor. Each error is reported once.
    pub fn error(&self) -> Option<&io::Error> {
        self.error.as_deref()
    }

    /// Whether the descriptor triggered this task. If not, it is not readable and has no error, and
    /// its other events are those of an earlier one.
    pub fn is_fresh(&self) -> bool {
        self.is_fresh
    }
}

impl Read for Io {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer)
    }
}

impl Write for Io {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl AsFd for Io {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}

impl Input for Io {
    type State = Remembered<Self>;

    fn bind(declaration: &mut Declaration) -> Self::State {
        Provided::<Self>::require(declaration, "Io", "io");
        Remembered::new(declaration)
    }

    fn fetch(last: &Self::State, cause: &mut Cause) -> Result<Self, DropReason> {
        // That data may have been read since, and a second read would block.
        let stale = |last: Self| Self {
            file: last.file,
            ready: Interest(last.ready.0 & !Interest::READ.0),
            error: None,
            is_fresh: false,
        };
        let remembered = || last.get().map(stale);
        let io = cause.take().or_else(remembered);
        io.ok_or(DropReason::Missing("Io"))
    }
}
