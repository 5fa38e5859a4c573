//! A YUYV picture, on which convex shapes are drawn row by row with smooth edges.

use std::ops::Range;

use glam::Vec4;

/// Two pixels side by side: the left one's luma, U, the right one's luma, and V.
pub(super) type Pair = [u8; 4];

/// The heights within a row at which an outline is sampled.
const SAMPLES: Vec4 = Vec4::new(0.125, 0.375, 0.625, 0.875);

/// A convex part of the picture, in pixels.
pub(super) trait Outline {
    /// It lies within these heights.
    fn heights(&self) -> Range<f32>;

    /// Its left and right ends at four heights. Where it is absent, the left is not the lesser.
    fn ends(&self, heights: Vec4) -> [Vec4; 2];
}

/// What an outline is filled with.
pub(super) trait Paint {
    /// Covers a run of pairs, of which the first is number `first` in its row.
    fn apply(&mut self, row: usize, first: usize, pairs: &mut [Pair]);
}

impl Paint for Pair {
    fn apply(&mut self, _: usize, _: usize, pairs: &mut [Pair]) {
        pairs.fill(*self);
    }
}

/// A colour through which what is behind still shows.
#[derive(Clone, Copy)]
pub(super) struct Wash {
    pub(super) colour: Pair,
    /// From 0 to 1.
    pub(super) opacity: f32,
}

impl Paint for Wash {
    fn apply(&mut self, _: usize, _: usize, pairs: &mut [Pair]) {
        let share = (self.opacity * 256.0) as u16;
        for pair in pairs {
            *pair = mix(*pair, self.colour, [share; 4]);
        }
    }
}

pub(super) struct Canvas {
    pairs: Vec<Pair>,
    pairs_in_row: usize,
    /// Nothing is drawn below these.
    pub(super) rows: usize,
}

impl Canvas {
    pub(super) fn new([width, height]: [usize; 2], colour: Pair) -> Self {
        Self {
            pairs: vec![colour; width / 2 * height],
            pairs_in_row: width / 2,
            rows: height,
        }
    }

    pub(super) fn draw(&mut self, outline: &impl Outline, mut paint: impl Paint) {
        let Range { start, end } = outline.heights();
        let width = Vec4::splat(2.0 * self.pairs_in_row as f32);
        // The casts round down, and stop at zero.
        for row in start as usize..self.rows.min((end + 1.0) as usize) {
            let [left, right] = outline.ends(SAMPLES + row as f32);
            let (left, right) = (left.max(Vec4::ZERO), right.min(width));
            let is_present = left.cmplt(right);
            if !is_present.any() {
                continue;
            }
            let left = Vec4::select(is_present, left, width);
            let right = Vec4::select(is_present, right, Vec4::ZERO);
            let before = |x: f32| usize::from(nearest(0.5 * x - 0.499));
            let after = |x: f32| usize::from(nearest(0.5 * x + 0.499));
            let touched = before(left.min_element())..after(right.max_element());
            let mut covered = after(left.max_element())..before(right.min_element());

            let pairs = &mut self.pairs[row * self.pairs_in_row..][..self.pairs_in_row];
            match covered.is_empty() {
                true => covered = touched.end..touched.end,
                false => paint.apply(row, covered.start, &mut pairs[covered.clone()]),
            }
            for edge in [touched.start..covered.start, covered.end..touched.end] {
                for (pair, index) in pairs[edge.clone()].iter_mut().zip(edge) {
                    let mut painted = [*pair];
                    paint.apply(row, index, &mut painted);
                    *pair = mix(*pair, painted[0], coverage(index, left, right));
                }
            }
        }
    }

    /// The first of the rows at the bottom that an outline covers from side to side.
    pub(super) fn covered_from(&self, outline: &impl Outline) -> usize {
        let width = 2.0 * self.pairs_in_row as f32;
        let is_covered = |row: &usize| {
            let [left, right] = outline.ends(SAMPLES + *row as f32);
            left.max_element() <= 0.0 && right.min_element() >= width
        };
        self.rows - (0..self.rows).rev().take_while(is_covered).count()
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        self.pairs.into_flattened()
    }
}

/// Rounds a value from −0.5 to 65535. From 2²³ on, the low bits of a float count whole numbers, and
/// reading them is much quicker than `round` or a cast.
#[inline]
pub(super) fn nearest(value: f32) -> u16 {
    (value + 1.5 * (1 << 23) as f32).to_bits() as u16
}

/// How much of each byte of a pair lies between the ends, in 256ths.
#[inline]
fn coverage(pair: usize, left: Vec4, right: Vec4) -> [u16; 4] {
    let pixel = |x: f32| {
        let inside = right.min(Vec4::splat(x + 1.0)) - left.max(Vec4::splat(x));
        nearest(inside.max(Vec4::ZERO).element_sum() * 64.0)
    };
    let x = 2.0 * pair as u32 as f32;
    let (first, second) = (pixel(x), pixel(x + 1.0));
    let both = (first + second) / 2;
    [first, both, second, both]
}

/// Goes from `old` to `new` by a share in 256ths for each byte.
#[inline]
fn mix(old: Pair, new: Pair, shares: [u16; 4]) -> Pair {
    std::array::from_fn(|byte| {
        let (old, new, share) = (u16::from(old[byte]), u16::from(new[byte]), shares[byte]);
        ((old * (256 - share) + new * share + 128) >> 8) as u8
    })
}
