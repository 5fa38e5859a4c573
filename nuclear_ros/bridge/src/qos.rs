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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Qos {
    pub(crate) reliable: bool,
    pub(crate) latched: bool,
    pub(crate) depth: usize,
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

    /// Whether a publisher that offers this reaches a subscription that asks for `requested`.
    pub(crate) fn satisfies(self, requested: Self) -> bool {
        self.reliable >= requested.reliable && self.latched >= requested.latched
    }
}

impl Default for Qos {
    fn default() -> Self {
        Self::reliable(10)
    }
}
