//! Pairs effects with their causes.
//!
//! An arrow starts on its cause's thread, which is known only when the cause has ended. An effect
//! may end before that, or long after.

use std::collections::BTreeMap;
use std::time::Instant;

use nuclear_ros_core::statistics::TaskId;

/// How many ended tasks are remembered, and how many arrows may wait for theirs.
const MEMORY: usize = 1 << 16;

/// The effect's side of an arrow.
#[derive(Clone, Copy)]
pub(super) struct Effect {
    pub(super) created: Instant,
    pub(super) started: Instant,
    pub(super) thread: u32,
}

#[derive(Default)]
pub(super) struct Arrows {
    threads: BTreeMap<TaskId, u32>,
    /// By cause, then effect. `None` is only the start of a range.
    waiting: BTreeMap<(TaskId, Option<TaskId>), Effect>,
    pub(super) lost: u64,
}

impl Arrows {
    /// Notes a task that ran, and returns the arrows that this completes, each with the thread that
    /// it starts on.
    pub(super) fn complete(
        &mut self,
        task: TaskId,
        cause: Option<TaskId>,
        effect: Effect,
    ) -> Vec<(u32, Effect)> {
        let own = (task, None)..;
        let early = self.waiting.range(own).map(|(key, _)| *key);
        let early = Vec::from_iter(early.take_while(|(cause, _)| *cause == task));
        let early = early.iter().filter_map(|key| self.waiting.remove(key));
        let mut arrows = Vec::from_iter(early.map(|early| (effect.thread, early)));

        if let Some(cause) = cause {
            match self.threads.get(&cause) {
                Some(thread) => arrows.push((*thread, effect)),
                None => _ = self.waiting.insert((cause, Some(task)), effect),
            }
        }
        self.threads.insert(task, effect.thread);
        if self.threads.len() > MEMORY {
            self.threads.pop_first();
        }
        if self.waiting.len() > MEMORY {
            self.waiting.pop_first();
            self.lost += 1;
        }
        arrows
    }
}
