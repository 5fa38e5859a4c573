use std::ops::RangeInclusive;
use std::time::Duration;

use nuclear_ros_core::{Priority, Source};

use crate::Qos;

/// The name and settings of one export or import. Where the defaults do, a plain name will. All but
/// the source can be [changed without recompiling](crate::Bridge::configuration).
///
/// ```
/// use nuclear_ros::Priority;
/// use nuclear_ros::bridge::{Qos, Topic};
///
/// let image = Topic::new("left/image_raw").qos(Qos::best_effort(1)).source("left");
/// let stop = Topic::new("~/emergency_stop").priority(Priority::High);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Topic {
    pub(crate) name: String,
    pub(crate) qos: Qos,
    pub(crate) priority: Option<Priority>,
    pub(crate) source: Option<Source>,
    pub(crate) enabled: bool,
    /// Zero means no limit.
    pub(crate) max_rate: f64,
}

impl Topic {
    /// The maximum rates that can be set, in hertz.
    pub(crate) const RATES: RangeInclusive<f64> = 1e-6..=1e6;

    /// The topic `name`: relative to the node's namespace, `/absolute` or `~/private`. Remapping
    /// rules apply to it.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            qos: Qos::default(),
            priority: None,
            source: None,
            enabled: true,
            max_rate: 0.0,
        }
    }

    /// Sets the quality of service. Its depth also bounds how many messages wait for conversion.
    pub fn qos(mut self, qos: Qos) -> Self {
        self.qos = qos;
        self
    }

    /// Converts the messages in the plant's own pools, as any reaction of this priority would run,
    /// rather than in [the bridge's pool](crate::Bridge::POOL).
    ///
    /// An export then follows its emitter on the same thread, with no wake-up. That suits small,
    /// urgent messages: while a conversion runs, its worker does nothing else.
    pub fn priority(mut self, priority: Priority) -> Self {
        self.priority = Some(priority);
        self
    }

    /// Makes an import's messages come from `source`, or an export skip those of other sources.
    /// This is how two topics of one type are told apart.
    pub fn source(mut self, source: impl Into<Source>) -> Self {
        self.source = Some(source.into());
        self
    }

    /// Mirrors at most `hertz` messages a second. One that comes early waits for its time, unless a
    /// newer one takes its place, so the last of a burst is never lost. Zero means no limit.
    pub fn max_rate(mut self, hertz: f64) -> Self {
        self.max_rate = hertz;
        self
    }

    /// Leaves the mirror off, with no publisher or subscription, until a file or a parameter turns
    /// it on.
    pub fn disabled(mut self) -> Self {
        self.enabled = false;
        self
    }

    /// The least time between two messages.
    pub(crate) fn period(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.max_rate.recip()).ok()
    }
}

impl From<&str> for Topic {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<String> for Topic {
    fn from(name: String) -> Self {
        Self::new(name)
    }
}
