//! Frames go to eight reactors, one after another. A sample is the time that `steps` frames of
//! 4 MiB take, over the time that as many empty ones took just before.
//!
//! Both are timed in one plant, a millisecond apart, so that the machine's drift cancels.

use crate::Samples;
use crate::buffers::{Buffer, Buffers};
use crate::trial::{self, Timekeeper};
use nuclear_ros::{Message, Reactions, Reactor, Trigger};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use stopwatch::{Plan, Stopwatch};

const READERS: usize = 8;

/// Runs the case.
pub fn run(plan: Plan) -> Samples {
    let halves = Plan {
        warm_up: 2 * plan.warm_up,
        samples: 2 * plan.samples,
        ..plan
    };
    let times = trial::run(Stopwatch::new(halves), |plant, timekeeper| {
        let camera = Camera {
            timekeeper,
            frames_in_turn: plan.steps,
            buffers: [0, 4 << 20].map(Buffers::of_size),
        };
        (0..READERS).fold(plant.install(camera), |plant, _| plant.install(Reader))
    })?;
    let (pairs, _) = times.as_chunks();
    Ok(pairs.iter().map(|[empty, full]| full / empty).collect())
}

#[derive(Message)]
struct Frame {
    number: u64,
    pixels: Buffer,
    unread: AtomicUsize,
}

/// How many frames every reader has read.
#[derive(Message)]
struct FramesRead(u64);

struct Camera {
    timekeeper: Timekeeper,
    frames_in_turn: u64,
    buffers: [Buffers; 2],
}

impl Reactor for Camera {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(|_: &mut Self| FramesRead(0)).startup();
        reactions.on(Self::capture);
    }
}

impl Camera {
    fn capture(&mut self, read: Trigger<FramesRead>) -> Option<Frame> {
        let turn = (read.0 / self.frames_in_turn % 2) as usize;
        self.timekeeper.wants_more(read.0).then(|| Frame {
            number: read.0 + 1,
            pixels: self.buffers[turn].take(),
            unread: AtomicUsize::new(READERS),
        })
    }
}

struct Reader;

impl Reactor for Reader {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::read);
    }
}

impl Reader {
    fn read(&mut self, frame: Trigger<Frame>) -> Option<FramesRead> {
        frame.pixels.read_both_ends();
        let is_last = frame.unread.fetch_sub(1, Relaxed) == 1;
        is_last.then(|| FramesRead(frame.number))
    }
}
