//! Where the carpet was seen to end, which rules out any pose that puts that inside the lines.
//!
//! A robot that is put down facing out of the field sees no landmark that could refute its pose.

use darwin_body::Point;
use darwin_body::frame::Odometry;
use darwin_field::frame::Field;
use darwin_field::{Dimensions, Pose};
use nuclear_ros::Time;

use crate::localisation::seconds_between;

/// It counts once this many more frames have been against the pose than not: a robot may walk past.
const FRAMES: u8 = 10;

/// Three points at which one frame shows the carpet to end.
pub(in crate::localisation) type CarpetEnd = [Point<Odometry>; 3];

#[derive(Default)]
pub(super) struct Carpet {
    frames_against: u8,
    /// The last end that counted, and when it was seen.
    end: Option<(CarpetEnd, Time)>,
}

impl Carpet {
    /// Takes one frame, and says whether `pose` has now been shown to be wrong.
    pub(super) fn see(
        &mut self,
        end: Option<CarpetEnd>,
        now: Time,
        pose: Pose<Odometry, Field>,
        field: &Dimensions,
    ) -> bool {
        let Some(end) = end.filter(|end| is_inside(end, pose, field)) else {
            self.frames_against = self.frames_against.saturating_sub(1);
            return false;
        };
        self.frames_against = (self.frames_against + 1) % FRAMES;
        let counts = self.frames_against == 0;
        if counts {
            self.end = Some((end, now));
        }
        counts
    }

    /// Forgets an end that has not been seen for `span` seconds.
    pub(super) fn fade(&mut self, now: Time, span: f32) {
        self.end
            .take_if(|(_, at)| seconds_between(*at, now) >= span);
    }

    pub(super) fn allows(&self, pose: Pose<Odometry, Field>, field: &Dimensions) -> bool {
        self.end
            .is_none_or(|(end, _)| !is_inside(&end, pose, field))
    }
}

fn is_inside(end: &CarpetEnd, pose: Pose<Odometry, Field>, field: &Dimensions) -> bool {
    end.iter().all(|&point| field.contains(pose * point, 0.0))
}
