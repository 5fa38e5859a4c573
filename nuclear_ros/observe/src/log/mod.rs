//! Logging through `tracing`, by reactor.

mod backlog;
mod level;
mod line;
mod outputs;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use arc_swap::ArcSwap;
use tracing::level_filters::LevelFilter;
use tracing::subscriber::Interest;
use tracing::{Event, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

pub use self::backlog::BackgroundPrinter;
use self::level::Levels;
pub use self::level::LogLevel;
pub use self::line::LogLine;
use self::outputs::{Listener, LogFile, Outputs};
use crate::Error;

/// Prints what `tracing`'s macros log, says which reactor wrote each line, and has a level for each
/// reactor. Clones share their settings, which can change at any time.
///
/// ```
/// use nuclear_ros::observe::{LogLevel, Logger};
///
/// let logger = Logger::install()?;
/// logger.set_reactor_level("BallDetector", LogLevel::Debug);
/// tracing::info!("ready");
/// # Ok::<(), nuclear_ros::observe::Error>(())
/// ```
///
/// A line belongs to the reactor whose task is running, in whichever function it is written.
/// A program with a subscriber of its own adds [`Logger::new`] to that as a layer. The levels then
/// apply to all of its layers.
#[derive(Clone, Default)]
pub struct Logger(Arc<ArcSwap<Settings>>);

#[derive(Clone, Default)]
struct Settings {
    levels: Levels,
    outputs: Outputs,
}

impl Logger {
    /// A logger at [`LogLevel::Info`] that prints to stderr, and is not installed yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a [new](Self::new) logger the process's `tracing` subscriber. Call it first in `main`.
    ///
    /// # Errors
    /// [`Error::AlreadyInstalled`] if the process has a subscriber.
    pub fn install() -> Result<Self, Error> {
        let logger = Self::new();
        tracing::subscriber::set_global_default(logger.subscriber())
            .map_err(|_| Error::AlreadyInstalled)?;
        Ok(logger)
    }

    /// Runs `code` with this logger as the calling thread's alone: for a test that steps a plant.
    pub fn during<T>(&self, code: impl FnOnce() -> T) -> T {
        tracing::subscriber::with_default(self.subscriber(), code)
    }

    /// The logger that this thread's lines go to, if there is one.
    pub fn current() -> Option<Self> {
        tracing::dispatcher::get_default(|subscriber| subscriber.downcast_ref().cloned())
    }

    /// Sets the level of all code that has none of its own.
    pub fn set_level(&self, level: LogLevel) {
        self.change_levels(|levels| levels.default = level);
    }

    /// Sets the level of the reactor with this name in the plant's graph. `None` takes it away.
    pub fn set_reactor_level(&self, reactor: &str, level: impl Into<Option<LogLevel>>) {
        let level = level.into();
        self.change_levels(|levels| match level {
            Some(level) => _ = levels.reactors.insert(reactor.to_owned(), level),
            None => _ = levels.reactors.remove(reactor),
        });
    }

    /// Sets the level of the modules whose path starts with `prefix`, whichever reactor calls them.
    /// `None` takes it away. Without one, Zenoh logs only warnings and errors.
    pub fn set_module_level(&self, prefix: &str, level: impl Into<Option<LogLevel>>) {
        let level = level.into();
        self.change_levels(|levels| match level {
            Some(level) => _ = levels.modules.insert(prefix.to_owned(), level),
            None => _ = levels.modules.remove(prefix),
        });
    }

    /// Starts or stops printing to stderr.
    pub fn set_console(&self, enabled: bool) {
        self.change(|settings| settings.outputs.console = enabled);
    }

    /// Leaves the printing to a thread of its own, so that a terminal that is not being read holds
    /// up no task. Up to 4,096 lines wait for it. Any more are lost, and it then prints how many.
    ///
    /// # Errors
    /// [`Error::Write`] if the thread cannot start.
    pub fn print_in_background(&self) -> Result<BackgroundPrinter, Error> {
        BackgroundPrinter::start(self, outputs::print).map_err(|cause| Error::Write {
            what: "the log in the background".to_owned(),
            cause,
        })
    }

    /// Also appends each line to the file at `path`, in place of any earlier file. If a write fails
    /// later, that is said once on stderr.
    ///
    /// # Errors
    /// [`Error::Write`] if the file cannot be opened.
    pub fn set_file(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let file = Arc::new(LogFile::open(path.as_ref())?);
        self.change(|settings| settings.outputs.file = Some(file.clone()));
        Ok(())
    }

    /// Calls `listener` with each line that passes the levels. It runs on the thread that logs, so
    /// it must be quick, and must not log.
    pub fn listen(&self, listener: impl Fn(&LogLine) + Send + Sync + 'static) -> LogListener {
        let listener: Arc<Listener> = Arc::new(listener);
        self.change(|settings| settings.outputs.listeners.push(listener.clone()));
        let logger = self.clone();
        LogListener { logger, listener }
    }

    fn subscriber(&self) -> impl Subscriber + use<> {
        tracing_subscriber::registry().with(self.clone())
    }

    fn change(&self, change: impl Fn(&mut Settings)) {
        self.0.rcu(|old| {
            let mut settings = Settings::clone(old);
            change(&mut settings);
            settings
        });
    }

    fn change_levels(&self, change: impl Fn(&mut Levels)) {
        self.change(|settings| change(&mut settings.levels));
        // `tracing` keeps the most verbose level, to skip what is beyond it without asking.
        tracing::callsite::rebuild_interest_cache();
    }
}

impl<S: Subscriber> Layer<S> for Logger {
    /// One call site can be reached from several reactors.
    fn register_callsite(&self, _: &'static Metadata<'static>) -> Interest {
        Interest::sometimes()
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(self.0.load().levels.most_verbose().filter())
    }

    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        LogLevel::of(*metadata.level()) <= self.0.load().levels.here(metadata.target())
    }

    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        self.0.load().outputs.write(&LogLine::of(event));
    }
}

impl fmt::Debug for Logger {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let levels = &self.0.load().levels;
        formatter.debug_tuple("Logger").field(levels).finish()
    }
}

/// Listens to a logger until it is dropped. See [`Logger::listen`].
#[must_use = "dropping it ends the listening"]
pub struct LogListener {
    logger: Logger,
    listener: Arc<Listener>,
}

impl Drop for LogListener {
    fn drop(&mut self) {
        let is_other = |other: &Arc<Listener>| !Arc::ptr_eq(other, &self.listener);
        self.logger
            .change(|settings| settings.outputs.listeners.retain(is_other));
    }
}

impl fmt::Debug for LogListener {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("LogListener")
            .finish_non_exhaustive()
    }
}
