//! What co-messages save, counted as in section 4 of the NUClear paper (Houliston et al., 2016).

use super::{Graph, ReactorNode, Relation};
use std::collections::BTreeSet;
use std::fmt;

/// The callbacks that were written, against what plain publish/subscribe would need.
///
/// There, each type that a module reads as a co-message costs it one more subscription, and a
/// variable for that subscription to keep the message in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Figures {
    /// The reactions.
    pub callbacks: usize,
    /// The callbacks that publish/subscribe would need.
    pub publish_subscribe_callbacks: usize,
    /// The cache variables that publish/subscribe would need. Reactors need none.
    pub publish_subscribe_caches: usize,
}

impl Figures {
    fn of(reactors: &[ReactorNode]) -> Self {
        let caches = |reactor: &ReactorNode| {
            let read = reactor
                .all_edges()
                .filter(|edge| edge.relation == Relation::CoMessage);
            read.map(|edge| &edge.node).collect::<BTreeSet<_>>().len()
        };
        let callbacks = reactors.iter().map(|reactor| reactor.reactions.len()).sum();
        let caches = reactors.iter().map(caches).sum();
        Self {
            callbacks,
            publish_subscribe_callbacks: callbacks + caches,
            publish_subscribe_caches: caches,
        }
    }
}

impl Graph {
    /// The sum of its reactors' figures.
    pub fn figures(&self) -> Figures {
        Figures::of(&self.reactors)
    }
}

impl ReactorNode {
    /// What co-messages save this reactor.
    pub fn figures(&self) -> Figures {
        Figures::of(std::slice::from_ref(self))
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        write!(
            f,
            "{} written, where publish/subscribe would need {} and {}",
            count(self.callbacks, "callback"),
            count(self.publish_subscribe_callbacks, "callback"),
            count(self.publish_subscribe_caches, "cache variable"),
        )
    }
}
