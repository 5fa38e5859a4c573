//! What one bus cycle reads.

use darwin_body::Joints;
use nalgebra::{Vector2, Vector3};
use nuclear_ros::{Message, Time};

/// One bus cycle's readings, unfiltered. What could not be read in this cycle is `None`.
#[derive(Clone, Debug, Default, Message)]
#[message(stamp = self.read_at)]
pub struct Readings {
    /// When the cycle began, on the plant's clock.
    pub read_at: Time,
    /// The servos.
    pub joints: Joints<Option<JointReading>>,
    /// The gyro and the accelerometer.
    pub imu: Option<Imu>,
    /// The left and the right foot's sensors, which not every robot has.
    pub feet: [Option<FootLoad>; 2],
    /// The buttons on the robot's back, not debounced.
    pub buttons: Option<Buttons>,
    /// The supply, in volts.
    pub battery: Option<f32>,
}

/// What a servo measures.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointReading {
    /// In radians.
    pub angle: f32,
    /// In radians a second.
    pub speed: f32,
    /// The motor's output towards a greater angle, from −1 to 1.
    pub load: f32,
    /// In degrees Celsius.
    pub temperature: f32,
}

/// The inertial sensors, along the torso's axes: x ahead, y to the left and z up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Imu {
    /// In radians a second, with the gyro's bias still in it.
    pub angular_rate: Vector3<f32>,
    /// In m/s². At rest it is 9.81 upwards.
    pub specific_force: Vector3<f32>,
}

/// What a foot's sensors measure.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FootLoad {
    /// In newtons.
    pub force: f32,
    /// Where it acts, ahead and to the left of the sole's middle, from −1 to 1. `None` in the air.
    pub centre: Option<Vector2<f32>>,
}

/// Which buttons are held down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons {
    /// The left one, MODE.
    pub mode: bool,
    /// The middle one, START.
    pub start: bool,
}
