//! Getting from any pose to the stance.

use std::num::NonZeroU8;
use std::time::Duration;

use darwin_body::Side;
use nuclear_ros::director::{Pack, Provide, Providers, Start};
use nuclear_ros::{
    ConfigWords, Configuration, Priority, Reactions, Reactor, Stopping, Trigger, With,
};
use serde::{Deserialize, Serialize};

use crate::motion::actuation::{Limbs, NeedsLimbs, whole_body};
use crate::motion::balance::{self, Direction, Stillness};
use crate::motion::script::{Player, Script, Source, Twin};
use crate::sensing::Sensors;

/// How long the robot must be still before its pose is judged.
const SETTLING: Duration = Duration::from_millis(160);
/// It stands if its torso is this near to the stance's lean, as that of a robot held upright is.
const STANDING: f32 = 18f32.to_radians();

/// The task of getting into the stance, from sitting or lying. It is done once the robot stands
/// still. It fails if that takes more scripts than `most_tries`, which parks the robot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GetUp;

/// Provides [`GetUp`], from `scripts/get_up.yaml`.
#[derive(Default)]
pub(crate) struct Riser {
    scripts: Option<Configuration<Scripts>>,
    attempt: Option<(Attempt, Player)>,
    stillness: Stillness,
    /// The scripts played since the robot last stood. A fall on the way does not clear it.
    tries: u8,
}

#[derive(Debug, thiserror::Error)]
#[error("the robot is still down after {0} tries at getting up, and gives up")]
struct StillDown(u8);

#[derive(Serialize, Deserialize)]
struct Scripts {
    most_tries: NonZeroU8,
    upright: Source,
    kneeling: Source,
    front: Source,
    back: Source,
    right: Source,
    left: Twin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Attempt {
    /// None yet: it holds the pose that it was found in.
    Waiting,
    Upright,
    Kneeling,
    Lying(Direction),
    /// It has said so, and holds the stance.
    Done,
}

impl Reactor for Riser {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("scripts/get_up.yaml")
            .defaults(include_str!("../../../config/scripts/get_up.yaml"));
        reactions.on(Self::start).priority(Priority::High);
        reactions
            .provide(Self::get_up)
            .needs_whole_body()
            .and()
            .priority(Priority::High);
    }
}

impl Riser {
    fn configure(&mut self, scripts: Configuration<Scripts>) {
        self.scripts = Some(scripts);
    }

    fn start(&mut self, _: Start<GetUp>) {
        self.attempt = None;
        self.stillness = Stillness::default();
    }

    fn get_up(
        &mut self,
        _: Provide<GetUp>,
        sensors: Trigger<Sensors>,
        stopping: Option<With<Stopping>>,
    ) -> Result<Limbs, StillDown> {
        let play = |script| Player::new(script, sensors.time, &sensors.angles);
        let (attempt, player) = self
            .attempt
            .get_or_insert_with(|| (Attempt::Waiting, play(Script::default())));

        let is_still = self.stillness.observe(&sensors) >= SETTLING;
        if is_still && player.is_finished(sensors.time) && *attempt != Attempt::Done {
            match (attempt.next(&sensors), &self.scripts) {
                (None, _) => {
                    (*attempt, self.tries) = (Attempt::Done, 0);
                    return Ok(Pack::done());
                }
                (Some(_), Some(scripts)) if self.tries >= scripts.most_tries.get() => {
                    return Err(StillDown(std::mem::take(&mut self.tries)));
                }
                (Some(next), Some(scripts)) if stopping.is_none() => {
                    tracing::debug!(?next, "getting up");
                    self.tries += 1;
                    (*attempt, *player) = (next, play(scripts.of(next)));
                }
                _ => {}
            }
        }
        Ok(whole_body(&player.goals(sensors.time, &sensors.angles)))
    }
}

impl Attempt {
    /// What to try when this one has left the robot at rest, or `None` if it stands.
    fn next(self, sensors: &Sensors) -> Option<Self> {
        match self {
            Self::Waiting | Self::Lying(Direction::Side(_)) => Some(Self::suiting(sensors)),
            _ if balance::lean(sensors).norm() < STANDING => None,
            // It has toppled, or leans on something. Either way it starts again from the ground.
            _ => Some(Self::Lying(Direction::downwards(sensors))),
        }
    }

    fn suiting(sensors: &Sensors) -> Self {
        let legs = Side::BOTH.iter().flat_map(|side| &side.leg()[2..5]);
        let bend: f32 = legs.map(|&joint| sensors.angles[joint] / 2.0).sum();
        // All in degrees. A foot's pitch is positive on tiptoe.
        let [roll, torso, feet] =
            [sensors.roll(), sensors.pitch(), sensors.pitch() + bend].map(f32::to_degrees);
        match (roll, torso, feet) {
            // A relaxed robot can slump to 26°. Rising straight from there tips it over its toes.
            (-20.0..20.0, -60.0..20.0, -20.0..12.0) => Self::Upright,
            (-30.0..30.0, -60.0..60.0, -20.0..) => Self::Kneeling,
            (-30.0..30.0, -60.0..60.0, _) => Self::Lying(Direction::Back),
            _ => Self::Lying(Direction::downwards(sensors)),
        }
    }
}

impl Scripts {
    fn of(&self, attempt: Attempt) -> Script {
        match attempt {
            Attempt::Waiting | Attempt::Done => Script::default(),
            Attempt::Upright => self.upright.script(),
            Attempt::Kneeling => self.kneeling.script(),
            Attempt::Lying(Direction::Front) => self.front.script(),
            Attempt::Lying(Direction::Back) => self.back.script(),
            Attempt::Lying(Direction::Side(Side::Right)) => self.right.script(),
            Attempt::Lying(Direction::Side(Side::Left)) => self.left.script(&self.right),
        }
    }
}
