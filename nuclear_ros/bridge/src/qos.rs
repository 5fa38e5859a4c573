use std::fmt;
use std::time::Duration;

/// The quality of service of one export or import.
///
/// The default is that of rclcpp and rclpy, and suits rviz: reliable, volatile, the last 10.
///
/// ```
/// use nuclear_ros::bridge::Qos;
///
/// let laser = Qos::best_effort(5);
/// let robot_description = Qos::reliable(1).latched();
/// assert_eq!(Qos::default(), Qos::reliable(10));
/// ```
///
/// A publisher must offer at least what a subscription asks for: a reliable subscription hears
/// nothing from a best-effort publisher, nor a latched one from a publisher that is not latched.
/// The same goes for a deadline, a lease and manual liveliness. Zenoh alone connects such pairs.
/// Every transport logs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Qos {
    pub(crate) reliable: bool,
    pub(crate) latched: bool,
    pub(crate) depth: usize,
    pub(crate) keep_all: bool,
    pub(crate) deadline: Option<Duration>,
    pub(crate) lifespan: Option<Duration>,
    pub(crate) manual_liveliness: bool,
    pub(crate) lease: Option<Duration>,
}

impl Qos {
    /// The deepest queue that a topic may have.
    pub const MAX_DEPTH: usize = 10_000;

    /// Keeps the last `depth` messages, and sends again those that the network loses.
    pub const fn reliable(depth: usize) -> Self {
        Self {
            reliable: true,
            latched: false,
            depth,
            keep_all: false,
            deadline: None,
            lifespan: None,
            manual_liveliness: false,
            lease: None,
        }
    }

    /// Keeps the last `depth` messages, and sends each once.
    pub const fn best_effort(depth: usize) -> Self {
        Self {
            reliable: false,
            ..Self::reliable(depth)
        }
    }

    /// Hands the kept messages to subscriptions that join later: ROS's *transient local*.
    #[must_use]
    pub const fn latched(self) -> Self {
        Self {
            latched: true,
            ..self
        }
    }

    /// Asks the middleware to wait for a slow reader rather than drop a message. An emit still never
    /// blocks: once 64 MiB wait for that reader, messages are dropped and counted after all. The
    /// depth still bounds what waits for conversion.
    #[must_use]
    pub const fn keep_all(self) -> Self {
        Self {
            keep_all: true,
            ..self
        }
    }

    /// Promises, or asks for, a message at least every `period`. Zero means no deadline, as in ROS.
    #[must_use]
    pub const fn deadline(self, period: Duration) -> Self {
        Self {
            deadline: limit(period),
            ..self
        }
    }

    /// Lets an exported message expire `age` after it was sent. Zero means never, as in ROS.
    #[must_use]
    pub const fn lifespan(self, age: Duration) -> Self {
        Self {
            lifespan: limit(age),
            ..self
        }
    }

    /// Counts the publisher as dead after `lease` with no sign of life. Zero means never, as in ROS.
    #[must_use]
    pub const fn lease(self, lease: Duration) -> Self {
        Self {
            lease: limit(lease),
            ..self
        }
    }

    /// Makes messages the only sign of life that renews the [lease](Self::lease): ROS's *manual by
    /// topic*. Otherwise the middleware renews it for as long as the process runs.
    #[must_use]
    pub const fn manual_liveliness(self) -> Self {
        Self {
            manual_liveliness: true,
            ..self
        }
    }

    /// Whether a publisher that offers this reaches a subscription that asks for `requested`.
    pub(crate) fn satisfies(self, requested: Self) -> bool {
        let or_never = |limit: Option<Duration>| limit.unwrap_or(Duration::MAX);
        self.reliable >= requested.reliable
            && self.latched >= requested.latched
            && self.manual_liveliness >= requested.manual_liveliness
            && or_never(self.deadline) <= or_never(requested.deadline)
            && or_never(self.lease) <= or_never(requested.lease)
    }
}

/// DDS counts seconds in an `i32`, and middlewares spell infinity as that or anything above.
const fn limit(duration: Duration) -> Option<Duration> {
    if duration.is_zero() || duration.as_secs() >= i32::MAX as u64 {
        None
    } else {
        Some(duration)
    }
}

impl Default for Qos {
    fn default() -> Self {
        Self::reliable(10)
    }
}

/// The policies that decide whether two ends match, in ROS's words.
impl fmt::Display for Qos {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reliability = if self.reliable {
            "reliable"
        } else {
            "best effort"
        };
        let durability = if self.latched {
            "transient local"
        } else {
            "volatile"
        };
        write!(formatter, "{reliability}, {durability}")?;
        if let Some(deadline) = self.deadline {
            write!(formatter, ", deadline {deadline:?}")?;
        }
        if self.manual_liveliness {
            write!(formatter, ", manual liveliness")?;
        }
        if let Some(lease) = self.lease {
            write!(formatter, ", lease {lease:?}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_publisher_must_offer_at_least_what_is_asked() {
        let (plain, second) = (Qos::default(), Duration::from_secs(1));
        for (stronger, weaker) in [
            (plain, Qos::best_effort(10)),
            (plain.latched(), plain),
            (plain.manual_liveliness(), plain),
            (plain.deadline(second), plain),
            (plain.deadline(second), plain.deadline(2 * second)),
            (plain.lease(second), plain),
            (plain.lease(second), plain.lease(2 * second)),
        ] {
            assert!(stronger.satisfies(weaker), "{stronger} to {weaker}");
            assert!(!weaker.satisfies(stronger), "{weaker} to {stronger}");
        }
    }

    #[test]
    fn zero_and_endless_durations_set_no_limit() {
        for duration in [Duration::ZERO, Duration::MAX] {
            let qos = Qos::default().deadline(duration).lifespan(duration);
            assert_eq!(qos.lease(duration), Qos::default());
        }
    }
}
