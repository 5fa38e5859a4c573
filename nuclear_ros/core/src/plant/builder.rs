//! Describes a plant.

use super::{
    BuildError, Plant, PlantHandle, PowerPlant, Problem, RunError, Settings, SteppedPlant,
};
use crate::extend::Sender;
use crate::reactor::Batch;
use crate::route::{AnyRoute, Routes};
use crate::scheduler::DEFAULT_QUEUE_LIMIT;
use crate::{Clock, Emit, Message, Pool, Reactions, Reactor, Source};
use std::any::Any;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

type Installation = Box<dyn FnOnce(&PlantHandle) -> Batch + Send>;
type Provision = Box<dyn FnOnce(&PlantHandle) + Send>;

/// Collects a plant's reactors and settings, in any order. See [`PowerPlant`].
#[must_use]
pub struct Builder {
    settings: Settings,
    clock: Option<Clock>,
    routes: Arc<Routes>,
    services: Vec<Provision>,
    installations: Vec<Installation>,
    switched_off: Vec<String>,
}

impl Builder {
    pub(super) fn new() -> Self {
        let settings = Settings {
            workers: std::thread::available_parallelism().map_or(2, usize::from),
            spin: Duration::ZERO,
            pools: Vec::new(),
            queue_limit: DEFAULT_QUEUE_LIMIT,
            drain_timeout: Duration::from_secs(1),
            stop_on_failure: false,
            handle_signals: true,
        };
        Self {
            settings,
            clock: None,
            routes: Arc::default(),
            services: Vec::new(),
            installations: Vec::new(),
            switched_off: Vec::new(),
        }
    }

    /// Adds a reactor.
    pub fn install(self, reactor: impl Reactor) -> Self {
        self.install_in(Source::NONE, reactor)
    }

    /// Adds a reactor whose reactions all work in one [`Source`], such as one of two cameras.
    pub fn install_in(mut self, source: impl Into<Source>, reactor: impl Reactor) -> Self {
        let source = source.into();
        let install = move |plant: &PlantHandle| Reactions::install(plant, source, reactor).1;
        self.installations.push(Box::new(install));
        self
    }

    /// Starts the plant with the reactor of this name [switched off](PlantHandle::set_reactor_enabled).
    pub fn switched_off(mut self, reactor: impl Into<String>) -> Self {
        self.switched_off.push(reactor.into());
        self
    }

    /// Declares that `T` is emitted from outside the plant, by a test or a thread of your own.
    pub fn emitter<T: Message>(&self) -> Emit<T> {
        let route = self.routes.of::<T>();
        route.declare_emitter(Source::NONE);
        Emit::new(route, Sender::OUTSIDE)
    }

    /// Makes `service` the plant's [one `S`](PlantHandle::service), in place of the default. It is
    /// how a program gives settings to a word. Of several of one type, the last counts.
    pub fn provide<S: Any + Send + Sync>(mut self, service: S) -> Self {
        let provide = |plant: &PlantHandle| drop(plant.0.registry.service(|| service));
        self.services.push(Box::new(provide));
        self
    }

    /// Sets the clock. The default is [`Clock::real`], or a virtual one for [`stepped`](Self::stepped).
    pub fn clock(mut self, clock: Clock) -> Self {
        self.clock = Some(clock);
        self
    }

    /// Sets how many threads the default pool has, and the background pool too. The default is one
    /// for each core.
    pub fn workers(mut self, workers: usize) -> Self {
        self.settings.workers = workers;
        self
    }

    /// Lets the default pool's workers [spin](Pool::spin) for up to `time` before they sleep.
    pub fn spin(mut self, time: Duration) -> Self {
        self.settings.spin = time;
        self
    }

    /// Replaces the settings of the pool with this name, whatever its reactors asked for. A name
    /// that no reaction uses is logged when the plant starts.
    ///
    /// All settings are replaced, so a standard pool needs its [`threads`](Pool::threads) said
    /// again, and the background pool its [niceness](Pool::nice).
    pub fn pool(mut self, pool: Pool) -> Self {
        self.settings.pools.push(pool);
        self
    }

    /// Sets how many tasks of one reaction may wait, and how many delayed emits. Past that,
    /// newcomers are dropped, counted and logged. The default is 10,000.
    pub fn queue_limit(mut self, tasks: usize) -> Self {
        self.settings.queue_limit = tasks;
        self
    }

    /// Sets how long queued tasks may take to drain at shutdown, before the rest is dropped. The
    /// default is one second. A task that is running is never interrupted.
    pub fn drain_timeout(mut self, timeout: Duration) -> Self {
        self.settings.drain_timeout = timeout;
        self
    }

    /// Makes the first [`Failure`](crate::Failure) shut the plant down, and end the run with an error.
    pub fn stop_on_failure(mut self) -> Self {
        self.settings.stop_on_failure = true;
        self
    }

    /// Leaves SIGINT and SIGTERM to the program. Otherwise the first starts the shutdown, and the
    /// third ends the process at once.
    pub fn without_signals(mut self) -> Self {
        self.settings.handle_signals = false;
        self
    }

    /// Installs the reactors and checks the graph. Nothing runs yet.
    pub fn build(self) -> Result<PowerPlant, BuildError> {
        let mut all = Batch::default();
        let refusals = self.refusals().into_iter();
        all.problems
            .extend(refusals.map(|cause| Problem::refused("the plant", cause)));

        let clock = self.clock.unwrap_or_else(Clock::real);
        let plant = PlantHandle(Arc::new(Plant::new(self.settings, clock, self.routes)));
        plant.clock().attach(&plant.0);
        let power_plant = PowerPlant::new(plant.clone())
            .map_err(|error| Problem::refused("the plant", error.to_string()))?;
        for provide in self.services.into_iter().rev() {
            provide(&plant);
        }
        for install in self.installations {
            let batch = install(&plant);
            all.committed.extend(batch.committed);
            all.problems.extend(batch.problems);
        }
        for reactor in &self.switched_off {
            let unknown = plant.set_reactor_enabled(reactor, false).err();
            all.problems
                .extend(unknown.map(|error| Problem::refused("the plant", error.to_string())));
        }
        plant.0.bind(all)?;
        Ok(power_plant)
    }

    /// Builds the plant and [runs](PowerPlant::run) it.
    pub fn run(self) -> Result<(), RunError> {
        self.build()?.run()
    }

    /// Builds the plant on a virtual clock and runs its startup reactions, for a test to step.
    pub fn stepped(mut self) -> Result<SteppedPlant, BuildError> {
        if !self
            .clock
            .get_or_insert_with(Clock::simulated)
            .is_simulated()
        {
            let cause = "only a virtual clock can be stepped: use `Clock::simulated`";
            return Err(Problem::refused("the plant", cause.to_owned()).into());
        }
        self.without_signals().build().map(SteppedPlant::start)
    }

    fn refusals(&self) -> Vec<String> {
        let settings = &self.settings;
        let default_pool = Pool::new(Pool::DEFAULT).threads(settings.workers);
        let pools = settings.pools.iter().chain([&default_pool]);
        let mut refusals: Vec<_> = pools.filter_map(|pool| pool.check().err()).collect();
        if settings.queue_limit == 0 {
            refusals.push("the queue limit must be at least 1".to_owned());
        }
        refusals
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").finish_non_exhaustive()
    }
}
