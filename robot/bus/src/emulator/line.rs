//! Replies on their way to the host, and what can befall them.

use std::collections::VecDeque;
use std::time::Duration;

use crate::port::line_time;
use crate::{BYTE_TIME, packet};

/// What can go wrong with one reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// This many random bytes come before it.
    Noise(usize),
    /// One of its bits is flipped.
    Corrupt,
    /// Its end is lost.
    Cut,
    /// It is well formed, but holds only half of the data.
    Short,
    /// It comes this much later, and so do those behind it.
    Late(Duration),
}

#[derive(Debug)]
pub(super) struct Line {
    /// Each byte, with the time until it arrives.
    bytes: VecDeque<(Duration, u8)>,
    /// The time from the host's last send until the line is free.
    free_in: Duration,
    pub(super) busy: Duration,
    pub(super) faults: Vec<(u8, Fault)>,
    pub(super) fault_rate: f32,
    pub(super) random: fastrand::Rng,
    reply: Vec<u8>,
}

impl Line {
    pub(super) fn new() -> Self {
        Self {
            bytes: VecDeque::new(),
            free_in: Duration::ZERO,
            busy: Duration::ZERO,
            faults: Vec::new(),
            fault_rate: 0.0,
            random: fastrand::Rng::with_seed(0),
            reply: Vec::new(),
        }
    }

    pub(super) fn carry_request(&mut self, count: usize) {
        self.free_in = line_time(count);
        self.busy += self.free_in;
    }

    pub(super) fn carry_reply(&mut self, mut delay: Duration, id: u8, code: u8, data: &[u8]) {
        let fault = self.fault_for(id);
        let kept = data.len() / if fault == Some(Fault::Short) { 2 } else { 1 };
        self.reply.clear();
        if let Some(Fault::Noise(count)) = fault {
            // Half of it is the byte that headers are made of.
            let random = &mut self.random;
            let noise = (0..count).map(|_| if random.bool() { 0xFF } else { random.u8(..) });
            self.reply.extend(noise);
        }
        packet::encode(&mut self.reply, id, code, data[..kept].iter().copied());
        let length = self.reply.len();
        match fault {
            Some(Fault::Corrupt) => {
                self.reply[self.random.usize(..length)] ^= 1 << self.random.u8(..8);
            }
            Some(Fault::Cut) => self.reply.truncate(self.random.usize(..length)),
            Some(Fault::Late(extra)) => delay += extra,
            Some(Fault::Noise(_) | Fault::Short) | None => {}
        }
        self.busy += delay + line_time(self.reply.len());
        self.free_in += delay;
        for &byte in &self.reply {
            self.free_in += BYTE_TIME;
            self.bytes.push_back((self.free_in, byte));
        }
    }

    fn fault_for(&mut self, id: u8) -> Option<Fault> {
        if let Some(index) = self.faults.iter().position(|&(target, _)| target == id) {
            return Some(self.faults.remove(index).1);
        }
        if self.random.f32() >= self.fault_rate {
            return None;
        }
        let noise = Fault::Noise(self.random.usize(1..20));
        let late = Fault::Late(Duration::from_micros(self.random.u64(..6000)));
        self.random
            .choice([noise, Fault::Corrupt, Fault::Cut, Fault::Short, late])
    }

    pub(super) fn advance(&mut self, time: Duration) {
        for (due, _) in &mut self.bytes {
            *due = due.saturating_sub(time);
        }
    }

    /// The next byte, if it arrives in time.
    pub(super) fn take(&mut self, within: Duration) -> Option<u8> {
        let (_, byte) = self.bytes.pop_front_if(|(due, _)| *due <= within)?;
        Some(byte)
    }
}
