//! Runs tasks on the thread that caused them.

use super::Scheduler;
use super::raw::Permit;
use super::spares;
use super::task::Task;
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
        let allows = |inline| inline != Some(Inline::Never);
        match outbox.sole_task() {
            Some(task) if allows(task.placement().inline) => self.run_or_queue(outbox),
            _ => self.run_chosen(outbox, allows),
        }
    }

    /// If any task in `outbox` always runs inline, queues the others and runs those.
    #[inline]
    pub(crate) fn run_always_inline(&self, outbox: &mut Outbox) {
        if outbox.has_always_inline {
            self.run_chosen(outbox, |inline| inline == Some(Inline::Always));
        }
    }

    /// Runs the one task in `outbox` ahead of anything queued. For use before workers exist.
    pub(crate) fn run_first(&self, outbox: &mut Outbox) {
        self.run_here(outbox, 0, |task| self.change(|_, _| task.enter_first()));
    }

    #[inline(never)]
    fn run_chosen(&self, outbox: &mut Outbox, is_chosen: impl Fn(Option<Inline>) -> bool) {
        let tasks = outbox.drain();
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
        first.into_iter().for_each(|task| outbox.push(task));
        self.enqueue(outbox, None);
        for task in chosen {
            outbox.push(task);
            self.run_or_queue(outbox);
        }
        last.into_iter().for_each(|task| outbox.push(task));
        self.enqueue(outbox, None);
    }

    /// Runs the one task in `outbox`, or queues it.
    #[inline]
    fn run_or_queue(&self, outbox: &mut Outbox) {
        match Call::depth_in(self) {
            Some(depth) if depth < MAX_DEPTH => {
                self.run_here(outbox, depth + 1, |task| self.try_enter(task));
            }
            Some(_) => self.enqueue(outbox, None),
            None => self.visit(outbox),
        }
    }

    /// Runs a task for a thread that is in none, and keeps the plant from stopping meanwhile.
    fn visit(&self, outbox: &mut Outbox) {
        let admitted = self.visitors.fetch_add(1, Ordering::Acquire) & NO_VISITORS == 0;
        self.run_here(outbox, 0, |task| admitted.then(|| self.try_enter(task))?);
        if self.visitors.fetch_sub(1, Ordering::Release) == NO_VISITORS + 1 {
            self.call_supervisor();
        }
    }

    #[inline]
    fn try_enter(&self, task: &Task) -> Option<Permit> {
        match task.placement().groups.is_empty() {
            true => task.try_enter(),
            false => self.change(|_, _| task.try_enter()),
        }
    }

    /// Runs the one task in `outbox` where it lies if it can `enter`, and else queues what is there.
    #[inline]
    fn run_here(
        &self,
        outbox: &mut Outbox,
        depth: u8,
        enter: impl FnOnce(&Task) -> Option<Permit>,
    ) {
        let entered = outbox
            .sole_task()
            .and_then(|task| Some((enter(task)?, task)));
        let Some((mut permit, task)) = entered else {
            return self.enqueue(outbox, None);
        };
        let mut caused = Outbox::new();
        task.call.depth = depth;
        task.run(&mut permit, &mut caused);
        if caused.is_empty() && task.placement().groups.is_empty() {
            self.leave(&task.placement().gate, permit);
        } else {
            self.enqueue(&mut caused, Some((task, permit)));
        }
        spares::keep(outbox.end_sole_task());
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
