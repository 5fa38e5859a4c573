//! `idle`: run when there is nothing else to do.

use crate::graph::{Node, Relation};
use crate::{Binding, Pool};

impl Binding<'_> {
    /// Runs each time that all pools run out of work, and once after start-up.
    ///
    /// Pending timers, tasks that wait for a group, `always` loops and pools that
    /// [do not count](Pool::ignored_by_idle) are not work. Nor is this reaction, or it would run
    /// without pause; the tasks that it causes are.
    pub fn idle(self) -> Self {
        self.when_idle("idle".to_owned(), None)
    }

    /// Like [`idle`](Self::idle), for one pool. The reaction itself may be in any.
    pub fn idle_of(self, pool: Pool) -> Self {
        self.when_idle(format!("{} idle", pool.name()), Some(pool))
    }

    fn when_idle(self, event: String, pool: Option<Pool>) -> Self {
        self.declare(|declaration| {
            declaration.edge(Relation::Trigger, Node::event(event));
            declaration.trigger_when_idle(pool);
        })
    }
}
