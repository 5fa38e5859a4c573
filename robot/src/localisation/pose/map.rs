//! Matches what was seen to what is on the field.

use darwin_body::Point;
use darwin_field::frame::{Field, Ground};
use darwin_field::{Dimensions, End, Pose};
use nalgebra::{Vector2, Vector3};

use crate::localisation::Spot;

/// Along each side of the grid.
const CELLS: usize = 96;
/// How far the net may seem to be from where it is, in metres.
const NET_MARGIN: f32 = 0.2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Line,
    Post,
}

/// A line point or a post, as it was seen.
pub(super) struct Landmark<F> {
    pub(super) kind: Kind,
    pub(super) spot: Spot<F>,
}

/// How far a landmark is from its match, in one direction.
pub(super) struct Residual {
    pub(super) error: f32,
    pub(super) variance: f32,
    /// How much of the error a change of the robot's x, y and heading would take away.
    pub(super) gradient: Vector3<f32>,
}

/// The field is the same in each quarter, so the map holds only the one where x and y are positive.
pub(super) struct Map {
    pub(super) field: Dimensions,
    pub(super) posts: [Point<Field>; 4],
    markings: Vec<Marking>,
    /// For each cell of a square grid, the index of the marking that is nearest to it.
    nearest: Vec<u8>,
    cells_per_metre: f32,
}

enum Marking {
    /// A rectangle along the axes, between two corners. A line is one with no width.
    Straight(Point<Field>, Point<Field>),
    Circle {
        radius: f32,
    },
}

impl Map {
    pub(super) fn new(field: Dimensions) -> Self {
        let [[a, b], [c, d]] = End::BOTH.map(|end| field.posts(end));
        let mut lines = field.lines();
        lines.retain(|line| line.to.x >= 0.0 && line.to.y >= 0.0);
        let radius = field.circle_radius();
        // A white net looks like paint, so a point inside the goal is no surprise, and says nothing.
        let (goal_line, side) = (field.length / 2.0, field.goal_width / 2.0);
        let net = Marking::Straight(
            Point::new(goal_line + NET_MARGIN, 0.0, 0.0),
            Point::new(
                goal_line + field.goal_depth + NET_MARGIN,
                side + NET_MARGIN,
                0.0,
            ),
        );
        let straight = lines.iter().map(|it| Marking::Straight(it.from, it.to));
        let markings: Vec<_> = straight.chain([Marking::Circle { radius }, net]).collect();

        let cells_per_metre = CELLS as f32 / (field.length / 2.0 + field.border);
        let nearest_to = |cell: usize| {
            let middle = Vector2::new(cell / CELLS, cell % CELLS);
            let middle = middle.map(|index| (index as f32 + 0.5) / cells_per_metre);
            let gaps = (markings.iter()).map(|it| (it.nearest(middle) - middle).norm_squared());
            let nearest = (0..).zip(gaps).min_by(|a, b| a.1.total_cmp(&b.1));
            nearest.expect("there is a circle").0
        };
        Self {
            field,
            posts: [a, b, c, d],
            nearest: (0..CELLS * CELLS).map(nearest_to).collect(),
            markings,
            cells_per_metre,
        }
    }

    /// A line point has one residual, across its line. A post has two.
    pub(super) fn with_residuals<T>(
        &self,
        pose: Pose<Ground, Field>,
        landmark: &Landmark<Ground>,
        visit: impl FnOnce(&[Residual]) -> T,
    ) -> T {
        let spot = landmark.spot.moved(pose);
        let seen = spot.position.coords.xy();
        let residual = |target: Vector2<f32>, direction: Vector2<f32>| {
            let lever = target - pose.position().coords.xy();
            Residual {
                error: (target - seen).dot(&direction),
                variance: spot.variance_along(direction),
                gradient: direction.push(lever.perp(&direction)),
            }
        };
        let ray = spot.ray.xy();
        match landmark.kind {
            Kind::Line => {
                let target = self.nearest_marking(seen);
                let across = (target - seen).try_normalize(f32::EPSILON);
                visit(&[residual(target, across.unwrap_or_default())])
            }
            Kind::Post => {
                let axes = [ray, Vector2::new(-ray.y, ray.x)];
                let cost = |post: &Point<Field>| {
                    let error = axes.map(|axis| (post.coords.xy() - seen).dot(&axis).powi(2));
                    error[0] / spot.variances.x + error[1] / spot.variances.y
                };
                let best = self.posts.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)));
                let post = best.expect("there are four posts").coords.xy();
                visit(&axes.map(|axis| residual(post, axis)))
            }
        }
    }

    fn nearest_marking(&self, point: Vector2<f32>) -> Vector2<f32> {
        let folded = point.abs();
        let cell = |at: f32| ((at * self.cells_per_metre) as usize).min(CELLS - 1);
        let marking = self.nearest[cell(folded.x) * CELLS + cell(folded.y)];
        let nearest = self.markings[usize::from(marking)].nearest(folded);
        nearest.zip_map(&point, f32::copysign)
    }
}

impl Marking {
    fn nearest(&self, point: Vector2<f32>) -> Vector2<f32> {
        match self {
            Self::Straight(from, to) => {
                Vector2::new(point.x.max(from.x).min(to.x), point.y.max(from.y).min(to.y))
            }
            Self::Circle { radius } => point * (radius / point.norm().max(f32::EPSILON)),
        }
    }
}
