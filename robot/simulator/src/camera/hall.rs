//! What is round the field: a floor, walls with doors, windows and posters, spectators, bags and boards.
//!
//! Their colours are drawn from everything, so some are near the ball's, the goals' or the carpet's.

use glam::{Vec2, Vec3A};

use super::light::Rgb;
use super::painter::{Painter, Patch};
use crate::chance::Chance;

pub(super) const CEILING: Rgb = [120, 120, 128];
const FLOOR: Rgb = [138, 128, 116];
const WALL: Rgb = [218, 212, 196];
const SKIN: [Rgb; 3] = [[228, 178, 148], [186, 130, 92], [112, 76, 56]];
const TROUSERS: [Rgb; 3] = [[52, 66, 104], [40, 40, 46], [150, 136, 108]];
const PAINTS: [Rgb; 10] = [
    [236, 236, 232],
    [44, 44, 50],
    [128, 132, 140],
    [196, 52, 48],
    [232, 124, 44],
    [226, 200, 64],
    [64, 140, 84],
    [48, 92, 176],
    [120, 176, 214],
    [126, 70, 140],
];
/// From the carpet's edge to the walls, in metres.
const AISLE: f32 = 3.0;
const WALL_HEIGHT: f32 = 4.5;

/// From the outside in, which is from far to near for a robot on the field.
#[derive(Default)]
pub(super) struct Hall {
    room: Vec<Patch>,
    heads: Vec<(Vec3A, Rgb)>,
    furniture: Vec<Patch>,
}

/// One side of the hall. Places on it are metres along it, out from the carpet, and up.
struct Side {
    origin: Vec3A,
    outwards: Vec3A,
    half_length: f32,
}

impl Side {
    fn at(&self, along: f32, out: f32, up: f32) -> Vec3A {
        self.origin + Vec3A::Z.cross(self.outwards) * along + self.outwards * out + Vec3A::Z * up
    }

    /// An upright rectangle with its lower edge's middle at this place.
    fn panel(&self, [along, out, up]: [f32; 3], [width, height]: [f32; 2], colour: Rgb) -> Patch {
        let [from, to] = [-0.5, 0.5].map(|end| self.at(along + end * width, out, up));
        Patch::spanning(from, to - from, Vec3A::Z * height, colour)
    }

    /// Places about `spacing` apart, which go `beyond` the carpet's ends.
    fn places(&self, spacing: f32, beyond: f32, chance: &mut Chance) -> Vec<f32> {
        let half = self.half_length + beyond;
        let count = (2.0 * half / spacing) as usize;
        let place = |it| (it as f32 + 0.5 + chance.within(0.3)) * spacing - half;
        (0..count).map(place).collect()
    }
}

impl Hall {
    /// Round a carpet that reaches `half` each way from the centre spot.
    pub(super) fn new(half: Vec2, chance: &mut Chance) -> Self {
        let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|outwards| Side {
            origin: (outwards * half).extend(0.0).into(),
            outwards: outwards.extend(0.0).into(),
            half_length: outwards.perp().abs().dot(half),
        });
        let mut hall = Self::default();
        let corners = (sides.each_ref()).map(|it| it.at(it.half_length + AISLE, AISLE, 0.0));
        hall.room.push(Patch::new(corners, FLOOR));
        for add in [Self::wall, Self::spectators, Self::bags, Self::boards] {
            for side in &sides {
                add(&mut hall, side, chance);
            }
        }
        hall
    }

    pub(super) fn draw(&self, painter: &mut Painter) {
        painter.patches(&self.room);
        for &(centre, colour) in &self.heads {
            painter.sphere(centre, 0.105, colour, Vec3A::ZERO);
        }
        painter.patches(&self.furniture);
    }

    fn wall(&mut self, side: &Side, chance: &mut Chance) {
        let length = 2.0 * (side.half_length + AISLE);
        let mut hang = |along, up, size, colour| {
            self.room.push(side.panel([along, AISLE, up], size, colour));
        };
        hang(0.0, 0.0, [length, WALL_HEIGHT], WALL);
        hang(0.0, 0.0, [length, 0.9], [150, 156, 164]);
        for along in side.places(2.0, AISLE - 0.5, chance) {
            hang(along, 2.7, [1.2, 1.1], [240, 248, 255]);
            match chance.below(4) {
                0 => hang(along, 0.0, [0.9, 2.05], [156, 108, 66]),
                _ => {
                    let size = [chance.between(0.5, 1.4), chance.between(0.5, 1.0)];
                    hang(along, 1.2, size, paint(chance));
                    hang(along, 1.35, [size[0] * 0.7, size[1] * 0.3], paint(chance));
                }
            }
        }
    }

    fn spectators(&mut self, side: &Side, chance: &mut Chance) {
        for along in side.places(1.1, 1.5, chance) {
            let (out, tall) = (chance.between(1.5, 2.5), chance.between(0.8, 1.08));
            let (trousers, shirt) = (TROUSERS[chance.below(TROUSERS.len())], paint(chance));
            // Half widths at the bottom and the top.
            let mut part = |across: [f32; 2], up: [f32; 2], half: [f32; 2], colour| {
                let corners = [(0, -1.0), (0, 1.0), (1, 1.0), (1, -1.0)].map(|(end, way)| {
                    side.at(along + across[end] + way * half[end], out, up[end] * tall)
                });
                self.room.push(Patch::new(corners, colour));
            };
            for way in [-1.0, 1.0] {
                part(
                    [0.13 * way, 0.085 * way],
                    [0.0, 0.9],
                    [0.055, 0.09],
                    trousers,
                );
                part([0.26 * way, 0.19 * way], [0.85, 1.43], [0.035, 0.05], shirt);
            }
            part([0.0; 2], [0.88, 1.47], [0.17, 0.2], shirt);
            let head = side.at(along, out, 1.47 * tall + 0.1);
            self.heads.push((head, SKIN[chance.below(SKIN.len())]));
        }
    }

    fn bags(&mut self, side: &Side, chance: &mut Chance) {
        for along in side.places(1.0, 1.0, chance) {
            let place = [along, chance.between(0.8, 1.3), 0.0];
            let size = [chance.between(0.1, 0.5), chance.between(0.1, 0.45)];
            self.furniture.push(side.panel(place, size, paint(chance)));
        }
    }

    fn boards(&mut self, side: &Side, chance: &mut Chance) {
        for along in side.places(2.0, 0.0, chance) {
            let (out, ink) = (chance.between(0.4, 0.6), paint(chance));
            let board = side.panel([along, out, 0.0], [1.2, 0.4], paint(chance));
            self.furniture.push(board);
            for letter in -3..=3 {
                let size = [chance.between(0.04, 0.11), chance.between(0.1, 0.2)];
                let place = [along + 0.14 * letter as f32, out, 0.11];
                self.furniture.push(side.panel(place, size, ink));
            }
        }
    }
}

fn paint(chance: &mut Chance) -> Rgb {
    let colour = PAINTS[chance.below(PAINTS.len())];
    colour.map(|channel| (f32::from(channel) + chance.within(16.0)) as u8)
}
