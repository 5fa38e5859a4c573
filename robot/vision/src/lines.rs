//! Field lines.

use darwin_field::Dimensions;
use glam::Vec2;
use nuclear_ros::{ConfigFile, Message, config, record};
use serde::{Deserialize, Serialize};

use crate::image::luma;
use crate::perspective::Perspective;
use crate::{Boundary, ClassifiedImage, Colour, FieldView, Frame, Sighting};

/// How many columns are scanned. Rows are as far apart.
const COLUMNS: usize = 24;
/// A smaller step in luma is sensor noise, however dark the carpet.
const LEAST_CONTRAST: u8 = 16;
/// How far off the middle of a line may be, in pixels.
const PIXEL_DEVIATION: f32 = 0.5;

/// Points on the painted lines of one frame. Every frame with a viewpoint gets one.
#[derive(Clone, Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(stamp = self.frame.taken, codec = record::msgpack())]
pub struct FieldLines {
    /// The frame that was searched.
    pub frame: Frame,
    /// Some tens of points, spread over the lines, the circle and the marks, in no order.
    pub points: Vec<LinePoint>,
}

/// A point in the middle of a painted line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LinePoint {
    /// Where it is in the image.
    pub pixel: Vec2,
    /// Where it is on the ground.
    pub sighting: Sighting,
}

/// What counts as a point on a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineSettings {
    /// How much brighter than the carpet a line must be, as a share of the carpet's brightness.
    #[serde(deserialize_with = "config::positive")]
    pub least_contrast: f32,
    /// The farthest point that is reported, in metres.
    #[serde(deserialize_with = "config::positive")]
    pub range: f32,
    /// The most points reported for a frame.
    #[serde(deserialize_with = "config::positive")]
    pub most_points: usize,
}

impl ConfigFile for LineSettings {
    const FILE: &str = "line_detector.yaml";
    const DEFAULTS: &str = include_str!("../config/line_detector.yaml");
}

impl Default for LineSettings {
    fn default() -> Self {
        Self::compiled_in()
    }
}

/// Finds points on the lines, if the frame has a viewpoint.
///
/// A few columns and rows are searched for short bright stretches. One is on a line if it is
/// white, has carpet on both sides, and is about as wide on the ground as a line is.
pub fn find_lines(
    view: &FieldView,
    settings: &LineSettings,
    field: &Dimensions,
) -> Option<FieldLines> {
    let frame = view.frame();
    let perspective = Perspective::new(frame.viewpoint.as_ref()?);
    let points = view.boundary.as_ref().map_or_else(Vec::new, |boundary| {
        let search = Search {
            classified: &view.classified,
            boundary,
            perspective,
            settings,
            line_width: field.line_width,
        };
        search.points()
    });
    Some(FieldLines {
        frame: frame.clone(),
        points,
    })
}

struct Search<'a> {
    classified: &'a ClassifiedImage,
    boundary: &'a Boundary,
    perspective: Perspective,
    settings: &'a LineSettings,
    line_width: f32,
}

