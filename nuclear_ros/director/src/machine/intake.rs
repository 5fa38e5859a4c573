//! The events that the machine takes: requests, answers, and changes from outside.

use super::standing::Claim;
use super::{
    Action, Active, Answer, GroupId, Machine, ProviderId, Request, Requester, Status, Ticket,
};
use crate::RunReason;
use nuclear_ros_core::Time;
use std::cmp::Reverse;

/// Says whether a provider is enabled now. Asking is what lets a change take effect.
pub(crate) type IsEnabled<'a> = &'a dyn Fn(ProviderId) -> bool;

impl Machine {
    /// Decides again, after a change of conditions or providers.
    pub(crate) fn reconsider(&mut self, is_enabled: IsEnabled) {
        self.sample(is_enabled);
        self.settle();
    }

    /// Makes or replaces the root task of its type.
    pub(crate) fn request_root(&mut self, mut request: Request, is_enabled: IsEnabled) {
        if self.is_closed {
            return;
        }
        request.task.serial = self.next_number();
        let position = self
            .roots
            .iter()
            .position(|root| root.group == request.group);
        if let Some(position) = position
            && self.repeats(
                &self.roots[position..=position],
                std::slice::from_ref(&request),
            )
            && !self.sample_for(None, position..position + 1, is_enabled)
        {
            return self.renew(None, position, request);
        }
        self.lower(None, std::slice::from_ref(&request), is_enabled);
        match self
            .roots
            .iter_mut()
            .find(|root| root.group == request.group)
        {
            Some(root) => *root = request,
            None => self.roots.push(request),
        }
        self.adopt(None, is_enabled);
    }

    pub(crate) fn withdraw_root(&mut self, group: GroupId, is_enabled: IsEnabled) {
        let before = self.roots.len();
        self.roots.retain(|root| root.group != group);
        if self.roots.len() < before {
            self.adopt(None, is_enabled);
        }
    }

    /// Withdraws every root task, and takes no more.
    pub(crate) fn close(&mut self) {
        self.is_closed = true;
        self.roots.clear();
        self.adopt(None, &|_| false);
    }

    /// Takes an answer that calls for no decision, and returns whether it was one. Most are: a leaf
    /// asks for nothing, time after time.
    pub(crate) fn absorb(&mut self, ticket: &Ticket, answer: &Answer) -> bool {
        let is_awaited = self.hangs_on_an_answer && self.groups[ticket.group].is_awaited;
        let has_subtasks = !self.groups[ticket.group].pack.is_empty();
        let Some(active) = self.active_for(ticket) else {
            return true;
        };
        let changes_nothing = match answer {
            Answer::Continue => true,
            Answer::Tasks(pack, None) => {
                pack.is_empty() && !has_subtasks && active.done.is_none() && active.wait.is_none()
            }
            _ => false,
        };
        let absorbed = changes_nothing && !is_awaited;
        if absorbed {
            active.hear(ticket, answer);
        }
        absorbed
    }

    /// Takes the answer of a run, unless its group has changed hands or provider since.
    pub(crate) fn answer(&mut self, ticket: &Ticket, answer: Answer, is_enabled: IsEnabled) {
        let group = ticket.group;
        let Some(active) = self.active_for(ticket) else {
            return;
        };
        let is_outdated = active.hear(ticket, &answer);
        match answer {
            Answer::Tasks(..) if is_outdated => {}
            Answer::Tasks(pack, wait) => {
                active.wait = wait;
                self.changed |= active.done.take().is_some();
                self.actions
                    .extend(wait.map(|due| Action::Wait(group, due)));
                self.take_pack(ticket, pack, is_enabled);
            }
            Answer::Done => self.finish(ticket, is_enabled),
            Answer::Continue => {}
            Answer::Failed => self.fail(ticket, is_enabled),
        }
        if self.forget_answered() && self.hangs_on_an_answer {
            self.reconsider(is_enabled);
        }
    }

