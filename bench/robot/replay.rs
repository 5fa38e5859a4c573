//! A bus and a camera that play a recording in real time, whatever the servos are told.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use darwin::motion::Stability;
use darwin::platform::{CYCLE, ServoGoals};
use darwin::vision::{Balls, Image};
use darwin_body::Side;
use darwin_bus::packet::{Packet, Reader, instruction::BULK_READ};
use darwin_bus::{BYTE_TIME, Port};
use nuclear_ros::{PlantHandle, Pool, Priority, Reactions, Reactor, Time, Trigger};

use crate::Result;
use crate::meter::Cycle;
use crate::recording::{Recording, STILL};

/// How old a frame is when the camera delivers it.
const LATENCY: Duration = Duration::from_millis(40);

/// How many frames vision gets.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Load {
    /// Thirty a second.
    Usual,
    /// Also one more whenever it has searched one for the ball, so that the core never rests.
    Saturated,
}

/// The camera, as a reactor, and what it shares with the bus.
#[derive(Clone)]
pub(crate) struct Replay(Arc<Shared>);

struct Shared {
    recording: Recording,
    load: Load,
    /// The first cycles are played over and over until the robot takes itself to be standing.
    has_stood: AtomicBool,
    /// The recorded cycle that is being played.
    position: AtomicUsize,
    frames_searched: AtomicUsize,
    /// Only the bus's thread takes this while the plant runs.
    cycles: Mutex<Vec<Cycle>>,
}

impl Reactor for Replay {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let low = Priority::Low;
        reactions.on(Self::capture).at_rate(30.0).priority(low);
        reactions.on(Self::count).keep_newest(1).priority(low);
        reactions.on(Self::note_stability);
        reactions.on(Self::note_goals).pool(Pool::new("bus"));
        reactions.on(Self::stop_at_the_end).at_rate(2.0);
    }
}

impl Replay {
    pub(crate) fn new(recording: Recording, load: Load) -> Self {
        Self(Arc::new(Shared {
            cycles: Mutex::new(Vec::with_capacity(recording.index.replies.len())),
            recording,
            load,
            has_stood: AtomicBool::new(false),
            position: AtomicUsize::new(0),
            frames_searched: AtomicUsize::new(0),
        }))
    }

    pub(crate) fn port(&self) -> impl Port + use<> {
        ReplayedPort {
            replay: self.clone(),
            requests: Reader::default(),
            unread: None,
        }
    }

    /// The cycles that were played, if vision had the load that was meant.
    pub(crate) fn finish(&self) -> Result<Vec<Cycle>> {
        let recorded = self.0.recording.index.frames.len();
        let least = match self.0.load {
            Load::Usual => recorded * 9 / 10,
            Load::Saturated => recorded * 2,
        };
        match self.0.frames_searched.load(Relaxed) {
            searched if searched < least => Err(format!(
                "vision searched {searched} frames, of at least {least}: is the machine busy?"
            )
            .into()),
            _ => Ok(std::mem::take(&mut self.cycles())),
        }
    }

    fn capture(&self, now: Time) -> io::Result<Option<Image>> {
        let played = CYCLE * self.0.position.load(Relaxed) as u32;
        let frames = &self.0.recording.index.frames;
        let delivered = frames.partition_point(|&taken| taken + LATENCY <= played);
        let Some(number) = delivered.checked_sub(1) else {
            return Ok(None);
        };
        let taken = now - (played - frames[number]);
        let image = self.0.recording.frame(number)?;
        Ok(Some(image.stamped("replayed", taken)))
    }

    fn count(&self, _: Trigger<Balls>, now: Time) -> io::Result<Option<Image>> {
        self.0.frames_searched.fetch_add(1, Relaxed);
        match self.0.load {
            Load::Usual => Ok(None),
            Load::Saturated => self.capture(now),
        }
    }

    fn note_stability(&self, stability: Trigger<Stability>) {
        self.0
            .has_stood
            .fetch_or(*stability >= Stability::Walking, Relaxed);
    }

    fn note_goals(&self, goals: Trigger<ServoGoals>) {
        if let (false, Some(cycle)) = (self.has_ended(), self.cycles().last_mut()) {
            for (side, answered) in Side::BOTH.into_iter().zip(&mut cycle.answered) {
                *answered |= side.leg().iter().all(|&joint| goals.0[joint].is_some());
            }
        }
    }

    fn stop_at_the_end(&self, plant: PlantHandle) {
        if self.has_ended() {
            plant.shutdown();
        }
    }

    fn has_ended(&self) -> bool {
        self.0.position.load(Relaxed) + 1 == self.0.recording.index.replies.len()
    }

    fn cycles(&self) -> MutexGuard<'_, Vec<Cycle>> {
        self.0.cycles.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Moves on by a cycle, and gives the time at which its replies will have arrived.
    fn begin_cycle(&self, request: &[u8]) -> Instant {
        let Shared {
            recording,
            position,
            has_stood,
            ..
        } = &*self.0;
        let (replies, mut cycles) = (&recording.index.replies, self.cycles());
        if let (false, Some(before)) = (self.has_ended(), cycles.last_mut()) {
            before.end();
        }
        let next = match position.load(Relaxed) + 1 {
            next if has_stood.load(Relaxed) => next.min(replies.len() - 1),
            next => next % STILL,
        };
        position.store(next, Relaxed);
        let cycle = Cycle::begin(BYTE_TIME * (request.len() + replies[next].len()) as u32);
        let arrival = cycle.arrival;
        if next >= STILL && !self.has_ended() {
            cycles.push(cycle);
        }
        arrival
    }
}

struct ReplayedPort {
    replay: Replay,
    requests: Reader,
    /// When this cycle's replies arrive, until they have been taken.
    unread: Option<Instant>,
}

impl Port for ReplayedPort {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut asks_for_readings = false;
        each_packet(&mut self.requests, bytes, |packet| {
            asks_for_readings |= packet.code == BULK_READ;
        });
        if asks_for_readings {
            self.unread = Some(self.replay.begin_cycle(bytes));
        } else if let (false, Some(cycle)) =
            (self.replay.has_ended(), self.replay.cycles().last_mut())
        {
            // Not the writes that go with a bulk read, which only repeat earlier commands.
            each_packet(&mut self.requests, bytes, |packet| cycle.note(packet));
        }
        Ok(())
    }

    /// It sleeps as a read of the serial port does, so waking from vision's work is measured too.
    fn receive(&mut self, buffer: &mut [u8], _: Duration) -> io::Result<usize> {
        let Some(arrival) = self.unread.take() else {
            return Ok(0);
        };
        thread::sleep(arrival.saturating_duration_since(Instant::now()));
        let shared = &self.replay.0;
        let replies = &shared.recording.index.replies[shared.position.load(Relaxed)];
        buffer[..replies.len()].copy_from_slice(replies);
        Ok(replies.len())
    }

    fn discard(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn reopen(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn each_packet(reader: &mut Reader, bytes: &[u8], mut visit: impl FnMut(Packet<'_>)) {
    reader.push(bytes);
    while let Some(packet) = reader.next_packet(|_, _| true) {
        visit(packet);
    }
}
