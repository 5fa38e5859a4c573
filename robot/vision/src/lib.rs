//! From a camera's frames to the ball, goal posts, field lines and obstacles.
//!
//! Each stage is a pure function, and each result carries the [`Frame`] that it came from:
//!
//! ```
//! use darwin_vision::{self as vision, BallSettings, Circle, LookUpTable, Palette, Scene};
//!
//! let ball = Circle::new(200.0, 150.0, 20.0);
//! let image = Scene::field(320, 240, 60).ball(ball, Scene::ORANGE).into_image();
//!
//! let classified = vision::classify(&image, &LookUpTable::new(&Palette::default()));
//! let view = vision::find_field(&classified);
//! let found = vision::find_balls(&view, &BallSettings::default());
//!
//! assert!(found.balls[0].outline.centre.distance(ball.centre) < 1.0);
//! ```
//!
//! A frame that has a [`Viewpoint`] also gives [`Sighting`]s, which say where things are on the ground.

#![forbid(unsafe_code)]

mod ball;
mod boundary;
mod classification;
mod colour;
mod files;
mod geometry;
mod image;
mod lens;
mod lines;
mod obstacles;
mod posts;
mod scene;
mod sighting;

pub use self::ball::{Ball, BallSettings, Balls, find_balls};
pub use self::boundary::{Boundary, FieldView, find_field};
pub use self::classification::{ClassifiedImage, classify};
pub use self::colour::{Colour, LookUpTable, Palette};
pub use self::files::{
    FolderError, FrameError, decode_rgb, is_named_like_a_frame, list_frames, read_frame,
};
pub use self::geometry::Circle;
pub use self::image::{Encoding, Frame, Image, Rgb};
pub use self::lens::Lens;
pub use self::lines::{FieldLines, LinePoint};
pub use self::obstacles::{Obstacle, Obstacles};
pub use self::posts::{GoalPost, GoalPosts};
pub use self::scene::Scene;
pub use self::sighting::{Sighting, Viewpoint};
/// A place in an image, in pixels from its top left corner.
pub use glam::Vec2;

/// Reads a file of `robot/config` that is compiled in, so that each default is written once.
fn defaults<T: serde::de::DeserializeOwned + Clone>(yaml: &str) -> T {
    let values: nuclear_ros::Configuration<T> = yaml.parse().expect("the defaults are valid");
    T::clone(&values)
}
