//! How far from the truth the robot believes itself to be.

use std::collections::BTreeMap;

use darwin_field::wrap_angle;
use darwin_simulator::Motion;

use crate::localisation::RobotPose;

#[derive(Default)]
pub(super) struct Accuracy {
    metres: Median,
    degrees: Median,
}

impl Accuracy {
    pub(super) fn add(&mut self, belief: &RobotPose, torso: &Motion) {
        let pose = belief.ground_to_field;
        (self.metres).add((pose.position().xy().coords - torso.position()).norm());
        (self.degrees).add(
            wrap_angle(pose.heading() - torso.heading())
                .abs()
                .to_degrees(),
        );
    }

    /// The median error of the position.
    pub(super) fn metres(&self) -> Option<f32> {
        self.metres.get()
    }

    /// The median error of the heading.
    pub(super) fn degrees(&self) -> Option<f32> {
        self.degrees.get()
    }

    pub(super) fn summary(&self) -> Option<String> {
        let (metres, degrees) = self.metres().zip(self.degrees())?;
        Some(format!(
            "knew its place within {metres:.2} m, and its heading within {degrees:.1}°, half of the time"
        ))
    }
}

/// Counts values by their thousandths, so that memory grows with their range and not their number.
#[derive(Default)]
struct Median(BTreeMap<u32, u64>);

impl Median {
    /// A value that is no number counts as the worst.
    fn add(&mut self, value: f32) {
        let thousandths = (value * 1000.0).round().min(f32::MAX) as u32;
        *self.0.entry(thousandths).or_default() += 1;
    }

    fn get(&self) -> Option<f32> {
        let (total, mut so_far) = (self.0.values().sum::<u64>(), 0);
        let (&thousandths, _) = self.0.iter().find(|&(_, count)| {
            so_far += count;
            2 * so_far > total
        })?;
        Some(thousandths as f32 / 1000.0)
    }
}
