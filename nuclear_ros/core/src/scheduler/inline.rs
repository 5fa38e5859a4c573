//! Runs tasks on the thread that caused them.

use super::Scheduler;
use super::task::{Started, Task};
use crate::Inline;
use crate::extend::Outbox;
use crate::reaction::Call;
use crate::sync::atomic::Ordering;

/// Past this nesting a task is queued, so that a cycle of inline emits cannot overflow the stack.
const MAX_DEPTH: u8 = 32;

/// A flag beside the count of visitors: set until the plant starts, and again once it drains.
pub(super) const NO_VISITORS: usize = 1 << (usize::BITS - 1);

impl Scheduler {
    /// Empties `outbox`, running here all tasks that allow it.
    #[inline]
    pub(crate) fn submit_inline(&self, outbox: &mut Outbox) {
        if let [task] = outbox.tasks.as_slice()
            && task.placement().inline != Some(Inline::Never)
            && let Some(task) = outbox.tasks.pop()
        {
            return self.run_or_queue(task);
        }
        self.run_chosen(outbox, |inline| inline != Some(Inline::Never));
    }

    /// If any task in `outbox` always runs inline, queues the others and runs those.
    #[inline]
    pub(crate) fn run_always_inline(&self, outbox: &mut Outbox) {
        let always = |inline| inline == Some(Inline::Always);
        if outbox
            .tasks
            .iter()
            .any(|task| always(task.placement().inline))
        {
            self.run_chosen(outbox, always);
        }
    }

    /// Runs the tasks in `outbox` ahead of anything queued. For use before workers exist.
    pub(crate) fn run_first(&self, outbox: &mut Outbox) {
        for task in std::mem::take(&mut outbox.tasks) {
            let started = self.change(|_, _| task.start_first());
            self.run_started(started, 0);
        }
    }

    #[inline(never)]
    fn run_chosen(&self, outbox: &mut Outbox, is_chosen: impl Fn(Option<Inline>) -> bool) {
        let tasks = std::mem::take(&mut outbox.tasks).into_iter();
        let (chosen, others): (Vec<_>, Vec<_>) =
            tasks.partition(|task| is_chosen(task.placement().inline));

        // The others are queued first, so that workers can start on them meanwhile. But a queued
        // task is not overtaken, so those that compete with a chosen one are queued last.
        let competes = |other: &Task| {
            chosen
                .iter()
                .any(|task| task.placement().competes_with(other.placement()))
        };
        let (last, first): (Vec<_>, Vec<_>) = others.into_iter().partition(competes);
        outbox.tasks.extend(first);
        self.enqueue(outbox, None);
        chosen.into_iter().for_each(|task| self.run_or_queue(task));
        outbox.tasks.extend(last);
        self.enqueue(outbox, None);
    }

    #[inline]
    fn run_or_queue(&self, task: Task) {
        match Call::depth_in(self) {
            Some(depth) if depth < MAX_DEPTH => self.run_started(self.try_start(task), depth + 1),
            Some(_) => self.run_started(Err(task), 0),
            None => self.visit(task),
        }
    }

    /// Runs a task for a thread that is in none, and keeps the plant from stopping meanwhile.
    fn visit(&self, task: Task) {
        let admitted = self.visitors.fetch_add(1, Ordering::Acquire) & NO_VISITORS == 0;
        let started = if admitted {
            self.try_start(task)
        } else {
            Err(task)
        };
        self.run_started(started, 0);
        if self.visitors.fetch_sub(1, Ordering::Release) == NO_VISITORS + 1 {
            self.call_supervisor();
        }
    }

    #[inline]
    fn try_start(&self, task: Task) -> Result<Started, Task> {
        match task.placement().groups.is_empty() {
            true => task.try_start(),
            false => self.change(|_, _| task.try_start()),
        }
    }

    #[inline]
    fn run_started(&self, started: Result<Started, Task>, depth: u8) {
        let mut outbox = Outbox::new();
        match started {
            Ok(mut started) => {
                started.task.call.depth = depth;
                let ended = started.run(&mut outbox);
                match outbox.tasks.is_empty() && ended.placement().groups.is_empty() {
                    true => self.release(ended),
                    false => self.enqueue(&mut outbox, Some(ended)),
                }
            }
            Err(task) => {
                outbox.tasks.push(task);
                self.enqueue(&mut outbox, None);
            }
        }
    }

    pub(crate) fn admit_visitors(&self, admit: bool) {
        match admit {
            true => self.visitors.fetch_and(!NO_VISITORS, Ordering::Release),
            false => self.visitors.fetch_or(NO_VISITORS, Ordering::Relaxed),
        };
    }

    pub(super) fn has_visitors(&self) -> bool {
        self.visitors.load(Ordering::Acquire) & !NO_VISITORS != 0
    }
}
