//! Goal posts.

use darwin_field::Dimensions;
use glam::{Vec2, Vec3};
use nuclear_ros::{Message, record};
use serde::{Deserialize, Serialize};

use crate::perspective::{Estimate, Perspective};
use crate::{Boundary, ClassifiedImage, FieldView, Frame, Rgb, Sighting};

/// How far off a post's foot and its width may be, in pixels.
const PIXEL_DEVIATION: f32 = 1.0;
const WIDTH_DEVIATION: f32 = 0.9;
/// Anything narrower, in pixels, could be a speck.
const LEAST_WIDTH: f32 = 2.5;

/// The goal posts whose feet are in one frame. Every frame with a viewpoint gets one.
#[derive(Clone, Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(stamp = self.frame.taken, codec = record::msgpack())]
pub struct GoalPosts {
    /// The frame that was searched.
    pub frame: Frame,
    /// From left to right. All posts look alike, so which is which is not known.
    pub posts: Vec<GoalPost>,
}

/// One upright of a goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GoalPost {
    /// Where it meets the ground in the image.
    pub pixel: Vec2,
    /// Where its axis is.
    pub sighting: Sighting,
}

/// Finds the posts of yellow goals, if the frame has a viewpoint.
///
/// A post crosses the field's boundary, so stretches of its paint are sought along that, and
/// followed down. One is a post if it ends on the field, and is as wide and as tall as a post there.
pub fn find_posts(view: &FieldView, field: &Dimensions) -> Option<GoalPosts> {
    let frame = view.frame();
    let perspective = Perspective::new(frame.viewpoint.as_ref()?);
    let posts = view.boundary.as_ref().map_or_else(Vec::new, |boundary| {
        let search = Search {
            classified: &view.classified,
            boundary,
            perspective,
            field,
        };
        search.posts()
    });
    Some(GoalPosts {
        frame: frame.clone(),
        posts,
    })
}

struct Search<'a> {
    classified: &'a ClassifiedImage,
    boundary: &'a Boundary,
    perspective: Perspective,
    field: &'a Dimensions,
}

impl Search<'_> {
    fn posts(&self) -> Vec<GoalPost> {
        let width = self.classified.image().width();
        // Just inside the boundary, where a post has carpet behind it and not the hall.
        let scan: Vec<(Vec2, bool)> = (0..width)
            .step_by(2)
            .map(|x| Vec2::new(x as f32 + 0.5, self.boundary.row_at(x as f32) + 1.5))
            .map(|point| (point, self.is_paint(point)))
            .collect();
        let stretches = scan.chunk_by(|a, b| a.1 == b.1).filter(|it| it[0].1);
        let mut posts: Vec<GoalPost> = stretches
            .filter_map(|stretch| self.examine(stretch[stretch.len() / 2].0))
            .collect();
        posts.dedup_by(|a, b| a.pixel.distance(b.pixel) < 8.0);
        posts
    }

    fn examine(&self, start: Vec2) -> Option<GoalPost> {
        let radius = self.field.post_diameter / 2.0;
        let down = -self.perspective.upwards(start)?;
        let across = down.perp();

        let [left, right] = self.sides(start, across)?;
        let end = self.end_of_paint(left.midpoint(right), down)?;
        // Its width is measured clear of its round foot.
        let shaft = end - down * (0.5 * left.distance(right) + 1.0);
        let [left, right] = self.sides(shaft.max(Vec2::ZERO), across)?;
        let foot = self.end_of_paint(left.midpoint(right), down)?;

        let ray = self.perspective.ray(foot);
        let mut by_foot = self.perspective.reach(ray, 0.0, PIXEL_DEVIATION)?;
        by_foot.value += radius;
        let [a, b] = [left, right].map(|side| self.perspective.ray(side).truncate());
        let reach = radius / (a.angle_to(b).abs() / 2.0).sin();
        let by_width = Estimate {
            value: reach,
            deviation: reach * (WIDTH_DEVIATION / left.distance(right)).hypot(0.02),
        };
        // The inverse of a distance has even errors, where a far distance itself does not.
        let [a, b] = [by_foot, by_width].map(|it| it.deviation / (it.value * it.value));
        let agree = (by_foot.value.recip() - reach.recip()).abs() < 3.0 * a.hypot(b);

        let reach = by_foot.and(by_width);
        let direction = ray.with_z(0.0).normalize_or_zero();
        let axis = self.perspective.eye.with_z(0.0) + direction * reach.value;
        let is_on_field = reach.value < self.field.length.hypot(self.field.width) + 1.0;
        (agree && is_on_field && self.is_tall(axis, foot)).then(|| GoalPost {
            pixel: foot,
            sighting: self.perspective.sighting(ray, reach, PIXEL_DEVIATION),
        })
    }

    /// Whether there is paint all the way up the part of a post at `axis` that would be in view.
    fn is_tall(&self, axis: Vec3, foot: Vec2) -> bool {
        let Some(base) = self.perspective.pixel(axis) else {
            return false;
        };
        // Measured from the foot that was seen, which takes out the error in the camera's pose.
        let heights = (2..=8).map(|tenths| 0.1 * tenths as f32 * self.field.goal_height);
        let points = heights.filter_map(|height| self.perspective.pixel(axis.with_z(height)));
        let pixels = points.filter_map(|it| self.classified.image().pixel_at(it - base + foot));
        let (painted, in_view) = pixels.fold((0, 0), |(painted, in_view), pixel| {
            (painted + u32::from(self.matches(pixel)), in_view + 1)
        });
        in_view > 0 && 4 * painted >= 3 * in_view
    }

    fn sides(&self, inside: Vec2, across: Vec2) -> Option<[Vec2; 2]> {
        let left = self.end_of_paint(inside, -across)?;
        let right = self.end_of_paint(inside, across)?;
        (left.distance(right) >= LEAST_WIDTH).then_some([left, right])
    }

    /// Where the paint ends in a direction, unless the frame ends first. Specks are passed over.
    fn end_of_paint(&self, start: Vec2, direction: Vec2) -> Option<Vec2> {
        let (mut last, mut point) = (start, start);
        while point.distance_squared(last) < 4.5 {
            point += direction;
            if self.matches(self.classified.image().pixel_at(point)?) {
                last = point;
            }
        }
        // Colour spreads a little beyond an edge.
        Some(last + 0.3 * direction)
    }

    fn is_paint(&self, point: Vec2) -> bool {
        (self.classified.image().pixel_at(point)).is_some_and(|pixel| self.matches(pixel))
    }

    fn matches(&self, pixel: Rgb) -> bool {
        is_yellow(pixel, self.boundary.carpet_brightness())
    }
}

/// Whether a pixel could show a goal, where the carpet's green is `light`.
pub(crate) fn is_yellow([red, green, blue]: Rgb, light: f32) -> bool {
    let (dimmer, brighter) = (f32::from(red.min(green)), f32::from(red.max(green)));
    dimmer > 0.72 * brighter && f32::from(blue) < 0.6 * dimmer && dimmer > 0.6 * light
}
