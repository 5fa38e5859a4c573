//! Declares which triggers become tasks, where those run, and what follows them.

use crate::extend::{Declaration, Outbox, Outcome, Precondition};
use crate::scheduler::Backlog;
use crate::{Group, Inline, Pool, Priority};
use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

/// # Tasks
impl Declaration {
    /// Adds a condition for making a task.
    pub fn precondition(&mut self, precondition: impl Precondition) {
        self.0.hooks.preconditions.push(Box::new(precondition));
    }

    /// Adds a precondition that is asked before the others, because it must see every trigger.
    pub fn filter(&mut self, filter: impl Precondition) {
        self.0
            .hooks
            .preconditions
            .insert(self.0.filters, Box::new(filter));
        self.0.filters += 1;
    }

    /// Counts the tasks that end later than `deadline` after their creation. The shortest counts.
    pub fn set_deadline(&mut self, deadline: Duration) {
        self.0.deadline = Some(
            self.0
                .deadline
                .map_or(deadline, |other| other.min(deadline)),
        );
    }

    /// Tells `hook` how each task ended, before its preconditions are released.
    pub fn on_outcome(&mut self, hook: impl Fn(&Outcome) + Send + Sync + 'static) {
        self.0.hooks.on_outcome.push(Box::new(hook));
    }

    /// Calls `hook` once for each task that was made, after its preconditions are released, even if
    /// it panicked or never ran. It may fire and emit into the outbox, and must not block.
    pub fn on_end(&mut self, hook: impl Fn(&Outcome, &mut Outbox) + Send + Sync + 'static) {
        self.0.hooks.on_end.push(Box::new(hook));
    }

    /// Lets at most `tasks` wait for each source. A newcomer displaces the oldest.
    pub fn keep_newest(&mut self, tasks: usize) {
        if tasks == 0 {
            self.refuse("it must keep at least one task");
        }
        self.0.backlog = Some(Backlog::DropOldest(tasks));
    }

    /// Keeps the reaction's tasks from overlapping, so that their outputs stay in order.
    pub fn run_one_at_a_time(&mut self) {
        self.0.one_at_a_time = true;
    }

    /// Gives the reaction a priority. Of several, the highest counts.
    pub fn raise_priority(&mut self, priority: Priority) {
        self.0.priority = self.0.priority.max(Some(priority));
    }

    /// The priority so far.
    pub fn priority(&self) -> Priority {
        self.0.priority.unwrap_or_default()
    }

    /// Runs the reaction in `pool`. Two different pools are refused.
    pub fn set_pool(&mut self, pool: Pool) {
        match self.0.pool.replace(pool.clone()) {
            Some(other) if other != pool => {
                let (first, second) = (other.name, pool.name);
                self.refuse(format_args!("it has two pools, {first} and {second}"));
            }
            _ => {}
        }
    }

    /// The pool that a word has chosen so far.
    pub fn pool(&self) -> Option<&Pool> {
        self.0.pool.as_ref()
    }

    /// Makes the reaction's tasks take a place in `group`.
    pub fn join(&mut self, group: Group) {
        if !self.0.groups.contains(&group) {
            self.0.groups.push(group);
        }
    }

    /// Forces or forbids running on the emitter's thread. Both together are refused.
    pub fn set_inline(&mut self, inline: Inline) {
        if self
            .0
            .inline
            .replace(inline)
            .is_some_and(|other| other != inline)
        {
            self.refuse("it cannot be both always and never inline");
        }
    }

    /// Attaches a value that code called from the reaction's tasks can ask for, through
    /// [`CurrentTask`](crate::CurrentTask).
    pub fn add_scope(&mut self, value: impl Any + Send + Sync) {
        self.0.attachments.push(Arc::new(value));
    }
}
