//! When a player plays and when it stops, whatever its kind of file.

use std::thread;
use std::time::{Duration, Instant};

use nuclear_ros_core::extend::{Stage, TriggerHandle};
use nuclear_ros_core::graph::Node;
use nuclear_ros_core::{
    Binding, Message, PlantHandle, Priority, Reactions, Reactor, Time, TimeTravel,
};

use crate::Error;

/// How often the virtual clock is held back, on that clock.
const PERIOD: Duration = Duration::from_millis(4);
/// The longest sleep, so that a slow replay can be stopped.
const NAP: Duration = Duration::from_millis(50);

/// Emitted when a player has no more to play, just before it stops the plant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlaybackEnded {
    /// The damage that ended it early, or that the plant took nothing of the file. That is also a
    /// [`Failure`](nuclear_ros_core::Failure).
    pub error: Option<Error>,
    /// The file's topics or types that the plant neither takes nor gave itself, sorted.
    pub skipped: Vec<String>,
}

impl Message for PlaybackEnded {
    fn as_debug(&self) -> Option<&dyn std::fmt::Debug> {
        Some(self)
    }
}

/// Which part of a file is to be played, and how fast.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub(crate) rate: Option<f64>,
    pub(crate) start: Duration,
    pub(crate) end: Duration,
}

impl Plan {
    pub(crate) const WHOLE: Self = Self {
        rate: None,
        start: Duration::ZERO,
        end: Duration::MAX,
    };

    pub(crate) fn check(&self) -> Result<(), String> {
        let Self { rate, start, end } = *self;
        match rate.filter(|rate| !(*rate > 0.0 && rate.is_finite())) {
            Some(rate) => Err(format!("the rate must be positive, found {rate}")),
            None if start > end => Err(format!(
                "the end, {end:?}, comes before the start, {start:?}"
            )),
            None => Ok(()),
        }
    }

    pub(crate) fn check_length(&self, length: Duration) -> Result<(), String> {
        match self.start {
            start if start > length => Err(format!(
                "the recording lasts {length:.3?}, so it cannot start at {start:?}"
            )),
            _ => Ok(()),
        }
    }
}

/// Carries out a [`Plan`] on a plant's clock.
pub(crate) struct Schedule {
    pub(crate) plan: Plan,
    pub(crate) plant: PlantHandle,
    /// The timer time and the real time at the plan's start.
    began: (Time, Instant),
    stop: TriggerHandle,
    /// Whether the recorded run was stopping by now.
    is_stop_recorded: bool,
    /// From when it is announced until it has failed a task.
    error: Option<Error>,
}

impl Schedule {
    /// Binds the reactions that every player has. They find the result through `own`.
    ///
    /// `time` is the time of day at the plan's start, unless the file is empty.
    pub(crate) fn bind<R: Reactor>(
        plan: Plan,
        time: Option<Time>,
        reactions: &mut Reactions<R>,
        own: fn(&mut R) -> Option<&mut Self>,
    ) -> Self {
        let set_clock = move |_: &mut R, plant: PlantHandle| {
            time.inspect(|&time| plant.clock().travel(time, TimeTravel::Relative));
            plant.clock().set_rate(plan.rate.unwrap_or(1.0));
        };
        (reactions.on(set_clock).named("set_clock")).declare(|it| it.trigger_at(Stage::Setup));

        let plant = reactions.plant().clone();
        if let Some(rate) = plan.rate.filter(|_| plant.clock().is_simulated()) {
            let keep_pace = move |player: &mut R| _ = own(player).map(|it| it.keep_pace(rate));
            let keep_pace = reactions.on(keep_pace).named("keep_pace");
            keep_pace.every(PERIOD).priority(Priority::Realtime);
        }
        let stop = move |player: &mut R| own(player).map_or(Ok(()), Self::stop);
        Self {
            plan,
            plant,
            began: (Time::ZERO, Instant::now()),
            // Of the lowest priority, so whatever reacts to the last messages comes first.
            stop: cue(reactions.on(stop).named("stop"), Priority::Idle),
            is_stop_recorded: false,
            error: None,
        }
    }

    /// Says that it is now the plan's start.
    pub(crate) fn begin(&mut self) {
        self.began = (self.plant.clock().timer_time(), Instant::now());
    }

    pub(crate) fn played(&self) -> Duration {
        self.plant.clock().timer_time() - self.began.0
    }

    /// Triggers a reaction at a position in the file, or at the plan's end if that is sooner.
    pub(crate) fn fire_at(&self, cue: &TriggerHandle, position: Duration) {
        let due = self.began.0 + position.min(self.plan.end).saturating_sub(self.plan.start);
        if due <= self.plant.clock().timer_time() {
            cue.fire();
        } else {
            let own = cue.clone();
            cue.schedule(due, move |_, outbox| {
                own.fire_into((), outbox);
                None
            });
        }
    }

    /// Sets the time of day, as the file did.
    pub(crate) fn jump(&self, to: Time) {
        self.plant.clock().travel(to, TimeTravel::Relative);
    }

    /// Begins the shutdown, as the recorded run did here. The file plays on meanwhile.
    pub(crate) fn stop_as_recorded(&mut self) {
        self.is_stop_recorded = self.stop.fire();
    }

    /// Stops the plant, once it has dealt with the message that this returns.
    pub(crate) fn end(&mut self, error: Option<Error>, skipped: Vec<String>) -> PlaybackEnded {
        self.stop.fire();
        self.error.clone_from(&error);
        PlaybackEnded { error, skipped }
    }

    /// Sleeps until real time has caught up with the virtual clock, or someone stops the plant.
    fn keep_pace(&self, rate: f64) {
        let due = Duration::try_from_secs_f64(self.played().as_secs_f64() / rate);
        let due = due.unwrap_or(Duration::MAX);
        while let Some(left) = due.checked_sub(self.began.1.elapsed())
            && (self.is_stop_recorded || !self.plant.is_stopping())
        {
            thread::sleep(left.min(NAP));
        }
    }

    fn stop(&mut self) -> Result<(), Error> {
        self.plant.shutdown();
        self.error.take().map_or(Ok(()), Err)
    }
}

/// Completes a binding that a [`Schedule`] triggers.
pub(crate) fn cue(binding: Binding<'_>, priority: Priority) -> TriggerHandle {
    let mut source = None;
    binding.priority(priority).declare(|declaration| {
        source = Some(declaration.trigger_handle(Node::event("recording")));
    });
    source.expect("a word is applied at once")
}

/// Fails the plant's build.
pub(crate) fn refuse<R: Reactor>(reactions: &mut Reactions<R>, error: Error) {
    // Or those who wait for it would be reported too.
    reactions.will_emit::<PlaybackEnded>();
    reactions.refuse(error);
}
