//! The search for regions that could be balls, from the sparse grid down to single pixels.

use glam::Vec2;

use super::candidate::{Candidate, spokes};
use super::region::Region;
use super::sighting::sight;
use super::{Ball, BallSettings, NEARLY, fit};
use crate::perspective::Perspective;
use crate::{Boundary, Circle, ClassifiedImage, Colour, posts};

/// The ratio of one colour level to the one before.
const LEVEL_RATIO: f32 = 1.35;
/// A region with fewer pixels has no shape to speak of.
const LEAST_AREA: usize = 16;
/// How far a ball on the ground may stand above the boundary, as a share of the frame's height.
const GROUNDED_HEIGHT: f32 = 0.04;

/// How closely a frame is searched.
struct Effort {
    /// The weakest ball colour that is looked at, as a share of the carpet's brightness.
    weakest_colour: f32,
    /// The colour that a region must reach somewhere, in the same measure.
    weakest_peak: f32,
    /// A region that spans fewer cells than this is sampled again, more finely.
    least_cells: f32,
    /// A region that keeps this share of its area at a higher level is not examined again.
    unchanged: f32,
    /// About how many pixels along its radius a candidate's surface is sampled at.
    samples: usize,
}

impl Effort {
    /// For a robot that plays, which has 30 frames a second and little time for each.
    const QUICK: Self = Self {
        weakest_colour: 0.135,
        weakest_peak: 0.3,
        least_cells: 12.0,
        unchanged: 0.8,
        samples: 6,
    };
    /// For a frame about which nothing else is known. It finds a few more faint slivers.
    const THOROUGH: Self = Self {
        weakest_colour: 0.1,
        weakest_peak: 0.2,
        least_cells: 20.0,
        unchanged: 0.9,
        samples: 10,
    };
}

/// What the search of one frame needs.
pub(super) struct Search<'a> {
    pub(super) classified: &'a ClassifiedImage,
    pub(super) boundary: &'a Boundary,
    pub(super) settings: &'a BallSettings,
    pub(super) perspective: Option<Perspective>,
    /// In metres.
    pub(super) ball_radius: f32,
}

