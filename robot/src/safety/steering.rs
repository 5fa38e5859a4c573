//! Which reactors the robot cannot move without.

use nuclear_ros::Failure;
use nuclear_ros::graph::{Edge, Graph, Node, Relation};

use crate::platform::{Readings, ServoGoals};
use crate::sensing::Sensors;

/// The reactors that *steer* the robot: those that request or provide a Director task, and those
/// that emit [`Readings`], [`Sensors`] or [`ServoGoals`].
///
/// Their signatures say so, which covers a new skill or behaviour with no list to keep.
#[derive(Debug, Default)]
pub(super) struct Steering {
    reactors: Vec<String>,
}

impl Steering {
    pub(super) fn of(graph: Graph) -> Self {
        let control_loop = [
            Node::message::<Readings>(),
            Node::message::<Sensors>(),
            Node::message::<ServoGoals>(),
        ];
        let steers = |edge: &Edge| {
            edge.node.kind() == "task"
                || edge.relation == Relation::Emit && control_loop.contains(&edge.node)
        };
        let reactors = graph.reactors.into_iter().filter(|reactor| {
            let edges = reactor.reactions.iter().flat_map(|it| &it.edges);
            edges.chain(&reactor.edges).any(steers)
        });
        let reactors = reactors.map(|reactor| reactor.name).collect();
        Self { reactors }
    }

    pub(super) fn is_hit_by(&self, failure: &Failure) -> bool {
        self.reactors.iter().any(|reactor| {
            let rest = failure.reaction.strip_prefix(reactor);
            rest.is_some_and(|rest| rest.starts_with("::"))
        })
    }
}
