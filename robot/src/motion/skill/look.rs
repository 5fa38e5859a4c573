//! Aims the camera, and holds it steady while the torso sways.
//!
//! This is the NUClear paper's vestibulo-ocular reflex: every cycle, the newest orientation turns
//! a direction in the world into the head's angles. A pan-tilt head cannot undo roll.

use darwin_body::frame::{Odometry, Torso};
use darwin_body::{Body, Joint, Rotation, Vector};
use darwin_field::wrap_angle;
use nalgebra::{UnitQuaternion, Vector3};
use nuclear_ros::director::{Pack, Provide, Providers};
use nuclear_ros::{
    ConfigWords, Configuration, Priority, Reactions, Reactor, Time, Trigger, config,
};
use serde::{Deserialize, Serialize};

use crate::motion::actuation::Head;
use crate::platform::Goal;
use crate::sensing::Sensors;

/// The task of looking somewhere, as nearly as the neck allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Look {
    /// Along a direction in the odometry frame, of any length, however the robot turns.
    Along(Vector<Odometry>),
    /// Relative to the robot's mean heading over the last few steps, so it turns with the robot.
    Ahead {
        /// In radians.
        left: f32,
        /// In radians below the horizon.
        down: f32,
    },
}

impl Look {
    /// Straight ahead, with the horizon near the top of the frame.
    pub(crate) const AHEAD: Self = Self::Ahead {
        left: 0.0,
        down: 0.35,
    };

    fn direction(self, heading: f32) -> Vector<Odometry> {
        match self {
            Self::Along(direction) => direction,
            Self::Ahead { left, down } => {
                let turn = UnitQuaternion::from_euler_angles(0.0, down, heading + left);
                Vector::from_raw(turn * Vector3::x())
            }
        }
    }
}

/// What `look.yaml` holds. That file explains each value.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct LookSettings {
    stabilise: bool,
    #[serde(deserialize_with = "config::fraction")]
    lead: f32,
    #[serde(deserialize_with = "config::fraction")]
    inertia: f32,
    #[serde(deserialize_with = "config::positive")]
    smoothing: f32,
}

/// Provides [`Look`].
#[derive(Default)]
pub(crate) struct Looker {
    settings: Configuration<LookSettings>,
    history: Option<History>,
}

impl Reactor for Looker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("look.yaml")
            .defaults(include_str!("../../../config/look.yaml"));
        reactions
            .provide(Self::look)
            .needs::<Head>()
            .and()
            .priority(Priority::High);
    }
}

impl Looker {
    fn configure(&mut self, settings: Configuration<LookSettings>) {
        self.settings = settings;
    }

    fn look(&mut self, look: Provide<Look>, sensors: Trigger<Sensors>) -> Pack<(Head,)> {
        Pack::new().task(Head(self.aim(*look, &sensors)))
    }

    fn aim(&mut self, look: Look, sensors: &Sensors) -> [Goal; 2] {
        let settings = &self.settings;
        let history = (self.history).get_or_insert_with(|| History::new(sensors));
        history.follow(sensors, settings.smoothing);

        let torso = match settings.stabilise {
            true => history.foreseen_orientation(sensors, settings),
            false => history.mean_orientation(),
        };
        let held = [Joint::HeadPan, Joint::HeadTilt].map(|joint| sensors.angles[joint]);
        let angles = head_angles(torso.inverse() * look.direction(history.heading));
        angles.unwrap_or(held).map(Goal::at)
    }
}

/// How the torso has been turning.
struct History {
    time: Time,
    rate: Vector<Torso>,
    acceleration: Vector<Torso>,
    // These four are means, with the sway of the steps filtered out.
    heading: f32,
    turn_rate: f32,
    roll: f32,
    pitch: f32,
}

impl History {
    fn new(sensors: &Sensors) -> Self {
        Self {
            time: sensors.time,
            rate: sensors.angular_rate,
            acceleration: Vector::default(),
            heading: sensors.heading(),
            turn_rate: 0.0,
            roll: sensors.roll(),
            pitch: sensors.pitch(),
        }
    }

    fn follow(&mut self, sensors: &Sensors, smoothing: f32) {
        let seconds = sensors.time.abs_diff(self.time).as_secs_f32();
        if seconds > smoothing {
            *self = Self::new(sensors);
        } else if seconds > 0.0 {
            let share = seconds / smoothing;
            self.time = sensors.time;
            self.acceleration = (sensors.angular_rate - self.rate) * seconds.recip();
            self.rate = sensors.angular_rate;
            self.roll += (sensors.roll() - self.roll) * share;
            self.pitch = wrap_angle(self.pitch + wrap_angle(sensors.pitch() - self.pitch) * share);
            // A critically damped filter of second order, which does not trail a steady turn.
            let error = wrap_angle(sensors.heading() - self.heading);
            self.turn_rate += error * share / (4.0 * smoothing);
            self.heading = wrap_angle(self.heading + error * share + self.turn_rate * seconds);
        }
    }

    fn mean_orientation(&self) -> Rotation<Torso, Odometry> {
        Rotation::from_raw(
            UnitQuaternion::from_euler_angles(self.roll, 0.0, self.heading)
                * UnitQuaternion::from_euler_angles(0.0, self.pitch, 0.0),
        )
    }

    /// The orientation to aim from. A servo follows its goal as a mass on a damped spring does, so
    /// it keeps up if the goal is ahead by terms in the rate and the acceleration.
    fn foreseen_orientation(
        &self,
        sensors: &Sensors,
        settings: &LookSettings,
    ) -> Rotation<Torso, Odometry> {
        let turn = self.rate * settings.lead + self.acceleration * settings.inertia;
        Rotation::from_raw(
            sensors.orientation().raw() * UnitQuaternion::from_scaled_axis(turn.raw()),
        )
    }
}

/// The pan and tilt, within their limits, that look along `direction`. Zero and NaN have none.
fn head_angles(direction: Vector<Torso>) -> Option<[f32; 2]> {
    let hinges = &Body::darwin().hinges;
    direction.norm().is_normal().then(|| {
        [
            hinges[Joint::HeadPan].clamp(direction.y.atan2(direction.x)),
            hinges[Joint::HeadTilt].clamp((-direction.z).atan2(direction.xy().norm())),
        ]
    })
}

#[cfg(test)]
mod tests {
    use darwin_body::STANCE;

    use super::*;

    #[test]
    fn the_heads_angles_point_the_camera_along_the_direction() {
        let direction = Vector::new(2.0, -1.0, -0.7);
        let mut angles = STANCE;
        [angles[Joint::HeadPan], angles[Joint::HeadTilt]] = head_angles(direction).unwrap();
        let camera = Body::darwin().posture(&angles).camera_to_torso();
        assert!((camera * Vector::new(1.0, 0.0, 0.0)).angle(&direction) < 1e-3);
    }

    #[test]
    fn a_direction_out_of_reach_gives_the_limits_and_a_meaningless_one_gives_nothing() {
        let angles = head_angles(Vector::new(-1.0, 0.1, 5.0)).unwrap();
        assert_eq!(
            angles.map(|angle| angle.to_degrees().round()),
            [90.0, -15.0]
        );
        assert_eq!(head_angles(Vector::default()), None);
        assert_eq!(head_angles(Vector::new(1.0, f32::NAN, 0.0)), None);
    }
}
