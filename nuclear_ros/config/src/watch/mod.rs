//! A thread that sleeps on inotify, and has the store read its files again when they have changed.

mod burst;
mod plan;

use crate::store::Store;
use burst::Burst;
use plan::{Interest, Plan};
use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll};
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;
use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Owns the thread, and ends it when dropped.
pub(crate) struct Watcher {
    bell: Arc<Bell>,
    thread: Option<JoinHandle<()>>,
}

struct Bell {
    event: OwnedFd,
    is_last_call: AtomicBool,
}

impl Watcher {
    pub(crate) fn spawn(store: Arc<Store>) -> io::Result<Self> {
        let bell = Arc::new(Bell {
            event: eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?,
            is_last_call: AtomicBool::new(false),
        });
        let mut watches = Watches {
            inotify: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?,
            bell: bell.clone(),
            interests: HashMap::new(),
            refused: HashSet::new(),
            burst: None,
        };
        let thread = thread::Builder::new().name("configuration".to_owned());
        let thread = Some(thread.spawn(move || {
            if let Err(error) = watches.run(&store) {
                tracing::error!("configuration is no longer watched: {error}");
            }
        })?);
        Ok(Self { bell, thread })
    }

    /// Has the thread look at the store's paths again, and read them.
    pub(crate) fn refresh(&self) {
        // This fails only if the count is full, and then the thread is due to wake anyway.
        _ = rustix::io::write(&self.bell.event, &1_u64.to_ne_bytes());
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.bell.is_last_call.store(true, Ordering::Release);
        self.refresh();
        let is_other = |thread: &mut JoinHandle<()>| thread.thread().id() != thread::current().id();
        if let Some(thread) = self.thread.take_if(is_other) {
            _ = thread.join();
        }
    }
}

struct Watches {
    inotify: OwnedFd,
    bell: Arc<Bell>,
    /// By watch descriptor. Hard links share one.
    interests: HashMap<i32, Vec<(PathBuf, Interest)>>,
    /// What could not be watched, and has been logged.
    refused: HashSet<PathBuf>,
    burst: Option<Burst>,
}

impl Watches {
    fn run(&mut self, store: &Store) -> io::Result<()> {
        loop {
            self.sleep(self.burst.as_ref().map(Burst::time_left))?;
            let was_rung = rustix::io::read(&self.bell.event, &mut [0; 8]).is_ok();
            if self.bell.is_last_call.load(Ordering::Acquire) {
                return Ok(());
            }
            // Watching comes before reading, so that no change can fall between the two.
            if self.take_events() | was_rung {
                self.burst.get_or_insert_with(Burst::new);
                self.watch(&store.paths());
            }
            if let Some(burst) = self.burst.take_if(|burst| burst.time_left().is_zero()) {
                // The store logs what it refuses.
                _ = store.reload(|| !self.take_events() || burst.is_overdue());
                if self.burst.is_some() {
                    self.watch(&store.paths());
                }
            }
        }
    }

    fn sleep(&self, limit: Option<Duration>) -> io::Result<()> {
        let limit = limit.and_then(|limit| Timespec::try_from(limit).ok());
        let mut sources =
            [&self.inotify, &self.bell.event].map(|fd| PollFd::new(fd, PollFlags::IN));
        match poll(&mut sources, limit.as_ref()) {
            Ok(_) | Err(Errno::INTR) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// Adds the waiting events that matter to the burst, and returns whether there were any.
    fn take_events(&mut self) -> bool {
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut events = inotify::Reader::new(&self.inotify, &mut buffer);
        let mut matters = false;
        while let Ok(event) = events.next() {
            let kind = event.events();
            if kind.contains(ReadFlags::QUEUE_OVERFLOW) {
                self.burst.get_or_insert_with(Burst::new);
                matters = true;
            }
            let name = event
                .file_name()
                .map(|name| OsStr::from_bytes(name.to_bytes()));
            for (watched, interest) in self.interests.get(&event.wd()).into_iter().flatten() {
                let path = match name {
                    Some(name) if interest.names.contains(name) => watched.join(name),
                    Some(_) => continue,
                    None => watched.clone(),
                };
                let is_open = match kind {
                    ReadFlags::MODIFY => Some(true),
                    ReadFlags::CREATE => Some(burst::is_empty_file(&path) && !path.is_symlink()),
                    ReadFlags::ATTRIB => None,
                    _ => Some(false),
                };
                self.burst
                    .get_or_insert_with(Burst::new)
                    .note(path, is_open);
                matters = true;
            }
        }
        matters
    }

    /// Watches what the paths lead through now, and nothing else.
    fn watch(&mut self, paths: &[PathBuf]) {
        let mut watched = Plan::default();
        // A folder can appear between making the plan and watching its parent.
        while let plan = Plan::new(paths)
            && plan != watched
        {
            let before = std::mem::take(&mut self.interests);
            for (path, interest) in &plan.0 {
                self.add(path.clone(), interest.clone());
            }
            for stale in before
                .keys()
                .filter(|old| !self.interests.contains_key(old))
            {
                // The kernel has removed it already if its file is gone.
                _ = inotify::remove_watch(&self.inotify, *stale);
            }
            watched = plan;
        }
    }

    fn add(&mut self, path: PathBuf, interest: Interest) {
        match inotify::add_watch(&self.inotify, &path, interest.events | WatchFlags::MASK_ADD) {
            Ok(watch) => self
                .interests
                .entry(watch)
                .or_default()
                .push((path, interest)),
            // Gone since the plan was made, or only a folder on the way that may not be listed.
            Err(Errno::NOENT | Errno::NOTDIR) => {}
            Err(Errno::ACCESS) if interest.names.is_empty() => {}
            Err(error) if self.refused.insert(path.clone()) => {
                let hint = match error {
                    Errno::NOSPC => "raise fs.inotify.max_user_watches".to_owned(),
                    error => error.to_string(),
                };
                tracing::warn!("cannot watch {} for edits: {hint}", path.display());
            }
            Err(_) => {}
        }
    }
}
