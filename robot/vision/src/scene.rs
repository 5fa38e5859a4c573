//! Painted frames of a soccer field, in which the truth is known.

use std::ops::Range;

use glam::{Vec2, Vec3};

use crate::{Circle, Image, Rgb};

/// A picture being painted, from the back to the front.
#[derive(Clone)]
pub struct Scene {
    width: usize,
    height: usize,
    pixels: Vec<Rgb>,
}

impl Scene {
    /// The usual ball of a Darwin-OP.
    pub const ORANGE: Rgb = [255, 110, 20];
    /// The usual ball of the Middle Size League.
    pub const YELLOW: Rgb = [235, 215, 60];
    /// A robot's body.
    pub const BLACK: Rgb = [25, 25, 30];
    /// The field.
    pub const GREEN: Rgb = [45, 135, 60];
    const WHITE: Rgb = [230, 230, 230];
    const GREY: Rgb = [120, 122, 130];

    /// A wall, and from row `horizon` down a carpet with a line and a centre circle.
    pub fn field(width: usize, height: usize, horizon: usize) -> Self {
        let colour = |x: usize, y: usize| {
            let Some(depth) = y.checked_sub(horizon) else {
                return Self::GREY;
            };
            // From -0.5 to 0.5 across, and from 0 at the horizon to 1 at the bottom.
            let point = Vec2::new(
                x as f32 / width as f32 - 0.5,
                depth as f32 / (height - horizon) as f32,
            );
            let on_line = (point.y - 0.35).abs() < 0.008;
            let on_circle = (((point - Vec2::new(0.0, 0.4)) / Vec2::new(0.3, 0.2)).length() - 1.0)
                .abs()
                < 0.035;
            if on_line || on_circle {
                Self::WHITE
            } else {
                Self::GREEN
            }
        };
        let pixels = (0..height)
            .flat_map(|y| (0..width).map(move |x| colour(x, y)))
            .collect();
        Self {
            width,
            height,
            pixels,
        }
    }

    /// Adds a ball that is lit from above.
    pub fn ball(self, ball: Circle, colour: Rgb) -> Self {
        let light = Vec3::new(0.0, -0.8, 0.6);
        let (min, max) = (ball.centre - ball.radius, ball.centre + ball.radius + 1.0);
        self.paint(
            min.x as usize..max.x as usize,
            min.y as usize..max.y as usize,
            |point| {
                let offset = (point - ball.centre) / ball.radius;
                (offset.length() <= 1.0).then(|| {
                    let normal = offset.extend((1.0 - offset.length_squared()).max(0.0).sqrt());
                    let lit = 0.55 + 0.45 * normal.dot(light).max(0.0);
                    colour.map(|channel| (f32::from(channel) * lit) as u8)
                })
            },
        )
    }

    /// Adds a flat rectangle.
    pub fn block(self, columns: Range<usize>, rows: Range<usize>, colour: Rgb) -> Self {
        self.paint(columns, rows, |_| Some(colour))
    }

    /// Adds a sensor's noise, of up to `amplitude` either way in each channel.
    pub fn noise(mut self, amplitude: i8, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        for channel in self.pixels.as_flattened_mut() {
            *channel = channel.saturating_add_signed(random.i8(-amplitude..=amplitude));
        }
        self
    }

    /// The finished frame.
    pub fn into_image(self) -> Image {
        Image::from_rgb(self.width, self.height, self.pixels.into_flattened())
    }

    fn paint(
        mut self,
        columns: Range<usize>,
        rows: Range<usize>,
        colour_at: impl Fn(Vec2) -> Option<Rgb>,
    ) -> Self {
        for y in rows.start..rows.end.min(self.height) {
            for x in columns.start..columns.end.min(self.width) {
                if let Some(colour) = colour_at(Vec2::new(x as f32, y as f32) + 0.5) {
                    self.pixels[y * self.width + x] = colour;
                }
            }
        }
        self
    }
}
