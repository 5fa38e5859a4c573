//! `pool` and `main_thread`: which threads run a reaction.

use crate::Binding;
use std::borrow::Cow;
use std::io;
use std::time::Duration;
use thread_priority::{RealtimeThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};

/// Threads that serve some reactions and no others. A plant has one pool of each name.
///
/// Reactions that name none run in [`DEFAULT`](Self::DEFAULT), or in
/// [`BACKGROUND`](Self::BACKGROUND) if their priority is below normal.
///
/// ```
/// # use nuclear_ros::{Pool, Reactions, Reactor};
/// # struct ServoBus;
/// # impl ServoBus { fn cycle(&mut self) {} }
/// impl Reactor for ServoBus {
///     fn install(&mut self, reactions: &mut Reactions<Self>) {
///         let bus = Pool::new("bus").cpus([1]).realtime(40);
///         reactions.on(Self::cycle).at_rate(125.0).pool(bus);
///     }
/// }
/// ```
///
/// If the operating system refuses a setting, that is logged once and the pool runs without it,
/// unless it [insists](Self::insist).
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Pool {
    pub(crate) name: Cow<'static, str>,
    pub(crate) threads: usize,
    pub(crate) spin: Duration,
    pub(crate) counts_for_idle: bool,
    pub(crate) insists: bool,
    nice: i8,
    realtime: Option<u8>,
    cpus: Option<Vec<usize>>,
}

impl Pool {
    /// The name of the pool that has a thread for each core.
    pub const DEFAULT: &str = "default";

    /// The name of the pool that has a niced thread for each core.
    pub const BACKGROUND: &str = "background";

    const MAIN_THREAD: &str = "main";
    pub(crate) const BACKGROUND_NICENESS: i8 = 10;

    /// Far above any robot's cores, and far below what would exhaust the machine.
    const MAX_THREADS: usize = 1024;

    /// A pool of one thread.
    pub const fn new(name: &'static str) -> Self {
        Self::with_name(Cow::Borrowed(name))
    }

    /// The pool whose one thread is the one that called [`run`](crate::PowerPlant::run).
    pub const fn main_thread() -> Self {
        Self::new(Self::MAIN_THREAD)
    }

    pub(crate) const fn named(name: String) -> Self {
        Self::with_name(Cow::Owned(name))
    }

    const fn with_name(name: Cow<'static, str>) -> Self {
        Self {
            name,
            threads: 1,
            spin: Duration::ZERO,
            counts_for_idle: true,
            insists: false,
            nice: 0,
            realtime: None,
            cpus: None,
        }
    }

    /// The pool's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Sets the number of threads, from 1 to 1,024.
    pub const fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Lets a worker that runs out of tasks spin for up to `time` before it sleeps. A task from
    /// another thread then starts without a wake-up, at the price of a busy core.
    pub const fn spin(mut self, time: Duration) -> Self {
        self.spin = time;
        self
    }

    /// Makes the threads nicer than the process by `steps`. Only a negative number needs privilege.
    pub const fn nice(mut self, steps: i8) -> Self {
        self.nice = steps;
        self
    }

    /// Puts the threads in the real-time class `SCHED_FIFO`, at a priority from 1 to 99. That needs
    /// `CAP_SYS_NICE` or an `rtprio` limit.
    pub const fn realtime(mut self, priority: u8) -> Self {
        self.realtime = Some(priority);
        self
    }

    /// Keeps the threads on these CPUs, numbered from 0.
    pub fn cpus(mut self, cpus: impl IntoIterator<Item = usize>) -> Self {
        self.cpus = Some(cpus.into_iter().collect());
        self
    }

    /// Makes a setting that the operating system refuses shut the plant down with an error.
    pub const fn insist(mut self) -> Self {
        self.insists = true;
        self
    }

    /// Lets the plant be [idle](Binding::idle) while this pool is busy.
    pub const fn ignored_by_idle(mut self) -> Self {
        self.counts_for_idle = false;
        self
    }

    /// Whether any plant may have it, with no reaction naming it.
    pub(crate) fn is_standard(&self) -> bool {
        [Self::DEFAULT, Self::BACKGROUND, Self::MAIN_THREAD].contains(&self.name())
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let is_cpu = |&cpu: &usize| cpu < rustix::thread::CpuSet::MAX_CPU;
        let fault = if !(1..=Self::MAX_THREADS).contains(&self.threads) {
            format!(
                "needs 1 to {} threads, found {}",
                Self::MAX_THREADS,
                self.threads
            )
        } else if self.name.contains('\0') {
            "has a NUL in its name".to_owned()
        } else if self.name == Self::MAIN_THREAD && *self != Self::main_thread() {
            "is the caller's thread, and takes no settings".to_owned()
        } else if let Some(priority) = self
            .realtime
            .filter(|priority| !(1..=99).contains(priority))
        {
            format!("needs a real-time priority from 1 to 99, found {priority}")
        } else if let Some(cpus) = &self.cpus
            && (cpus.is_empty() || !cpus.iter().all(is_cpu))
        {
            format!("cannot run on CPUs {cpus:?}")
        } else {
            return Ok(());
        };
        Err(format!("pool {} {fault}", self.name))
    }

    /// Returns what the operating system refused, and why.
    pub(crate) fn apply_to_this_thread(&self) -> Vec<(String, io::Error)> {
        if self.name != Self::MAIN_THREAD {
            Self::sharpen_timers();
        }
        let nice = (self.nice != 0).then(|| {
            let result = rustix::process::nice(self.nice.into()).map(drop);
            (
                format!("change the niceness by {}", self.nice),
                result.map_err(io::Error::from),
            )
        });
        let cpus = self.cpus.as_ref().map(|cpus| {
            let mut set = rustix::thread::CpuSet::new();
            cpus.iter().for_each(|&cpu| set.set(cpu));
            let result = rustix::thread::sched_setaffinity(None, &set);
            (
                format!("use CPUs {cpus:?}"),
                result.map_err(io::Error::from),
            )
        });
        let realtime = self.realtime.map(|priority| {
            (
                format!("set real-time priority {priority}"),
                enter_fifo(priority),
            )
        });
        let attempts = [nice, cpus, realtime].into_iter().flatten();
        attempts
            .filter_map(|(action, result)| Some((action, result.err()?)))
            .collect()
    }

    /// Linux lets a thread's timed sleeps run 50 µs over, unless told not to.
    pub(crate) fn sharpen_timers() {
        _ = rustix::thread::set_current_timer_slack(Some(std::num::NonZeroU64::MIN));
    }
}

fn enter_fifo(priority: u8) -> io::Result<()> {
    let priority = ThreadPriority::Crossplatform(priority.try_into().map_err(io::Error::other)?);
    let fifo = ThreadSchedulePolicy::Realtime(RealtimeThreadSchedulePolicy::Fifo);
    let thread = thread_priority::thread_native_id();
    thread_priority::set_thread_priority_and_policy(thread, priority, fifo).map_err(|error| {
        match error {
            thread_priority::Error::OS(code) => io::Error::from_raw_os_error(code),
            other => io::Error::other(other),
        }
    })
}

impl Binding<'_> {
    /// Runs the reaction on the threads of a [`Pool`].
    pub fn pool(self, pool: Pool) -> Self {
        self.declare(|declaration| declaration.set_pool(pool))
    }

    /// Runs the reaction on the thread that called [`run`](crate::PowerPlant::run), as window
    /// systems require.
    pub fn main_thread(self) -> Self {
        self.pool(Pool::main_thread())
    }
}
