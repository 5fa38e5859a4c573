//! A short memory of obstacles, since the camera sees little at once.

use darwin_body::frame::Odometry;
use nuclear_ros::{ConfigFile, Time, config};
use serde::{Deserialize, Serialize};

use super::{KnownObstacle, ObstacleMap, Spot, seconds_between};

const MOST_TRACKS: usize = 16;
/// One that is not yet believed is dropped after this many seconds unseen.
const PATIENCE: f32 = 0.25;
/// The share of each sighting in the running mean of the radius.
const RADIUS_SHARE: f32 = 0.2;

/// How obstacles are remembered. `obstacle_tracker.yaml` explains each value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ObstacleTracking {
    #[serde(deserialize_with = "config::positive")]
    memory: f32,
    #[serde(deserialize_with = "config::positive")]
    sightings: u32,
    #[serde(deserialize_with = "config::positive")]
    range: f32,
    #[serde(deserialize_with = "config::positive")]
    wander: f32,
}

impl ConfigFile for ObstacleTracking {
    const FILE: &str = "obstacle_tracker.yaml";
    const DEFAULTS: &str = include_str!("../../config/obstacle_tracker.yaml");
}

impl Default for ObstacleTracking {
    fn default() -> Self {
        Self::compiled_in()
    }
}

/// Follows the obstacles.
#[derive(Default)]
pub struct ObstacleFilter(Vec<Track>);

struct Track {
    obstacle: KnownObstacle,
    /// Of its position, when it was last seen.
    variance: f32,
    sightings: u32,
}

impl ObstacleFilter {
    /// Takes the obstacles of one frame, each with its width.
    pub fn update(
        &mut self,
        taken: Time,
        seen: impl IntoIterator<Item = (Spot<Odometry>, f32)>,
        settings: &ObstacleTracking,
    ) -> ObstacleMap {
        let is_believed = |track: &Track| track.sightings >= settings.sightings;
        self.0.retain(|track| {
            let span = if is_believed(track) {
                settings.memory
            } else {
                PATIENCE
            };
            seconds_between(track.obstacle.seen_at, taken) < span
        });
        for (spot, width) in seen {
            if spot.distance < settings.range {
                self.see(&spot, width / 2.0, taken, settings);
            }
        }
        let believed = self.0.iter().filter(|track| is_believed(track));
        ObstacleMap {
            time: taken,
            obstacles: believed.map(|track| track.obstacle).collect(),
        }
    }

    fn see(&mut self, spot: &Spot<Odometry>, radius: f32, now: Time, settings: &ObstacleTracking) {
        let noise = spot.variances.max();
        let gap = |track: &Track| (spot.position - track.obstacle.position).norm();
        let variance = |track: &Track| {
            track.variance + settings.wander.powi(2) * seconds_between(track.obstacle.seen_at, now)
        };
        let is_same = |track: &&mut Track| {
            gap(track) < track.obstacle.radius + radius + 2.0 * (variance(track) + noise).sqrt()
        };
        let matches = self.0.iter_mut().filter(is_same);
        if let Some(track) = matches.min_by(|a, b| gap(a).total_cmp(&gap(b))) {
            let gain = variance(track) / (variance(track) + noise);
            (track.variance, track.sightings) = (gain * noise, track.sightings + 1);
            let known = &mut track.obstacle;
            known.position = known.position + (spot.position - known.position) * gain;
            known.radius += (radius - known.radius) * RADIUS_SHARE;
            known.seen_at = now;
        } else if self.0.len() < MOST_TRACKS {
            self.0.push(Track {
                obstacle: KnownObstacle {
                    position: spot.position,
                    radius,
                    seen_at: now,
                },
                variance: noise,
                sightings: 1,
            });
        }
    }
}
