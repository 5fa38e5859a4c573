//! Ball detection: colour proposes regions, and shape decides.
//!
//! The classified image is cut at rising strengths of the ball's colour, like a landscape at rising
//! water levels. Each island gets a circle ([`fit`]) and a confidence ([`evidence`]).

mod candidate;
mod evidence;
mod fit;
mod region;
mod search;
mod sighting;

use darwin_field::Dimensions;
use nuclear_ros::{ConfigFile, Message, config, record};
use serde::{Deserialize, Serialize};

use self::search::Search;
use crate::perspective::Perspective;
use crate::{Circle, FieldView, Frame, Sighting};

/// A candidate with this share of the best one's confidence describes the ball as well.
const NEARLY: f32 = 0.75;

/// The balls in one frame. Every frame gets one, even if it shows no ball.
#[derive(Clone, Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(stamp = self.frame.taken, codec = record::msgpack())]
pub struct Balls {
    /// The frame that was searched.
    pub frame: Frame,
    /// What was found, most confident first.
    pub balls: Vec<Ball>,
}

/// A ball in the image.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ball {
    /// The circle around what can be seen of the ball. Its centre is always in the frame.
    pub seen: Circle,
    /// The whole ball, including any part that is hidden or outside the frame.
    pub outline: Circle,
    /// How much it looks like a ball, from 0 to 1. This is a score, not a probability.
    pub confidence: f32,
    /// Where its centre is, if the frame has a viewpoint.
    pub sighting: Option<Sighting>,
}

/// What counts as a ball.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BallSettings {
    /// The confidence that the best ball of a frame needs.
    #[serde(deserialize_with = "config::fraction")]
    pub least_confidence: f32,
    /// The confidence that any other needs. It is higher, since a game has one ball.
    #[serde(deserialize_with = "config::fraction")]
    pub least_confidence_of_others: f32,
    /// The most balls reported for a frame.
    #[serde(deserialize_with = "config::positive")]
    pub most_balls: usize,
    /// The largest radius, as a share of the frame's shorter side.
    #[serde(deserialize_with = "config::positive")]
    pub largest_radius: f32,
    /// The most that the camera can be above the ground, in ball radii. A ball on the ground lies
    /// about this many of its radii below the horizon, so a speck at the robot's feet is no ball.
    #[serde(deserialize_with = "config::positive")]
    pub camera_height_in_radii: f32,
    /// How far above the field's boundary a flying ball is sought, as a share of the frame's height.
    #[serde(deserialize_with = "config::fraction")]
    pub flight_height: f32,
}

impl ConfigFile for BallSettings {
    const FILE: &str = "ball_detector.yaml";
    const DEFAULTS: &str = include_str!("../../config/ball_detector.yaml");
}

impl Default for BallSettings {
    fn default() -> Self {
        Self::compiled_in()
    }
}

/// Finds the balls on the field. With no field in view there are none.
///
/// In a frame with a viewpoint, a ball must lie on the ground and have the size that `field` gives.
/// In one without, it may have any size, and be in the air.
pub fn find_balls(view: &FieldView, settings: &BallSettings, field: &Dimensions) -> Balls {
    let frame = view.frame();
    let balls = view.boundary.as_ref().map_or_else(Vec::new, |boundary| {
        let search = Search {
            classified: &view.classified,
            boundary,
            settings,
            perspective: frame.viewpoint.as_ref().map(Perspective::new),
            ball_radius: field.ball_diameter / 2.0,
        };
        choose(search.candidates(), settings)
    });
    Balls {
        frame: frame.clone(),
        balls,
    }
}

/// Keeps one candidate for each ball that is convincing enough.
fn choose(mut candidates: Vec<Ball>, settings: &BallSettings) -> Vec<Ball> {
    candidates.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    let mut balls = Vec::new();
    let mut needed = settings.least_confidence;
    while let Some(&best) = candidates.first()
        && best.confidence >= needed
        && balls.len() < settings.most_balls
    {
        // The most confident is often just the ball's brightly lit cap, so the widest gives the size.
        let widest = candidates
            .extract_if(.., |other| other.seen.overlaps(&best.seen))
            .filter(|other| other.confidence >= NEARLY * best.confidence)
            .max_by(|a, b| {
                let by_outline = a.outline.radius.total_cmp(&b.outline.radius);
                a.seen.radius.total_cmp(&b.seen.radius).then(by_outline)
            });
        balls.push(Ball {
            confidence: best.confidence,
            ..widest.unwrap_or(best)
        });
        needed = settings.least_confidence_of_others;
    }
    balls
}
