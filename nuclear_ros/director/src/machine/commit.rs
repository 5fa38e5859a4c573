//! Turns a settled decision into actions.

use super::{Action, Active, GroupId, Machine, Requester, Status};
use crate::RunReason;

impl Machine {
    /// Groups that a condition no longer allows stop first. Then new runs are listed down the tree,
    /// and last the groups that nobody wants any more stop, each before its subtasks.
    pub(super) fn commit(&mut self) {
        let stopping = self.stopping_groups();
        let (early, late) = stopping.split_at(stopping.partition_point(|&(is_late, ..)| !is_late));
        early.iter().for_each(|&(.., group)| self.stop(group));
        self.start_below(None);
        late.iter().for_each(|&(.., group)| self.stop(group));

        // Branches that were cut off, or were only tried, keep nothing.
        for group in 0..self.groups.len() {
            if self.groups[group].active.is_none() {
                self.groups[group].holder = None;
            }
        }
        for group in 0..self.groups.len() {
            self.groups[group].push = self.binding_push(group);
        }
        self.awaited
            .retain(|&group| self.groups[group].awaits_answer());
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
        let state = &mut self.groups[group];
        state.pack.clear();
        state.lost_to_condition = false;
        let active = state.active.take();
        self.actions
            .extend(active.map(|active| Action::Stop(active.ticket(group, RunReason::Stopped))));
    }

    fn start_below(&mut self, requester: Requester) {
        for position in 0..self.pack(requester).len() {
            let request = &self.pack(requester)[position];
            let group = request.group;
            if !matches!(request.status, Status::Waiting(_))
                && self.groups[group].is_held_by(requester)
            {
                self.start(group, position);
                self.start_below(Some(group));
            }
        }
    }

    /// Lists the runs that bring a group in line with its holder.
    pub(super) fn start(&mut self, group: GroupId, position: usize) {
        let epoch = self.next_number();
        let state = &mut self.groups[group];
        let Some(holder) = &state.holder else {
            return;
        };
        if let Some(active) = state
            .active
            .as_mut()
            .filter(|active| active.continues_as(holder))
        {
            active.position = position;
            if active.task.serial != holder.task.serial {
                active.has_answered &= !active.is_raised_by(holder);
                active.strength = holder.claim.strength();
                active.task = holder.task.clone();
                self.actions.push(Action::Provide(
                    active.provider,
                    active.ticket(group, RunReason::NewTask),
                ));
            }
            return;
        }

        let active = Active {
            requester: holder.claim.requester,
            provider: holder.provider,
            task: holder.task.clone(),
            epoch,
            position,
            strength: holder.claim.strength(),
            has_answered: false,
            done: None,
            wait: None,
        };
        if state.active.is_none() {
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
