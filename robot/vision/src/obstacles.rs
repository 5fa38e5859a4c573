//! Obstacles: robots, and whatever else stands on the field.

use glam::Vec2;
use nuclear_ros::{ConfigFile, Message, config, record};
use serde::{Deserialize, Serialize};

use crate::perspective::Perspective;
use crate::{Boundary, ClassifiedImage, FieldView, Frame, Sighting};

/// One in this many of the grid's columns is searched.
const STRIDE: usize = 2;
/// Things that are further apart than this, in metres, are two obstacles.
const WIDEST_GAP: f32 = 0.06;
/// Whatever is within this many metres of the robot is its own feet.
const OWN_RADIUS: f32 = 0.15;
/// From the front of a robot's feet to its middle, in metres.
const HALF_DEPTH: f32 = 0.05;
/// How far the middle of what is seen of a robot may be from its own, in metres.
const SHAPE_DEVIATION: f32 = 0.05;

/// The obstacles in one frame. Every frame with a viewpoint gets one.
#[derive(Clone, Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(stamp = self.frame.taken, codec = record::msgpack())]
pub struct Obstacles {
    /// The frame that was searched.
    pub frame: Frame,
    /// From left to right.
    pub obstacles: Vec<Obstacle>,
}

/// Something that stands on the field, and is neither the ball nor a goal post.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    /// Where it meets the ground in the image.
    pub pixel: Vec2,
    /// Where its middle is.
    pub sighting: Sighting,
    /// How wide it looks, in metres.
    pub width: f32,
}

/// What counts as an obstacle, in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObstacleSettings {
    /// How tall it must be.
    #[serde(deserialize_with = "config::positive")]
    pub least_height: f32,
    /// How wide it must be.
    #[serde(deserialize_with = "config::positive")]
    pub least_width: f32,
    /// The farthest that is reported.
    #[serde(deserialize_with = "config::positive")]
    pub range: f32,
}

impl ConfigFile for ObstacleSettings {
    const FILE: &str = "obstacle_detector.yaml";
    const DEFAULTS: &str = include_str!("../config/obstacle_detector.yaml");
}

impl Default for ObstacleSettings {
    fn default() -> Self {
        Self::compiled_in()
    }
}

/// Finds the obstacles, if the frame has a viewpoint.
///
/// Each of some columns is followed up from the bottom, until something hides the carpet for longer
/// than anything flat could. Neighbouring columns that are blocked show one obstacle.
pub fn find_obstacles(view: &FieldView, settings: &ObstacleSettings) -> Option<Obstacles> {
    let frame = view.frame();
    let perspective = Perspective::new(frame.viewpoint.as_ref()?);
    let obstacles = view.boundary.as_ref().map_or_else(Vec::new, |boundary| {
        let search = Search {
            classified: &view.classified,
            boundary,
            perspective,
            settings,
        };
        search.obstacles()
    });
    Some(Obstacles {
        frame: frame.clone(),
        obstacles,
    })
}

struct Search<'a> {
    classified: &'a ClassifiedImage,
    boundary: &'a Boundary,
    perspective: Perspective,
    settings: &'a ObstacleSettings,
}

/// The lowest point of what blocks a column.
#[derive(Clone, Copy)]
struct Foot {
    pixel: Vec2,
    /// Its distance from the eye, along the ground, were it on the ground.
    reach: f32,
    /// Whether it goes on below the frame, and so is nearer than that.
    is_cut: bool,
}

