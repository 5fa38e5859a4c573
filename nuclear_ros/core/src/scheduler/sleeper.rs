//! Puts one worker to sleep, and wakes it.

use crate::sync::atomic::{AtomicBool, Ordering};
use crate::sync::thread::{self, Thread};
use std::time::{Duration, Instant};

pub(super) struct Sleeper {
    thread: Thread,
    woken: AtomicBool,
}

impl Sleeper {
    pub(super) fn for_this_thread() -> Self {
        Self {
            thread: thread::current(),
            woken: AtomicBool::new(false),
        }
    }

    /// Costs a system call only if the worker has stopped spinning.
    pub(super) fn wake(&self) {
        self.woken.store(true, Ordering::Release);
        self.thread.unpark();
    }

    /// Returns when woken or after `timeout`, and sometimes earlier. Spins for the first `spin`.
    pub(super) fn sleep(&self, spin: Duration, mut timeout: Option<Duration>) {
        if !spin.is_zero() {
            let spun = self.spin(timeout.map_or(spin, |timeout| timeout.min(spin)));
            timeout = timeout.map(|timeout| timeout.saturating_sub(spun));
        }
        if !self.woken.load(Ordering::Acquire) {
            match timeout {
                Some(Duration::ZERO) => {}
                Some(timeout) => thread::park_timeout(timeout),
                None => thread::park(),
            }
        }
        self.woken.store(false, Ordering::Relaxed);
    }

    fn spin(&self, limit: Duration) -> Duration {
        const LOOKS_PER_CLOCK_READING: u32 = 64;
        let start = Instant::now();
        while start.elapsed() < limit {
            for _ in 0..LOOKS_PER_CLOCK_READING {
                if self.woken.load(Ordering::Relaxed) {
                    return Duration::ZERO;
                }
                std::hint::spin_loop();
            }
        }
        start.elapsed()
    }
}
