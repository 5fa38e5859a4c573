//! From a camera's frames to the ball, goal posts, field lines and obstacles.
//!
//! Each stage is a pure function, and each result carries the [`Frame`] that it came from:
//!
//! ```
//! use darwin_field::Dimensions;
//! use darwin_vision::{self as vision, BallSettings, Circle, LookUpTable, Palette, Scene};
//!
//! let ball = Circle::new(200.0, 150.0, 20.0);
//! let image = Scene::field(320, 240, 60).ball(ball, Scene::ORANGE).into_image();
//!
//! let classified = vision::classify(&image, &LookUpTable::new(&Palette::default()));
//! let view = vision::find_field(&classified);
//! let found = vision::find_balls(&view, &BallSettings::default(), &Dimensions::default());
//!
//! assert!(found.balls[0].outline.centre.distance(ball.centre) < 1.0);
//! ```
//!
//! A frame that has a [`Viewpoint`] also gives [`Sighting`]s, which say where things are on the ground.

#![forbid(unsafe_code)]

mod ball;
mod boundary;
mod camera_info;
mod classification;
mod colour;
mod files;
mod geometry;
mod grid;
mod image;
mod labels;
mod lens;
mod light;
mod lines;
mod obstacles;
mod perspective;
mod posts;
mod scene;
mod sighting;
mod table;
mod venue;

pub use self::ball::{Ball, BallSettings, Balls, find_balls};
pub use self::boundary::{Boundary, FieldView, find_field};
pub use self::camera_info::CameraInfo;
pub use self::classification::{ClassifiedImage, classify};
pub use self::colour::{Colour, Palette};
pub use self::files::{
    FolderError, FrameError, decode_rgb, is_named_like_a_frame, list_frames, read_frame,
};
pub use self::geometry::Circle;
pub use self::image::{Encoding, Frame, Image, Rgb};
pub use self::labels::{Label, LabelError, read_labels};
pub use self::lens::Lens;
pub use self::light::adapt_to_light;
pub use self::lines::{FieldLines, LinePoint, LineSettings, find_lines};
pub use self::obstacles::{Obstacle, ObstacleSettings, Obstacles, find_obstacles};
pub use self::posts::{GoalPost, GoalPosts, find_posts};
pub use self::scene::Scene;
pub use self::sighting::{Sighting, Viewpoint};
pub use self::table::LookUpTable;
pub use self::venue::{VenueError, learn_palette};
/// A place in an image, in pixels from its top left corner.
pub use glam::Vec2;
