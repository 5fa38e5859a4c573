//! Keeping the robot on its feet: brace for a fall, wait for rest, and get up.

use darwin_body::{STANCE, Side};
use nuclear_ros::director::{Pack, Provide, Providers, Root, RunReason, Task};
use nuclear_ros::{
    Builder, ConfigWords, Configuration, Priority, Reactions, Reactor, Stopping, Time, Trigger,
    With,
};

use super::fall::FallSettings;
use crate::motion::Stability;
use crate::motion::balance::{self, Stillness};
use crate::motion::skill::{Brace, Bracer, GetUp, Relax, Riser, Stander};
use crate::platform::Drive;
use crate::sensing::Sensors;

/// The task of bracing for every fall, and of getting up after it and at the start.
pub struct Recover;

/// Above that of every other root task.
const PRIORITY: i32 = 3;

/// Near the end of a get-up, the lean and each leg joint are this close to the stance's.
const NEARLY_UP: f32 = 15f32.to_radians();

/// Stands the robot up at the start, after a fall and after it was parked. It holds no limb while
/// the robot is up.
#[derive(Default)]
pub struct Recovery {
    settings: FallSettings,
    phase: Phase,
    /// The time of the newest sensors that it has seen.
    seen: Option<Time>,
}

#[derive(Clone, Copy, Debug, Default)]
enum Phase {
    /// Nothing is requested yet.
    #[default]
    Starting,
    /// The platform takes no goals.
    Parked,
    /// Until the robot is nearly up, its lean says nothing about a fall.
    GettingUp {
        is_nearly_up: bool,
    },
    Up,
    Falling(Stillness),
}

type Skills = Pack<(Brace, GetUp, Relax)>;

impl Reactor for Recovery {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<FallSettings>();
        reactions.on(Self::request).startup();
        reactions
            .on(Self::request_again)
            .priority(Priority::Realtime);
        reactions
            .provide(Self::recover)
            .and()
            .priority(Priority::Realtime);
    }
}

impl Recovery {
    /// Installs it with the skills that it requests, and the one that stands when nothing else is
    /// asked for. They need [`Actuation`](crate::motion::actuation::Actuation).
    pub fn install_with_skills(plant: Builder) -> Builder {
        plant
            .install(Self::default())
            .install(Bracer::default())
            .install(Riser::default())
            .install(Stander::default())
    }

    fn configure(&mut self, settings: Configuration<FallSettings>) {
        self.settings = *settings;
    }

    fn request(&self) -> (Root<Recover>, Stability) {
        let task = Task::new(Recover).priority(PRIORITY);
        (Root::with(task), Stability::Down)
    }

    /// A panic in [`Self::recover`] ends its task, and parks the robot, which must not resume without it.
    fn request_again(&self, drive: Trigger<Drive>) -> Option<(Root<Recover>, Stability)> {
        (*drive == Drive::Parked).then(|| self.request())
    }

    fn recover(
        &mut self,
        _: Provide<Recover>,
        reason: RunReason,
        sensors: Trigger<Sensors>,
        drive: Option<Trigger<Drive>>,
        stability: With<Stability>,
        stopping: Option<With<Stopping>>,
    ) -> (Skills, Option<Stability>) {
        // The platform may have been parked for want of sensors. Old ones give no pose to rise from.
        let is_fresh = self.seen.replace(sensors.time) != Some(sensors.time);
        let may_get_up = is_fresh && stopping.is_none();

        let skills = match self.phase {
            _ if drive.is_some_and(|drive| *drive != Drive::Active) => self.park(),
            Phase::GettingUp { .. } if reason == RunReason::SubtaskDone => {
                self.phase = Phase::Up;
                return (Pack::new(), Some(Stability::Standing));
            }
            _ => self.watch(&sensors, may_get_up),
        };
        // Said again if need be, since a skill that lost the legs in this cycle may still have spoken.
        let known = match self.phase {
            Phase::Up => None,
            Phase::Falling(_) => Some(Stability::Falling),
            Phase::Starting | Phase::Parked | Phase::GettingUp { .. } => Some(Stability::Down),
        };
        (skills, known.filter(|known| *known != *stability))
    }

    fn park(&mut self) -> Skills {
        match std::mem::replace(&mut self.phase, Phase::Parked) {
            Phase::Parked => Pack::unchanged(),
            _ => Pack::new().task(Relax),
        }
    }

    fn watch(&mut self, sensors: &Sensors, may_get_up: bool) -> Skills {
        let is_at_rest = match &mut self.phase {
            Phase::Starting | Phase::Parked => true,
            Phase::Falling(still) => still.observe(sensors).as_secs_f32() >= self.settings.rest,
            Phase::GettingUp { is_nearly_up } if !*is_nearly_up => {
                *is_nearly_up = is_near_the_stance(sensors);
                false
            }
            Phase::GettingUp { .. } | Phase::Up => {
                if let Some(towards) = self.settings.detect(sensors) {
                    self.phase = Phase::Falling(Stillness::default());
                    return Pack::new().task(Brace { towards });
                }
                false
            }
        };
        if !(is_at_rest && may_get_up) {
            return Pack::unchanged();
        }
        self.phase = Phase::GettingUp {
            is_nearly_up: false,
        };
        Pack::new().task(GetUp)
    }
}

fn is_near_the_stance(sensors: &Sensors) -> bool {
    let mut legs = Side::BOTH.into_iter().flat_map(Side::leg);
    balance::lean(sensors).norm() < NEARLY_UP
        && legs.all(|&joint| (sensors.angles[joint] - STANCE[joint]).abs() < NEARLY_UP)
}
