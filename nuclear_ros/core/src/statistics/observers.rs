//! Who is looking at a plant's tasks.

use super::{TaskId, TaskRecord};
use crate::PlantHandle;
use crate::reaction::contain;
use arc_swap::ArcSwap;
use std::fmt;
use std::num::NonZeroU64;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

type Callback = Arc<dyn Fn(&TaskRecord) + Send + Sync>;

#[derive(Default)]
pub(crate) struct Observation {
    /// How many [`Measuring`]s exist.
    measurers: AtomicU64,
    /// The length of `observers`, which is cheaper to read.
    observer_count: AtomicU64,
    observers: ArcSwap<Vec<Callback>>,
    tasks: AtomicU64,
}

impl Observation {
    pub(super) fn is_measuring(&self) -> bool {
        self.measurers.load(Relaxed) > 0
    }

    pub(super) fn has_observers(&self) -> bool {
        self.observer_count.load(Relaxed) > 0
    }

    pub(crate) fn is_on(&self) -> bool {
        self.is_measuring() || self.has_observers()
    }

    pub(super) fn next_task(&self) -> TaskId {
        TaskId(NonZeroU64::MIN.saturating_add(self.tasks.fetch_add(1, Relaxed)))
    }

    pub(super) fn report(&self, record: &TaskRecord) {
        for observer in self.observers.load().iter() {
            contain("an observer", || observer(record));
        }
    }

    pub(crate) fn close(&self) {
        self.observers.store(Arc::default());
    }
}

/// Observes a plant's tasks until it is dropped. See [`PlantHandle::observe`].
#[must_use = "dropping it ends the observation"]
pub struct Observer {
    plant: PlantHandle,
    callback: std::sync::Weak<dyn Fn(&TaskRecord) + Send + Sync>,
}

/// Keeps a plant measuring until it is dropped. See [`PlantHandle::measure`].
#[derive(Debug)]
#[must_use = "dropping it ends the measuring"]
pub struct Measuring(PlantHandle);

impl PlantHandle {
    /// Fills the histograms in [`statistics`](Self::statistics) for as long as any result is kept.
    pub fn measure(&self) -> Measuring {
        self.0.observation.measurers.fetch_add(1, Relaxed);
        self.0.registry.update_measuring(&self.0.observation);
        Measuring(self.clone())
    }

    /// Whether the histograms are being filled.
    pub fn is_measuring(&self) -> bool {
        self.0.observation.is_measuring()
    }

    /// Calls `observer` for each task that is created from now on, when it ends or is dropped.
    ///
    /// It runs on the task's thread, so it must be quick. It may emit: the tasks that it causes,
    /// directly or not, are left out, so there is no feedback.
    pub fn observe(&self, observer: impl Fn(&TaskRecord) + Send + Sync + 'static) -> Observer {
        let (callback, observation): (Callback, _) = (Arc::new(observer), &self.0.observation);
        observation
            .observers
            .rcu(|old| Vec::from_iter(old.iter().chain([&callback]).cloned()));
        observation.observer_count.fetch_add(1, Relaxed);
        self.0.registry.update_measuring(observation);
        Observer {
            plant: self.clone(),
            callback: Arc::downgrade(&callback),
        }
    }
}

impl Drop for Measuring {
    fn drop(&mut self) {
        let plant = &self.0.0;
        plant.observation.measurers.fetch_sub(1, Relaxed);
        plant.registry.update_measuring(&plant.observation);
    }
}

impl Drop for Observer {
    fn drop(&mut self) {
        let observation = &self.plant.0.observation;
        let is_other =
            |other: &&Callback| !std::ptr::addr_eq(Arc::as_ptr(other), self.callback.as_ptr());
        observation
            .observers
            .rcu(|old| Vec::from_iter(old.iter().filter(is_other).cloned()));
        observation.observer_count.fetch_sub(1, Relaxed);
        self.plant.0.registry.update_measuring(observation);
    }
}

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Observer").finish_non_exhaustive()
    }
}
