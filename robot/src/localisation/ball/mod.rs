//! The ball's position and velocity.
//!
//! Each thing that looks like a ball gets a `track`. One of them is believed, and another takes
//! over when it has been seen several times while that one was looked at and not seen. So neither a
//! stray detection nor a glance at another ball changes anything, and a ball that is
//! kicked or put elsewhere is followed within a few frames.

mod track;

use darwin_body::Point;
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
    #[serde(deserialize_with = "config::non_negative")]
    trust: f32,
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
    /// The frames since its last sighting that should have shown it.
    misses: u32,
    /// Each with its sightings since the believed track's last.
    rivals: Vec<(Track, u32)>,
}

impl BallFilter {
    /// Takes the balls of one frame, the likeliest first, and which points that frame covers.
    /// It gives nothing until one is believed.
    pub fn update(
        &mut self,
        taken: Time,
        balls: impl IntoIterator<Item = Spot<Odometry>>,
        is_in_view: impl Fn(Point<Odometry>) -> bool,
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

        let expected = (self.believed.as_ref()).map(|track| track.estimate(now, settings));
        let is_due = expected.is_some_and(|ball| is_in_view(ball.position));
        self.misses = self.misses.saturating_add(is_due.into());
        for ball in balls {
            self.see(&ball);
        }

        let is_trusted = self.misses < settings.sightings
            && (self.believed.as_ref())
                .is_some_and(|it| seconds_between(it.seen_at, now) < settings.trust);
        let is_proven = |(_, sightings): &(Track, u32)| *sightings >= settings.sightings;
        if !is_trusted && let Some(index) = self.rivals.iter().position(is_proven) {
            self.misses = 0;
            self.believed = Some(self.rivals.remove(index).0);
        }
        (self.believed.as_ref()).map(|track| track.estimate(now, settings))
    }

    fn see(&mut self, ball: &Spot<Odometry>) {
        let now = self.time;
        if let Some(track) = self.believed.as_mut().filter(|it| it.expects(ball)) {
            track.correct(ball, now);
            self.misses = 0;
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
