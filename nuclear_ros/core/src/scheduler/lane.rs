//! The waiting tasks of one reaction, first in first out.

use super::placement::Backlog;
use super::task::Task;
use crate::DropReason;
use std::collections::VecDeque;

#[derive(Default)]
pub(super) struct Lane {
    tasks: VecDeque<Task>,
    /// The tasks' places in the queue. They are apart because, when the oldest task is dropped, the
    /// places stay and the tasks move up. Otherwise a fast source would forever go to the back.
    tickets: VecDeque<u64>,
    /// Whether there have been tasks of several sources since the lane was last empty.
    is_mixed: bool,
}

impl Lane {
    pub(super) fn len(&self) -> usize {
        self.tasks.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    /// The first task and its ticket. The lane must not be empty.
    pub(super) fn head(&self) -> (&Task, u64) {
        (&self.tasks[0], self.tickets[0])
    }

    /// Adds a task, and moves one that there is no longer room for to `dropped`.
    #[inline]
    pub(super) fn push(&mut self, task: Task, ticket: u64, dropped: &mut Vec<(Task, DropReason)>) {
        let differs = |last: &Task| self.is_mixed || last.source() != task.source();
        self.is_mixed = self.tasks.back().is_some_and(differs);
        match task.placement().backlog {
            Backlog::DropNewcomer(limit) if self.len() >= limit => {
                dropped.push((task, DropReason::QueueFull(limit)));
            }
            Backlog::DropOldest(limit) if self.len() >= limit && self.rivals(&task) >= limit => {
                dropped.push((self.displace(task), DropReason::Superseded));
            }
            _ => {
                self.tasks.push_back(task);
                self.tickets.push_back(ticket);
            }
        }
    }

    /// The lane must not be empty.
    #[inline]
    pub(super) fn pop(&mut self) -> Task {
        self.tickets.pop_front();
        self.tasks.pop_front().expect("an open lane has a task")
    }

    pub(super) fn into_tasks(self) -> VecDeque<Task> {
        self.tasks
    }

    /// How many tasks share the source of `task`.
    fn rivals(&self, task: &Task) -> usize {
        let is_rival = |other: &&Task| other.source() == task.source();
        match self.is_mixed {
            true => self.tasks.iter().filter(is_rival).count(),
            false => self.len(),
        }
    }

    /// Moves up the tasks of this one's source to make room for it, and returns their oldest.
    fn displace(&mut self, task: Task) -> Task {
        if !self.is_mixed {
            self.tasks.push_back(task);
            return self.tasks.pop_front().expect("one was just added");
        }
        let source = task.source();
        let rivals = self
            .tasks
            .iter_mut()
            .filter(|other| other.source() == source);
        rivals.rfold(task, |newer, older| std::mem::replace(older, newer))
    }
}
