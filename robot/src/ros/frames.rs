//! The names of the robot's frames in ROS.

use std::str::FromStr;
use std::sync::Arc;

/// The field's frame, which all robots share.
pub(super) const MAP: &str = "map";

/// What goes before the name of each of one robot's frames, so that several can share `/tf`.
#[derive(Clone, Debug, Default)]
pub struct FramePrefix(Arc<str>);

impl FramePrefix {
    pub(super) fn name(&self, frame: &str) -> String {
        [&self.0, frame].concat()
    }

    /// Makes an export's function of a conversion that names frames.
    pub(super) fn given_to<M, R>(
        &self,
        convert: fn(&M, &Self) -> R,
    ) -> impl Fn(&M) -> R + use<M, R> {
        let prefix = self.clone();
        move |message| convert(message, &prefix)
    }
}

/// `robot1`, `robot1/` and `/robot1` all give `robot1/base_link`, as rviz's "TF Prefix" expects.
impl FromStr for FramePrefix {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const LONGEST: usize = 128;
        let is_allowed = |it: char| it.is_ascii_alphanumeric() || "_-/".contains(it);
        match text.trim_matches('/') {
            "" => Ok(Self::default()),
            name if name.len() <= LONGEST && name.chars().all(is_allowed) => {
                Ok(Self(format!("{name}/").into()))
            }
            _ => Err("expected at most 128 letters, digits, `_`, `-` and `/`, such as robot1"),
        }
    }
}
