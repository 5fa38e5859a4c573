//! Keeps one group's runs in order.
//!
//! A group's reactions are all in one `sync` group of the core, which runs them one at a time by
//! priority and then by arrival. So a run can be queued at once, unless it is more urgent than one
//! that is still out and would overtake it. Then it is held here until that has ended.

use super::Callee;
use crate::RunReason;
use crate::machine::Ticket;
use nuclear_ros_core::{DropReason, Priority};
use std::collections::VecDeque;
use std::sync::Arc;

/// With this many runs for new tasks out, a slow provider is next given only the newest.
const MAX_NEW_TASKS: u32 = 8;

const PRIORITIES: usize = Priority::Realtime as usize + 1;

/// A run to trigger.
pub(super) struct Order {
    pub(super) callee: Arc<Callee>,
    pub(super) ticket: Ticket,
}

#[derive(Default)]
pub(crate) struct Line {
    pub(crate) starts: Vec<Arc<Callee>>,
    pub(crate) stops: Vec<Arc<Callee>>,
    /// When the timer for its provider's wait fires, if one is set.
    pub(super) timer: Option<nuclear_ros_core::Time>,
    held: VecDeque<Order>,
    /// Runs that have been triggered and have not ended, by priority.
    out: [u32; PRIORITIES],
    new_tasks_out: u32,
    /// Runs that other triggers made. They may not have reached the queue yet.
    other_triggers_out: u32,
    /// Starts and Stops that are held or out.
    transitions: u32,
}

impl Line {
    /// Submits the group's Starts or its Stops.
    pub(super) fn transition(&mut self, ticket: &Ticket, orders: &mut Vec<Order>) {
        let callees = if ticket.reason == RunReason::Started {
            &self.starts
        } else {
            &self.stops
        };
        for callee in callees.clone() {
            self.transitions += 1;
            self.submit(
                Order {
                    callee,
                    ticket: ticket.clone(),
                },
                orders,
            );
        }
    }

    pub(super) fn submit(&mut self, order: Order, orders: &mut Vec<Order>) {
        if self.held.is_empty() && self.admit(order.callee.priority, order.ticket.reason) {
            return orders.push(order);
        }
        let is_new_task = |order: &Order| order.ticket.reason == RunReason::NewTask;
        if is_new_task(&order) {
            let is_older =
                |held: &Order| is_new_task(held) && held.ticket.epoch == order.ticket.epoch;
            let older = self
                .held
                .iter()
                .rposition(is_older)
                .and_then(|at| self.held.remove(at));
            older.inspect(|older| older.callee.trigger.count_drops(DropReason::Superseded, 1));
        }
        self.held.push_back(order);
        self.resume(orders);
    }

    /// Lets go of the held runs that can no longer overtake anything.
    pub(super) fn resume(&mut self, orders: &mut Vec<Order>) {
        while let Some(next) = self.held.front()
            && self.admit(next.callee.priority, next.ticket.reason)
        {
            orders.extend(self.held.pop_front());
        }
    }

    /// Begins a run, unless it must be held.
    fn admit(&mut self, priority: Priority, reason: RunReason) -> bool {
        let must_wait = self.out[..priority as usize].iter().any(|&runs| runs > 0)
            || reason == RunReason::Stopped && self.other_triggers_out > 0
            || reason == RunReason::NewTask && self.new_tasks_out >= MAX_NEW_TASKS;
        if !must_wait {
            self.begin(priority, reason);
        }
        !must_wait
    }

    /// Whether another trigger may run the active provider: not before its Start has ended.
    pub(super) fn is_open(&self) -> bool {
        self.transitions == 0
    }

    pub(super) fn begin(&mut self, priority: Priority, reason: RunReason) {
        self.out[priority as usize] += 1;
        self.new_tasks_out += u32::from(reason == RunReason::NewTask);
        self.other_triggers_out += u32::from(reason == RunReason::OtherTrigger);
    }

    /// Returns whether any run is held.
    pub(super) fn end(&mut self, priority: Priority, reason: RunReason) -> bool {
        self.out[priority as usize] -= 1;
        self.new_tasks_out -= u32::from(reason == RunReason::NewTask);
        self.other_triggers_out -= u32::from(reason == RunReason::OtherTrigger);
        self.transitions -= u32::from(matches!(reason, RunReason::Started | RunReason::Stopped));
        !self.held.is_empty()
    }
}
