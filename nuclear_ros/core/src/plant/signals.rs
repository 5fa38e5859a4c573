//! Turns SIGINT and SIGTERM into a shutdown.

use super::{PlantHandle, RunError};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{SigId, flag, iterator, low_level};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

const SIGNALS: [i32; 2] = [SIGINT, SIGTERM];

/// One Ctrl-C under `ros2 launch` can arrive twice, so it takes a third to give up on the shutdown.
const SIGNALS_TO_ABORT: usize = 3;

/// Signals belong to the process, so this does too.
static LISTENERS: Mutex<Option<Listeners>> = Mutex::new(None);

/// Listens until dropped.
#[derive(Debug)]
pub(super) struct Signals {
    handle: iterator::Handle,
    /// Gives the number of signals that it heard.
    thread: Option<JoinHandle<usize>>,
}

impl Signals {
    pub(super) fn stop(plant: &PlantHandle) -> Result<Self, RunError> {
        Self::listen(plant.clone()).map_err(|cause| RunError::System {
            action: "handle SIGINT and SIGTERM".to_owned(),
            cause,
        })
    }

    fn listen(plant: PlantHandle) -> io::Result<Self> {
        let mut signals = iterator::Signals::new(SIGNALS)?;
        Listeners::change(Listeners::join)?;
        let mut listener = Self {
            handle: signals.handle(),
            thread: None,
        };
        let listen = move || {
            let mut heard = 0;
            for signal in signals.forever() {
                heard += 1;
                if heard >= SIGNALS_TO_ABORT {
                    _ = low_level::emulate_default_handler(signal);
                }
                plant.shutdown();
            }
            heard
        };
        listener.thread = Some(
            thread::Builder::new()
                .name("signals".into())
                .spawn(listen)?,
        );
        Ok(listener)
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        self.handle.close();
        let heard = self.thread.take().and_then(|thread| thread.join().ok());
        _ = Listeners::change(|listeners| listeners.leave(heard == Some(1)));
    }
}

/// The plants that are listening.
///
/// A handler cannot be taken off again. Without this, a program would ignore Ctrl-C for ever after
/// its first plant.
#[derive(Default)]
struct Listeners {
    count: usize,
    /// Whether a signal ends the process, as it would have without any plant.
    fatal: Arc<AtomicBool>,
    /// The actions that set `fatal` on the next signal, just after that one has passed.
    fuses: Vec<SigId>,
}

impl Listeners {
    fn change(change: impl FnOnce(&mut Self)) -> io::Result<()> {
        let mut listeners = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
        change(match &mut *listeners {
            Some(listeners) => listeners,
            None => listeners.insert(Self::register()?),
        });
        Ok(())
    }

    fn register() -> io::Result<Self> {
        let listeners = Self::default();
        for signal in SIGNALS {
            flag::register_conditional_default(signal, listeners.fatal.clone())?;
        }
        Ok(listeners)
    }

    fn join(&mut self) {
        self.count += 1;
        for fuse in self.fuses.drain(..) {
            low_level::unregister(fuse);
        }
        self.fatal.store(false, Ordering::SeqCst);
    }

    /// A quick shutdown is over before the repeat of its signal arrives. That repeat must not turn
    /// a clean exit into a death by SIGINT.
    fn leave(&mut self, repeat_may_follow: bool) {
        self.count -= 1;
        if self.count > 0 {
            return;
        }
        if repeat_may_follow {
            let fuse = |signal| flag::register(signal, self.fatal.clone()).ok();
            self.fuses = SIGNALS.into_iter().filter_map(fuse).collect();
        }
        if self.fuses.len() < SIGNALS.len() {
            self.fatal.store(true, Ordering::SeqCst);
        }
    }
}
