//! The tasks that wait, and the rule that picks the next.
//!
//! Tasks are ordered by priority, then by arrival, across all pools. A task is *ready* when its
//! reactor and groups have room for it after the running tasks and the tasks ahead of it. So a task
//! holds its place against later and less urgent ones, but nothing against a more urgent one.
//!
//! All tasks of a reaction have the same needs, so each reaction has a first-in-first-out lane and
//! only the lanes' heads are compared. A backlog in one reaction costs the others nothing.

use super::lane::Lane;
use super::placement::Placement;
use super::raw::Permit;
use super::task::Task;
use crate::extend::Outbox;
use crate::reaction::Reaction;
use crate::{DropReason, Priority};
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::ControlFlow;

#[derive(Default)]
pub(super) struct Queue {
    lanes: Vec<Lane>,
    vacant_lanes: Vec<usize>,
    /// The lanes in use, sorted by their heads.
    order: VecDeque<Place>,
    tickets: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    priority: Reverse<Priority>,
    ticket: u64,
    lane: usize,
}

impl Queue {
    pub(super) fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    pub(super) fn len(&self) -> usize {
        self.lanes.iter().map(Lane::len).sum()
    }

    /// Adds a task, and moves one that there is no longer room for to `dropped`.
    #[inline]
    pub(super) fn push(&mut self, task: Task, dropped: &mut Vec<(Task, DropReason)>) {
        self.tickets += 1;
        let open = task.placement().lane.get().checked_sub(1);
        let lane = open.map_or_else(|| self.open_lane(task.placement()), |lane| lane as usize);
        self.lanes[lane].push(task, self.tickets, dropped);
        if open.is_none() {
            self.place(lane);
        }
    }

    /// Starts the first ready task that `wanted` accepts, in an empty outbox.
    pub(super) fn start(
        &mut self,
        wanted: impl Fn(&Placement) -> bool,
        outbox: &mut Outbox,
    ) -> Option<Permit> {
        let position = self.visit_ready(|placement| match wanted(placement) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        })?;
        let place = match position {
            0 => self.order.pop_front(),
            _ => self.order.remove(position),
        };
        let lane = place?.lane;
        let task = outbox.push_with(None, || self.lanes[lane].pop());
        // The gate is entered while it is still marked as queued for, so nobody can slip in first.
        let permit = task.enter_first().expect("a ready task has room");
        if self.lanes[lane].is_empty() {
            self.close_lane(lane, task.placement());
        } else {
            self.place(lane);
        }
        Some(permit)
    }

    /// Visits the reactions whose next task is ready, in order. Returns where the visit broke off.
    pub(super) fn visit_ready(
        &self,
        mut visit: impl FnMut(&Placement) -> ControlFlow<()>,
    ) -> Option<usize> {
        let heads = || {
            let lanes = self.order.iter().map(|place| &self.lanes[place.lane]);
            lanes.map(|lane| lane.head().0.placement())
        };
        let stop = heads().position(|head| head.reserve() && visit(head).is_break());
        let visited = stop.map_or(usize::MAX, |position| position + 1);
        heads()
            .take(visited)
            .for_each(Placement::clear_reservations);
        stop
    }

    /// Removes all tasks of the reactions that `chosen` accepts.
    pub(super) fn remove(&mut self, chosen: impl Fn(&Reaction) -> bool) -> Vec<Task> {
        let mut tasks = Vec::new();
        for place in std::mem::take(&mut self.order) {
            if !chosen(&self.lanes[place.lane].head().0.call.reaction) {
                self.order.push_back(place);
                continue;
            }
            let waiting = std::mem::take(&mut self.lanes[place.lane]);
            self.close_lane(place.lane, waiting.head().0.placement());
            tasks.extend(waiting.into_tasks());
        }
        tasks
    }

    fn open_lane(&mut self, placement: &Placement) -> usize {
        let lane = self.vacant_lanes.pop().unwrap_or_else(|| {
            self.lanes.push(Lane::default());
            self.lanes.len() - 1
        });
        placement.lane.set(lane as u32 + 1);
        placement.begin_waiting();
        lane
    }

    fn close_lane(&mut self, lane: usize, placement: &Placement) {
        placement.end_waiting();
        placement.lane.set(0);
        self.vacant_lanes.push(lane);
    }

    fn place(&mut self, lane: usize) {
        let (task, ticket) = self.lanes[lane].head();
        let place = Place {
            priority: Reverse(task.placement().priority),
            ticket,
            lane,
        };
        if self.order.back().is_none_or(|last| *last < place) {
            self.order.push_back(place);
        } else {
            let position = self.order.partition_point(|other| *other < place);
            self.order.insert(position, place);
        }
    }
}
