//! Runs a plant on the virtual clock, from one thread.

use super::lifecycle::Driver;
use super::{Plant, PlantHandle, PowerPlant, RunError};
use crate::Time;
use crate::extend::Outbox;
use std::fmt;
use std::time::Duration;

/// Tasks take no virtual time, so a drain is cut short after this many new ones instead.
const DRAIN_TASKS: usize = 100_000;

/// A plant on the virtual clock that runs only when told to, on the calling thread.
///
/// Tasks of all pools run one at a time, by priority and then by arrival, and take no time. So a
/// test needs no sleep, and gives the same result every time.
///
/// ```
/// use nuclear_ros::{Message, PowerPlant, Probe, Reactions, Reactor};
/// use std::time::Duration;
///
/// #[derive(Message)]
/// struct Beat;
///
/// struct Heart;
///
/// impl Reactor for Heart {
///     fn install(&mut self, reactions: &mut Reactions<Self>) {
///         reactions.on(|_: &Self| Beat).every(Duration::from_secs(1));
///     }
/// }
///
/// let beats = Probe::<Beat>::new();
/// let mut plant = PowerPlant::builder().install(Heart).install(beats.clone()).stepped()?;
/// plant.advance(Duration::from_secs(60));
/// assert_eq!(beats.take().len(), 60);
/// # Ok::<(), nuclear_ros::BuildError>(())
/// ```
pub struct SteppedPlant {
    power_plant: PowerPlant,
    phase: Phase,
    outbox: Outbox,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Running,
    Stopping { since: Time },
    Stopped,
}

impl SteppedPlant {
    pub(super) fn start(power_plant: PowerPlant) -> Self {
        power_plant.handle().0.start();
        Self {
            power_plant,
            phase: Phase::Running,
            outbox: Outbox::new(),
        }
    }

    /// The plant's handle.
    pub fn handle(&self) -> &PlantHandle {
        self.power_plant.handle()
    }

    /// Runs one task, and returns whether one was ready. Once the plant is due to drain, one step
    /// runs all the rest of its shutdown.
    pub fn step(&mut self) -> bool {
        let plant = &self.power_plant.handle().0;
        if self.phase == Phase::Running && plant.lifecycle.stop_requested() {
            let since = plant.clock.timer_time();
            self.phase = Phase::Stopping { since };
            plant.begin_stopping();
        }
        if self
            .end_of_stopping()
            .is_some_and(|end| end <= plant.clock.timer_time())
        {
            self.phase = Phase::Stopped;
            plant.wind_down(&mut Drainer(plant, &mut self.outbox));
            return true;
        }
        self.phase != Phase::Stopped && plant.scheduler.step(&mut self.outbox)
    }

    /// Runs tasks until none is ready, and returns whether any was. The clock stands still, so this
    /// does not return while reactions trigger each other in a circle.
    pub fn settle(&mut self) -> bool {
        std::iter::from_fn(|| self.step().then_some(())).count() > 0
    }

    /// Moves the clock on by `duration`, and settles the plant at every timer on the way.
    pub fn advance(&mut self, duration: Duration) {
        Self::advance_together(&mut [self], duration);
    }

    /// Like [`advance`](Self::advance), for plants that share a clock and may emit into each other.
    ///
    /// # Panics
    /// If they do not all share one clock.
    pub fn advance_together(plants: &mut [&mut Self], duration: Duration) {
        let Some(clock) = plants.first().map(|plant| plant.handle().clock().clone()) else {
            return;
        };
        let share_it = plants.iter().all(|plant| plant.handle().clock().is(&clock));
        assert!(
            share_it,
            "plants that advance together need clones of one clock"
        );

        let end = clock.timer_time() + duration;
        loop {
            while plants
                .iter_mut()
                .fold(false, |ran, plant| plant.settle() | ran)
            {}
            match plants.iter().filter_map(|plant| plant.next_event()).min() {
                Some(next) if next <= end => clock.advance_to(next),
                _ => return clock.advance_to(end),
            }
        }
    }

    /// Whether the plant has been through its shutdown.
    pub fn is_stopped(&self) -> bool {
        self.phase == Phase::Stopped
    }

    /// Takes the plant through its shutdown, moving the clock as far as that needs.
    pub fn shutdown(self) -> Result<(), RunError> {
        self.handle().shutdown();
        self.run()
    }

    pub(super) fn run(mut self) -> Result<(), RunError> {
        loop {
            self.settle();
            match self.next_event() {
                _ if self.is_stopped() => return self.plant().lifecycle.result(),
                Some(next) => self.plant().clock.advance_to(next),
                None => self.plant().scheduler.wait_for_input(),
            }
        }
    }

    fn plant(&self) -> &Plant {
        &self.handle().0
    }

    fn end_of_stopping(&self) -> Option<Time> {
        match self.phase {
            Phase::Stopping { since } => Some(since + self.plant().lifecycle.stopping_time()),
            Phase::Running | Phase::Stopped => None,
        }
    }

    fn next_event(&self) -> Option<Time> {
        let events = [self.plant().scheduler.first_timer(), self.end_of_stopping()];
        events.into_iter().flatten().min()
    }
}

impl fmt::Debug for SteppedPlant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut plant = f.debug_struct("SteppedPlant");
        plant.field("phase", &self.phase).finish_non_exhaustive()
    }
}

struct Drainer<'a>(&'a Plant, &'a mut Outbox);

impl Driver for Drainer<'_> {
    fn run_until_quiet(&mut self) -> bool {
        let Self(plant, outbox) = self;
        plant.scheduler.wait_for_visitors();
        let mut budget = 0..=plant.scheduler.queued() + DRAIN_TASKS;
        budget.any(|_| !plant.scheduler.step(outbox))
    }

    fn finish(&mut self) {
        while !self.run_until_quiet() {}
    }
}
