//! The runtime of a plant whose user has not brought one.

use std::io;
use std::sync::OnceLock;
use std::time::Duration;
use tokio::runtime::{Builder, Handle, Runtime};

/// How long a future or a `spawn_blocking` call that does not yield may hold up the plant's end.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(1);

/// The plant's service. It has no thread until a reaction needs it.
#[derive(Default)]
pub(crate) struct OwnRuntime(OnceLock<io::Result<Runtime>>);

impl OwnRuntime {
    pub(crate) fn handle(&self) -> Result<Handle, &io::Error> {
        let runtime = self.0.get_or_init(|| {
            let mut builder = Builder::new_multi_thread();
            builder.worker_threads(1).thread_name("tokio");
            builder.enable_all().build()
        });
        runtime.as_ref().map(|runtime| runtime.handle().clone())
    }
}

impl Drop for OwnRuntime {
    fn drop(&mut self) {
        match self.0.take() {
            // tokio forbids waiting in asynchronous code, and a plant may be dropped there.
            Some(Ok(runtime)) if Handle::try_current().is_ok() => runtime.shutdown_background(),
            Some(Ok(runtime)) => runtime.shutdown_timeout(SHUTDOWN_TIMEOUT),
            _ => {}
        }
    }
}
