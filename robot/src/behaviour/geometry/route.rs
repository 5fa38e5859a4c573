//! The shortest way round circles: A* over the corners of a polygon round each.

use std::f32::consts::{PI, TAU};

use darwin_body::Point;
use darwin_field::frame::{Field, Ground};
use darwin_field::{Dimensions, End, Pose, wrap_angle};

use super::{Circle, bearing, towards};

const CORNERS: usize = 12;
/// Keeps rounding from making a polygon's own sides cut its circle.
const LEEWAY: f32 = 1.02;
/// A radian of turning before the first step counts as this many metres. So once the robot has
/// begun to pass something on one side, it does not change its mind.
const TURN_COST: f32 = 0.15;
/// The gap between the circles that stand for a net.
const NET_SPACING: f32 = 0.25;

/// The points from the robot to `destination`, both included, which keep out of `circles` and on
/// the carpet. An end that is inside a circle is left or reached without going further in. If there
/// is no way, the line is straight.
pub(crate) fn route(
    robot: Pose<Ground, Field>,
    destination: Point<Field>,
    circles: &[Circle],
    field: &Dimensions,
) -> Vec<Point<Field>> {
    let start = robot.position();
    let is_clear = |from, to| !circles.iter().any(|circle| circle.blocks(from, to));
    if is_clear(start, destination) {
        return vec![start, destination];
    }

    let corners = circles.iter().flat_map(corners).filter(|&corner| {
        field.contains(corner, field.border) && !circles.iter().any(|it| it.contains(corner))
    });
    let points = [start, destination].into_iter().chain(corners);
    let mut nodes: Vec<_> = points.map(|point| Node::new(point, destination)).collect();
    nodes[START].cost = 0.0;

    while let Some(current) = most_promising(&nodes) {
        if current == DESTINATION {
            let way_back = std::iter::successors(Some(current), |&index| nodes[index].previous);
            let mut points: Vec<_> = way_back.map(|index| nodes[index].point).collect();
            points.reverse();
            return points;
        }
        nodes[current].is_settled = true;
        let from = nodes[current];
        for next in nodes.iter_mut().filter(|node| !node.is_settled) {
            let leg = next.point - from.point;
            let turn = match current {
                START => wrap_angle(bearing(leg) - robot.heading()).abs(),
                _ => 0.0,
            };
            let cost = from.cost + leg.norm() + TURN_COST * turn;
            if cost < next.cost && is_clear(from.point, next.point) {
                (next.cost, next.previous) = (cost, Some(current));
            }
        }
    }
    vec![start, destination]
}

/// The posts and the nets of a goal, as a chain of circles.
pub(crate) fn goal_frame(field: &Dimensions, end: End) -> impl Iterator<Item = Circle> + use<> {
    let [right, left] = field.posts(end);
    let back = towards(0.0) * (end.sign() * field.goal_depth);
    let radius = field.post_diameter / 2.0;
    let nets = [
        (right, right + back),
        (left, left + back),
        (right + back, left + back),
    ];
    nets.into_iter().flat_map(move |(from, to)| {
        let gaps = ((to - from).norm() / NET_SPACING).ceil() as u16;
        let at = move |index| from + (to - from) * (f32::from(index) / f32::from(gaps));
        (0..=gaps).map(move |index| Circle::new(at(index), radius))
    })
}

const START: usize = 0;
const DESTINATION: usize = 1;

#[derive(Clone, Copy)]
struct Node {
    point: Point<Field>,
    /// Of the best way here so far.
    cost: f32,
    /// As the crow flies.
    still_to_go: f32,
    previous: Option<usize>,
    is_settled: bool,
}

impl Node {
    fn new(point: Point<Field>, destination: Point<Field>) -> Self {
        Self {
            point,
            cost: f32::INFINITY,
            still_to_go: (destination - point).norm(),
            previous: None,
            is_settled: false,
        }
    }
}

fn most_promising(nodes: &[Node]) -> Option<usize> {
    let promise = |&index: &usize| nodes[index].cost + nodes[index].still_to_go;
    (0..nodes.len())
        .filter(|&index| !nodes[index].is_settled && nodes[index].cost.is_finite())
        .min_by(|a, b| promise(a).total_cmp(&promise(b)))
}

fn corners(circle: &Circle) -> [Point<Field>; CORNERS] {
    let radius = LEEWAY * circle.radius / (PI / CORNERS as f32).cos();
    std::array::from_fn(|index| {
        circle.centre + towards(TAU * index as f32 / CORNERS as f32) * radius
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(x: f32, y: f32) -> Point<Field> {
        Point::new(x, y, 0.0)
    }

    fn way(from: Pose<Ground, Field>, to: Point<Field>, circles: &[Circle]) -> Vec<Point<Field>> {
        route(from, to, circles, &Dimensions::default())
    }

    #[test]
    fn among_scattered_circles_no_leg_cuts_one() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut near_the_centre = || at(2.0 * random.f32() - 1.0, 2.0 * random.f32() - 1.0);
        let mut detours = 0;
        for _ in 0..200 {
            let circles = [0.2, 0.3, 0.4, 0.4].map(|radius| Circle::new(near_the_centre(), radius));
            let points = way(Pose::new(-2.0, 0.0, 0.0), at(2.0, 0.0), &circles);
            assert_eq!(points.last(), Some(&at(2.0, 0.0)));
            detours += usize::from(points.len() > 2);
            for &[from, to] in points.array_windows() {
                let mut steps = (0..=50).map(|step| from + (to - from) * (step as f32 / 50.0));
                assert!(steps.all(|step| circles.iter().all(|it| !it.contains(step))));
            }
        }
        assert!(detours > 100);
    }

    #[test]
    fn it_passes_on_the_side_that_it_already_faces() {
        let circle = [Circle::new(at(0.0, 0.0), 0.4)];
        for side in [-1.0, 1.0] {
            let points = way(Pose::new(-1.0, 0.0, 0.3 * side), at(1.0, 0.0), &circle);
            assert!(points[1].y * side > 0.3, "{points:?}");
        }
    }

    #[test]
    fn from_inside_a_circle_to_its_other_side_it_goes_round() {
        let circle = Circle::new(at(0.0, 0.0), 0.3);
        let points = way(Pose::new(0.2, 0.0, PI), at(-0.15, 0.0), &[circle]);
        let is_wide = |&[from, to]: &[_; 2]| !circle.grown(-0.16).blocks(from, to);
        assert!(points.array_windows().all(is_wide), "{points:?}");
    }

    #[test]
    fn it_leaves_a_goal_by_its_mouth() {
        let frame = goal_frame(&Dimensions::default(), End::Opponents);
        let circles: Vec<_> = frame.map(|circle| circle.grown(0.17)).collect();
        let points = way(Pose::new(3.2, 0.0, 0.0), at(3.3, 1.5), &circles);
        assert!(points.iter().any(|point| point.x < 2.8), "{points:?}");
    }
}
