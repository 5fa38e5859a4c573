//! A file of every task, for Perfetto.
//!
//! Tasks put their records in a bounded queue, and never wait. One thread takes them out, and
//! `timeline` writes them as events.

mod arrows;
mod file;
mod timeline;

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle, Thread};
use std::time::{Duration, Instant};

use nuclear_ros_core::PlantHandle;
use nuclear_ros_core::statistics::{Observer, TaskRecord};

use self::timeline::Timeline;
use crate::{Error, LogLine, LogListener, Logger};

/// The writer polls, since waking it would cost each task a system call.
const POLL_PERIOD: Duration = Duration::from_millis(10);

/// How many tasks may wait to be written. Any more are lost, and counted.
const TASK_QUEUE: usize = 1 << 15;
/// Log lines can be long, so fewer of them may wait.
const LINE_QUEUE: usize = 1024;

/// Records a plant's tasks until it is finished or dropped. <https://ui.perfetto.dev> opens the
/// file, even one that a crash cut short.
///
/// ```no_run
/// use nuclear_ros::PowerPlant;
/// use nuclear_ros::observe::{Logger, Trace};
///
/// let logger = Logger::install()?;
/// let plant = PowerPlant::builder().build()?; // with the robot's reactors
/// let trace = Trace::start(plant.handle(), "run.json")?.with_logs(&logger);
/// plant.run()?;
/// println!("{}", trace.finish()?);
/// # Ok::<(), nuclear_ros::BoxError>(())
/// ```
///
/// It can start and finish while the plant runs. Finishing waits for the disk, so a reaction that
/// does it should have a low priority.
#[must_use = "dropping it ends the trace"]
pub struct Trace {
    observer: Option<Observer>,
    listener: Option<LogListener>,
    lines: SyncSender<Logged>,
    shared: Arc<Shared>,
    writer: Option<JoinHandle<Result<TraceSummary, Error>>>,
}

/// What a finished [`Trace`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TraceSummary {
    /// The tasks that ran or were dropped.
    pub tasks: u64,
    /// The tasks, log lines and arrows that are missing, because the writer could not keep up.
    pub lost: u64,
}

#[derive(Default)]
struct Shared {
    lost: AtomicU64,
    is_finished: AtomicBool,
}

struct Logged {
    line: LogLine,
    thread: Thread,
    at: Instant,
}

impl Trace {
    /// Creates the file at `path`, or replaces an earlier trace there, and records the tasks that
    /// are created from now on.
    ///
    /// # Errors
    /// [`Error::Write`] if the file cannot be created, or holds something other than a trace.
    pub fn start(plant: &PlantHandle, path: impl AsRef<Path>) -> Result<Self, Error> {
        let what = format!("the trace {}", path.as_ref().display());
        match file::create(path.as_ref()) {
            Ok(file) => Self::spawn(plant, file, what),
            Err(cause) => Err(Error::Write { what, cause }),
        }
    }

    /// Like [`start`](Self::start), into anything that can be written.
    ///
    /// # Errors
    /// [`Error::Write`] if the writer's thread cannot start.
    pub fn start_into(
        plant: &PlantHandle,
        output: impl Write + Send + 'static,
    ) -> Result<Self, Error> {
        Self::spawn(plant, output, "the trace".to_owned())
    }

    /// Also records `logger`'s lines, each on the thread that wrote it.
    pub fn with_logs(mut self, logger: &Logger) -> Self {
        let (lines, shared) = (self.lines.clone(), self.shared.clone());
        self.listener = Some(logger.listen(move |line| {
            let (line, thread, at) = (line.clone(), thread::current(), Instant::now());
            shared.offer(&lines, Logged { line, thread, at });
        }));
        self
    }

    /// Stops recording, and waits until the file is complete.
    ///
    /// # Errors
    /// [`Error::Write`] if a write failed, on a full disk for one. That was also logged when it
    /// happened, and the plant ran on.
    pub fn finish(mut self) -> Result<TraceSummary, Error> {
        let ended = self.stop().expect("only `finish` and `drop` stop it");
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn spawn(
        plant: &PlantHandle,
        output: impl Write + Send + 'static,
        what: String,
    ) -> Result<Self, Error> {
        let (tasks, queued_tasks) = sync_channel(TASK_QUEUE);
        let (lines, queued_lines) = sync_channel(LINE_QUEUE);
        let shared = Arc::new(Shared::default());
        let writer = Writer {
            tasks: queued_tasks,
            lines: queued_lines,
            shared: shared.clone(),
            origin: Instant::now(),
        };
        let cannot_write = move |cause| Error::Write { what, cause };
        let cannot_start = cannot_write.clone();
        let writer = thread::Builder::new().name("trace".into()).spawn(move || {
            let written = writer.run(BufWriter::with_capacity(1 << 16, output));
            written
                .map_err(cannot_write)
                .inspect_err(|error| tracing::error!("{error}. The trace ends here"))
        });
        let writer = writer.map_err(cannot_start)?;
        let counts = shared.clone();
        Ok(Self {
            observer: Some(plant.observe(move |task| counts.offer(&tasks, task.clone()))),
            listener: None,
            lines,
            shared,
            writer: Some(writer),
        })
    }

    fn stop(&mut self) -> Option<thread::Result<Result<TraceSummary, Error>>> {
        (self.observer, self.listener) = (None, None);
        self.shared.is_finished.store(true, Ordering::Release);
        let writer = self.writer.take()?;
        writer.thread().unpark();
        Some(writer.join())
    }
}

impl Drop for Trace {
    fn drop(&mut self) {
        // The writer has logged its own failure.
        _ = self.stop();
    }
}

impl Shared {
    fn offer<T>(&self, queue: &SyncSender<T>, item: T) {
        if queue.try_send(item).is_err() {
            self.lost.fetch_add(1, Ordering::Relaxed);
        }
    }
}

struct Writer {
    tasks: Receiver<TaskRecord>,
    lines: Receiver<Logged>,
    shared: Arc<Shared>,
    origin: Instant,
}

impl Writer {
    fn run(self, output: impl Write) -> io::Result<TraceSummary> {
        let mut timeline = Timeline::begin(output, self.origin)?;
        loop {
            // Read first, so that the last round takes all that was queued.
            let is_finished = self.shared.is_finished.load(Ordering::Acquire);
            let mut taken = 0;
            for task in self.tasks.try_iter().take(TASK_QUEUE) {
                timeline.task(&task)?;
                taken += 1;
            }
            for logged in self.lines.try_iter().take(LINE_QUEUE) {
                timeline.log(&logged)?;
            }
            timeline.flush(self.shared.lost.load(Ordering::Relaxed))?;
            if is_finished {
                return timeline.end();
            }
            if taken < TASK_QUEUE {
                thread::park_timeout(POLL_PERIOD);
            }
        }
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Trace").finish_non_exhaustive()
    }
}

impl fmt::Display for TraceSummary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tasks, lost } = self;
        write!(formatter, "traced {tasks} tasks, and lost {lost} events")
    }
}
