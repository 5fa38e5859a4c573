//! The plant's counters at one moment.

use std::collections::HashMap;
use std::time::Instant;

use nuclear_ros_core::statistics::ReactionStatistics;
use nuclear_ros_core::{PlantHandle, Time};

use super::{Inboxes, MessageId};

pub(crate) struct Reading {
    pub(crate) real_time: Instant,
    /// On the plant's timers, which never jump.
    pub(crate) time: Time,
    pub(crate) reactions: Vec<ReactionStatistics>,
    pub(crate) messages: HashMap<MessageId, u64>,
}

impl Reading {
    pub(super) fn of(plant: &PlantHandle, inboxes: &Inboxes) -> Self {
        let counts = inboxes.0.iter().map(|(id, inbox)| (*id, inbox.count()));
        Self {
            real_time: Instant::now(),
            time: plant.clock().timer_time(),
            reactions: plant.statistics(),
            messages: counts.collect(),
        }
    }
}
