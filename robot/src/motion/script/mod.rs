//! Movements that are written down as a list of poses.
//!
//! A [`Script`] comes from the frames of a YAML file or from a page of the maker's [`MotionFile`],
//! and a [`Player`] turns it into servo goals.

mod names;
mod player;
mod stock;
mod written;

use std::f32::consts::TAU;
use std::sync::Arc;

use darwin_body::{Joints, STANCE};

pub use player::Player;
pub use stock::{MotionFile, StockError};
pub use written::{Source, Twin};

/// Poses to move through, one after another. It is cheap to clone, and the default has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script(Arc<[Keyframe]>);

/// One pose of a [`Script`], and how to get there. A joint with `None` keeps what it had.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keyframe {
    /// In radians.
    pub angles: Joints<Option<f32>>,
    /// From the start of the move. The maker's gain is 1, and 0 switches the motor off.
    pub stiffness: Joints<Option<f32>>,
    /// The seconds that the move takes, at least.
    pub seconds: f32,
    /// The move takes longer if a joint would average more than this, in radians a second.
    pub speed: Option<f32>,
    /// The seconds to stay in the pose.
    pub pause: f32,
}

/// Why keyframes make no [`Script`].
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BadLength {
    /// There are this many, which is none or too many.
    #[error("must have from 1 to {most} frames, found {0}", most = Script::MOST_FRAMES)]
    Frames(usize),
    /// They can take this many seconds, which is too long.
    #[error("must take at most {most} s, found {0:.1}", most = Script::MOST_SECONDS)]
    Seconds(f32),
}

impl Script {
    /// How many keyframes a script may have.
    pub const MOST_FRAMES: usize = 256;
    /// How long a script may take. A keyframe with a speed counts as a whole turn at that speed.
    pub const MOST_SECONDS: f32 = 120.0;

    /// A script of these keyframes, if they are within the limits.
    pub fn new(frames: Vec<Keyframe>) -> Result<Self, BadLength> {
        if !(1..=Self::MOST_FRAMES).contains(&frames.len()) {
            return Err(BadLength::Frames(frames.len()));
        }
        let longest = |frame: &Keyframe| frame.seconds_for(TAU) + frame.pause;
        match frames.iter().map(longest).sum() {
            0.0..=Self::MOST_SECONDS => Ok(Self(frames.into())),
            seconds => Err(BadLength::Seconds(seconds)),
        }
    }

    /// Its keyframes, in order.
    pub fn frames(&self) -> &[Keyframe] {
        &self.0
    }

    /// The same movement with left and right exchanged.
    pub fn mirrored(&self) -> Self {
        Self(self.0.iter().map(Keyframe::mirrored).collect())
    }
}

impl Keyframe {
    /// How long the move takes if no joint turns further than `distance`.
    fn seconds_for(&self, distance: f32) -> f32 {
        self.speed
            .map_or(self.seconds, |speed| self.seconds.max(distance / speed))
    }

    fn mirrored(&self) -> Self {
        let angle = |joint| match self.angles[names::twin(joint)]? {
            // The stance's arms are not quite symmetric, and the walk starts from it either way.
            angle if angle == STANCE[names::twin(joint)] => Some(STANCE[joint]),
            angle => Some(angle * names::mirror_sign(joint)),
        };
        Self {
            angles: Joints::from_fn(angle),
            stiffness: Joints::from_fn(|joint| self.stiffness[names::twin(joint)]),
            ..*self
        }
    }
}
