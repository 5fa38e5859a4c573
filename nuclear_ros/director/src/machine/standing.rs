//! Which of two tasks is the stronger.

use super::{GroupId, Machine, Request, Requester};
use smallvec::SmallVec;
use std::cmp::Ordering;

/// A task's place in the tree.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Claim {
    pub(super) requester: Requester,
    pub(super) group: GroupId,
    pub(super) priority: i32,
    pub(super) optional: bool,
}

impl Claim {
    pub(super) fn of(requester: Requester, request: &Request) -> Self {
        Self {
            requester,
            group: request.group,
            priority: request.priority,
            optional: request.optional,
        }
    }

    pub(super) fn strength(&self) -> (bool, i32) {
        (!self.optional, self.priority)
    }

    /// Whether both are the same requester's task of one type.
    pub(super) fn is(&self, other: &Self) -> bool {
        (self.requester, self.group) == (other.requester, other.group)
    }
}

impl Request {
    /// Orders siblings: required before optional, and then by priority.
    pub(super) fn strength(&self) -> (bool, i32) {
        (!self.optional, self.priority)
    }
}

/// A task and its ancestors, from the root task down.
pub(super) type Lineage = SmallVec<[Claim; 8]>;

impl Machine {
    /// `None` if the task's branch has been cut from the tree.
    pub(super) fn lineage(&self, claim: Claim) -> Option<Lineage> {
        let mut lineage = Lineage::new();
        lineage.push(claim);
        while let Some(parent) = lineage[lineage.len() - 1].requester {
            lineage.push(self.groups[parent].holder.as_ref()?.claim);
        }
        lineage.reverse();
        Some(lineage)
    }

    /// The lineage of the task that holds `group`, if one in the tree does.
    pub(super) fn holder_lineage(&self, group: GroupId) -> Option<Lineage> {
        self.lineage(self.groups[group].holder.as_ref()?.claim)
    }

    /// Whether they are two tasks in the tree, and the first is the stronger.
    pub(super) fn beats(&self, challenger: Claim, incumbent: Claim) -> bool {
        match (self.lineage(challenger), self.lineage(incumbent)) {
            (Some(own), Some(other)) => !challenger.is(&incumbent) && contest(&own, &other).is_gt(),
            _ => false,
        }
    }

    /// Whether the group is held by a task in the tree.
    pub(super) fn is_live(&self, mut group: GroupId) -> bool {
        loop {
            match self.groups[group]
                .holder
                .as_ref()
                .map(|holder| holder.claim.requester)
            {
                Some(Some(parent)) => group = parent,
                Some(None) => return true,
                None => return false,
            }
        }
    }
}

/// The parts of two lineages below their last common task.
pub(super) fn branches<'a>(one: &'a [Claim], other: &'a [Claim]) -> (&'a [Claim], &'a [Claim]) {
    let shared = one
        .iter()
        .zip(other)
        .take_while(|(a, b)| a.group == b.group)
        .count();
    (&one[shared..], &other[shared..])
}

/// How a challenger compares with an incumbent. A task beats its descendants, and its former self.
pub(super) fn contest(challenger: &[Claim], incumbent: &[Claim]) -> Ordering {
    // Any optional task on a branch weakens all of it. Otherwise only the heads' numbers count.
    let strength = |branch: &[Claim]| {
        (
            branch.iter().all(|claim| !claim.optional),
            branch[0].priority,
        )
    };
    match branches(challenger, incumbent) {
        ([], _) => Ordering::Greater,
        (_, []) => Ordering::Less,
        (challenger, incumbent) => strength(challenger).cmp(&strength(incumbent)),
    }
}
