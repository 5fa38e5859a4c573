//! The message that motion and vision work from.

use darwin_body::frame::{Camera, Odometry, Torso};
use darwin_body::{Joints, Rotation, Side, Transform, Vector};
use darwin_field::Pose;
use darwin_field::frame::Ground;
use nuclear_ros::{Interpolate, Message, Time, record};
use serde::{Deserialize, Serialize};

/// The state of the body in one bus cycle. A cycle that could not read the IMU has none.
#[derive(Clone, Debug, Default, Message, Serialize, Deserialize)]
#[message(stamp = self.time, codec = record::msgpack())]
pub struct Sensors {
    /// When it was read, on the plant's clock.
    pub time: Time,
    /// In radians.
    pub angles: Joints<f32>,
    /// In radians a second. Zero unless the joint is [`Freshness::Read`].
    pub speeds: Joints<f32>,
    /// Where each angle comes from.
    pub freshness: Joints<Freshness>,
    /// In radians a second, less the gyro's bias.
    pub angular_rate: Vector<Torso>,
    /// In m/s². At rest it is 9.81 upwards.
    pub specific_force: Vector<Torso>,
    /// The foot that carries most of the weight, or `None` if the robot is not on its feet.
    /// With both feet down it may be either.
    pub support: Option<Side>,
    /// The torso's pose. The ground is at z = 0.
    pub torso_to_odometry: Transform<Torso, Odometry>,
    /// The torso's, in metres a second.
    pub velocity: Vector<Odometry>,
    /// The camera's pose.
    pub camera_to_odometry: Transform<Camera, Odometry>,
}

/// Where a joint's angle comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Freshness {
    /// It was read in this cycle.
    #[default]
    Read,
    /// This cycle's read failed, and it is the last good value.
    Held,
    /// The servo has never answered, and the angle is that of the stance. Only an arm's can be.
    Unknown,
}

impl Sensors {
    /// How the torso is turned.
    pub fn orientation(&self) -> Rotation<Torso, Odometry> {
        self.torso_to_odometry.orientation()
    }

    /// The unit vector against gravity. Its x is −1 face down and 1 face up, and its y is 1 when
    /// the robot lies on its right side.
    pub fn up(&self) -> Vector<Torso> {
        self.orientation().inverse() * Vector::new(0.0, 0.0, 1.0)
    }

    /// How far the torso leans to the right, from −π/2 to π/2.
    pub fn roll(&self) -> f32 {
        let up = self.up();
        up.y.atan2(up.xz().norm())
    }

    /// How far the torso leans forward, from −π to π. The stance has 13°.
    pub fn pitch(&self) -> f32 {
        let up = self.up();
        (-up.x).atan2(up.z)
    }

    /// How far the torso is from upright in any direction, from 0 to π.
    pub fn tilt(&self) -> f32 {
        let up = self.up();
        up.xy().norm().atan2(up.z)
    }

    /// Which way the robot faces, from −π to π. It is square to the line of the shoulders, so it
    /// keeps its meaning on the front or the back.
    pub fn heading(&self) -> f32 {
        let left = self.orientation() * Vector::new(0.0, 1.0, 0.0);
        (-left.x).atan2(left.y)
    }

    /// The robot's place on the ground.
    pub fn place(&self) -> Pose<Ground, Odometry> {
        Pose::at(self.torso_to_odometry.position(), self.heading())
    }
}

impl Interpolate for Sensors {
    fn interpolate(&self, later: &Self, fraction: f64) -> Self {
        let nearest = if fraction < 0.5 { self } else { later };
        let gap = later.time.abs_diff(self.time);
        let share = fraction as f32;
        let joints = |from: &Joints<f32>, to: &Joints<f32>| {
            Joints::from_fn(|joint| from[joint] + (to[joint] - from[joint]) * share)
        };
        Self {
            time: self.time + gap.mul_f64(fraction),
            angles: joints(&self.angles, &later.angles),
            speeds: joints(&self.speeds, &later.speeds),
            freshness: nearest.freshness,
            angular_rate: self.angular_rate.blend(later.angular_rate, share),
            specific_force: self.specific_force.blend(later.specific_force, share),
            support: nearest.support,
            torso_to_odometry: self.torso_to_odometry.blend(later.torso_to_odometry, share),
            velocity: self.velocity.blend(later.velocity, share),
            camera_to_odometry: (self.camera_to_odometry).blend(later.camera_to_odometry, share),
        }
    }
}
