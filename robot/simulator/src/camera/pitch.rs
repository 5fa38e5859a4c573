//! The field's markings and goals, as shapes to draw.

use std::f32::consts::TAU;

use darwin_field::{Dimensions, End};
use glam::{Vec2, Vec3A};

use super::light::Rgb;
use super::painter::Patch;

const PAINT: Rgb = [238, 240, 236];
/// The carpet's pile shows through the paint.
const PAINT_OPACITY: f32 = 0.82;
const CIRCLE_PIECES: usize = 48;
const NET: Rgb = [214, 214, 208];
/// From string to string of a net, and a string's width, in metres.
const MESH: (f32, f32) = (0.125, 0.004);

pub(super) struct Pitch {
    /// How far the carpet reaches each way from the centre spot.
    pub(super) half: Vec2,
    pub(super) markings: Vec<Patch>,
    pub(super) nets: Vec<Patch>,
    /// The ends of the axes of the posts, and of the crossbars.
    pub(super) posts: Vec<[Vec3A; 2]>,
    pub(super) crossbars: Vec<[Vec3A; 2]>,
    pub(super) post_radius: f32,
}

impl Pitch {
    pub(super) fn new(field: &Dimensions) -> Self {
        let mut pitch = Self {
            half: Vec2::new(field.length, field.width) / 2.0 + field.border,
            markings: (lines(field).chain(circle(field)))
                .map(|patch| patch.with_opacity(PAINT_OPACITY))
                .collect(),
            nets: Vec::new(),
            posts: Vec::new(),
            crossbars: Vec::new(),
            post_radius: field.post_diameter / 2.0,
        };
        for end in End::BOTH {
            let feet = field.posts(end).map(|it| Vec3A::new(it.x, it.y, 0.0));
            let up = Vec3A::Z * field.goal_height;
            let back = Vec3A::X * end.sign() * field.goal_depth;
            let (lift, overhang) = (Vec3A::Z * pitch.post_radius, Vec3A::Y * pitch.post_radius);
            pitch.posts.extend(feet.map(|it| [it, it + up + lift]));
            (pitch.crossbars)
                .push([feet[0] - overhang, feet[1] + overhang].map(|it| it + up + lift));
            for (corner, along) in [
                (feet[0] + back, feet[1] - feet[0]),
                (feet[0], back),
                (feet[1], back),
            ] {
                pitch.nets.extend(strings(corner, along, up + lift));
                pitch.nets.extend(strings(corner, up + lift, along));
            }
        }
        pitch
    }

    pub(super) fn carpet(&self) -> [Vec3A; 4] {
        let Vec2 { x, y } = self.half;
        [[x, y], [-x, y], [-x, -y], [x, -y]].map(|[x, y]| Vec3A::new(x, y, 0.0))
    }
}

fn lines(field: &Dimensions) -> impl Iterator<Item = Patch> {
    field.lines().into_iter().map(|line| {
        let [from, to] = [line.from, line.to].map(|end| Vec3A::new(end.x, end.y, 0.0));
        let direction = (to - from).normalize();
        let across = Vec3A::Z.cross(direction) * field.line_width;
        // A line runs on to fill its corners, and a mark's stroke has none.
        let overrun = match from.distance(to) > 1.01 * field.mark_size {
            true => direction * field.line_width,
            false => Vec3A::ZERO,
        };
        let corner = from - (across + overrun) / 2.0;
        Patch::spanning(corner, to - from + overrun, across, PAINT)
    })
}

fn circle(field: &Dimensions) -> impl Iterator<Item = Patch> {
    (0..CIRCLE_PIECES).map(|piece| {
        let corners = [(0, -0.5), (0, 0.5), (1, 0.5), (1, -0.5)].map(|(end, edge)| {
            let (sin, cos) = (TAU * (piece + end) as f32 / CIRCLE_PIECES as f32).sin_cos();
            Vec3A::new(cos, sin, 0.0) * (field.circle_radius() + edge * field.line_width)
        });
        Patch::new(corners, PAINT)
    })
}

/// The strings of a net that run `along`, side by side `across`.
fn strings(corner: Vec3A, along: Vec3A, across: Vec3A) -> impl Iterator<Item = Patch> {
    let gaps = (across.length() / MESH.0).ceil();
    (0..=gaps as usize).map(move |string| {
        let start = corner + across * string as f32 / gaps;
        Patch::spanning(start, along, across.normalize() * MESH.1, NET)
    })
}
