//! The primitives that threads meet on: the standard ones, or shuttle's in the model tests.

#[cfg(shuttle)]
use shuttle as runtime;
#[cfg(not(shuttle))]
use std as runtime;

pub(crate) use runtime::sync::{MutexGuard, atomic};
pub(crate) use runtime::{thread, thread_local};
use std::sync::PoisonError;
use std::time::Duration;

/// A mutex that does not poison: a contained panic must not take the plant down with it.
#[derive(Debug, Default)]
pub(crate) struct Mutex<T>(runtime::sync::Mutex<T>);

impl<T> Mutex<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(runtime::sync::Mutex::new(value))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Condvar(runtime::sync::Condvar);

impl Condvar {
    /// Waits for a notification, and no longer than `timeout` if there is one. May return early.
    pub(crate) fn wait<'a, T>(
        &self,
        guard: MutexGuard<'a, T>,
        timeout: Option<Duration>,
    ) -> MutexGuard<'a, T> {
        match timeout {
            Some(timeout) => {
                let woken = self.0.wait_timeout(guard, timeout);
                woken.unwrap_or_else(PoisonError::into_inner).0
            }
            None => self.0.wait(guard).unwrap_or_else(PoisonError::into_inner),
        }
    }

    pub(crate) fn notify_all(&self) {
        self.0.notify_all();
    }
}

/// A bounded wait for other threads to let go of what they hold for the length of one emit.
pub(crate) struct Patience {
    pauses_left: u32,
}

impl Patience {
    const PAUSE: Duration = Duration::from_micros(200);

    pub(crate) fn new() -> Self {
        Self { pauses_left: 1000 }
    }

    /// Returns when `is_done`, or when this and the earlier waits have used all the patience.
    pub(crate) fn wait_until(&mut self, is_done: impl Fn() -> bool) {
        while !is_done() && self.pauses_left > 0 {
            self.pauses_left -= 1;
            thread::yield_now();
            thread::sleep(Self::PAUSE);
        }
    }
}
