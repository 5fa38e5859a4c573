//! The reactors that run the functions of [`darwin_vision`], and the messages that they pass.

mod reactors;

pub use darwin_vision::*;

pub use self::reactors::{BallDetector, Classifier, FieldFinder};
