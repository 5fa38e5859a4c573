//! Seeded randomness.

use nalgebra::Vector3;

/// A stream of random numbers. Each use has its own, so that changing one leaves the others alone.
pub(crate) struct Chance(fastrand::Rng);

/// What a world's seed decides besides its physics.
pub(crate) enum Purpose {
    Pictures = 1,
    LineUp = 2,
}

impl Chance {
    pub(crate) fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub(crate) fn for_purpose(seed: u64, purpose: Purpose) -> Self {
        Self::new(seed ^ (purpose as u64) << 60).fork()
    }

    pub(crate) fn fork(&mut self) -> Self {
        Self(self.0.fork())
    }

    /// Evenly from `-limit` to `limit`.
    pub(crate) fn within(&mut self, limit: f32) -> f32 {
        limit * (2.0 * self.0.f32() - 1.0)
    }

    pub(crate) fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.0.f32()
    }

    /// One of `count` indices, whatever the width of a pointer.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.0.u32(..count as u32) as usize
    }

    pub(crate) fn vector_within(&mut self, limit: f32) -> Vector3<f32> {
        Vector3::from_fn(|_, _| self.within(limit))
    }

    /// Bell-shaped: three even draws from −1 to 1 add up to a variance of one.
    pub(crate) fn bell(&mut self, deviation: f32) -> f32 {
        self.vector_within(deviation).sum()
    }

    /// The same for each axis.
    pub(crate) fn noise(&mut self, deviation: f32) -> Vector3<f32> {
        (0..3).map(|_| self.vector_within(deviation)).sum()
    }
}
