//! Puts reactors together, starts them and stops them.

mod builder;
mod error;
mod handle;
mod lifecycle;
mod power_plant;
mod registry;
mod signals;
mod stepped;
mod tap;
mod threaded;

pub use builder::Builder;
pub use error::{BuildError, Problem, RunError, UnknownReactor};
pub use handle::PlantHandle;
pub use power_plant::PowerPlant;
pub use stepped::SteppedPlant;
pub use tap::Tap;

use crate::extend::{Outbox, Stage};
use crate::reaction::contain;
use crate::reactor::Batch;
use crate::route::{AnyRoute, Routes};
use crate::scheduler::{PoolSlot, Scheduler};
use crate::statistics::Observation;
use crate::{Clock, Failure, Pool, Priority, Source, Stopping};
use lifecycle::Lifecycle;
use registry::Registry;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub(crate) type StartHook = Box<dyn FnOnce() + Send>;

/// What all parts of one plant share. Nothing is shared between plants but a clock.
pub(crate) struct Plant {
    pub(crate) settings: Settings,
    pub(crate) clock: Clock,
    pub(crate) routes: Arc<Routes>,
    pub(crate) scheduler: Scheduler,
    pub(crate) registry: Registry,
    pub(crate) lifecycle: Lifecycle,
    pub(crate) observation: Observation,
    /// Whether a `Failure` is to carry its task's arguments.
    pub(crate) keeps_arguments: AtomicBool,
}

pub(crate) struct Settings {
    pub(crate) workers: usize,
    pub(crate) spin: Duration,
    /// These replace the settings that reactors give to pools of the same names.
    pub(crate) pools: Vec<Pool>,
    pub(crate) queue_limit: usize,
    pub(crate) drain_timeout: Duration,
    pub(crate) stop_on_failure: bool,
    pub(crate) handle_signals: bool,
}

impl Settings {
    fn chosen(&self, name: &str) -> Option<&Pool> {
        self.pools.iter().rfind(|pool| pool.name == name)
    }

    fn standard_pool(&self, priority: Priority) -> Pool {
        let standard = match priority < Priority::Normal {
            true => Pool::new(Pool::BACKGROUND).nice(Pool::BACKGROUND_NICENESS),
            false => Pool::new(Pool::DEFAULT).spin(self.spin),
        };
        let chosen = self.chosen(&standard.name).cloned();
        chosen.unwrap_or(standard.threads(self.workers))
    }
}

impl Plant {
    fn new(settings: Settings, clock: Clock, routes: Arc<Routes>) -> Self {
        routes.of::<Failure>().declare_emitter(Source::NONE);
        routes.of::<Stopping>().declare_emitter(Source::NONE);
        let default_pool = settings.standard_pool(Priority::Normal);
        Self {
            scheduler: Scheduler::new(clock.clone(), default_pool),
            settings,
            clock,
            routes,
            registry: Registry::default(),
            lifecycle: Lifecycle::default(),
            keeps_arguments: AtomicBool::new(false),
            observation: Observation::default(),
        }
    }

    /// The pool of reactions that name none.
    pub(crate) fn standard_pool(&self, priority: Priority) -> Arc<PoolSlot> {
        self.scheduler.pool(&self.settings.standard_pool(priority))
    }

    /// The pool that a reaction names, or why there can be none.
    pub(crate) fn pool(&self, wanted: &Pool) -> Result<Arc<PoolSlot>, String> {
        let standard = match &*wanted.name {
            Pool::DEFAULT => Some((Pool::DEFAULT, Priority::Normal)),
            Pool::BACKGROUND => Some((Pool::BACKGROUND, Priority::Low)),
            _ => None,
        };
        if let Some((name, priority)) = standard {
            if *wanted != Pool::new(name) && self.settings.chosen(name).is_none() {
                return Err(format!(
                    "pool {name} is the whole plant's: give its settings to `Builder::pool`, \
                     or choose another name"
                ));
            }
            return Ok(self.standard_pool(priority));
        }
        let wanted = self.settings.chosen(&wanted.name).unwrap_or(wanted);
        wanted.check()?;
        let slot = self.scheduler.pool(wanted);
        if slot.settings != *wanted {
            return Err(format!(
                "pool {} has other settings elsewhere: define it once, or give it to `Builder::pool`",
                wanted.name
            ));
        }
        Ok(slot)
    }

    /// Makes a batch of reactions live, unless any of them has a problem.
    pub(crate) fn bind(&self, batch: Batch) -> Result<(), BuildError> {
        let Batch {
            committed,
            mut problems,
        } = batch;
        let mut requirements = Vec::from_iter(committed.iter().flat_map(|each| &each.requirements));
        // A check may install a reactor, whose messages then count.
        requirements.sort_by_key(|requirement| !requirement.is_check());
        problems.extend(requirements.iter().filter_map(|each| each.unmet()));
        if !problems.is_empty() {
            committed.iter().for_each(|each| each.reaction.unbind());
            return Err(BuildError::new(problems));
        }
        for each in committed {
            let reaction = each.reaction.clone();
            let Some(start_hooks) = self.registry.add(each) else {
                continue;
            };
            let mut outbox = Outbox::new();
            for &stage in &reaction.stages {
                if stage != Stage::Shutdown {
                    reaction.offer_stage(stage, &mut outbox);
                }
            }
            self.scheduler.submit(&mut outbox);
            run_start_hooks(start_hooks);
        }
        Ok(())
    }

    /// Runs everything that comes before the first queued task, on this thread.
    fn start(self: &Arc<Self>) {
        let (reactions, start_hooks) = self.registry.start();
        let run_stage = |stage| {
            for reaction in reactions.iter().filter(|each| each.stages.contains(&stage)) {
                let mut outbox = Outbox::new();
                reaction.offer_stage(stage, &mut outbox);
                self.scheduler.run_first(&mut outbox);
            }
        };
        run_stage(Stage::Setup);
        self.routes.open(self);
        run_stage(Stage::Startup);
        run_start_hooks(start_hooks);
        self.warn_of_unused_pools();
        self.scheduler.admit_visitors(true);
    }

    /// It may be a slip in a name. It is no error, since a reaction may yet be bound to the pool.
    fn warn_of_unused_pools(&self) {
        let used = self.scheduler.pool_names();
        for pool in &self.settings.pools {
            if !pool.is_standard() && !used.iter().any(|name| name == pool.name()) {
                tracing::warn!(
                    "`Builder::pool` has settings for pool {}, in which no reaction runs; \
                     the plant has {}",
                    pool.name(),
                    used.join(", ")
                );
            }
        }
    }

    /// Drops all reactions and reactors. Handles and emitters that remain do nothing.
    fn dismantle(&self) {
        self.registry.mark_draining();
        self.lifecycle.finish();
        self.scheduler.close();
        self.routes.close();
        self.registry.clear();
        self.observation.close();
    }
}

fn run_start_hooks(hooks: Vec<StartHook>) {
    for hook in hooks {
        contain("a word", hook);
    }
}
