//! One export or import, as a reaction of the bridge.

mod export;
mod import;

use nuclear_ros_core::extend::Outcome;
use nuclear_ros_core::{Binding, Inline, Pool, Priority, graph};

pub(crate) use self::export::export;
pub(crate) use self::import::import;
use crate::counters::Tally;
use crate::transport::{Endpoint, Node};
use crate::{Bridge, Direction, Topic};

/// Two threads, so that one large message does not hold up the small ones.
pub(crate) const POOL: Pool = Pool::new(Bridge::POOL).threads(2).nice(10);

/// A topic that is being bound.
pub(crate) struct Mirror<'a> {
    pub(crate) node: &'a dyn Node,
    pub(crate) direction: Direction,
    pub(crate) settings: Topic,
    pub(crate) endpoint: Endpoint,
    pub(crate) tally: Tally,
}

impl Mirror<'_> {
    /// Applies the words that exports and imports share.
    fn words<'b>(&self, binding: Binding<'b>) -> Binding<'b> {
        let tally = self.tally.clone();
        let count = move |outcome: &Outcome| {
            tally.update(|counts| {
                counts.total += 1;
                counts.failed += u64::from(matches!(outcome, Outcome::Failed(_)));
                counts.dropped += u64::from(matches!(outcome, Outcome::Dropped(_)));
            });
        };
        let binding = binding
            .named(format!("{} {}", self.direction, self.endpoint.name))
            .keep_newest(self.endpoint.qos.depth)
            .inline(Inline::Never)
            .declare(|declaration| declaration.on_outcome(count));
        let binding = match self.settings.source {
            Some(source) => binding.in_source(source),
            None => binding,
        };
        match self.settings.priority {
            Some(priority) => binding.priority(priority),
            None => binding.priority(Priority::Low).pool(POOL),
        }
    }

    fn graph_node(&self) -> graph::Node {
        graph::Node::new("topic", &self.endpoint.name)
    }
}
