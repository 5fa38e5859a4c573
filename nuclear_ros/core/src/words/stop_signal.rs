//! `StopSignal`: tells loops and threads to end.

use crate::DropReason;
use crate::extend::{Cause, Declaration, Input};
use crate::reaction::contain;
use crate::sync::{Condvar, Mutex};
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Raised when the plant stops running as usual and begins to drain.
///
/// An [`always`](crate::Binding::always) reaction that blocks or loops takes it as a parameter, and
/// must return soon after it is raised: the plant never interrupts a task.
#[derive(Clone, Default)]
pub struct StopSignal(Arc<(Mutex<Signal>, Condvar)>);

#[derive(Default)]
struct Signal {
    raised: bool,
    callbacks: Vec<Box<dyn FnOnce() + Send>>,
}

impl StopSignal {
    /// Whether it is time to stop.
    pub fn is_raised(&self) -> bool {
        self.0.0.lock().raised
    }

    /// Sleeps for `timeout` of real time, or until the signal is raised. Returns whether it is.
    pub fn wait(&self, timeout: Duration) -> bool {
        let (signal, raised) = &*self.0;
        let start = Instant::now();
        let mut signal = signal.lock();
        while !signal.raised
            && let Some(left) = timeout.checked_sub(start.elapsed())
        {
            signal = raised.wait(signal, Some(left));
        }
        signal.raised
    }

    /// Calls `wake` when the signal is raised, or now if it is, to interrupt a blocking call. Each
    /// callback is kept until then, so add it once, when the reactor is installed.
    pub fn on_raise(&self, wake: impl FnOnce() + Send + 'static) {
        let mut signal = self.0.0.lock();
        if signal.raised {
            drop(signal);
            return wake();
        }
        signal.callbacks.push(Box::new(wake));
    }

    pub(crate) fn raise(&self) {
        let mut signal = self.0.0.lock();
        signal.raised = true;
        let callbacks = std::mem::take(&mut signal.callbacks);
        drop(signal);
        self.0.1.notify_all();
        for wake in callbacks {
            contain("a stop callback", wake);
        }
    }
}

impl Input for StopSignal {
    type State = Self;

    fn bind(declaration: &mut Declaration) -> Self {
        declaration.plant().stop_signal().clone()
    }

    fn fetch(signal: &Self, _: &mut Cause) -> Result<Self, DropReason> {
        Ok(signal.clone())
    }
}

impl fmt::Debug for StopSignal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("StopSignal")
            .field(&self.is_raised())
            .finish()
    }
}
