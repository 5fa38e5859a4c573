//! Works out the events of any descriptor.

use crate::poller::readiness;
use crate::watch::Endpoint;
use crate::{Interest, Io};
use nuclear_ros_core::extend::TriggerHandle;
use rustix::event::PollFlags;
use rustix::io::ioctl_fionread;
use socket2::SockRef;
use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{FileExt, FileTypeExt, MetadataExt};
use std::sync::Arc;

pub(crate) struct Descriptor {
    file: Arc<File>,
    kind: Kind,
    interest: Interest,
    /// Kept until the reaction has seen it, since a socket gives its error only once.
    error: Option<Arc<io::Error>>,
    is_closed: bool,
}

/// How a descriptor shows its end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// It hangs up: a pipe, a socket, a terminal or most devices.
    Stream,
    /// It never hangs up, and reads nothing at its end.
    Stored,
    /// `/dev/null`, which is always at its end.
    Null,
}

/// Linux's major and minor number of `/dev/null`.
const NULL_DEVICE: (u32, u32) = (1, 3);

impl Descriptor {
    /// Works on a duplicate, which nobody else can close, and which epoll tells from other watches.
    pub(crate) fn duplicate(descriptor: BorrowedFd, interest: Interest) -> io::Result<Self> {
        let file = File::from(descriptor.try_clone_to_owned()?);
        let metadata = file.metadata()?;
        let null = rustix::fs::makedev(NULL_DEVICE.0, NULL_DEVICE.1);
        let kind = match metadata.file_type() {
            kind if kind.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            kind if kind.is_file() || kind.is_block_device() => Kind::Stored,
            kind if kind.is_char_device() && metadata.rdev() == null => Kind::Null,
            _ => Kind::Stream,
        };
        Ok(Self {
            file: Arc::new(file),
            kind,
            interest,
            error: None,
            is_closed: false,
        })
    }

    /// Whether a descriptor that never hangs up has been read to its end.
    fn is_exhausted(&mut self) -> bool {
        match self.kind {
            Kind::Stream => false,
            Kind::Null => true,
            // The size would not do: files under /proc claim to be empty.
            Kind::Stored => {
                let position = self.file.stream_position();
                let next = position.and_then(|position| self.file.read_at(&mut [0], position));
                match next {
                    // Some files of the kernel's are really streams, and cannot be tried.
                    Err(error) if error.kind() == io::ErrorKind::NotSeekable => false,
                    next => next.map_err(|error| self.fail(error)).unwrap_or(0) == 0,
                }
            }
        }
    }

    /// Takes the error that the descriptor has signalled, and returns whether it is past it.
    fn recover(&mut self) -> io::Result<bool> {
        let taken = SockRef::from(&self.file).take_error().ok().flatten();
        if let Some(error) = taken {
            self.fail(error);
            return Ok(true);
        }
        // Another reaction on the same socket may have been first.
        if !readiness(&self.file, PollFlags::empty())?.contains(PollFlags::ERR) {
            return Ok(true);
        }
        self.fail(match self.file.metadata()?.file_type().is_fifo() {
            true => io::ErrorKind::BrokenPipe.into(),
            false => io::Error::other("the descriptor is in a state of error"),
        });
        Ok(false)
    }

    fn fail(&mut self, error: io::Error) {
        self.error.get_or_insert_with(|| Arc::new(error));
    }
}

impl Endpoint for Descriptor {
    type Event = Io;
    const CONSUMES: bool = false;
    const WAITS_WHILE_DISABLED: bool = true;

    fn descriptor(&self) -> Arc<dyn AsFd + Send + Sync> {
        self.file.clone()
    }

    fn interest(&self) -> PollFlags {
        let mut flags = PollFlags::empty();
        flags.set(PollFlags::IN, self.interest.contains(Interest::READ));
        flags.set(PollFlags::OUT, self.interest.contains(Interest::WRITE));
        // A peer that has only stopped sending can still be written to.
        flags.set(PollFlags::RDHUP, self.interest != Interest::WRITE);
        flags
    }

    fn take(&mut self, _: &TriggerHandle) -> io::Result<Option<Io>> {
        let mut flags = readiness(&self.file, self.interest())?;
        if flags.intersects(PollFlags::HUP | PollFlags::RDHUP) {
            let unread = ioctl_fionread(&self.file);
            if flags.contains(PollFlags::IN) && unread.is_ok_and(|bytes| bytes > 0) {
                // The data comes first. The hang-up, and any error, will still be there after it.
                flags -= PollFlags::ERR;
            } else {
                // Where the amount is unknown, the last task gets a chance to read.
                flags.set(
                    PollFlags::IN,
                    flags.contains(PollFlags::IN) && unread.is_err(),
                );
                self.is_closed = true;
            }
        } else if flags.contains(PollFlags::IN) && self.is_exhausted() {
            flags -= PollFlags::IN;
            self.is_closed = true;
        }
        if flags.contains(PollFlags::ERR) && !self.recover()? {
            self.is_closed = true;
        }

        let is_broken = flags.intersects(PollFlags::HUP | PollFlags::ERR);
        let events = [
            (Interest::READ, flags.contains(PollFlags::IN)),
            (
                Interest::WRITE,
                flags.contains(PollFlags::OUT) && !is_broken,
            ),
            (Interest::CLOSE, self.is_closed),
        ];
        let happened = events.into_iter().filter(|event| event.1);
        let ready = happened.fold(Interest::NONE, |all, event| all | event.0);
        let is_news = ready != Interest::NONE || self.error.is_some();
        Ok(is_news.then(|| Io::of(self.file.clone(), ready, self.error.clone())))
    }

    fn handled(&mut self) -> bool {
        self.error = None;
        !self.is_closed
    }
}