    /// Runs the group's provider if its wait is over at `now`, or asks to be called when it is.
    pub(crate) fn wake(&mut self, group: GroupId, now: Time) {
        let Some(active) = &mut self.groups[group].active else {
            return;
        };
        match active.wait.take_if(|due| *due <= now) {
            Some(_) => self.rerun(group, RunReason::SubtaskDone, None),
            None => self
                .actions
                .extend(active.wait.map(|due| Action::Wait(group, due))),
        }
    }

    fn active_for(&mut self, ticket: &Ticket) -> Option<&mut Active> {
        self.groups[ticket.group]
            .active
            .as_mut()
            .filter(|active| active.epoch == ticket.epoch)
    }

    fn rerun(&mut self, group: GroupId, reason: RunReason, subtask: Option<GroupId>) {
        if let Some(active) = &self.groups[group].active {
            let ticket = Ticket {
                subtask,
                ..active.ticket(group, reason)
            };
            self.actions.push(Action::Provide(active.provider, ticket));
        }
    }

    fn is_root(&self, serial: u64) -> bool {
        self.roots.iter().any(|root| root.task.serial == serial)
    }

    fn finish(&mut self, ticket: &Ticket, is_enabled: IsEnabled) {
        let Some(active) = self.active_for(ticket) else {
            return;
        };
        // A provider cannot be done with a task that it has yet to be run for.
        let Some(serial) = active.told.min(Some(ticket.task.serial)) else {
            return;
        };
        if active.done.replace(serial) == Some(serial) {
            return;
        }
        let requester = active.requester;
        self.changed = true;
        match requester {
            Some(parent) => self.rerun(parent, RunReason::SubtaskDone, Some(ticket.group)),
            // If it has been requested anew, that request has an answer of its own coming.
            None if self.is_root(serial) => self.withdraw_root(ticket.group, is_enabled),
            None => {}
        }
    }

    fn fail(&mut self, ticket: &Ticket, is_enabled: IsEnabled) {
        let Some(requester) = self.active_for(ticket).map(|active| active.requester) else {
            return;
        };
        if ticket.reason == RunReason::Started {
            // Whoever takes over must not take the group for started.
            let active = self.groups[ticket.group].vacate();
            let stop = |active: Active| active.ticket(ticket.group, RunReason::Stopped);
            self.actions.extend(active.map(stop).map(Action::Stop));
        } else if requester.is_none() && !self.is_root(ticket.task.serial) {
            // It has been requested anew, and there is no parent to ask once more.
            return self.take_pack(ticket, Vec::new(), is_enabled);
        }
        let pack = self.pack_mut(requester).iter_mut();
        pack.filter(|request| request.group == ticket.group)
            .for_each(|request| request.failed = true);

        let parent_epoch = |machine: &Self| Some(machine.groups[requester?].active.as_ref()?.epoch);
        let epoch_before = parent_epoch(self);
        self.adopt(requester, is_enabled);
        // A parent that has been given a new task meanwhile is about to run anyway.
        if let Some(parent) = requester
            && parent_epoch(self) == epoch_before
        {
            self.rerun(parent, RunReason::SubtaskFailed, Some(ticket.group));
        }
    }

    fn take_pack(&mut self, ticket: &Ticket, mut pack: Vec<Request>, is_enabled: IsEnabled) {
        let requester = Some(ticket.group);
        pack.sort_by_key(|request| Reverse(request.strength()));
        for request in &mut pack {
            request.task.serial = self.next_number();
            // Or a parent that always asks for the same would run a faulty provider without pause.
            request.failed = ticket.reason == RunReason::SubtaskFailed
                && self.usage(requester, request.group).failed;
        }
        if self.repeats(self.pack(requester), &pack)
            && !self.sample_for(requester, 0..pack.len(), is_enabled)
        {
            return (0..)
                .zip(pack)
                .for_each(|(position, request)| self.renew(requester, position, request));
        }
        self.lower(requester, &pack, is_enabled);
        if self.active_for(ticket).is_some() {
            *self.pack_mut(requester) = pack;
            self.adopt(requester, is_enabled);
        }
    }

