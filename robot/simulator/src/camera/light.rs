//! The hall's lamps, and the colour that they give a surface.

use glam::Vec3A;

use super::canvas::{Pair, nearest};

/// A surface's red, green and blue, as the camera sees them in full light at a level of 1.
pub(super) type Rgb = [u8; 3];

/// Towards the brightest part of the ceiling.
pub(super) const LAMPS: Vec3A = Vec3A::new(-0.28, 0.36, 0.89);

#[derive(Clone, Copy)]
pub(super) struct Light {
    pub(super) level: f32,
}

impl Light {
    /// The colour of a matt surface that faces `normal`.
    pub(super) fn on(self, colour: Rgb, normal: Vec3A) -> Pair {
        self.seen(channels(colour), Self::share(normal))
    }

    /// How much of the full light a surface gets. Even the underside has some, from the floor.
    #[inline]
    pub(super) fn share(normal: Vec3A) -> f32 {
        0.6 + 0.4 * normal.dot(LAMPS)
    }

    /// What the sensor makes of a colour in a share of the light. Its gamma is 2, and each channel
    /// saturates by itself, so too much light changes hues. The result is BT.601's, from 16 to 235.
    #[inline]
    pub(super) fn seen(self, colour: Vec3A, share: f32) -> Pair {
        let rgb = (colour * (self.level * share).sqrt()).min(Vec3A::splat(255.0));
        let yuv = Vec3A::new(0.2568, -0.1482, 0.4392) * rgb.x
            + Vec3A::new(0.5041, -0.2910, -0.3678) * rgb.y
            + Vec3A::new(0.0979, 0.4392, -0.0714) * rgb.z
            + Vec3A::new(16.0, 128.0, 128.0);
        [yuv.x, yuv.y, yuv.x, yuv.z].map(|byte| nearest(byte) as u8)
    }
}

pub(super) fn channels(colour: Rgb) -> Vec3A {
    colour.map(f32::from).into()
}
