//! The messages that wait for the writer's thread, and what becomes of them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use nuclear_ros_core::{Clock, Time};
use parking_lot::{Condvar, Mutex, MutexGuard};

use super::channel::Channel;
use super::counters::RecorderCounters;
use crate::Error;
use crate::format::Event;

/// The most that waits or is being written.
const MAX_BYTES: usize = 64 << 20;
/// What a message takes beside its payload, roughly.
const OVERHEAD: usize = 128;
/// The writer is woken for this much, and otherwise comes by itself.
const BATCH_BYTES: usize = 4 << 20;
/// How often the writer comes, in real time.
const PERIOD: Duration = Duration::from_millis(250);
/// How far the virtual clock may run ahead of the file.
const MAX_LEAD: Duration = Duration::from_millis(800);
/// How long anything waits for a writer that gets nowhere.
const PATIENCE: Duration = Duration::from_secs(5);
/// A smaller change of the clock's offset may be no more than the time between two readings.
const LEAST_JUMP: Duration = Duration::from_millis(1);

pub(super) struct Entry {
    pub(super) channel: Arc<Channel>,
    pub(super) sequence: u32,
    pub(super) time: Time,
    pub(super) payload: Vec<u8>,
}

pub(super) struct Queue {
    path: PathBuf,
    clock: Clock,
    counters: RecorderCounters,
    events: Arc<Channel>,
    state: Mutex<State>,
    for_writer: Condvar,
    from_writer: Condvar,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Starting,
    Running,
    /// The writer is to empty the queue and close the file.
    Closing,
    Closed,
    Failed,
}

/// Some messages, in sum.
#[derive(Clone, Copy, Default)]
struct Load {
    messages: u64,
    bytes: usize,
    /// The first one's timer time.
    since: Option<Time>,
}

#[derive(Default)]
struct State {
    phase: Phase,
    entries: Vec<Entry>,
    waiting: Load,
    being_written: Load,
    is_urgent: bool,
    /// Nanoseconds by which the time of day is ahead of timer time.
    offset: i64,
}

impl Queue {
    pub(super) fn new(path: PathBuf, clock: Clock, counters: RecorderCounters) -> Self {
        Self {
            path,
            clock,
            counters,
            events: Channel::of_events(),
            state: Mutex::default(),
            for_writer: Condvar::new(),
            from_writer: Condvar::new(),
        }
    }

    /// Marks the start of the run, and returns its timer time. Earlier messages count as emitted then.
    pub(super) fn start(&self) -> Time {
        let mut state = self.state.lock();
        let (start, timer_time) = (self.clock.now(), self.clock.timer_time());
        state.offset = offset_of(start, timer_time);
        (state.entries.iter_mut()).for_each(|entry| entry.time = start);
        state.phase = Phase::Running;
        state.add(&self.events, start, Event::Started.encode());
        timer_time
    }

    pub(super) fn push_event(&self, event: &Event) {
        self.push(&self.events, event.encode());
    }

    /// Waits only on the virtual clock, which stands still meanwhile.
    pub(super) fn push(&self, channel: &Arc<Channel>, payload: Vec<u8>) {
        let mut state = self.state.lock();
        if self.clock.is_simulated() && payload.len() <= MAX_BYTES {
            let now = self.clock.timer_time();
            self.wait_while(&mut state, |state| {
                let since = state.being_written.since.or(state.waiting.since);
                let is_behind = since.is_some_and(|since| now - since > MAX_LEAD);
                state.phase == Phase::Running && (is_behind || !state.has_room(payload.len()))
            });
        }
        match state.phase {
            Phase::Closing | Phase::Closed => {}
            Phase::Failed => self.counters.update(|counts| counts.lost += 1),
            Phase::Starting | Phase::Running if state.has_room(payload.len()) => {
                let (time, timer_time) = self.read_clock(&mut state);
                state.add(channel, time, payload);
                let since = *state.waiting.since.get_or_insert(timer_time);
                if state.waiting.bytes >= BATCH_BYTES || timer_time - since >= MAX_LEAD / 2 {
                    self.urge(&mut state);
                }
            }
            Phase::Starting | Phase::Running => {
                drop(state);
                let cause = match payload.len() > MAX_BYTES {
                    true => "it is larger than 64 MiB",
                    false => "the disk is too slow",
                };
                self.lose(channel, &cause);
            }
        }
    }

    /// Counts a message that will not be in the file. Repeats are logged ever more rarely.
    pub(super) fn lose(&self, channel: &Channel, cause: &dyn std::fmt::Display) {
        channel.next_sequence();
        let lost = self.counters.update(|counts| {
            counts.lost += 1;
            counts.lost
        });
        if lost.is_power_of_two() {
            let (path, topic) = (self.path.display(), &channel.topic);
            tracing::warn!("{path} lacks a message of {topic} ({lost} lost so far): {cause}");
        }
    }

