//! Turns SIGINT and SIGTERM into a shutdown.

use super::{PlantHandle, RunError};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, iterator, low_level};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

const SIGNALS: [i32; 2] = [SIGINT, SIGTERM];

/// One Ctrl-C under `ros2 launch` can arrive twice, so it takes a third to give up on the shutdown.
const SIGNALS_TO_ABORT: usize = 3;

/// How many plants are listening, and the flag that is set while none is.
///
/// A handler cannot be taken off again. Without this, a program would ignore Ctrl-C for ever after
/// its first plant. Signals belong to the process, so this does too.
static LISTENERS: Mutex<Option<(usize, Arc<AtomicBool>)>> = Mutex::new(None);

/// Listens until dropped.
pub(super) struct Signals {
    handle: iterator::Handle,
    thread: Option<JoinHandle<()>>,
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
        count_listeners(|count| count + 1)?;
        let mut listener = Self {
            handle: signals.handle(),
            thread: None,
        };
        let listen = move || {
            for (count, signal) in (1..).zip(signals.forever()) {
                if count >= SIGNALS_TO_ABORT {
                    _ = low_level::emulate_default_handler(signal);
                }
                plant.shutdown();
            }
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
        _ = count_listeners(|count| count - 1);
        self.handle.close();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn count_listeners(change: fn(usize) -> usize) -> io::Result<()> {
    let mut listeners = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
    let (count, nobody_listens) = match &mut *listeners {
        Some(listeners) => listeners,
        None => {
            let nobody_listens = Arc::<AtomicBool>::default();
            for signal in SIGNALS {
                flag::register_conditional_default(signal, nobody_listens.clone())?;
            }
            listeners.insert((0, nobody_listens))
        }
    };
    *count = change(*count);
    nobody_listens.store(*count == 0, Ordering::SeqCst);
    Ok(())
}
