use nuclear_ros_core::{Priority, Source};

use crate::Qos;

/// The name and settings of one export or import. Where the defaults do, a plain name will.
///
/// ```
/// use nuclear_ros::Priority;
/// use nuclear_ros::bridge::{Qos, Topic};
///
/// let image = Topic::new("left/image_raw").qos(Qos::best_effort(1)).source("left");
/// let stop = Topic::new("~/emergency_stop").priority(Priority::High);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Topic {
    pub(crate) name: String,
    pub(crate) qos: Qos,
    pub(crate) priority: Option<Priority>,
    pub(crate) source: Option<Source>,
}

impl Topic {
    /// The topic `name`: relative to the node's namespace, `/absolute` or `~/private`. Remapping
    /// rules apply to it.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            qos: Qos::default(),
            priority: None,
            source: None,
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
