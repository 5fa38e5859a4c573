//! Decides when the platform parks, and when it resumes.

use std::time::Duration;

use nuclear_ros::{
    ConfigWords, Configuration, Failure, PlantHandle, Priority, Reactions, Reactor, ReadyToStop,
    Stopping, Time, Trigger, With,
};

use super::steering::Steering;
use super::watch::{Patience, Watch};
use crate::motion::Stability;
use crate::platform::{CYCLE, Drive, POOL, Park, Pressed, Readings, Resume, ServoGoals};
use crate::sensing::Sensors;

/// How long a shutdown waits for a stand. By then a kick that had just begun has both feet down.
const TIME_TO_HALT: Duration = Duration::from_millis(1900);
/// That, the two seconds of sitting down, and some slack.
const TIME_TO_STOP: Duration = Duration::from_millis(3950);
/// Workers that are further behind the bus than this are still clearing a backlog.
const MOST_LAG: Duration = CYCLE.saturating_mul(10);

/// Why the robot is kept parked, from the least lasting cause to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Hold {
    UntilRecovered,
    UntilStartIsPressed,
    ForGood,
}

#[derive(Debug, Default)]
pub(super) struct Supervisor {
    watch: Watch,
    steering: Steering,
    hold: Option<Hold>,
    /// When a shutdown stops waiting for the robot to stand.
    halt_by: Option<Time>,
}

impl Reactor for Supervisor {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.delay_shutdown(TIME_TO_STOP);
        reactions
            .on(Self::configure)
            .configuration("safety.yaml")
            .defaults(include_str!("../../config/safety.yaml"))
            .pool(POOL);
        reactions.on(Self::start).startup();
        reactions.on(Self::supervise).pool(POOL);
        reactions.on(Self::note_goals).pool(POOL);
        reactions
            .on(Self::park_after_failure)
            .pool(POOL)
            .priority(Priority::Realtime);
        reactions.on(Self::resume_on_start).pool(POOL);
        reactions.on(Self::stop).pool(POOL);
    }
}

impl Supervisor {
    fn configure(&mut self, patience: Configuration<Patience>) {
        self.watch.patience = *patience;
    }

    fn start(&mut self, plant: PlantHandle) {
        self.steering = Steering::of(plant.graph());
    }

    fn supervise(
        &mut self,
        readings: Trigger<Readings>,
        drive: With<Drive>,
        sensors: Option<With<Sensors>>,
        stability: Option<With<Stability>>,
    ) -> (Option<Park>, Option<Resume>, Option<ReadyToStop>) {
        let now = readings.read_at;
        if sensors.is_some_and(|sensors| now - sensors.time <= MOST_LAG) {
            self.watch.note_workers();
        }
        self.watch.note_cycle(&readings, *drive == Drive::Active);

        let moving =
            stability.is_some_and(|it| matches!(*it, Stability::Walking | Stability::Committed));
        if self
            .halt_by
            .is_some_and(|deadline| !moving || now >= deadline)
        {
            self.hold = Some(Hold::ForGood);
        }
        if let (None, Some(trouble)) = (self.hold, self.watch.trouble()) {
            tracing::error!("parking: {trouble}");
            self.hold = Some(Hold::UntilRecovered);
        }
        let may_resume = *drive == Drive::Parked && self.watch.has_recovered();
        let resume = self.release(Hold::UntilRecovered, may_resume);
        // A hold also overrules a resume that came from elsewhere.
        let park = (self.hold.is_some() && *drive == Drive::Active).then_some(Park);
        let stopped = self.hold == Some(Hold::ForGood) && *drive == Drive::Parked;
        (park, resume, stopped.then_some(ReadyToStop))
    }

    fn note_goals(&mut self, goals: Trigger<ServoGoals>) {
        self.watch.note_goals(&goals);
    }

    fn park_after_failure(&mut self, failure: Trigger<Failure>) -> Option<Park> {
        let hold = Some(Hold::UntilStartIsPressed);
        if self.hold >= hold || !self.steering.is_hit_by(&failure) {
            return None;
        }
        tracing::error!(
            "parking: {} failed; press START to resume",
            failure.reaction
        );
        self.hold = hold;
        Some(Park)
    }

    fn resume_on_start(&mut self, pressed: Trigger<Pressed>) -> Option<Resume> {
        self.release(Hold::UntilStartIsPressed, *pressed == Pressed::Start)
    }

    /// With no drive, the bus never opened.
    fn stop(
        &mut self,
        _: Trigger<Stopping>,
        drive: Option<With<Drive>>,
        now: Time,
    ) -> Option<ReadyToStop> {
        self.halt_by = Some(now + TIME_TO_HALT);
        drive.is_none().then_some(ReadyToStop)
    }

    fn release(&mut self, hold: Hold, condition: bool) -> Option<Resume> {
        let stopping = self.halt_by.is_some();
        self.hold
            .take_if(|held| *held == hold && condition && !stopping)?;
        tracing::info!("resuming");
        Some(Resume)
    }
}