impl Search<'_> {
    fn obstacles(&self) -> Vec<Obstacle> {
        let columns = (0..self.classified.grid().columns).step_by(STRIDE);
        let feet: Vec<Foot> = columns.filter_map(|column| self.foot(column)).collect();
        // Carpet may show between two legs.
        let are_together = |a: &Foot, b: &Foot| {
            let gap = (b.pixel.x - a.pixel.x - self.spacing()) / self.perspective.focal_length();
            gap * a.reach.min(b.reach) < WIDEST_GAP
        };
        let groups = feet.chunk_by(are_together);
        groups.filter_map(|feet| self.obstacle(feet)).collect()
    }

    /// The pixels from one searched column to the next.
    fn spacing(&self) -> f32 {
        (STRIDE * self.classified.grid().lattice.step) as f32
    }

    fn foot(&self, column: usize) -> Option<Foot> {
        let grid = self.classified.grid();
        let is_blocked = |row: usize| !grid.colour(column, row).is_carpet();
        let x = grid.lattice.pixel(column, 0).0 as f32;
        let edge = self.boundary.row_at(x) / grid.lattice.step as f32;
        let mut searched = grid.rows;
        while let Some(bottom) = (edge as usize + 2..searched)
            .rev()
            .find(|&it| is_blocked(it))
        {
            let mut top = bottom;
            while let Some(row) = (top.saturating_sub(2)..top).find(|&row| is_blocked(row)) {
                top = row;
            }
            if let Some(foot) = self.examine(column, top, bottom) {
                return Some(foot);
            }
            searched = top;
        }
        None
    }

    /// Whether what hides the carpet from `top` to `bottom` is tall and partly dark, as robots are.
    fn examine(&self, column: usize, top: usize, bottom: usize) -> Option<Foot> {
        if bottom - top < 2 {
            return None;
        }
        let grid = self.classified.grid();
        let light = self.boundary.carpet_brightness();
        let brightness = |row: usize| {
            let (x, y) = grid.lattice.pixel(column, row);
            let colour = grid.colour(column, row);
            let is_other = !colour.is_carpet() && f32::from(colour.ball_strength()) < 0.3 * light;
            is_other.then(|| f32::from(self.classified.image().pixel(x, y)[1]) / light)
        };
        let is_darker_than = |row, limit| brightness(row).is_some_and(|it| it < limit);
        let enters_from_below = bottom + 1 == grid.rows;
        // It may stand on a line, or behind the ball.
        let bottom = (top..=bottom).rev().find(|&row| is_darker_than(row, 1.4))?;
        let at = |row: usize| {
            let place = Vec2::new(column as f32 + 0.5, row as f32);
            grid.lattice.to_image(place)
        };
        let pixel = at(bottom + 1);
        let place = self.perspective.ground(pixel)?;
        let reach = (place - self.perspective.eye).truncate().length();
        let head = (self.perspective).pixel(place.with_z(self.settings.least_height))?;
        let lowest_head = (head.y / grid.lattice.step as f32) as usize;
        if reach > self.settings.range || top > lowest_head || bottom < lowest_head + 2 {
            return None;
        }
        let dark = (lowest_head..=bottom).filter(|&row| is_darker_than(row, 0.85));
        let is_dark = 3 * dark.count() > bottom - lowest_head;
        // The robot's own arms are beside it, and come in from below but not up to a far boundary.
        let is_short = at(top).y > self.boundary.row_at(pixel.x) + self.spacing();
        let is_beside = place.y.abs() > 0.6 * place.x;
        let is_own = match enters_from_below {
            true => is_short || is_beside && place.length() < 4.0 * OWN_RADIUS,
            false => is_beside && place.length() < 2.0 * OWN_RADIUS,
        };
        let is_cut = bottom + 1 == grid.rows;
        (is_dark && !is_own && place.length() > OWN_RADIUS).then_some(Foot {
            pixel,
            reach,
            is_cut,
        })
    }

    fn obstacle(&self, feet: &[Foot]) -> Option<Obstacle> {
        let nearest = feet.iter().min_by(|a, b| a.reach.total_cmp(&b.reach))?;
        let (left, right) = (feet.first()?.pixel.x, feet.last()?.pixel.x);
        let pixel = Vec2::new(left.midpoint(right), nearest.pixel.y);
        let ray = self.perspective.ray(pixel);
        let mut reach = self.perspective.reach(ray, 0.0, self.spacing() / 4.0)?;
        let pixels_per_metre =
            self.perspective.focal_length() * self.perspective.eye.z.hypot(reach.value).recip();
        let width = (right - left + self.spacing()) / pixels_per_metre;
        if nearest.is_cut {
            reach.value *= 0.75;
            reach.deviation = 0.3 * reach.value;
        }
        reach.value += HALF_DEPTH;
        // One of its feet is often hidden, or out of the frame.
        reach.deviation = (reach.deviation).hypot(SHAPE_DEVIATION + 0.04 * reach.value);
        let sighting = (self.perspective).sighting(ray, reach, SHAPE_DEVIATION * pixels_per_metre);
        (width >= self.settings.least_width).then_some(Obstacle {
            pixel,
            sighting,
            width,
        })
    }
}
