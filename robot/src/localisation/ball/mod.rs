//! The ball's position and velocity.
//!
//! Each thing that looks like a ball gets a `track`. One of them is believed, and another takes
//! over when it has been seen several times while that one has not. So a stray detection changes
//! nothing, and a ball that is kicked or put elsewhere is followed within a few frames.

mod track;

use darwin_body::frame::Odometry;
use nuclear_ros::{ConfigFile, Time, config};
use serde::{Deserialize, Serialize};

use self::track::Track;
use super::{BallEstimate, Spot, seconds_between};

const MOST_RIVALS: usize = 4;
/// A rival that is not seen for this many seconds is dropped.
const PATIENCE: f32 = 0.25;

/// How the ball is followed. `ball_tracker.yaml` explains each value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BallTracking {
    #[serde(deserialize_with = "config::positive")]
    drag: f32,
    #[serde(deserialize_with = "config::positive")]
    wander: f32,
    #[serde(deserialize_with = "config::positive")]
    jolt: f32,
    #[serde(deserialize_with = "config::positive")]
    sightings: u32,
}

impl ConfigFile for BallTracking {
    const FILE: &str = "ball_tracker.yaml";
    const DEFAULTS: &str = include_str!("../../../config/ball_tracker.yaml");
}

impl Default for BallTracking {
    fn default() -> Self {
        Self::compiled_in()
    }
}

/// Follows the ball.
#[derive(Default)]
pub struct BallFilter {
    time: Time,
    believed: Option<Track>,
    /// Each with its sightings since the believed track's last.
    rivals: Vec<(Track, u32)>,
}

impl BallFilter {
    /// Takes the balls of one frame, the likeliest first. It gives nothing until one is believed.
    pub fn update(
        &mut self,
        taken: Time,
        balls: impl IntoIterator<Item = Spot<Odometry>>,
        settings: &BallTracking,
    ) -> Option<BallEstimate> {
        // A second camera's frame may be a little older than the last.
        let seconds = seconds_between(self.time, taken);
        self.time = self.time.max(taken);
        let now = self.time;
        (self.rivals).retain(|(track, _)| seconds_between(track.seen_at, now) < PATIENCE);
        let rivals = self.rivals.iter_mut().map(|(track, _)| track);
        for track in self.believed.iter_mut().chain(rivals) {
            track.predict(seconds, settings);
        }

        for ball in balls {
            self.see(&ball);
        }
        let is_proven = |(_, sightings): &(Track, u32)| *sightings >= settings.sightings;
        if let Some(index) = self.rivals.iter().position(is_proven) {
            self.believed = Some(self.rivals.remove(index).0);
        }
        (self.believed.as_ref()).map(|track| track.estimate(now, settings))
    }

    fn see(&mut self, ball: &Spot<Odometry>) {
        let now = self.time;
        if let Some(track) = self.believed.as_mut().filter(|it| it.expects(ball)) {
            track.correct(ball, now);
            self.rivals.clear();
        } else if let Some((track, sightings)) =
            self.rivals.iter_mut().find(|it| it.0.expects(ball))
        {
            track.correct(ball, now);
            *sightings += 1;
        } else if self.rivals.len() < MOST_RIVALS {
            self.rivals.push((Track::new(ball, now), 1));
        }
    }
}
