//! Between ROS's time stamps and the plant's.

use nuclear_ros_core::Time;

use crate::msg::builtin_interfaces;

const NANOS_PER_SECOND: i64 = 1_000_000_000;

impl From<builtin_interfaces::Time> for Time {
    fn from(stamp: builtin_interfaces::Time) -> Self {
        Self::from_nanos(i64::from(stamp.sec) * NANOS_PER_SECOND + i64::from(stamp.nanosec))
    }
}

/// Saturates, as ROS counts seconds in 32 bits, which last until 2038.
impl From<Time> for builtin_interfaces::Time {
    fn from(time: Time) -> Self {
        let earliest = i64::from(i32::MIN) * NANOS_PER_SECOND;
        let nanos = time.as_nanos().clamp(earliest, -earliest - 1);
        Self {
            sec: nanos.div_euclid(NANOS_PER_SECOND) as i32,
            nanosec: nanos.rem_euclid(NANOS_PER_SECOND) as u32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stamp(nanos: i64) -> (i32, u32) {
        let builtin_interfaces::Time { sec, nanosec } = Time::from_nanos(nanos).into();
        (sec, nanosec)
    }

    #[test]
    fn nanoseconds_count_forwards_on_both_sides_of_the_epoch() {
        for (nanos, sec, nanosec) in [
            (1_700_000_000, 1, 700_000_000),
            (-1_700_000_000, -2, 300_000_000),
        ] {
            assert_eq!(stamp(nanos), (sec, nanosec));
            assert_eq!(
                Time::from(builtin_interfaces::Time { sec, nanosec }).as_nanos(),
                nanos
            );
        }
    }

    #[test]
    fn a_time_that_ros_cannot_hold_saturates() {
        assert_eq!(stamp(i64::MAX), (i32::MAX, 999_999_999));
        assert_eq!(stamp(i64::MIN), (i32::MIN, 0));
    }
}
