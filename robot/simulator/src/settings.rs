//! Everything about the simulation that can be set.

use nuclear_ros_config::ConfigFile;
use serde::{Deserialize, Serialize};

use crate::{
    BallSettings, BatterySettings, FloorSettings, ImuSettings, PushSettings, ServoSettings, Spot,
    Start,
};

const MOST_OBSTACLES: usize = 32;

/// A world's settings. The defaults are those of `simulator.yaml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// Where a robot begins when there is no game, and its posture in any case.
    pub start: Start,
    /// How a game begins.
    pub game: GameSettings,
    /// Robots that stand still.
    pub obstacles: Vec<Spot>,
    /// The floor.
    pub floor: FloorSettings,
    /// The ball.
    pub ball: BallSettings,
    /// The MX-28s.
    pub servos: ServoSettings,
    /// The gyro and the accelerometer.
    pub imu: ImuSettings,
    /// Whether the feet have force sensors, which many robots lack.
    pub foot_sensors: bool,
    /// The supply.
    pub battery: BatterySettings,
    /// Shoves at random times.
    pub pushes: PushSettings,
    /// How much else the seed changes.
    pub variation: Variation,
}

/// What the seed chooses for a game, unless it is set here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameSettings {
    /// Where a robot that plays alone begins.
    pub robot: Option<Spot>,
    /// Where the ball lies, along x and y.
    pub ball: Option<[f32; 2]>,
}

/// The most by which a seed changes each of these, either way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variation {
    /// The coefficient of friction.
    pub friction: f32,
    /// Where a robot is placed, in metres along x and y.
    pub position: f32,
    /// Which way it faces, in radians.
    pub heading: f32,
    /// Each of its joints' first angles, in radians.
    pub angles: f32,
}

impl Variation {
    /// Things are exactly as they are set.
    pub const NONE: Self = Self {
        friction: 0.0,
        position: 0.0,
        heading: 0.0,
        angles: 0.0,
    };
}

/// Refuses the first of the named values that is not in its range.
macro_rules! ranges {
    ($settings:ident: $($first:ident$(.$key:ident)* in $range:expr;)+) => {$(
        let (value, range) = ($settings.$first$(.$key)*, $range);
        if !range.contains(&value) {
            let key = concat!(stringify!($first) $(, ".", stringify!($key))*);
            let (low, high) = (range.start(), range.end());
            return Err(format!("{key} must be from {low} to {high}, found {value}"));
        }
    )+};
}
pub(crate) use ranges;

impl Default for Settings {
    fn default() -> Self {
        Self::compiled_in()
    }
}

impl ConfigFile for Settings {
    const FILE: &str = "simulator.yaml";
    const DEFAULTS: &str = include_str!("../config/simulator.yaml");

    /// Names the first value that is outside the range which can be simulated.
    fn check(&self) -> Result<(), String> {
        ranges! { self:
            start.x in -1000.0..=1000.0;
            start.y in -1000.0..=1000.0;
            start.heading in -7.0..=7.0;
            floor.friction in 0.0..=5.0;
            ball.mass in 0.005..=5.0;
            ball.bounce in 0.0..=1.0;
            ball.rolling_drag in 0.0..=100.0;
            servos.stiffness in 0.1..=1000.0;
            servos.rotor_inertia in 0.0..=1.0;
            servos.relaxed_friction in 0.0..=10.0;
            servos.relaxed_damping in 0.0..=10.0;
            servos.end_stop_margin in 0.0..=10.0;
            servos.ambient in -20.0..=100.0;
            servos.heat_capacity in 0.1..=1e6;
            servos.cooling in 0.0..=10.0;
            imu.gyro_step in 1e-4..=1.0;
            imu.gyro_noise in 0.0..=10.0;
            imu.gyro_bias in 0.0..=10.0;
            imu.accelerometer_noise in 0.0..=100.0;
            imu.accelerometer_bias in 0.0..=100.0;
            battery.capacity in 0.001..=1e6;
            battery.charge in 0.0..=1.0;
            battery.resistance in 0.0..=0.2;
            battery.idle_current in 0.0..=10.0;
            pushes.impulse in 0.0..=20.0;
            pushes.interval in 0.2..=1e6;
            variation.friction in 0.0..=self.floor.friction;
            variation.position in 0.0..=100.0;
            variation.heading in 0.0..=3.2;
            variation.angles in 0.0..=0.5;
        }
        let ball = self.game.ball.map(|[x, y]| Spot { x, y, heading: 0.0 });
        for (key, spots) in [
            ("game.robot", self.game.robot.as_slice()),
            ("game.ball", ball.as_slice()),
            ("obstacles", &self.obstacles),
        ] {
            spots
                .iter()
                .try_for_each(check_spot)
                .map_err(|cause| format!("{key}: {cause}"))?;
        }
        match self.obstacles.len() {
            ..=MOST_OBSTACLES => Ok(()),
            count => Err(format!(
                "obstacles must be at most {MOST_OBSTACLES}, found {count}"
            )),
        }
    }
}

fn check_spot(spot: &Spot) -> Result<(), String> {
    ranges! { spot:
        x in -1000.0..=1000.0;
        y in -1000.0..=1000.0;
        heading in -7.0..=7.0;
    }
    Ok(())
}
