//! The landmarks of the last few seconds. One narrow frame fits many poses, and a sweep of the head few.

use darwin_body::frame::Odometry;
use darwin_field::Pose;
use darwin_field::frame::Ground;
use nuclear_ros::Time;

use super::map::{Kind, Landmark};
use crate::localisation::seconds_between;

const CAPACITY: usize = 96;
/// Sightings within this distance are one landmark, so staring at a line adds no evidence.
const SPACING: f32 = 0.2;
/// A landmark counts once it has been seen this often, which leaves out stray detections.
const SIGHTINGS: u32 = 4;
/// Until then, it is forgotten after this many seconds unseen.
const PROBATION: f32 = 0.2;
/// What odometry gets wrong, as a share of the way that the robot has come since a sighting.
const DRIFT: f32 = 0.06;
/// What a pose that is as good as any may still be wrong by, in metres.
const TOLERANCE: f32 = 0.03;

#[derive(Default)]
pub(super) struct Memory(Vec<Entry>);

struct Entry {
    landmark: Landmark<Odometry>,
    seen_at: Time,
    seen_from: Pose<Ground, Odometry>,
    sightings: u32,
}

impl Memory {
    pub(super) fn add(&mut self, new: Landmark<Odometry>, now: Time, from: Pose<Ground, Odometry>) {
        let reach = match new.kind {
            Kind::Line => SPACING.powi(2),
            Kind::Post => SPACING.powi(2) + 4.0 * new.spot.variances.x,
        };
        let is_same = |old: &&mut Entry| {
            let gap = new.spot.position - old.landmark.spot.position;
            old.landmark.kind == new.kind && gap.norm_squared() < reach
        };
        if let Some(old) = self.0.iter_mut().find(is_same) {
            // Once a frame. A running mean takes out the shaking of the walk.
            if old.seen_at != now {
                old.sightings += 1;
                let share = 1.0 / old.sightings.min(SIGHTINGS) as f32;
                let mean = old.landmark.spot.position;
                let mean = mean + (new.spot.position - mean) * share;
                (old.landmark, old.seen_at, old.seen_from) = (new, now, from);
                old.landmark.spot.position = mean;
            }
            return;
        }
        if self.0.len() == CAPACITY {
            let oldest = (0..CAPACITY).min_by_key(|&index| self.0[index].seen_at);
            self.0.swap_remove(oldest.unwrap_or_default());
        }
        self.0.push(Entry {
            landmark: new,
            seen_at: now,
            seen_from: from,
            sightings: 1,
        });
    }

    /// Forgets what has not been seen for `span` seconds.
    pub(super) fn fade(&mut self, now: Time, span: f32) {
        self.0.retain(|entry| {
            let is_proven = entry.sightings >= SIGHTINGS;
            seconds_between(entry.seen_at, now) < if is_proven { span } else { PROBATION }
        });
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// The landmarks around a robot that is now at `place`.
    pub(super) fn recall(&self, place: Pose<Ground, Odometry>) -> Vec<Landmark<Ground>> {
        let to_ground = place.inverse();
        let recalled = |entry: &Entry| {
            let way = (place.position() - entry.seen_from.position()).norm();
            let mut spot = entry.landmark.spot.moved(to_ground);
            (spot.variances).add_scalar_mut((DRIFT * way).powi(2) + TOLERANCE.powi(2));
            let kind = entry.landmark.kind;
            Landmark { kind, spot }
        };
        let proven = self.0.iter().filter(|entry| entry.sightings >= SIGHTINGS);
        proven.map(recalled).collect()
    }
}
