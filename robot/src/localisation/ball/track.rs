//! One ball, followed by two Kalman filters: one takes it to rest, and one to roll.
//!
//! The first is steady enough to kick by, and the second keeps up. Whichever has foreseen the
//! latest sightings better gives the estimate.

use darwin_body::frame::Odometry;
use darwin_body::{Point, Vector};
use nalgebra::{Matrix2, Matrix4, Vector2, Vector4};
use nuclear_ros::Time;

use super::BallTracking;
use crate::localisation::{BallEstimate, Spot};

/// A sighting that is further than this many deviations from a track is of something else.
const GATE: f32 = 4.0;
/// The standard deviation of a new ball's speed, in metres a second.
const NEW_SPEED: f32 = 1.0;
/// The ball rolls when the logarithm of the odds for that reaches this, and rests when it is back at zero.
const CONVINCING: f32 = 3.0;
/// A ball that is slower than this, in metres a second, has stopped.
const SLOWEST: f32 = 0.04;
/// A resting ball that is unseen for longer than this many seconds is expected only where it lay.
const BLINK: f32 = 0.25;
/// After this many seconds unseen, a ball may be anywhere, and its track expects nothing.
const STALE: f32 = 1.0;

pub(super) struct Track {
    pub(super) seen_at: Time,
    seconds_unseen: f32,
    resting: Motion,
    rolling: Motion,
    odds_of_rolling: f32,
    is_rolling: bool,
}

/// A position and a velocity.
struct Motion {
    mean: Vector4<f32>,
    covariance: Matrix4<f32>,
}

impl Track {
    pub(super) fn new(ball: &Spot<Odometry>, now: Time) -> Self {
        let mut rolling = Motion {
            mean: Vector4::new(ball.position.x, ball.position.y, 0.0, 0.0),
            covariance: Matrix4::identity() * NEW_SPEED.powi(2),
        };
        (rolling.covariance.fixed_view_mut::<2, 2>(0, 0)).copy_from(&ball.covariance());
        Self {
            seen_at: now,
            seconds_unseen: 0.0,
            resting: rolling.stopped(),
            rolling,
            odds_of_rolling: 0.0,
            is_rolling: false,
        }
    }

    pub(super) fn predict(&mut self, seconds: f32, settings: &BallTracking) {
        self.seconds_unseen += seconds;
        self.resting.predict(seconds, settings, 0.0);
        self.rolling.predict(seconds, settings, settings.jolt);
    }

    pub(super) fn expects(&self, ball: &Spot<Odometry>) -> bool {
        // Out of sight it could have rolled almost anywhere, so a sighting there must prove itself.
        let motion = match self.is_rolling || self.seconds_unseen < BLINK {
            true => &self.rolling,
            false => &self.resting,
        };
        let (error, precision) = motion.innovation(ball);
        self.seconds_unseen < STALE && error.dot(&(precision * error)) < GATE.powi(2)
    }

    pub(super) fn correct(&mut self, ball: &Spot<Odometry>, now: Time) {
        (self.seen_at, self.seconds_unseen) = (now, 0.0);
        let evidence = self.rolling.correct(ball) - self.resting.correct(ball);
        self.odds_of_rolling = (self.odds_of_rolling + evidence).clamp(0.0, CONVINCING);

        let is_slow = self.rolling.velocity().norm() < SLOWEST;
        if self.is_rolling && (is_slow || self.odds_of_rolling == 0.0) {
            (self.is_rolling, self.odds_of_rolling) = (false, 0.0);
            self.resting = self.rolling.stopped();
        } else if self.odds_of_rolling == CONVINCING {
            self.is_rolling = true;
        }
    }

    pub(super) fn estimate(&self, now: Time, settings: &BallTracking) -> BallEstimate {
        let motion = match self.is_rolling {
            true => &self.rolling,
            false => &self.resting,
        };
        let position = Point::new(motion.mean.x, motion.mean.y, 0.0);
        let velocity = Vector::from_raw(motion.velocity().push(0.0));
        BallEstimate {
            time: now,
            seen_at: self.seen_at,
            position,
            velocity,
            resting_place: position + velocity * settings.drag.recip(),
            deviation: motion.position_covariance().trace().sqrt(),
        }
    }
}

impl Motion {
    fn velocity(&self) -> Vector2<f32> {
        Vector2::new(self.mean.z, self.mean.w)
    }

    fn position_covariance(&self) -> Matrix2<f32> {
        self.covariance.fixed_view::<2, 2>(0, 0).into()
    }

    /// At the same place, and certainly still.
    fn stopped(&self) -> Self {
        let keep = Matrix4::from_diagonal(&Vector4::new(1.0, 1.0, 0.0, 0.0));
        Self {
            mean: keep * self.mean,
            covariance: keep * self.covariance * keep,
        }
    }

    fn predict(&mut self, seconds: f32, settings: &BallTracking, jolt: f32) {
        let kept = (-settings.drag * seconds).exp();
        let mut transition = Matrix4::from_diagonal(&Vector4::new(1.0, 1.0, kept, kept));
        transition.m13 = (1.0 - kept) / settings.drag;
        transition.m24 = transition.m13;
        let noise = Vector4::new(settings.wander, settings.wander, jolt, jolt);
        self.mean = transition * self.mean;
        self.covariance = transition * self.covariance * transition.transpose()
            + Matrix4::from_diagonal(&noise.map(|it| it.powi(2) * seconds));
    }

    /// How far the sighting is from this, and the inverse of that error's covariance.
    fn innovation(&self, ball: &Spot<Odometry>) -> (Vector2<f32>, Matrix2<f32>) {
        let precision = (self.position_covariance() + ball.covariance()).try_inverse();
        let error = ball.position.coords.xy() - self.mean.xy();
        (error, precision.unwrap_or_default())
    }

    /// Gives the logarithm of the sighting's likelihood, up to a constant.
    fn correct(&mut self, ball: &Spot<Odometry>) -> f32 {
        let (error, precision) = self.innovation(ball);
        let gain = self.covariance.fixed_columns::<2>(0) * precision;
        self.mean += gain * error;
        self.covariance =
            (self.covariance - gain * self.covariance.fixed_rows::<2>(0)).symmetric_part();
        let determinant = precision.determinant().max(f32::MIN_POSITIVE);
        (determinant.ln() - error.dot(&(precision * error))) / 2.0
    }
}
