//! Recognises the parts of a tree that a decision need not search. In a running tree most are.

use super::standing::Claim;
use super::{ConditionId, GroupId, Holder, Machine, Request, Requester, Status};

impl Machine {
    /// The group's holder, if a search from it would find just what is there: the preferred provider,
    /// usable and not pushed, whose own subtasks hold all its needs and are intact too.
    pub(super) fn intact(&self, group: GroupId) -> Option<&Holder> {
        let state = &self.groups[group];
        let holder = state.holder.as_ref()?;
        let provider = &self.providers[holder.provider];
        let holds = |&condition: &ConditionId| self.conditions[condition].holds;
        let has = |&need: &GroupId| {
            self.groups[need].is_held_by(Some(group)) && self.intact(need).is_some()
        };
        let is_intact = holder.is_preferred
            && state.push.is_none()
            && provider.enabled
            && provider.when.iter().all(holds)
            && provider.needs.iter().all(has);
        is_intact.then_some(holder)
    }

    /// Whether a task runs, has not been requested anew, and has no reason to move.
    pub(super) fn is_undisturbed(&self, requester: Requester, request: &Request) -> bool {
        matches!(request.status, Status::Running)
            && !request.failed
            && self.groups[request.group].runs(request.task.serial)
            && self
                .intact(request.group)
                .is_some_and(|holder| holder.claim == Claim::of(requester, request))
    }
}
