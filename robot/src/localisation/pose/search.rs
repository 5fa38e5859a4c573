//! Looks for a pose that explains the remembered landmarks.

use std::f32::consts::PI;

use darwin_body::Point;
use darwin_field::Pose;
use darwin_field::frame::{Field, Ground};
use fastrand::Rng;

use super::hypothesis::Hypothesis;
use super::map::{Kind, Landmark, Map};
use crate::localisation::Place;

/// A guess is pulled onto the map in this many rounds, from as far as these deviations allow.
const ROUNDS: i32 = 5;
const POSITION_DEVIATION: f32 = 0.3;
const HEADING_DEVIATION: f32 = 0.2;
/// That is done with at most this many of the landmarks.
const SAMPLE: usize = 20;

/// Makes one random guess and refines it. It is as likely to be at either end of the field.
pub(super) fn try_a_pose(
    landmarks: &[Landmark<Ground>],
    map: &Map,
    likeliest: Pose<Ground, Field>,
    chance: &mut Rng,
) -> Hypothesis {
    let posts = landmarks.iter().filter(|it| it.kind == Kind::Post);
    let post = chance.choice(posts.collect::<Vec<_>>());
    let (way, on_field) = (chance.u8(..6), map.posts[chance.usize(..map.posts.len())]);
    let mut within = |limit: f32| limit * (2.0 * chance.f32() - 1.0);

    let pose = match (way, post) {
        // After a fall, the truth is near.
        (0, _) => likeliest * Pose::new(within(0.6), within(0.6), within(0.5)),
        // A post and a heading fix the position.
        (1..=3, Some(post)) => {
            let turned = Pose::<Ground, Field>::new(0.0, 0.0, within(PI));
            let seen = turned * post.spot.position - Point::default();
            Pose::at(on_field - seen, turned.heading())
        }
        _ => Pose::new(
            within(map.field.length / 2.0),
            within(map.field.width / 2.0),
            within(PI),
        ),
    };
    let mut guess = Hypothesis::from(Place {
        pose,
        position_deviation: POSITION_DEVIATION,
        heading_deviation: HEADING_DEVIATION,
    });
    let sample = (landmarks.iter()).step_by(landmarks.len().div_ceil(SAMPLE).max(1));
    guess.correct(sample.chain(post), map, 1.0, ROUNDS);
    guess
}
