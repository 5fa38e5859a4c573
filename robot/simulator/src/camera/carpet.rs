//! The carpet's pile, mottling and stains.

use glam::{Vec2, Vec3A, Vec3Swizzles};

use super::canvas::{Paint, Pair};
use super::light::{Light, Rgb, channels};
use super::view::View;
use crate::chance::Chance;

/// The texture repeats after this many texels each way.
const TILE: usize = 256;
const TEXELS_IN_METRE: f32 = 500.0;
/// How far each octave moves the tone, from the finest. A tone of 128 is the plain colour.
const OCTAVES: [f32; 7] = [13.0, 10.0, 6.0, 4.5, 3.5, 3.0, 2.5];
/// Wear and uneven lighting are the coarse octaves again, this much larger and stronger.
const STAINS: (f32, f32) = (30.0, 2.0);
/// Within a run of this many pairs, perspective is taken to be linear.
const RUN: usize = 32;

type Texture = [i8; TILE * TILE];

/// The texture with all its octaves, then without the finest, and so on.
pub(super) struct Carpet(Vec<Box<Texture>>);

impl Carpet {
    pub(super) fn new(chance: &mut Chance) -> Self {
        let mut sum = vec![0.0; TILE * TILE];
        let levels = OCTAVES.iter().enumerate().rev().map(|(octave, &strength)| {
            add_octave(&mut sum, 1 << octave, strength, chance);
            let texels: Box<[i8]> = sum.iter().map(|tone| tone.round() as i8).collect();
            texels.try_into().expect("the sum is one tile")
        });
        let mut levels: Vec<_> = levels.collect();
        levels.reverse();
        Self(levels)
    }

    pub(super) fn paint<'a>(
        &'a self,
        view: &'a View,
        width: usize,
        light: Light,
        colour: Rgb,
    ) -> impl Paint {
        let tones = std::array::from_fn(|tone| {
            // Worn pile is paler and yellower.
            let wear = tone as f32 / 128.0 - 1.0;
            let colour = channels(colour) * (1.0 + wear * Vec3A::new(1.4, 1.0, 0.9));
            light.seen(colour.max(Vec3A::ZERO), Light::share(Vec3A::Z))
        });
        Pile {
            carpet: self,
            view,
            tones,
            line: vec![[0; 4]; width / 2],
            line_of: None,
        }
    }
}

/// Adds noise that is smooth over `cell` texels.
fn add_octave(sum: &mut [f32], cell: usize, strength: f32, chance: &mut Chance) {
    let cells = TILE / cell;
    let knots: Vec<_> = (0..cells * cells)
        .map(|_| chance.within(strength))
        .collect();
    let blend = |at: usize, knot: &dyn Fn(usize) -> f32| {
        let (from, to) = (knot(at / cell), knot((at / cell + 1) % cells));
        from + (to - from) * (at % cell) as f32 / cell as f32
    };
    for (y, row) in sum.chunks_mut(TILE).enumerate() {
        let line: Vec<_> = (0..cells)
            .map(|x| blend(y, &|y| knots[y * cells + x]))
            .collect();
        for (x, tone) in row.iter_mut().enumerate() {
            *tone += blend(x, &|x| line[x]);
        }
    }
}

struct Pile<'a> {
    carpet: &'a Carpet,
    view: &'a View,
    tones: [Pair; 256],
    /// Two rows share one line of texture, as two columns do, which halves the work.
    line: Vec<Pair>,
    line_of: Option<usize>,
}

/// Where a ray meets the floor.
#[derive(Clone, Copy)]
struct Spot {
    /// In texels, with 8 bits after the point.
    place: [i32; 2],
    /// The tone there without the texture, with 8 bits after the point.
    tone: i32,
    /// The first octave that is not lost within a pixel.
    level: usize,
}

impl Pile<'_> {
    #[inline]
    fn spot(&self, ray: Vec3A) -> Spot {
        let slope = (-ray.z).max(1e-2);
        let depth = self.view.eye.z / slope;
        let texels = (self.view.eye + ray * depth).xy() * TEXELS_IN_METRE;
        let fixed = |texels: Vec2| (texels * 256.0).to_array().map(|it| it as i32);
        let stain = texel(&self.carpet.0[4], fixed(texels / STAINS.0));
        // A pixel's patch of floor is longer than it is wide, and this lies between the two.
        let footprint = depth * TEXELS_IN_METRE * self.view.pixel_angle / slope.sqrt();
        Spot {
            place: fixed(texels),
            tone: (128 << 8) + stain * (256.0 * STAINS.1) as i32,
            level: ((footprint as u32 | 1).ilog2() as usize).min(OCTAVES.len() - 1),
        }
    }

    fn weave(&self, height: f32, pairs: &mut [Pair]) {
        let stride = self.view.to_ray.x_axis * (2 * RUN) as f32;
        let mut ray = self.view.ray(1.0, height);
        let mut to = self.spot(ray);
        for run in pairs.chunks_mut(RUN) {
            ray += stride;
            let mut at = std::mem::replace(&mut to, self.spot(ray));
            let step = |from: i32, to: i32| to.wrapping_sub(from) / RUN as i32;
            let steps = [0, 1].map(|axis| step(at.place[axis], to.place[axis]));
            let (fade, texture) = (step(at.tone, to.tone), &*self.carpet.0[at.level]);
            for pair in run {
                *pair = self.tones[usize::from(((at.tone >> 8) + texel(texture, at.place)) as u8)];
                at.place = [0, 1].map(|axis| at.place[axis].wrapping_add(steps[axis]));
                at.tone += fade;
            }
        }
    }
}

impl Paint for Pile<'_> {
    fn apply(&mut self, row: usize, first: usize, pairs: &mut [Pair]) {
        if self.line_of.replace(row / 2) != Some(row / 2) {
            let mut line = std::mem::take(&mut self.line);
            self.weave((row | 1) as f32, &mut line);
            self.line = line;
        }
        pairs.copy_from_slice(&self.line[first..][..pairs.len()]);
    }
}

#[inline]
fn texel(texture: &Texture, [x, y]: [i32; 2]) -> i32 {
    texture[(x >> 8 & 0xff | y & 0xff00) as usize].into()
}
