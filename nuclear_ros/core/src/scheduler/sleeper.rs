//! Puts one worker to sleep and wakes it, or hands it a task while it still spins.

use super::raw::Permit;
use super::task::Task;
use crate::extend::Outbox;
use crate::sync::Mutex;
use crate::sync::atomic::{AtomicBool, Ordering};
use crate::sync::thread::{self, Thread};
use std::time::{Duration, Instant};

pub(super) struct Sleeper {
    thread: Thread,
    woken: OwnLine<AtomicBool>,
    tray: OwnLine<Mutex<Tray>>,
}

/// Keeps a spinning reader of one field from taking the cache line of another.
#[derive(Default)]
#[repr(align(64))]
struct OwnLine<T>(T);

/// Going through the queue would move some fifteen cache lines to the sender's core and back.
#[derive(Default)]
enum Tray {
    /// The worker may be off its core, where a task must not hold a reactor and wait for it.
    #[default]
    Closed,
    Open,
    Full(Task, Permit),
}

impl Sleeper {
    pub(super) fn for_this_thread() -> Self {
        Self {
            thread: thread::current(),
            woken: OwnLine::default(),
            tray: OwnLine::default(),
        }
    }

    /// Costs a system call only if the worker has stopped spinning.
    pub(super) fn wake(&self) {
        self.woken.0.store(true, Ordering::Release);
        self.thread.unpark();
    }

    /// Hands the worker the task that `start` gives, if it is spinning. Returns whether it has one now.
    pub(super) fn hand(&self, start: impl FnOnce() -> Option<(Task, Permit)>) -> bool {
        let mut tray = self.tray.0.lock();
        let Some((task, permit)) = matches!(*tray, Tray::Open).then(start).flatten() else {
            return false;
        };
        *tray = Tray::Full(task, permit);
        drop(tray);
        self.woken.0.store(true, Ordering::Release);
        true
    }

    /// Returns when woken or after `timeout`, and sometimes earlier. Spins for the first `spin`, and
    /// a task that it is handed meanwhile has started in `outbox`.
    pub(super) fn sleep(
        &self,
        spin: Duration,
        mut timeout: Option<Duration>,
        outbox: &mut Outbox,
    ) -> Option<Permit> {
        if !spin.is_zero() {
            *self.tray.0.lock() = Tray::Open;
            let spun = self.spin(timeout.map_or(spin, |timeout| timeout.min(spin)));
            if let Tray::Full(task, permit) = std::mem::take(&mut *self.tray.0.lock()) {
                outbox.push_with(None, || task);
                return Some(permit);
            }
            timeout = timeout.map(|timeout| timeout.saturating_sub(spun));
        }
        if !self.woken.0.load(Ordering::Acquire) {
            match timeout {
                Some(Duration::ZERO) => {}
                Some(timeout) => thread::park_timeout(timeout),
                None => thread::park(),
            }
        }
        None
    }

    /// Forgets earlier wake-ups. Needs the scheduler's lock, under which the worker joins the sleepers.
    pub(super) fn lie_down(&self) {
        self.woken.0.store(false, Ordering::Relaxed);
    }

    fn spin(&self, limit: Duration) -> Duration {
        const LOOKS_PER_CLOCK_READING: u32 = 64;
        let start = Instant::now();
        while start.elapsed() < limit {
            for _ in 0..LOOKS_PER_CLOCK_READING {
                if self.woken.0.load(Ordering::Relaxed) {
                    return Duration::ZERO;
                }
                std::hint::spin_loop();
            }
        }
        start.elapsed()
    }
}