    /// Whether `new` differs from `old` only in its data, so that no group can change hands.
    fn repeats(&self, old: &[Request], new: &[Request]) -> bool {
        let shape = |request: &Request| (request.group, request.strength(), request.failed);
        !self.hangs_on_an_answer
            && old.iter().map(shape).eq(new.iter().map(shape))
            && (self.awaited.is_empty() || !old.iter().any(|old| self.is_reserved(old.group)))
    }

    /// Whether the group, or anything that its holder needs, may be reserved by another.
    fn is_reserved(&self, group: GroupId) -> bool {
        let needs = self.groups[group].holder.iter().flat_map(|it| &it.needs);
        needs.chain([&group]).any(|&used| {
            let mut users = self.groups[used].needed_by.iter();
            users.any(|&user| user != group && self.groups[user].reserves(used))
        })
    }

    /// Gives a stored request new data, and runs its provider if it has one.
    fn renew(&mut self, requester: Requester, position: usize, new: Request) {
        let request = &mut self.pack_mut(requester)[position];
        let renamed = request.name != new.name;
        (request.task, request.name) = (new.task, new.name);
        if let Status::Running = request.status {
            let (group, serial) = (request.group, request.task.serial);
            if let Some(holder) = &mut self.groups[group].holder {
                holder.serial = serial;
            }
            self.start(requester, position);
        }
        self.changed |= renamed;
    }

    /// Weakens the running tasks that `new` asks for again with less strength, before their new
    /// data arrives. So a rival gets its turn without one more run of the loser.
    fn lower(&mut self, requester: Requester, new: &[Request], is_enabled: IsEnabled) {
        let mut lowered = false;
        for request in new {
            let holder = self.groups[request.group]
                .holder
                .as_ref()
                .map(|holder| holder.claim);
            let is_stronger =
                |old: Claim| old.requester == requester && old.strength() > request.strength();
            if holder.is_some_and(is_stronger)
                && let Some(old) = self
                    .pack_mut(requester)
                    .iter_mut()
                    .find(|old| old.group == request.group)
            {
                (old.priority, old.optional) = (request.priority, request.optional);
                lowered = true;
            }
        }
        if lowered {
            self.adopt(requester, is_enabled);
        }
    }

    /// Brings what a requester holds and pushes in line with its changed pack, and decides.
    fn adopt(&mut self, requester: Requester, is_enabled: IsEnabled) {
        self.pack_mut(requester)
            .sort_by_key(|request| Reverse(request.strength()));
        let mut claims = vec![None; self.groups.len()];
        for request in self
            .pack(requester)
            .iter()
            .rev()
            .filter(|request| !request.failed)
        {
            claims[request.group] = Some(Claim::of(requester, request));
        }
        let follow = |claim: &mut Claim| {
            claim.requester != requester
                || claims[claim.group].is_some_and(|new| {
                    *claim = new;
                    true
                })
        };
        for group in &mut self.groups {
            group.holder.take_if(|holder| !follow(&mut holder.claim));
            group.push.take_if(|push| !follow(&mut push.pusher));
        }
        self.reconsider(is_enabled);
    }

    /// Samples the providers if some requests could have better ones, and returns whether any had
    /// changed. If a first choice has been disabled, the runtime finds out when it triggers that.
    fn sample_for(
        &mut self,
        requester: Requester,
        positions: std::ops::Range<usize>,
        is_enabled: IsEnabled,
    ) -> bool {
        let has_first_choice = |request: &Request| {
            let group = &self.groups[request.group];
            let provider = group.holder.as_ref().map(|holder| holder.provider);
            matches!(request.status, Status::Running)
                && provider.is_some_and(|provider| group.providers.first() == Some(&provider))
        };
        !self.pack(requester)[positions].iter().all(has_first_choice) && self.sample(is_enabled)
    }

    fn sample(&mut self, is_enabled: IsEnabled) -> bool {
        let mut changed = false;
        for &provider in self.groups.iter().flat_map(|group| &group.providers) {
            let enabled = is_enabled(provider);
            changed |= std::mem::replace(&mut self.providers[provider].enabled, enabled) != enabled;
        }
        changed
    }
}
