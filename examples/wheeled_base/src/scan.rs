//! What the laser measures.

use nuclear_ros::{Message, Time};
use std::f64::consts::{PI, TAU};
use std::time::Duration;

/// Where the laser is on the base. It is emitted at the start, and if it changes.
#[derive(Message, Debug)]
pub struct LaserMount {
    /// Metres forward from the middle of the axle.
    pub ahead: f64,
}

/// One turn of the laser.
#[derive(Message, Debug)]
#[message(stamp = self.taken_at)]
pub struct Scan {
    /// When it was measured.
    pub taken_at: Time,
    /// Metres along each of [`Scan::bearings`], or infinity where nothing is in reach.
    pub ranges: Vec<f64>,
}

impl Scan {
    /// The time between scans.
    pub const PERIOD: Duration = Duration::from_millis(100);
    /// The furthest that the laser sees, in metres.
    pub const REACH: f64 = 8.0;
    /// The bearing of the first beam, which points straight back.
    pub const FIRST_BEARING: f64 = -PI;
    /// The angle from one beam to the next.
    pub const STEP: f64 = TAU / Self::BEAMS as f64;
    const BEAMS: u16 = 360;

    /// The direction of each beam, in radians anticlockwise from straight ahead.
    pub fn bearings() -> impl Iterator<Item = f64> {
        (0..Self::BEAMS).map(|beam| Self::FIRST_BEARING + f64::from(beam) * Self::STEP)
    }

    /// What the beams hit, as x and y from the laser.
    pub fn points(&self) -> impl Iterator<Item = (f64, f64)> {
        Self::bearings()
            .zip(&self.ranges)
            .filter(|(_, range)| range.is_finite())
            .map(|(bearing, range)| (range * bearing.cos(), range * bearing.sin()))
    }
}
