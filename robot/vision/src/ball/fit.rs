//! Fitting a circle to an outline of which only a part may be the ball's own.

use glam::{Mat3, Vec2, Vec3, Vec4};

use crate::Circle;

/// The outline is thinned to about this many points.
const POINTS: usize = 48;
/// How many circles are tried.
const TRIALS: usize = 48;

/// How far a ball's edge may lie from its circle, in pixels. A wide lens draws balls as ellipses.
pub(super) fn tolerance(circle: &Circle) -> f32 {
    0.7 + 0.06 * circle.radius
}

/// The circle that most of `outline` lies on and little of it lies outside (RANSAC).
///
/// Points inside the circle cost nothing: that is where the edge of something in front would be.
pub(super) fn fit_circle(outline: &[Vec2], largest_radius: f32) -> Option<Circle> {
    if outline.len() < 3 {
        return None;
    }
    // A fixed seed makes the result a function of the frame alone.
    let mut random = fastrand::Rng::with_seed(0);
    let points: Vec<Vec2> = outline
        .iter()
        .copied()
        .step_by(outline.len().div_ceil(POINTS) | 1)
        .collect();
    let quads: Vec<Quad> = points.chunks(4).map(Quad::new).collect();
    // Drawn as `u32`, which gives the same numbers on 32-bit and 64-bit machines.
    let mut pick = || points[random.u32(..points.len() as u32) as usize];
    let rough = (0..TRIALS)
        .filter_map(|_| Circle::through(pick(), pick(), pick()))
        .filter(|circle| circle.radius <= largest_radius)
        .map(|circle| (circle, support(&circle, &quads)))
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(circle, _)| circle)?;
    Some(
        refine(&rough, outline)
            .filter(|circle| circle.radius <= largest_radius)
            .unwrap_or(rough),
    )
}

/// The least-squares circle (Kåsa's method) through the points that lie on `rough`.
fn refine(rough: &Circle, outline: &[Vec2]) -> Option<Circle> {
    let (mut normal, mut target) = (Mat3::ZERO, Vec3::ZERO);
    for point in outline
        .iter()
        .filter(|&&point| rough.distance_to(point).abs() <= tolerance(rough))
    {
        // Relative to the rough circle, which keeps the sums within an `f32`'s precision.
        let point = (point - rough.centre) / rough.radius;
        let row = point.extend(1.0);
        normal += Mat3::from_cols(row * row.x, row * row.y, row);
        target += row * point.length_squared();
    }
    let solution = normal.inverse() * target;
    let centre = solution.truncate() / 2.0;
    let radius = (solution.z + centre.length_squared()).sqrt();
    radius.is_normal().then(|| Circle {
        centre: rough.centre + centre * rough.radius,
        radius: radius * rough.radius,
    })
}

/// Four points side by side, so that one instruction serves them all.
struct Quad {
    x: Vec4,
    y: Vec4,
}

impl Quad {
    /// Missing points are put at NaN, where they have no vote.
    fn new(points: &[Vec2]) -> Self {
        let points: [Vec2; 4] = std::array::from_fn(|i| *points.get(i).unwrap_or(&Vec2::NAN));
        Self {
            x: points.map(|point| point.x).into(),
            y: points.map(|point| point.y).into(),
        }
    }
}

fn support(circle: &Circle, quads: &[Quad]) -> f32 {
    let per_pixel = tolerance(circle).recip();
    let votes = |quad: &Quad| {
        let (x, y) = (quad.x - circle.centre.x, quad.y - circle.centre.y);
        let error = ((x * x + y * y).sqrt() - circle.radius) * per_pixel;
        let least = Vec4::select(error.cmpgt(Vec4::ZERO), Vec4::splat(-2.0), Vec4::ZERO);
        let vote = 1.0 - error * error;
        Vec4::select(vote.cmpgt(least), vote, least)
    };
    quads.iter().map(votes).sum::<Vec4>().element_sum()
}
