//! Where the ball is put: at the start of a game, after a goal, and when it has left the field.

use std::time::Duration;

use darwin_field::Dimensions;
use nalgebra::Vector2;

use crate::chance::Chance;
use crate::{STEP, Score};

/// How long a dead ball is left, as if someone were fetching it.
const FETCHING: Duration = Duration::from_secs(2);
/// How far inside the touch lines, and the goal lines, a ball is put back, in metres.
const INSET: [f32; 2] = [0.4, 1.0];
/// The ball is put no nearer than this to a robot's middle, in metres.
const CLEARANCE: f32 = 0.35;

#[derive(Default)]
pub(crate) struct Referee {
    /// The goals for which the ball has been fetched.
    score: Score,
    /// Where a dead ball is to go, and how long it has been dead.
    restart: Option<(Vector2<f32>, Duration)>,
}

impl Referee {
    /// Follows one step, and says where the ball belongs once it is time to put it back.
    pub(crate) fn watch(
        &mut self,
        ball: Vector2<f32>,
        score: Score,
        field: &Dimensions,
    ) -> Option<Vector2<f32>> {
        let half = Vector2::new(field.length, field.width) / 2.0;
        let is_out = (ball.abs() - half).max() > (field.ball_diameter + field.line_width) / 2.0;
        if std::mem::replace(&mut self.score, score) != score {
            self.restart = Some((Vector2::zeros(), Duration::ZERO));
        } else if is_out && self.restart.is_none() {
            let most = inner_half(field);
            let place = Vector2::new(ball.x.clamp(-most.x, most.x), most.y.copysign(ball.y));
            self.restart = Some((place, Duration::ZERO));
        }
        let restart = self.restart.take_if(|(_, dead_for)| {
            *dead_for += STEP;
            *dead_for >= FETCHING
        });
        restart.map(|(place, _)| place)
    }
}

/// Anywhere in either half, but not close to the outer lines.
pub(crate) fn anywhere(field: &Dimensions, chance: &mut Chance) -> Vector2<f32> {
    inner_half(field).map(|most| chance.within(most))
}

/// `place`, or failing that the first spot towards and past the field's long axis with no robot on it.
pub(crate) fn clear_of(robots: &[Vector2<f32>], mut place: Vector2<f32>) -> Vector2<f32> {
    let shift = -(CLEARANCE / 4.0).copysign(place.y);
    while robots.iter().any(|it| (it - place).norm() < CLEARANCE) {
        place.y += shift;
    }
    place
}

fn inner_half(field: &Dimensions) -> Vector2<f32> {
    let half = Vector2::new(field.length / 2.0 - INSET[1], field.width / 2.0 - INSET[0]);
    half.sup(&Vector2::zeros())
}
