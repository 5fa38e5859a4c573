//! The omnidirectional walk.

mod gait;
mod pose;
mod settings;
mod velocity;

use std::time::Duration;

use nuclear_ros::director::{Is, Pack, Provide, Providers, Start};
use nuclear_ros::{ConfigWords, Configuration, Priority, Reactions, Reactor, Time, Trigger};

use self::gait::Gait;
use self::pose::Poser;
use self::settings::WalkSettings;
pub use self::velocity::Velocity;
use crate::motion::Stability;
use crate::motion::actuation::{Limbs, NeedsLimbs, legs_and_arms};
use crate::platform::CYCLE;
use crate::sensing::Sensors;

/// A walk that has lost the legs for longer than this starts afresh.
const HAND_OVER: Duration = Duration::from_millis(100);

/// The task of walking at a velocity, or as near to it as `walk.yaml` allows. At zero it stands.
///
/// Withdrawn, it leaves the legs in mid-step. To stop, ask for zero, or push it with a task that
/// waits for [`Stability::Standing`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Walk(pub Velocity);

/// Provides [`Walk`].
#[derive(Default)]
pub struct Walker {
    settings: Configuration<WalkSettings>,
    poser: Poser,
    gait: Gait,
    /// The bus cycle that was last answered.
    answered: Option<Time>,
    reported: Option<Stability>,
    has_overreached: bool,
}

impl Reactor for Walker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<WalkSettings>();
        reactions.on(Self::start).priority(Priority::High);
        reactions
            .provide(Self::walk)
            .needs_legs_and_arms()
            .when(Is::AtLeast, Stability::Walking)
            .and()
            .priority(Priority::High);
        reactions
            .provide(Self::come_to_a_stand)
            .needs_legs_and_arms()
            .when(Is::AtLeast, Stability::Walking)
            .causing(Stability::Standing)
            .and()
            .priority(Priority::High);
    }
}

impl Walker {
    fn configure(&mut self, settings: Configuration<WalkSettings>) {
        self.settings = settings;
        self.has_overreached = false;
    }

    /// When one requester hands over to another, the step that is under way goes on.
    fn start(&mut self, _: Start<Walk>, now: Time) {
        if self
            .answered
            .is_none_or(|answered| now - answered > HAND_OVER)
        {
            (self.gait, self.answered) = (Gait::Standing, None);
        }
        self.reported = None;
    }

    fn walk(
        &mut self,
        walk: Provide<Walk>,
        sensors: Trigger<Sensors>,
    ) -> (Limbs, Option<Stability>) {
        self.step(walk.0, &sensors)
    }

    fn come_to_a_stand(
        &mut self,
        _: Provide<Walk>,
        sensors: Trigger<Sensors>,
    ) -> (Limbs, Option<Stability>) {
        self.step(Velocity::ZERO, &sensors)
    }

    fn step(&mut self, velocity: Velocity, sensors: &Sensors) -> (Limbs, Option<Stability>) {
        // After a gap in the readings the step goes on from where it was, and does not leap.
        let elapsed = match self.answered.replace(sensors.time) {
            Some(before) => sensors.time.abs_diff(before).min(3 * CYCLE),
            None => CYCLE,
        };
        self.gait
            .advance(elapsed.as_secs_f32(), velocity, &self.settings);

        let footwork = self.gait.footwork(&self.settings);
        let limbs = match self
            .poser
            .goals(&footwork, sensors.angular_rate, &self.settings)
        {
            Ok(goals) => legs_and_arms(&goals),
            Err(cause) => {
                if !std::mem::replace(&mut self.has_overreached, true) {
                    tracing::warn!(
                        "walk.yaml asks for a step out of reach ({cause}): the legs skip that part"
                    );
                }
                Pack::unchanged()
            }
        };
        let stability = match self.gait {
            Gait::Standing => Stability::Standing,
            Gait::Stepping(_) | Gait::Settling { .. } => Stability::Walking,
        };
        let is_news = self.reported.replace(stability) != Some(stability);
        (limbs, is_news.then_some(stability))
    }
}