    /// Lets the writer finish, and returns whether it did.
    pub(super) fn close(&self) -> bool {
        let mut state = self.state.lock();
        if state.phase == Phase::Running {
            state.phase = Phase::Closing;
        }
        self.wait_while(&mut state, |state| state.phase == Phase::Closing);
        state.phase == Phase::Closed
    }

    /// For the writer: counts the batch before as written, and waits for the next, if there is one.
    pub(super) fn next_batch(&self) -> Option<Vec<Entry>> {
        let mut state = self.state.lock();
        let written = std::mem::take(&mut state.being_written).messages;
        self.counters.update(|counts| counts.written += written);
        self.from_writer.notify_all();
        let is_quiet = |state: &mut State| state.phase == Phase::Running && !state.is_urgent;
        self.for_writer.wait_while_for(&mut state, is_quiet, PERIOD);
        state.is_urgent = false;
        state.being_written = std::mem::take(&mut state.waiting);
        let batch = std::mem::take(&mut state.entries);
        (state.phase == Phase::Running || !batch.is_empty()).then_some(batch)
    }

    /// For the writer: says how it ended.
    pub(super) fn end(&self, result: Result<(), String>) {
        let mut state = self.state.lock();
        match result {
            Ok(()) if state.phase == Phase::Closing => state.phase = Phase::Closed,
            Ok(()) => {}
            Err(cause) => self.fail(&mut state, cause),
        }
        self.from_writer.notify_all();
    }

    /// The time of day, and timer time. A jump between the two is recorded, for a replay to repeat.
    fn read_clock(&self, state: &mut State) -> (Time, Time) {
        let clock = &self.clock;
        let (before, now, after) = (clock.timer_time(), clock.now(), clock.timer_time());
        let possible = offset_of(now, after + LEAST_JUMP)..=offset_of(now, before - LEAST_JUMP);
        if state.phase == Phase::Running && !possible.contains(&state.offset) {
            let from_ns = before.as_nanos().saturating_add(state.offset);
            state.add(&self.events, now, Event::Jump { from_ns }.encode());
            state.offset = offset_of(now, after);
        }
        (now, after)
    }

    fn urge(&self, state: &mut State) {
        if !std::mem::replace(&mut state.is_urgent, true) {
            self.for_writer.notify_one();
        }
    }

    /// Waits for the writer, and gives the recording up if that gets nowhere.
    fn wait_while(&self, state: &mut MutexGuard<'_, State>, condition: impl Fn(&State) -> bool) {
        let bytes = || self.counters.update(|counts| counts.bytes);
        // A sum of waits and not a deadline, so that a process that was suspended does not give up.
        let mut in_vain = Duration::ZERO;
        while condition(state) {
            if in_vain >= PATIENCE {
                return self.fail(state, format!("the disk took nothing for {PATIENCE:?}"));
            }
            self.urge(state);
            let before = bytes();
            let is_stuck =
                self.from_writer.wait_for(state, PERIOD).timed_out() && bytes() == before;
            in_vain = if is_stuck {
                in_vain + PERIOD
            } else {
                Duration::ZERO
            };
        }
    }

    fn fail(&self, state: &mut MutexGuard<'_, State>, cause: String) {
        if std::mem::replace(&mut state.phase, Phase::Failed) == Phase::Failed {
            return;
        }
        state.entries = Vec::new();
        let lost = state.waiting.messages + state.being_written.messages;
        (state.waiting, state.being_written) = Default::default();
        self.counters.update(|counts| {
            counts.lost += lost;
            counts.error = Some(Error::recording(&self.path, &cause));
        });
        // A line of the log may itself be recorded.
        MutexGuard::unlocked(state, || {
            tracing::error!("stopped recording to {}: {cause}", self.path.display());
        });
    }
}

impl State {
    /// One message of the largest size fits an empty queue.
    fn has_room(&self, bytes: usize) -> bool {
        self.waiting.bytes + self.being_written.bytes + bytes <= MAX_BYTES
    }

    fn add(&mut self, channel: &Arc<Channel>, time: Time, payload: Vec<u8>) {
        self.waiting.messages += 1;
        self.waiting.bytes += payload.capacity() + OVERHEAD;
        self.entries.push(Entry {
            channel: channel.clone(),
            sequence: channel.next_sequence(),
            time,
            payload,
        });
    }
}

fn offset_of(time_of_day: Time, timer_time: Time) -> i64 {
    (time_of_day.as_nanos()).saturating_sub(timer_time.as_nanos())
}
