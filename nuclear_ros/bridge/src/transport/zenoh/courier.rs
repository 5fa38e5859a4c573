//! Keeps the sends that Zenoh may block in away from the plant's threads.
//!
//! A message that must not be dropped waits for a full link, which takes a minute if the peer has
//! frozen, and nothing can interrupt it. So it is sent from a thread that nobody has to wait for.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::Qos;
use crate::backlog::MAX_BYTES;
use crate::transport::gaps::Gid;

/// Peers choose how many clients they have, so those past this many share one lane.
const MAX_LANES: usize = 64;
const SHARED_LANE: Gid = [0; 16];

/// How long a lane's thread waits for more work.
const IDLE_TIME: Duration = Duration::from_secs(2);

/// Runs jobs in order within a lane. Each busy lane has a thread, so one that is stuck holds up
/// no other. A lane is named after the publisher or client that it serves.
#[derive(Clone, Default)]
pub(super) struct Courier(Arc<Mutex<HashMap<Gid, Lane>>>);

#[derive(Default)]
struct Lane {
    waiting: VecDeque<(Job, usize)>,
    bytes: usize,
    is_running_one: bool,
    changed: Arc<Condvar>,
}

type Job = Box<dyn FnOnce() + Send>;

impl Lane {
    fn is_idle(&self) -> bool {
        self.waiting.is_empty() && !self.is_running_one
    }
}

impl Courier {
    /// Whether a lane is within its bounds. Only the caller knows what to do if it is not.
    pub(super) fn has_room(&self, name: Gid) -> bool {
        let lanes = self.0.lock();
        let lane = lanes.get(&lane_for(name, &lanes));
        lane.is_none_or(|lane| lane.bytes < MAX_BYTES && lane.waiting.len() < Qos::MAX_DEPTH)
    }

    /// Queues a job that holds this many bytes. Returns whether it is first in its lane.
    pub(super) fn send(
        &self,
        name: Gid,
        bytes: usize,
        job: impl FnOnce() + Send + 'static,
    ) -> bool {
        let mut lanes = self.0.lock();
        let name = lane_for(name, &lanes);
        if !lanes.contains_key(&name) {
            let courier = self.clone();
            let thread = thread::Builder::new().name("zenoh-courier".to_owned());
            if thread.spawn(move || courier.work(name)).is_err() {
                // To risk a wait is better than to lose the message.
                drop(lanes);
                job();
                return true;
            }
        }
        let lane = lanes.entry(name).or_default();
        let is_first = lane.is_idle();
        lane.waiting.push_back((Box::new(job), bytes));
        lane.bytes += bytes;
        lane.changed.notify_all();
        is_first
    }

    /// Waits until a lane has run all its jobs, but not past `deadline`.
    pub(super) fn flush(&self, name: Gid, deadline: Instant) {
        let mut lanes = self.0.lock();
        while let Some(lane) = lanes.get(&lane_for(name, &lanes))
            && !lane.is_idle()
        {
            let changed = Arc::clone(&lane.changed);
            if changed.wait_until(&mut lanes, deadline).timed_out() {
                return;
            }
        }
    }

    /// Like [`flush`](Self::flush), for all lanes.
    pub(super) fn flush_all(&self, deadline: Instant) {
        let names = Vec::from_iter(self.0.lock().keys().copied());
        for name in names {
            self.flush(name, deadline);
        }
    }

    fn work(&self, name: Gid) {
        let (mut lanes, mut has_idled) = (self.0.lock(), false);
        while let Some(lane) = lanes.get_mut(&name) {
            let next = lane.waiting.pop_front();
            lane.is_running_one = next.is_some();
            if let Some((job, bytes)) = next {
                lane.bytes -= bytes;
                has_idled = false;
                MutexGuard::unlocked(&mut lanes, job);
            } else if has_idled {
                lanes.remove(&name);
            } else {
                let changed = Arc::clone(&lane.changed);
                changed.notify_all();
                has_idled = changed.wait_for(&mut lanes, IDLE_TIME).timed_out();
            }
        }
    }
}

fn lane_for(name: Gid, lanes: &HashMap<Gid, Lane>) -> Gid {
    match lanes.contains_key(&name) || lanes.len() < MAX_LANES {
        true => name,
        false => SHARED_LANE,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;
    use crate::transport::conformance::network::PATIENCE;

    #[test]
    fn a_stuck_lane_fills_up_keeps_its_order_and_holds_up_no_other() {
        let (courier, stuck, other) = (Courier::default(), [1; 16], [2; 16]);
        let ((release, released), (report, done)) = (channel::<()>(), channel());
        let job = |number| {
            let report = report.clone();
            move || report.send(number).unwrap()
        };
        assert!(courier.send(stuck, 0, move || _ = released.recv()));
        for number in [1, 2] {
            assert!(courier.has_room(stuck));
            assert!(!courier.send(stuck, MAX_BYTES / 2, job(number)));
        }
        assert!(!courier.has_room(stuck) && courier.has_room(other));

        courier.send(other, 0, job(0));
        courier.flush(other, Instant::now() + PATIENCE);
        courier.flush_all(Instant::now());
        assert_eq!(Vec::from_iter(done.try_iter()), [0]);

        drop(release);
        courier.flush_all(Instant::now() + PATIENCE);
        assert_eq!(Vec::from_iter(done.try_iter()), [1, 2]);
        assert!(courier.has_room(stuck));
    }

    #[test]
    fn lanes_past_the_limit_share_a_thread() {
        let (courier, gate) = (Courier::default(), Arc::new(Mutex::new(())));
        let closed = gate.lock();
        for number in 1..=200 {
            let gate = gate.clone();
            courier.send([number; 16], 0, move || drop(gate.lock()));
        }
        assert_eq!(courier.0.lock().len(), MAX_LANES + 1);
        drop(closed);
    }
}
