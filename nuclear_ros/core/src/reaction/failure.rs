//! Contains panics and errors, and reports them.

use super::Reaction;
use crate::extend::{Argument, Kept, Outbox, Sender};
use crate::sync::Mutex;
use crate::{Message, RunError, Time};
use std::any::Any;
use std::error::Error;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

/// Emitted when a reaction panics or returns an `Err`.
///
/// The failure is also logged and counted, and the plant runs on, unless it was built with
/// [`stop_on_failure`](crate::Builder::stop_on_failure). The reaction stays bound, and its reactor
/// keeps whatever state the panic left it in. A reaction that this message triggers causes no
/// further one when it fails itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The reaction, as in `BallDetector::detect`.
    pub reaction: String,
    /// Whether it panicked or returned an error.
    pub kind: FailureKind,
    /// The panic's message, or the error followed by its sources.
    pub cause: String,
    /// What the task was called with, in the order of the parameters. It is empty unless the plant
    /// [keeps that](crate::PlantHandle::keep_failed_arguments).
    pub arguments: Vec<Argument>,
}

/// How a reaction failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FailureKind {
    /// It panicked.
    Panic,
    /// It returned an `Err`.
    Error,
}

impl Message for Failure {
    fn as_debug(&self) -> Option<&dyn fmt::Debug> {
        Some(self)
    }
}

impl Error for Failure {}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.kind {
            FailureKind::Panic => "panicked",
            FailureKind::Error => "failed",
        };
        write!(f, "{} {verb}: {}", self.reaction, self.cause)
    }
}

/// Each new cause among this many first failures is logged.
const FIRST_FAILURES: u64 = 10;

/// After those, a new cause is logged only this long after the last line.
const LOG_PAUSE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Failures(Mutex<Tally>);

#[derive(Default)]
struct Tally {
    count: u64,
    logged_cause: String,
    /// In timer time.
    logged_at: Time,
}

impl Failures {
    pub(crate) fn count(&self) -> u64 {
        self.0.lock().count
    }

    /// Counts and logs a failure. A reaction can fail a thousand times a second, with a new number
    /// in its text each time, so not all are logged.
    fn report(&self, failure: &Failure, now: Time) {
        let mut tally = self.0.lock();
        tally.count += 1;
        let count = tally.count;
        let is_new = count == 1 || tally.logged_cause != failure.cause;
        let is_among_first = is_new && count <= FIRST_FAILURES;
        let has_paused = now.abs_diff(tally.logged_at) >= LOG_PAUSE;
        if !(is_among_first || count.is_power_of_two() || is_new && has_paused) {
            return;
        }
        tally.logged_cause.clone_from(&failure.cause);
        tally.logged_at = now;
        drop(tally);

        if is_among_first {
            tracing::error!("{failure}");
        } else {
            tracing::error!("{failure} ({count} failures so far)");
        }
    }
}

impl Reaction {
    /// Runs `code`, and reports and returns its panic or error as this reaction's.
    #[inline(always)]
    pub(crate) fn answer_for(
        &self,
        code: impl FnOnce(&mut Outbox) -> Result<(), crate::BoxError>,
        arguments: Option<&Kept>,
        outbox: &mut Outbox,
    ) -> Option<Arc<Failure>> {
        match catch_unwind(AssertUnwindSafe(|| code(outbox))) {
            Ok(Ok(())) => None,
            Ok(Err(error)) => Some(self.fail_with(&*error, arguments, outbox)),
            Err(panic) => {
                Some(self.fail(FailureKind::Panic, panic_message(panic), arguments, outbox))
            }
        }
    }

    #[cold]
    fn fail_with(
        &self,
        error: &(dyn Error + 'static),
        arguments: Option<&Kept>,
        outbox: &mut Outbox,
    ) -> Arc<Failure> {
        let chain = std::iter::successors(Some(error), |&error| error.source());
        let cause = catch(|| {
            chain
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join(": ")
        });
        self.fail(
            FailureKind::Error,
            cause.unwrap_or_else(|panic| panic),
            arguments,
            outbox,
        )
    }

    #[cold]
    pub(super) fn fail(
        &self,
        kind: FailureKind,
        cause: String,
        arguments: Option<&Kept>,
        outbox: &mut Outbox,
    ) -> Arc<Failure> {
        let failure = Arc::new(Failure {
            reaction: self.name.to_string(),
            kind,
            cause,
            arguments: arguments.map(Kept::arguments).unwrap_or_default(),
        });
        self.failures
            .report(&failure, self.plant.clock.timer_time());

        let route = self.plant.routes.of::<Failure>();
        let mut subscriptions = self.subscriptions.iter();
        if !subscriptions.any(|own| std::ptr::addr_eq(Arc::as_ptr(own), Arc::as_ptr(&route))) {
            route.deliver(failure.clone(), Sender::OUTSIDE, outbox);
        }
        if self.plant.settings.stop_on_failure {
            self.plant.abort(RunError::Failed((*failure).clone()));
        }
        failure
    }
}

/// Runs the user's code, and returns the message of a panic in it.
#[inline]
pub(super) fn catch<T>(code: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(code)).map_err(panic_message)
}

/// Runs user's code that belongs to no task, and logs a panic in it.
pub(crate) fn contain<T>(what: &str, code: impl FnOnce() -> T) -> Option<T> {
    catch(code)
        .inspect_err(|panic| tracing::error!("{what} panicked: {panic}"))
        .ok()
}

#[cold]
fn panic_message(payload: Box<dyn Any + Send>) -> String {
    let text = payload.downcast_ref::<&str>().copied();
    let text = text.or(payload.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("no message").to_owned()
}