impl Search<'_> {
    /// Every region that could be a ball. A real ball may appear several times, at different levels.
    pub(super) fn candidates(&self) -> Vec<Ball> {
        let grid = self.classified.grid();
        // Where the camera's pose is known, only balls on the ground are of use.
        let headroom = match self.perspective {
            Some(_) => GROUNDED_HEIGHT,
            None => self.settings.flight_height,
        };
        let top = self.boundary.top() - headroom * self.frame_size().y;
        let mut found = Vec::new();
        if let Some(all) = Region::of_rows(grid, top as usize / grid.lattice.step) {
            let level = (self.effort().weakest_colour * self.boundary.carpet_brightness()).max(1.0);
            self.flood(&all, level, f32::INFINITY, &mut found);
        }
        found
    }

    /// Examines the parts of a region that stand above `level`, then their parts, and so on.
    /// `examined` is the area of the last region round them that was examined.
    fn flood(&self, region: &Region, level: f32, examined: f32, found: &mut Vec<Ball>) {
        if level > f32::from(u8::MAX) {
            return;
        }
        let peak = self.effort().weakest_peak * self.boundary.carpet_brightness();
        for part in region.parts(level as u8, peak as u8, LEAST_AREA) {
            let (min, max) = part.bounds();
            let (extent, step) = ((max - min).max_element(), part.lattice().step);
            let margin = step as f32;
            if !self.could_hold_a_ball(min - margin, max + margin) {
                continue;
            }
            let (area, middle) = (part.area() as f32, min.midpoint(max));
            let is_new = area < self.effort().unchanged * examined;
            if !is_new || !self.stands_out(&part, middle, extent) {
                self.flood(&part, level * LEVEL_RATIO, examined, found);
                continue;
            }
            let finer = ((extent / self.effort().least_cells) as usize).max(1);
            if 2 * finer <= step {
                let grid = (self.classified).closer_look(min - margin, max + margin, finer);
                if let Some(all) = Region::of_rows(&grid, 0) {
                    self.flood(&all, level, examined, found);
                }
                continue;
            }
            let ball = self.examine(&part);
            found.extend(ball);
            // Higher levels would show only the brighter part of a ball that is clear already.
            if ball.is_none_or(|ball| ball.confidence < self.settings.least_confidence_of_others) {
                self.flood(&part, level * LEVEL_RATIO, area, found);
            }
        }
    }

    /// Whether a box is large enough for a ball that lies so far down the frame.
    fn could_hold_a_ball(&self, min: Vec2, max: Vec2) -> bool {
        let (middle, extent) = (min.midpoint(max), (max - min).max_element());
        let edge = self.boundary.row_at(middle.x);
        match &self.perspective {
            Some(perspective) if max.y > edge => {
                let per_metre = -perspective.ray(middle.with_y(min.y)).z / perspective.eye.z;
                extent >= self.ball_radius * per_metre * perspective.focal_length()
            }
            Some(_) => false,
            None => extent >= (min.y - edge) / self.settings.camera_height_in_radii,
        }
    }

    fn examine(&self, region: &Region) -> Option<Ball> {
        let frame_size = self.frame_size();
        let (min, max) = region.bounds();
        let (middle, extent) = (min.midpoint(max), (max - min).max_element());
        let depth = max.y - self.boundary.row_at(middle.x);
        // An arc that is flatter than this, a sixth of its circle, could as well be a straight edge.
        let largest_radius = extent.min(self.settings.largest_radius * frame_size.min_element());
        let radii = depth / self.settings.camera_height_in_radii..=largest_radius;
        if radii.is_empty() || extent > 3.0 * largest_radius {
            return None;
        }

        // Where the frame cuts a region, the edge is not the region's own.
        let last_cell = frame_size - (region.lattice().step - 1) as f32;
        let mut edge = region.outline();
        edge.retain(|point| point.cmpgt(Vec2::ZERO).all() && point.cmplt(last_cell).all());
        let outline = fit::fit_circle(&edge, largest_radius)?;
        if !radii.contains(&outline.radius) {
            return None;
        }
        let sighting = match &self.perspective {
            Some(perspective) if self.could_be_a_post(region, &outline, perspective) => {
                return None;
            }
            Some(perspective) => {
                let whole = ((max - min).min_element() / (2.0 * outline.radius)).min(1.0);
                Some(sight(&outline, whole, self.ball_radius, perspective)?)
            }
            None => None,
        };

        let candidate = Candidate {
            classified: self.classified,
            boundary: self.boundary,
            settings: self.settings,
            region,
            edge: &edge,
            outline,
            depth,
            spacing: 1 + outline.radius as usize / self.effort().samples,
        };
        if sighting.is_some() && !candidate.surroundings().any(Colour::is_carpet) {
            return None;
        }
        // Colour fades towards a ball's rim, so the region is a little smaller than what can be seen.
        let radius = outline.radius.clamp(0.5 * extent, 0.7 * extent) + 1.0;
        Some(Ball {
            seen: Circle {
                centre: middle,
                radius,
            },
            outline,
            confidence: candidate.confidence(NEARLY * self.settings.least_confidence)?,
            sighting,
        })
    }

    /// A quick test that spares most clutter the fitting of a circle.
    fn stands_out(&self, region: &Region, middle: Vec2, extent: f32) -> bool {
        let ring = spokes()
            .step_by(2)
            .map(|spoke| middle + spoke * (0.65 * extent + 2.0));
        let colours = ring.filter_map(|point| self.classified.colour_at(point));
        let alike = colours.filter(|it| it.ball_strength() >= region.level());
        alike.count() <= 6
    }

    /// The foot of a yellow post is round, and as wide as a ball. But a post goes on upwards, or
    /// leans out of the frame's side and leaves only its foot in view.
    fn could_be_a_post(
        &self,
        region: &Region,
        outline: &Circle,
        perspective: &Perspective,
    ) -> bool {
        let (image, light) = (self.classified.image(), self.boundary.carpet_brightness());
        let is_yellow = |pixel| posts::is_yellow(pixel, light);
        let (mut sum, mut yellow, mut all) = (Vec2::ZERO, 0.0, 0.0);
        for (x, y) in region.pixels(1 + outline.radius as usize / 8) {
            sum += Vec2::new(x as f32, y as f32);
            yellow += f32::from(is_yellow(image.pixel(x, y)));
            all += 1.0;
        }
        let middle = sum / all;
        let goes_on = |up: Vec2| {
            let past_the_top = (outline.centre - middle).dot(up) + 1.4 * outline.radius;
            (image.pixel_at(middle + up * past_the_top)).is_none_or(is_yellow)
        };
        2.0 * yellow > all && perspective.upwards(middle).is_some_and(goes_on)
    }

    fn effort(&self) -> Effort {
        match self.perspective {
            Some(_) => Effort::QUICK,
            None => Effort::THOROUGH,
        }
    }

    fn frame_size(&self) -> Vec2 {
        self.classified.image().size()
    }
}