impl Search<'_> {
    fn points(&self) -> Vec<LinePoint> {
        let image = self.classified.image();
        let (width, height) = (image.width(), image.height());
        let spacing = width.div_ceil(COLUMNS);
        let carpet = luma(self.boundary.carpet());
        // Paint is no brighter than white, however bright the carpet is.
        let contrast = (self.settings.least_contrast * f32::from(carpet)) as u8;
        let contrast = contrast
            .min((luma([255; 3]) - carpet) / 2)
            .max(LEAST_CONTRAST);

        let mut points = Vec::new();
        let mut lumas = Vec::with_capacity(width.max(height));
        let mut scan = |(x, y): (usize, usize), [right, down]: [usize; 2], count: usize| {
            lumas.clear();
            image.scan_luma((x, y), right + down * width, count, &mut lumas);
            let (start, step) = (
                Vec2::new(x as f32, y as f32) + 0.5,
                Vec2::new(right as f32, down as f32),
            );
            let ends = |stretch: [f32; 2]| stretch.map(|along| start + step * along);
            let stretches = bright_stretches(&lumas, contrast).map(ends);
            points.extend(stretches.filter_map(|ends| self.examine(ends, contrast)));
        };
        for x in (spacing / 2..width).step_by(spacing) {
            let top = self.boundary.row_at(x as f32) as usize;
            scan((x, top), [0, 1], height - top);
        }
        // Perspective thins only the lines that run across, so rows may skip pixels.
        for y in (self.boundary.top() as usize + spacing / 2..height).step_by(spacing) {
            scan((0, y), [2, 0], width / 2);
        }

        let (found, kept) = (points.len(), points.len().min(self.settings.most_points));
        (0..kept).map(|i| points[i * found / kept]).collect()
    }

    fn examine(&self, [from, to]: [Vec2; 2], contrast: u8) -> Option<LinePoint> {
        let (pixel, length) = (from.midpoint(to), from.distance(to));
        let image = self.classified.image();
        let middle = image.pixel_at(pixel)?;
        let is_darker_carpet = |point: Vec2| {
            let is_darker = |side| luma(middle).saturating_sub(luma(side)) >= contrast;
            self.classified
                .colour_at(point)
                .is_some_and(Colour::is_carpet)
                && image.pixel_at(point).is_some_and(is_darker)
        };
        // Cameras blur colour, so the carpet is itself only some way from the paint.
        let margin = (to - from).try_normalize()? * (2.5 + 0.15 * length);
        let is_white = f32::from(middle[2]) > 0.75 * f32::from(middle[0]);
        let is_on_carpet = is_darker_carpet(from - margin) && is_darker_carpet(to + margin);
        if !(is_white && is_on_carpet && pixel.y > self.boundary.row_at(pixel.x)) {
            return None;
        }

        // A line that is crossed at 45° looks 1.4 times as wide. At any more, the other scan has it.
        let width = (self.perspective.ground(from)?).distance(self.perspective.ground(to)?);
        let one_pixel = width / length;
        let widths =
            0.7 * self.line_width - 0.5 * one_pixel..=1.6 * self.line_width + 1.5 * one_pixel;
        if !widths.contains(&width) || self.is_on_a_robot(pixel, length) {
            return None;
        }
        let ray = self.perspective.ray(pixel);
        let reach = self.perspective.reach(ray, 0.0, PIXEL_DEVIATION)?;
        let sighting = self.perspective.sighting(ray, reach, PIXEL_DEVIATION);
        (sighting.distance <= self.settings.range).then_some(LinePoint { pixel, sighting })
    }

    /// A robot has bright parts with carpet on both sides too, but dark ones above or below them.
    fn is_on_a_robot(&self, pixel: Vec2, length: f32) -> bool {
        let carpet = luma(self.boundary.carpet());
        [-1.6, -0.8, 0.8, 1.6, 2.4].into_iter().any(|lengths| {
            let point = pixel + Vec2::Y * lengths * (length + 2.0);
            let is_dark = |pixel| luma(pixel) < carpet;
            self.classified
                .colour_at(point)
                .is_some_and(|it| !it.is_carpet())
                && self.classified.image().pixel_at(point).is_some_and(is_dark)
                && point.y > self.boundary.row_at(point.x)
        })
    }
}

/// Where each bright stretch of a scan begins and ends, at half its height and between pixels.
fn bright_stretches(lumas: &[u8], least_rise: u8) -> impl Iterator<Item = [f32; 2]> {
    let mut searched = 0;
    std::iter::from_fn(move || {
        let rises = |four: &[u8]| four[3].saturating_sub(four[0]) >= least_rise;
        let foot = searched + lumas[searched..].windows(4).position(rises)?;
        let floor = f32::from(lumas[foot]);
        let mut peak = floor;
        let length = lumas[foot + 3..].iter().position(|&luma| {
            peak = peak.max(luma.into());
            f32::from(luma) < floor.midpoint(peak)
        })?;
        searched = foot + 3 + length;

        let half = floor.midpoint(peak);
        let first = foot + lumas[foot..].iter().position(|&it| f32::from(it) >= half)?;
        let crossing = |after: usize| {
            let [from, to] = [lumas[after - 1], lumas[after]].map(f32::from);
            after as f32 - 1.0 + ((half - from) / (to - from)).clamp(0.0, 1.0)
        };
        Some([crossing(first), crossing(searched)])
    })
}
