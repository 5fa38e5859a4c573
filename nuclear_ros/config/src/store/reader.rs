//! One reaction's end of a file.

use super::{FileName, lock};
use crate::tree::Node;
use crate::typed::{Erased, Schema};
use nuclear_ros_core::extend::TriggerHandle;
use std::sync::Mutex;

pub(crate) struct Reader {
    pub(super) file: FileName,
    pub(super) schema: Schema,
    trigger: TriggerHandle,
    /// Apart from the store's lock, so that making a task never waits for the disk.
    slot: Mutex<Slot>,
}

#[derive(Default)]
struct Slot {
    typed: Option<Erased>,
    /// What `typed` was read from.
    merged: Option<Node>,
    is_news: bool,
    is_started: bool,
}

impl Reader {
    pub(crate) fn new(file: FileName, schema: Schema, trigger: TriggerHandle) -> Self {
        let slot = Mutex::default();
        Self {
            file,
            schema,
            trigger,
            slot,
        }
    }

    /// The newest values, for a task.
    pub(crate) fn fetch(&self) -> Option<Erased> {
        let mut slot = lock(&self.slot);
        slot.is_news = false;
        slot.typed.clone()
    }

    /// Keeps the values, unless they were written just as the last ones were.
    pub(super) fn offer(&self, typed: Erased, merged: Node) {
        let mut slot = lock(&self.slot);
        if slot.merged.as_ref() != Some(&merged) {
            (slot.typed, slot.merged, slot.is_news) = (Some(typed), Some(merged), true);
        }
    }

    pub(super) fn start(&self) {
        lock(&self.slot).is_started = true;
    }

    /// Triggers the reaction if no task has had the newest values.
    pub(super) fn deliver(&self) {
        let slot = lock(&self.slot);
        if slot.is_started && slot.is_news {
            drop(slot);
            self.trigger.fire();
        }
    }
}
