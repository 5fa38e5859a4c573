//! `Async`: a future as a reaction's result.

use crate::flights::Flights;
use crate::words::Settings;
use nuclear_ros_core::extend::{Declaration, Outbox, Output, TriggerHandle};
use nuclear_ros_core::{BoxError, DropReason};
use std::fmt;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::Poll;

/// A future that a reaction returns, for tokio to run. `O` is anything that a reaction could return
/// itself, except a provider's `Pack`. An `Async` may stand in an `Option`, a `Vec`, a tuple or a `Result`.
///
/// - Results are emitted as their futures finish, in any order.
/// - An `Err` or a panic is a [`Failure`](nuclear_ros_core::Failure) of the reaction.
/// - Futures are [bounded](crate::TokioWords::max_futures) in number. They outlast an unbind, and
///   are cancelled when the [`StopSignal`](nuclear_ros_core::StopSignal) is raised.
///
/// The reaction itself runs outside the runtime, so make tokio's timers and sockets within the
/// `async` block. A test that calls the reaction can `.await` what it returns.
#[must_use = "it runs only if the reaction returns it"]
pub struct Async<O>(Pin<Box<dyn Future<Output = O> + Send>>);

impl<O> Async<O> {
    /// Wraps a future. It cannot borrow the reactor, so move into it what it needs: an
    /// [`Emit`](nuclear_ros_core::Emit), for one, to report on its way.
    pub fn new(future: impl Future<Output = O> + Send + 'static) -> Self {
        Self(Box::pin(future))
    }

    async fn catching_panics(mut self) -> std::thread::Result<O> {
        poll_fn(move |context| {
            match catch_unwind(AssertUnwindSafe(|| self.0.as_mut().poll(context))) {
                Ok(polled) => polled.map(Ok),
                Err(panic) => Poll::Ready(Err(panic)),
            }
        })
        .await
    }
}

impl<O> IntoFuture for Async<O> {
    type Output = O;
    type IntoFuture = Pin<Box<dyn Future<Output = O> + Send>>;

    fn into_future(self) -> Self::IntoFuture {
        self.0
    }
}

impl<O> fmt::Debug for Async<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Async").finish_non_exhaustive()
    }
}

// `pub` because it is an `Output::State`. It is not exported.
#[allow(unreachable_pub)]
pub struct Launcher<S> {
    result: Arc<S>,
    reaction: TriggerHandle,
    flights: Arc<Flights>,
    settings: Arc<OnceLock<Settings>>,
}

impl<O: Output> Output for Async<O> {
    type State = Launcher<O::State>;

    fn bind(declaration: &mut Declaration) -> Self::State {
        Launcher {
            result: Arc::new(O::bind(declaration)),
            reaction: declaration.timer_handle(),
            flights: Flights::of(declaration.plant()),
            settings: Settings::of(declaration),
        }
    }

    fn deliver(self, launcher: &Self::State, outbox: &mut Outbox) -> Result<(), BoxError> {
        let sequel = launcher.reaction.sequel(outbox.source());
        let (sequel, settings) = (sequel.zip(launcher.settings.get()))
            .expect("a reaction that delivers has been bound, and still exists");
        let Some(place) = settings.quota.take() else {
            sequel.abandon(DropReason::Refused("too many futures in flight"));
            return Ok(());
        };
        let state = launcher.result.clone();
        let work = async move {
            let result = self.catching_panics().await;
            // The panic goes on where the plant catches it, and reports it like any other.
            move |outbox: &mut Outbox| match result {
                Ok(output) => output.deliver(&state, outbox),
                Err(panic) => resume_unwind(panic),
            }
        };
        let flights = &launcher.flights;
        flights.start(&settings.runtime, sequel, place, work);
        Ok(())
    }
}
