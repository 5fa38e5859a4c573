//! Puts the tree, and the reason why each task waits, into words.

use super::choice::Blocker;
use super::{GroupId, Machine, Request, Requester, Status};
use crate::{DirectorState, TaskState};

impl Machine {
    pub(crate) fn describe(&self) -> DirectorState {
        DirectorState {
            roots: self.describe_pack(None),
        }
    }

    fn describe_pack(&self, requester: Requester) -> Vec<TaskState> {
        self.pack(requester)
            .iter()
            .map(|request| self.describe_task(request))
            .collect()
    }

    fn describe_task(&self, request: &Request) -> TaskState {
        let group = &self.groups[request.group];
        let (active, waiting) = match &request.status {
            Status::Waiting(blocker) => (None, Some(self.explain(request.group, blocker))),
            Status::Running | Status::Deferred => (group.active.as_ref(), None),
        };
        let push = self
            .binding_push(request.group)
            .filter(|push| active.is_some_and(|active| active.provider == push.provider));
        TaskState {
            task: group.name.clone(),
            name: request.name.as_deref().map(str::to_owned),
            priority: request.priority,
            optional: request.optional,
            provider: active.map(|active| self.providers[active.provider].name.clone()),
            pushed_by: push.map(|push| self.groups[push.pusher.group].name.clone()),
            done: active.is_some_and(|active| active.done.is_some()),
            waiting,
            subtasks: active.map_or_else(Vec::new, |_| self.describe_pack(Some(request.group))),
        }
    }

    fn explain(&self, task: GroupId, blocker: &Blocker) -> String {
        let name = |group: &GroupId| self.groups[*group].name.as_str();
        let own = name(&task);
        let subject = |group: &GroupId| match *group == task {
            true => own.to_owned(),
            false => format!("{own} needs {}, which", name(group)),
        };
        match blocker {
            Blocker::NoProvider(group) => {
                format!("{} has no provider that is enabled", subject(group))
            }
            Blocker::Held { group, by } if group == by => {
                format!("{} is in use by another request for it", subject(group))
            }
            Blocker::Held { group, by } => format!("{} is in use by {}", subject(group), name(by)),
            Blocker::Reserved { group, by } => {
                format!("{} is reserved by {}", subject(group), name(by))
            }
            Blocker::Claimed(group) => format!(
                "{} is in use by an earlier task of the same pack",
                subject(group)
            ),
            Blocker::Cycle(group) => format!("{} would be its own subtask", subject(group)),
            Blocker::Sibling(sibling) => format!(
                "{own} waits for {}, which is required beside it",
                name(sibling)
            ),
            Blocker::Outdated(parent) => format!("{own} waits for {} to ask again", name(parent)),
            Blocker::Contested => format!(
                "{own} waits because its providers and their rivals keep displacing each other"
            ),
            Blocker::Failed => format!("{own} has failed, and waits to be requested again"),
            Blocker::Unmet { condition, pushing } => {
                let mut pushed: Vec<_> = pushing.iter().map(name).collect();
                pushed.dedup();
                let ending = match pushed.len() {
                    0 => String::new(),
                    1 => format!("; {} is being pushed", pushed[0]),
                    _ => format!("; {} are being pushed", pushed.join(" and ")),
                };
                format!(
                    "{own} waits for {}{ending}",
                    self.conditions[*condition].text
                )
            }
        }
    }
}
