//! From camera frames to balls.
//!
//! [`Image`] → [`Classifier`] → [`ClassifiedImage`] → [`FieldFinder`] → [`FieldView`] →
//! [`BallDetector`] → [`Balls`]
//!
//! Each reactor wraps a pure function, and each result carries the frame that it came from:
//!
//! ```
//! use darwin::camera::Scene;
//! use darwin::vision::{self, BallSettings, Circle, LookUpTable, Palette};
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

mod ball;
mod boundary;
mod classification;
mod colour;
mod geometry;
mod image;
mod reactors;

pub use self::ball::{Ball, BallSettings, Balls, find_balls};
pub use self::boundary::{Boundary, FieldView, find_field};
pub use self::classification::{ClassifiedImage, classify};
pub use self::colour::{Colour, LookUpTable, Palette};
pub use self::geometry::Circle;
pub use self::image::{Frame, Image, Rgb};
pub use self::reactors::{BallDetector, Classifier, FieldFinder};
