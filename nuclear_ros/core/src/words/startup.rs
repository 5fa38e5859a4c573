//! `startup`: run when the plant starts.

use crate::Binding;
use crate::extend::Stage;
use crate::graph::{Node, Relation};

impl Binding<'_> {
    /// Runs once when the plant starts: in binding order, on the thread that started it, and before
    /// any queued task.
    pub fn startup(self) -> Self {
        self.declare(|declaration| {
            declaration.edge(Relation::Trigger, Node::event("startup"));
            declaration.trigger_at(Stage::Startup);
        })
    }
}
