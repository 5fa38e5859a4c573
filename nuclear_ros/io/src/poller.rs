//! The plant's one thread that waits for descriptors.
//!
//! Each descriptor is armed for a single notice. Its watch arms it again when it wants another.

use crate::lock;
use nuclear_ros_core::{PlantHandle, SteppedPlant};
use rustix::buffer::spare_capacity;
use rustix::event::epoll::{self, Event, EventData, EventFlags};
use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll};
use rustix::io::{Errno, retry_on_intr};
use std::collections::HashMap;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

/// How many notices one system call fetches.
const BATCH: usize = 64;

type Notify = Arc<dyn Fn() + Send + Sync>;

/// The plant's service. It has no thread until something is registered.
#[derive(Default)]
struct Service(Mutex<Option<(Arc<Poller>, JoinHandle<()>)>>);

impl Service {
    fn running(&self) -> Option<Arc<Poller>> {
        lock(&self.0).as_ref().map(|(poller, _)| poller.clone())
    }

    fn start(&self) -> io::Result<Arc<Poller>> {
        let mut running = lock(&self.0);
        if let Some((poller, _)) = &*running {
            return Ok(poller.clone());
        }
        let poller = Arc::new(Poller {
            epoll: epoll::create(epoll::CreateFlags::CLOEXEC)?,
            stop: eventfd(0, EventfdFlags::CLOEXEC)?,
            keys: AtomicU64::new(0),
            registered: Mutex::default(),
            turn: Mutex::default(),
        });
        let own = poller.clone();
        let thread = thread::Builder::new().name("io".to_owned());
        let thread = thread.spawn(move || {
            if let Err(error) = own.run() {
                tracing::error!("the plant can no longer wait for descriptors: {error}");
            }
        })?;
        *running = Some((poller.clone(), thread));
        Ok(poller)
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        if let Some((poller, thread)) = lock(&self.0).take()
            && rustix::io::write(&poller.stop, &1_u64.to_ne_bytes()).is_ok()
            && thread.thread().id() != thread::current().id()
        {
            _ = thread.join();
        }
    }
}

struct Poller {
    epoll: OwnedFd,
    stop: OwnedFd,
    /// Never used twice, so a late notice cannot reach the next owner of a descriptor's number.
    keys: AtomicU64,
    registered: Mutex<HashMap<u64, Notify>>,
    /// Locked from fetching notices until they have been acted on.
    turn: Mutex<()>,
}

impl Poller {
    fn run(&self) -> io::Result<()> {
        let mut notices = Vec::with_capacity(BATCH);
        loop {
            // Sleeping takes no notice, so that a stepped plant can take them all itself.
            let mut awaited = [&self.stop, &self.epoll].map(|fd| PollFd::new(fd, PollFlags::IN));
            retry_on_intr(|| poll(&mut awaited, None))?;
            if !awaited[0].revents().is_empty() {
                return Ok(());
            }
            let _turn = lock(&self.turn);
            self.notify(&mut notices)?;
        }
    }

    /// Acts on the descriptors that are ready now, and returns whether there were any.
    fn notify(&self, notices: &mut Vec<Event>) -> io::Result<bool> {
        notices.clear();
        let at_once = Timespec::default();
        retry_on_intr(|| epoll::wait(&self.epoll, spare_capacity(notices), Some(&at_once)))?;
        for notice in notices.iter() {
            let notify = lock(&self.registered).get(&{ notice.data }.u64()).cloned();
            notify.inspect(|notify| notify());
        }
        Ok(!notices.is_empty())
    }
}

/// A descriptor's place in the poller, until this is dropped.
pub(crate) struct Registration {
    poller: Arc<Poller>,
    key: u64,
    watched: Arc<dyn AsFd + Send + Sync>,
}

impl Registration {
    /// `notify` is called on the poller's thread, once after each [`arm`](Self::arm). It may also be
    /// called once before the first.
    pub(crate) fn new(
        plant: &PlantHandle,
        mut watched: Arc<dyn AsFd + Send + Sync>,
        notify: impl Fn() + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let poller = plant.service::<Service>().start()?;
        let key = poller.keys.fetch_add(1, Ordering::Relaxed);
        let data = EventData::new_u64(key);
        let add = |fd: BorrowedFd| epoll::add(&poller.epoll, fd, data, EventFlags::ONESHOT);
        match add(watched.as_fd()) {
            // epoll refuses what is always ready, such as a regular file. An eventfd that is always
            // ready takes its place.
            Err(Errno::PERM) => {
                watched = Arc::new(eventfd(1, EventfdFlags::CLOEXEC)?);
                add(watched.as_fd())?;
            }
            added => added?,
        }
        lock(&poller.registered).insert(key, Arc::new(notify));
        Ok(Self {
            poller,
            key,
            watched,
        })
    }

    /// Asks for a notice when the descriptor is ready for `interest`, has hung up or has failed.
    pub(crate) fn arm(&self, interest: PollFlags) -> io::Result<()> {
        let pairs = [
            (PollFlags::IN, EventFlags::IN),
            (PollFlags::OUT, EventFlags::OUT),
            (PollFlags::RDHUP, EventFlags::RDHUP),
        ];
        let wanted = pairs.into_iter().filter(|pair| interest.contains(pair.0));
        let flags = wanted.fold(EventFlags::ONESHOT, |flags, pair| flags | pair.1);
        let data = EventData::new_u64(self.key);
        epoll::modify(&self.poller.epoll, self.watched.as_fd(), data, flags).map_err(Into::into)
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        // Closing is not enough: epoll keeps an entry for as long as any duplicate is open.
        _ = epoll::delete(&self.poller.epoll, self.watched.as_fd());
        lock(&self.poller.registered).remove(&self.key);
    }
}

/// What `descriptor` is ready for now, of `interest`, a hang-up and an error.
pub(crate) fn readiness(descriptor: impl AsFd, interest: PollFlags) -> io::Result<PollFlags> {
    let mut asked = [PollFd::new(&descriptor, interest)];
    retry_on_intr(|| poll(&mut asked, Some(&Timespec::default())))?;
    Ok(asked[0].revents())
}

/// Steps a plant through its IO, for a test.
pub trait SettleIo: crate::sealed::Sealed {
    /// Runs tasks until none is ready and no descriptor is either. So whatever the test wrote to a
    /// pipe or a loopback socket has been handled when this returns, with no sleep.
    ///
    /// Like [`settle`](SteppedPlant::settle), it does not return while a reaction leaves its
    /// descriptor ready.
    fn settle_io(&mut self);
}

impl SettleIo for SteppedPlant {
    fn settle_io(&mut self) {
        let service = self.handle().service::<Service>();
        // A task may be the first to bind one of the words.
        self.settle();
        if let Some(poller) = service.running() {
            let _turn = lock(&poller.turn);
            let mut notices = Vec::with_capacity(BATCH);
            self.settle();
            while poller.notify(&mut notices).unwrap_or(false) {
                self.settle();
            }
        }
    }
}
