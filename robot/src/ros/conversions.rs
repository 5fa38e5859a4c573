//! The robot's messages as ROS's.

use nuclear_ros::Time;
use nuclear_ros::msg::{builtin_interfaces, std_msgs};

use super::msg;
use crate::vision::{Ball, Balls, Frame};

/// The name that ROS gives a camera's frame with x to the right, y down and z ahead.
const CAMERA_FRAME: &str = "camera_optical_frame";

impl From<&Balls> for msg::Balls {
    fn from(found: &Balls) -> Self {
        Self {
            header: camera_header(&found.frame),
            balls: found.balls.iter().map(msg::Ball::from).collect(),
        }
    }
}

impl From<&Ball> for msg::Ball {
    fn from(ball: &Ball) -> Self {
        Self {
            x: ball.seen.centre.x,
            y: ball.seen.centre.y,
            radius: ball.seen.radius,
            confidence: ball.confidence,
        }
    }
}

/// An image and what was found in it have equal headers, which is how subscribers pair them.
pub(super) fn camera_header(frame: &Frame) -> std_msgs::Header {
    header(frame.taken, CAMERA_FRAME)
}

pub(super) fn header(time: Time, frame_id: &str) -> std_msgs::Header {
    std_msgs::Header {
        stamp: stamp(time),
        frame_id: frame_id.to_owned(),
    }
}

/// A ROS stamp runs from 1970 to 2038. A time outside that becomes the nearer end.
fn stamp(time: Time) -> builtin_interfaces::Time {
    const SECOND: i64 = 1_000_000_000;
    const LAST: i64 = (i32::MAX as i64 + 1) * SECOND - 1;
    let nanos = time.as_nanos().clamp(0, LAST);
    builtin_interfaces::Time {
        sec: (nanos / SECOND) as i32,
        nanosec: (nanos % SECOND) as u32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_keeps_its_nanoseconds_and_never_wraps() {
        for (nanos, expected) in [
            (3_000_000_007, (3, 7)),
            (-1, (0, 0)),
            (i64::MAX, (i32::MAX, 999_999_999)),
        ] {
            let stamp = stamp(Time::from_nanos(nanos));
            assert_eq!((stamp.sec, stamp.nanosec), expected);
        }
    }
}
