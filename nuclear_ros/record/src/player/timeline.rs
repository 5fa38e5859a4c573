//! Turns a file's times of day into positions, which start at zero and never go back.

use std::time::Duration;

use nuclear_ros_core::Time;

/// A longer step forwards is no pause: a clock was set, another run begins, or the time is damaged.
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);
/// Likewise, a longer step back is no message that was written late.
const LONGEST_DELAY: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(crate) struct Timeline {
    /// The time of day at position zero, as if it had always run as it does now.
    origin: Option<Time>,
    position: Duration,
}

impl Timeline {
    /// The furthest that it has advanced.
    pub(crate) fn position(&self) -> Duration {
        self.position
    }

    /// The time of day at `position`, once any is known.
    pub(crate) fn time_at(&self, position: Duration) -> Option<Time> {
        Some(self.origin? + position)
    }

    /// The position of the next message. One that is late gets that of the one before.
    pub(crate) fn advance(&mut self, time: Time) -> Duration {
        self.position = self.position.max(time - *self.origin.get_or_insert(time));
        self.position
    }

    /// Sets the time of day, and stays at the same position.
    pub(crate) fn jump(&mut self, to: Time) {
        self.origin = Some(to - self.position);
    }

    /// Jumps to the next message's time if that is too far to be a step, and returns whether it was.
    pub(crate) fn jump_if_far(&mut self, to: Time) -> bool {
        let is_far = |&from: &Time| to - from > LONGEST_PAUSE || from - to > LONGEST_DELAY;
        let Some(from) = self.time_at(self.position).filter(is_far) else {
            return false;
        };
        tracing::warn!("the recording's time jumps from {from} s to {to} s: playing on at once");
        self.jump(to);
        true
    }
}
