//! Walks the trials.

use std::time::Duration;

use darwin_field::wrap_angle;
use nalgebra::Vector2;
use nuclear_ros::director::Root;
use nuclear_ros::{Last, Message, Reactions, Reactor, Time, Trigger, With};

use super::{Pace, Trial};
use crate::motion::Stability;
use crate::motion::skill::{Velocity, Walk};
use crate::sensing::Sensors;

/// Long enough to reach full speed, and then fill the window.
const DASH: Duration = Duration::from_millis(4500);
/// The bus cycles that a dash is judged by: its last two seconds.
const WINDOW: usize = 250;
/// The ends of the track, in the odometry frame.
const ENDS: [Vector2<f32>; 2] = [Vector2::new(0.0, 0.0), Vector2::new(1.5, 0.0)];

/// The turn, in radians a second, for each radian off course.
const STEERING: f32 = 2.0;
/// More, in a dash, would slow it.
const MOST_CORRECTION: f32 = 0.2;
/// A dash begins this near to its course, in radians.
const LINED_UP: f32 = 0.25;

/// Dashes to and fro at full speed, and emits a [`Trial`] for each dash with the turn after it.
#[derive(Default)]
pub(crate) struct Runner {
    stage: Stage,
    /// The heading that it turns to, or holds.
    course: f32,
    /// That of the dash before this turn.
    pace: Option<Pace>,
}

#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    Down,
    Turning,
    Dashing {
        until: Time,
    },
}

#[derive(Message)]
struct DashEnded;

impl Reactor for Runner {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::run).at_rate(20.0);
        reactions.on(Self::measure);
        reactions.on(Self::notice_a_fall);
    }
}

impl Runner {
    fn run(
        &mut self,
        sensors: Option<With<Sensors>>,
        stability: With<Stability>,
    ) -> Option<(Root<Walk>, Option<DashEnded>, Option<Trial>)> {
        let sensors = sensors.filter(|_| *stability >= Stability::Walking)?;
        let (mut ended, mut trial) = (None, None);
        match self.stage {
            Stage::Down => self.turn_to_the_far_end(&sensors),
            Stage::Turning if self.off_course(&sensors).abs() < LINED_UP => {
                trial = self.pace.take().map(Trial::Finished);
                let until = sensors.time + DASH;
                self.stage = Stage::Dashing { until };
            }
            Stage::Dashing { until } if sensors.time >= until => {
                ended = Some(DashEnded);
                self.turn_to_the_far_end(&sensors);
            }
            Stage::Turning | Stage::Dashing { .. } => {}
        }
        Some((Root::request(Walk(self.velocity(&sensors))), ended, trial))
    }

    fn measure(&mut self, _: Trigger<DashEnded>, cycles: Last<WINDOW, With<Sensors>>) {
        if let Stage::Turning = self.stage {
            self.pace = Pace::over(&cycles);
        }
    }

    /// A trial that ends otherwise, as when the robot is parked, is run again.
    fn notice_a_fall(&mut self, stability: Trigger<Stability>) -> Option<Trial> {
        if *stability >= Stability::Walking {
            return None;
        }
        let was_dashing = matches!(std::mem::take(&mut self.stage), Stage::Dashing { .. });
        let was_on_trial = self.pace.take().is_some() || was_dashing;
        (was_on_trial && *stability == Stability::Falling).then_some(Trial::Fell)
    }

    fn turn_to_the_far_end(&mut self, sensors: &Sensors) {
        let here = sensors.torso_to_odometry.position().xy().coords;
        let [one, other] = ENDS.map(|end| end - here);
        let way = if one.norm() > other.norm() {
            one
        } else {
            other
        };
        (self.stage, self.course) = (Stage::Turning, way.y.atan2(way.x));
    }

    fn off_course(&self, sensors: &Sensors) -> f32 {
        wrap_angle(self.course - sensors.heading())
    }

    fn velocity(&self, sensors: &Sensors) -> Velocity {
        let turn = STEERING * self.off_course(sensors);
        match self.stage {
            Stage::Dashing { .. } => Velocity {
                forward: f32::MAX,
                left: 0.0,
                turn: turn.clamp(-MOST_CORRECTION, MOST_CORRECTION),
            },
            Stage::Down | Stage::Turning => Velocity {
                turn,
                ..Velocity::ZERO
            },
        }
    }
}
