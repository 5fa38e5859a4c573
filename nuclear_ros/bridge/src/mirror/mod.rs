//! One export or import, as a reaction of the bridge.
//!
//! `declared` holds what the program asked for, and `configuration` what files and parameters make
//! of that. `set` binds each mirror through `export` or `import`, and again when its settings change.

mod configuration;
mod conversion;
mod declared;
mod export;
mod import;
mod set;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use nuclear_ros_core::extend::{Declaration, Outcome};
use nuclear_ros_core::{Binding, Pool, Priority, ReactionHandle, graph};

pub use self::conversion::Conversion;
pub(crate) use self::conversion::{ByFrom, Inputs};
pub(crate) use self::declared::Declared;
pub(crate) use self::set::Mirrors;
use crate::backlog::{Backlog, Loss};
use crate::counters::Tally;
use crate::transport::{Endpoint, Node};
use crate::{Bridge, Direction, Topic};

const NICENESS: i8 = 10;

/// Two threads, so that one large message does not hold up the small ones.
pub(crate) const POOL: Pool = Pool::new(Bridge::POOL).threads(2).nice(NICENESS);

/// A topic that is being bound.
struct Mirror<'a> {
    node: &'a dyn Node,
    direction: Direction,
    settings: &'a Topic,
    endpoint: Endpoint,
    tally: &'a Tally,
    /// Whether it takes the place of one with other settings.
    is_replacement: bool,
}

/// A topic that is bound. Dropping it closes its endpoint.
struct Live {
    reaction: ReactionHandle,
    /// Lets out what the maximum rate holds back.
    flush: Box<dyn Fn() + Send + Sync>,
    /// The publisher or subscription, unless the mirror is turned off.
    endpoint: Option<Box<dyn Send + Sync>>,
}

impl Mirror<'_> {
    /// Applies the words that exports and imports share, and then `declare`.
    ///
    /// A mirror that is turned off is bound all the same, so that what it would emit or read still
    /// counts when the plant is checked.
    fn bind<T: Send + 'static>(
        &self,
        binding: Binding<'_>,
        declare: impl FnOnce(&mut Declaration, Arc<Backlog<T>>),
    ) -> Live {
        let name = format!("{} {}", self.direction, self.endpoint.name);
        let mut flush: Box<dyn Fn() + Send + Sync> = Box::new(|| {});
        let binding = self.place(binding, &name).declare(|declaration| {
            let tally = self.tally.clone();
            declaration.on_outcome(move |outcome| {
                if let Outcome::Failed(_) = outcome {
                    tally.update(|counts| counts.failed += 1);
                }
            });
            if let Some(source) = self.settings.source {
                declaration.set_source(source);
            }
            if !self.settings.enabled {
                declaration.start_disabled();
            }
            let backlog = self.backlog(declaration);
            let held = backlog.clone();
            flush = Box::new(move || held.flush());
            declare(declaration, backlog);
        });
        Live {
            reaction: binding.named(name).handle(),
            flush,
            endpoint: None,
        }
    }

    fn place<'b>(&self, binding: Binding<'b>, name: &str) -> Binding<'b> {
        let binding = binding.declare(|declaration| {
            // On the virtual clock, what comes from outside waits until the plant has settled. So
            // its place in the run follows from its time, and a replay can find that place again.
            let is_simulated = declaration.plant().clock().is_simulated();
            let usual = match self.direction {
                Direction::Import if is_simulated => Priority::Idle,
                _ => Priority::Low,
            };
            declaration.raise_priority(self.settings.priority.unwrap_or(usual));
        });
        if self.direction == Direction::Export && self.settings.qos.keep_all {
            // It waits for its slowest subscriber, on a thread that nothing else needs.
            binding.pool(Pool::new(name.to_owned().leak()).nice(NICENESS))
        } else if self.settings.priority.is_none() {
            binding.pool(POOL)
        } else {
            binding
        }
    }

    fn backlog<T: Send + 'static>(&self, declaration: &mut Declaration) -> Arc<Backlog<T>> {
        let tally = self.tally.clone();
        let on_loss = move |loss, count| {
            tally.update(|counts| {
                counts.total += count;
                match loss {
                    Loss::Dropped => counts.dropped += count,
                    Loss::Throttled => counts.throttled += count,
                }
            });
        };
        let (depth, period) = (self.settings.qos.depth, self.settings.period());
        Backlog::bind(declaration, depth, period, on_loss)
    }

    fn graph_node(&self) -> graph::Node {
        graph::Node::new("topic", &self.endpoint.name)
    }
}
