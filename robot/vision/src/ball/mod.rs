//! Ball detection: colour proposes regions, and shape decides.
//!
//! The classified image is cut at rising strengths of the ball's colour, like a landscape at rising
//! water levels. Each island gets a circle ([`fit`]) and a confidence ([`evidence`]).

mod candidate;
mod evidence;
mod fit;
mod region;

use glam::Vec2;
use nuclear_ros::{Message, config};
use serde::{Deserialize, Serialize};

use self::candidate::Candidate;
use self::region::Region;
use crate::{Boundary, Circle, ClassifiedImage, FieldView, Frame, Sighting};

/// The weakest ball colour that is looked at, as a share of the carpet's brightness.
const WEAKEST_COLOUR: f32 = 0.1;
/// The ratio of one colour level to the one before.
const LEVEL_RATIO: f32 = 1.35;
/// A region with fewer pixels has no shape to speak of.
const LEAST_AREA: usize = 16;

/// The balls in one frame. Every frame gets one, even if it shows no ball.
#[derive(Clone, Debug, PartialEq, Message)]
#[message(stamp = self.frame.taken)]
pub struct Balls {
    /// The frame that was searched.
    pub frame: Frame,
    /// What was found, most confident first.
    pub balls: Vec<Ball>,
}

/// A ball in the image.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    pub camera_height: f32,
    /// How far above the field's boundary a flying ball is sought, as a share of the frame's height.
    #[serde(deserialize_with = "config::fraction")]
    pub flight_height: f32,
}

impl BallSettings {
    /// The text of the settings file that is compiled in.
    pub const DEFAULTS: &str = include_str!("../../../config/ball_detector.yaml");
}

impl Default for BallSettings {
    fn default() -> Self {
        crate::defaults(Self::DEFAULTS)
    }
}

/// Finds the balls on the field or in the air above it. With no field in view there are none.
pub fn find_balls(view: &FieldView, settings: &BallSettings) -> Balls {
    let classified = &view.classified;
    let balls = view.boundary.as_ref().map_or_else(Vec::new, |boundary| {
        choose(candidates(classified, boundary, settings), settings)
    });
    Balls {
        frame: classified.image().frame.clone(),
        balls,
    }
}

/// Every region that could be a ball. A real ball appears several times, once for each level.
fn candidates(
    classified: &ClassifiedImage,
    boundary: &Boundary,
    settings: &BallSettings,
) -> Vec<Ball> {
    let image = classified.image();
    let top = (boundary.top() - settings.flight_height * image.size().y).max(0.0) as usize;
    let mut regions = Vec::from_iter(Region::of_rows(top..image.height(), image.width()));
    let mut level = (WEAKEST_COLOUR * boundary.carpet_brightness()).max(1.0);
    let mut found = Vec::new();
    while !regions.is_empty() && level <= f32::from(u8::MAX) {
        regions = regions
            .iter()
            .flat_map(|region| region.parts(classified, level as u8, LEAST_AREA))
            .collect();
        found.extend(
            regions
                .iter()
                .filter_map(|region| examine(region, classified, boundary, settings)),
        );
        level *= LEVEL_RATIO;
    }
    found
}

fn examine(
    region: &Region,
    classified: &ClassifiedImage,
    boundary: &Boundary,
    settings: &BallSettings,
) -> Option<Ball> {
    let frame_size = classified.image().size();
    let (min, max) = region.bounds();
    let (middle, extent) = (min.midpoint(max), (max - min).max_element());
    let depth = max.y - boundary.row_at(middle.x);
    // An arc that is flatter than this, a sixth of its circle, could as well be a straight edge.
    let largest_radius = extent.min(settings.largest_radius * frame_size.min_element());
    let radii = depth / settings.camera_height..=largest_radius;
    if radii.is_empty() || extent > 3.0 * largest_radius {
        return None;
    }

    // Where the frame cuts a region, the edge is not the region's own.
    let mut edge = region.outline();
    edge.retain(|point| point.cmpgt(Vec2::ZERO).all() && point.cmplt(frame_size).all());
    let outline =
        fit::fit_circle(&edge, largest_radius).filter(|circle| radii.contains(&circle.radius))?;

    let candidate = Candidate {
        classified,
        boundary,
        settings,
        region,
        edge: &edge,
        outline,
        depth,
    };
    // Colour fades towards a ball's rim, so the region is a little smaller than what can be seen.
    let radius = outline.radius.clamp(0.5 * extent, 0.7 * extent) + 1.0;
    Some(Ball {
        seen: Circle {
            centre: middle,
            radius,
        },
        outline,
        confidence: candidate.confidence(),
        sighting: None,
    })
}

/// Keeps one candidate for each ball that is convincing enough.
fn choose(mut candidates: Vec<Ball>, settings: &BallSettings) -> Vec<Ball> {
    /// A candidate with this share of the best one's confidence describes the ball as well.
    const NEARLY: f32 = 0.75;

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
