//! Turns a settled decision into actions.

use super::{Action, Active, GroupId, Machine, Push, Requester, Status};
use crate::RunReason;

impl Machine {
    /// Groups that a condition no longer allows stop first. Then new runs are listed down the tree,
    /// and last the groups that nobody wants any more stop, each before its subtasks.
    pub(super) fn commit(&mut self) {
        let (stopping, vacancies) = (self.stopping_groups(), std::mem::take(&mut self.vacancies));
        let (early, late) = stopping.split_at(stopping.partition_point(|&(is_late, ..)| !is_late));
        early.iter().for_each(|&(.., group)| self.stop(group));
        self.start_below(None);
        late.iter().for_each(|&(.., group)| self.stop(group));
        for (group, parent) in vacancies {
            self.stop_unless_expected(group, parent);
        }

        // Branches that were cut off, or were only tried, keep nothing.
        for group in 0..self.groups.len() {
            if self.groups[group].active.is_none() {
                self.groups[group].holder = None;
            }
        }
        for group in 0..self.groups.len() {
            let has_ended = |push: Push| {
                let has_left = push.pusher.requester.is_some_and(|it| !self.is_live(it));
                has_left || self.groups[group].active.is_none()
            };
            if self.groups[group].push.is_some_and(has_ended) {
                self.groups[group].push = None;
            }
        }
        self.forget_answered();
        self.changed = true;
    }

    /// Each with whether it stops late, and its place in the tree that it leaves. Sorted by those.
    fn stopping_groups(&self) -> Vec<(bool, Vec<usize>, GroupId)> {
        let stops = |&group: &GroupId| self.groups[group].active.is_some() && !self.is_live(group);
        let mut stopping: Vec<_> = (0..self.groups.len())
            .filter(stops)
            .map(|group| {
                let parent = |&group: &GroupId| self.groups[group].active.as_ref()?.requester;
                let ancestry = || std::iter::successors(Some(group), parent);
                let is_early = ancestry()
                    .take_while(stops)
                    .any(|each| self.groups[each].lost_to_condition);
                let actives = ancestry().filter_map(|each| self.groups[each].active.as_ref());
                let mut place: Vec<_> = actives.map(|active| active.position).collect();
                place.reverse();
                (!is_early, place, group)
            })
            .collect();
        stopping.sort_unstable();
        stopping
    }

    fn stop(&mut self, group: GroupId) {
        let Some(active) = self.groups[group].vacate() else {
            return;
        };
        self.groups[group].departed = Some(active.ticket(group, RunReason::Stopped));
        let is_vacant = |&parent: &GroupId| self.groups[parent].departed.is_some();
        self.stop_unless_expected(group, active.requester.filter(is_vacant));
    }

    /// A group that is reserved is to pass straight across, and so are the subtasks that it had. Their
    /// Stops wait for the answer that shows whether they are wanted.
    fn stop_unless_expected(&mut self, group: GroupId, parent: Requester) {
        if self.groups[group].departed.is_none() {
            return;
        }
        let reserves = |&user: &GroupId| self.groups[user].reserves(group) && self.is_live(user);
        let is_reserved = self.groups[group].needed_by.iter().any(reserves);
        let is_parent_vacant = parent.is_some_and(|it| self.groups[it].departed.is_some());
        let refilled = parent.filter(|&it| self.groups[it].awaits_answer() && self.is_live(it));
        if let Some(parent) = refilled {
            self.await_answer(parent);
        }
        if is_reserved || is_parent_vacant || refilled.is_some() {
            self.vacancies.push((group, parent));
            self.hangs_on_an_answer = true;
        } else {
            let departed = self.groups[group].departed.take();
            self.actions.extend(departed.map(Action::Stop));
        }
    }

    fn start_below(&mut self, requester: Requester) {
        for position in 0..self.pack(requester).len() {
            let request = &self.pack(requester)[position];
            let group = request.group;
            if !matches!(request.status, Status::Waiting(_))
                && self.groups[group].is_held_by(requester)
            {
                self.start(requester, position);
                self.start_below(Some(group));
            }
        }
    }

    /// Lists the runs that bring a request's group in line with its holder.
    pub(super) fn start(&mut self, requester: Requester, position: usize) {
        let request = &self.pack(requester)[position];
        let group = request.group;
        let state = &self.groups[group];
        let Some(holder) = &state.holder else {
            return;
        };
        let (provider, strength) = (holder.provider, holder.claim.strength());
        let running = state.active.as_ref();
        if let Some(active) = running.filter(|active| active.continues_as(holder)) {
            let is_raised = active.is_raised_by(holder);
            let news = (active.task.serial != holder.serial).then(|| request.task.clone());
            let active = self.groups[group].active.as_mut().expect("it is running");
            active.position = position;
            if let Some(task) = news {
                active.has_answered &= !is_raised;
                (active.task, active.strength) = (task, strength);
                let ticket = active.ticket(group, RunReason::NewTask);
                self.actions.push(Action::Provide(provider, ticket));
            }
            return;
        }

        let deferred = running.filter(|active| active.task.serial == holder.serial);
        let active = Active {
            requester,
            provider,
            task: deferred
                .map_or(&request.task, |active| &active.task)
                .clone(),
            epoch: self.next_number(),
            position,
            strength,
            has_answered: false,
            told: None,
            answered: 0,
            done: None,
            wait: None,
        };
        self.hand_over(group, active);
    }

    /// Gives a group to another requester or provider, and starts it if it was not running.
    fn hand_over(&mut self, group: GroupId, active: Active) {
        let state = &mut self.groups[group];
        if state.active.is_none() && state.departed.take().is_none() {
            self.actions
                .push(Action::Start(active.ticket(group, RunReason::Started)));
        }
        let is_pushed = self
            .binding_push(group)
            .is_some_and(|push| push.provider == active.provider);
        let reason = if is_pushed {
            RunReason::Pushed
        } else {
            RunReason::NewTask
        };
        self.actions.push(Action::Provide(
            active.provider,
            active.ticket(group, reason),
        ));
        self.groups[group].active = Some(active);
    }
}
