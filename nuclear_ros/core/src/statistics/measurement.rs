//! Times tasks. None of this runs for a reaction with no deadline in a plant that nobody observes.

use super::histogram::Recorder;
use super::{Histogram, TaskId, TaskRecord};
use crate::extend::Outcome;
use crate::reaction::{Call, Reaction};
use crate::scheduler::current;
use crate::{DropReason, Source, Time};
use rustix::time::{ClockId, clock_gettime};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// What is noted when a measured task is created.
pub(crate) struct Birth {
    created: Instant,
    /// In timer time.
    deadline: Option<Time>,
    lineage: Lineage,
}

#[derive(Clone, Copy)]
enum Lineage {
    Unobserved,
    Observed {
        id: TaskId,
        cause: Option<TaskId>,
    },
    /// An observer caused it.
    Hidden,
}

/// One reaction's measurements.
#[derive(Default)]
pub(crate) struct Measurements {
    pub(crate) deadline: Option<Duration>,
    missed_deadlines: AtomicU64,
    /// Waiting and running, made on first use.
    histograms: OnceLock<Box<[Recorder; 2]>>,
}

impl Measurements {
    pub(crate) fn new(deadline: Option<Duration>) -> Self {
        Self {
            deadline,
            ..Self::default()
        }
    }

    pub(super) fn missed_deadlines(&self) -> u64 {
        self.missed_deadlines.load(Relaxed)
    }

    pub(super) fn histograms(&self) -> (Histogram, Histogram) {
        let recorders = self.histograms.get();
        recorders.map_or_else(Default::default, |both| {
            (both[0].snapshot(), both[1].snapshot())
        })
    }
}

impl Birth {
    pub(crate) fn now(reaction: &Reaction) -> Box<Self> {
        let deadline = reaction.measurements.deadline;
        Box::new(Self {
            created: Instant::now(),
            deadline: deadline.map(|deadline| reaction.plant.clock.timer_time() + deadline),
            lineage: Lineage::of_new_task(reaction),
        })
    }

    /// Measures `run`, which calls the reaction.
    pub(crate) fn measure(
        &self,
        reaction: &Arc<Reaction>,
        run: impl FnOnce() -> Outcome,
    ) -> Outcome {
        let is_observed = matches!(self.lineage, Lineage::Observed { .. });
        let cpu_before = is_observed.then(cpu_time);
        let started = Instant::now();
        let outcome = run();
        let (waiting, running) = (started - self.created, started.elapsed());

        if reaction.plant.observation.is_measuring() {
            let new = || Box::new([Recorder::new(), Recorder::new()]);
            let recorders = reaction.measurements.histograms.get_or_init(new);
            recorders[0].record(waiting, reaction.placement.access);
            recorders[1].record(running, reaction.placement.access);
        }
        if let Some(deadline) = self.deadline {
            check_deadline(reaction, deadline);
        }
        if let Some(before) = cpu_before {
            self.report(
                reaction,
                waiting,
                running,
                cpu_time() - before,
                outcome.clone(),
            );
        }
        outcome
    }

    /// Tells the observers of a task that was dropped, or of a trigger that never became one.
    pub(crate) fn report_drop(birth: Option<&Self>, reaction: &Arc<Reaction>, reason: &DropReason) {
        if reaction.plant.observation.has_observers() {
            let report = |birth: &Self| {
                let (waiting, outcome) =
                    (birth.created.elapsed(), Outcome::Dropped(reason.clone()));
                birth.report(reaction, waiting, Duration::ZERO, Duration::ZERO, outcome);
            };
            birth.map_or_else(|| report(&Self::now(reaction)), report);
        }
    }

    fn report(
        &self,
        reaction: &Arc<Reaction>,
        waiting: Duration,
        running: Duration,
        cpu: Duration,
        outcome: Outcome,
    ) {
        let Lineage::Observed { id, cause } = self.lineage else {
            return;
        };
        let record = TaskRecord {
            id,
            cause,
            reaction: reaction.name.clone(),
            thread: std::thread::current(),
            created: self.created,
            waiting,
            running,
            cpu,
            outcome,
        };
        // Observers run as a hidden task, so that whatever they cause is hidden too.
        let mut hidden = Call::new(reaction.clone(), Source::NONE);
        hidden.birth = Some(Box::new(Self {
            lineage: Lineage::Hidden,
            ..*self
        }));
        current::set(&hidden, || reaction.plant.observation.report(&record));
    }
}

impl Lineage {
    fn of_new_task(reaction: &Reaction) -> Self {
        let observation = &reaction.plant.observation;
        if !observation.has_observers() {
            return Self::Unobserved;
        }
        let parent = current::with(|call| {
            let birth = call.birth.as_ref()?;
            Arc::ptr_eq(&call.reaction.plant, &reaction.plant).then_some(birth.lineage)
        });
        let cause = match parent.flatten() {
            Some(Self::Hidden) => return Self::Hidden,
            Some(Self::Observed { id, .. }) => Some(id),
            Some(Self::Unobserved) | None => None,
        };
        Self::Observed {
            id: observation.next_task(),
            cause,
        }
    }
}

fn check_deadline(reaction: &Reaction, deadline: Time) {
    let late = reaction.plant.clock.timer_time() - deadline;
    if !late.is_zero() {
        let missed = reaction.measurements.missed_deadlines.fetch_add(1, Relaxed) + 1;
        if missed.is_power_of_two() {
            tracing::warn!(
                "{} missed its deadline by {late:?} ({missed} so far)",
                reaction.name
            );
        }
    }
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime)
        .try_into()
        .unwrap_or_default()
}
