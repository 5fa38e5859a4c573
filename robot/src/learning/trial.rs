//! What one walk shows of a gait.

use std::fmt;
use std::ops::Deref;

use nuclear_ros::Message;

use crate::sensing::Sensors;

/// How a dash, and the turn after it, went.
#[derive(Clone, Copy, Debug, PartialEq, Message)]
pub(crate) enum Trial {
    /// The robot stayed on its feet.
    Finished(Pace),
    /// It did not.
    Fell,
}

/// How the robot walked once it was up to speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pace {
    /// In metres a second, by odometry.
    pub(crate) speed: f32,
    /// How far the torso's roll and pitch strayed from their means, in degrees: the root mean
    /// square. It rises as a gait comes near to falling.
    pub(crate) wobble: f32,
}

impl Trial {
    pub(super) fn pace(self) -> Option<Pace> {
        match self {
            Self::Finished(pace) => Some(pace),
            Self::Fell => None,
        }
    }
}

impl Pace {
    /// Over these cycles, oldest first. `None` if they span no time.
    pub(super) fn over(cycles: &[impl Deref<Target = Sensors>]) -> Option<Self> {
        let (first, last) = (cycles.first()?, cycles.last()?);
        let seconds = (last.time - first.time).as_secs_f32();
        let travel = last.torso_to_odometry.position() - first.torso_to_odometry.position();
        let variance = |angle: fn(&Sensors) -> f32| {
            let angles = || cycles.iter().map(|sensors| angle(sensors));
            let centre = mean(angles());
            mean(angles().map(|angle| (angle - centre).powi(2)))
        };
        let wobble = (variance(Sensors::roll) + variance(Sensors::pitch)).sqrt();
        (seconds > 0.0).then(|| Self {
            speed: travel.xy().norm() / seconds,
            wobble: wobble.to_degrees(),
        })
    }
}

/// Zero for no values.
pub(super) fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    sum / f32::max(count, 1.0)
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finished(Pace { speed, wobble }) => {
                write!(f, "{speed:.3} m/s, wobbling by {wobble:.1}°")
            }
            Self::Fell => f.write_str("fell"),
        }
    }
}
