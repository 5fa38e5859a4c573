//! A frame goes to eight reactors. A step lasts until all have read it and the camera knows.

use crate::Samples;
use crate::trial::{self, Timekeeper};
use nuclear_ros::{Message, Reactions, Reactor, Trigger};
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use stopwatch::Stopwatch;

const READERS: usize = 8;

/// Runs the case with frames of `bytes` bytes.
pub fn run(stopwatch: Stopwatch, bytes: usize) -> Samples {
    trial::run(stopwatch, |plant, timekeeper| {
        let camera = Camera {
            timekeeper,
            bytes,
            spare_buffers: Arc::default(),
        };
        (0..READERS).fold(plant.install(camera), |plant, _| plant.install(Reader))
    })
}

type Buffers = Arc<Mutex<Vec<Vec<u8>>>>;

/// Owns its pixels, and gives them back when dropped, so that making them is not what is timed.
#[derive(Message)]
struct Frame {
    number: u64,
    pixels: Vec<u8>,
    reads: AtomicUsize,
    spare_buffers: Buffers,
}

impl Drop for Frame {
    fn drop(&mut self) {
        let pixels = std::mem::take(&mut self.pixels);
        self.spare_buffers.lock().unwrap().push(pixels);
    }
}

/// How many frames every reader has read.
#[derive(Message)]
struct FramesRead(u64);

struct Camera {
    timekeeper: Timekeeper,
    bytes: usize,
    spare_buffers: Buffers,
}

impl Reactor for Camera {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::start).startup();
        reactions.on(Self::capture);
    }
}

impl Camera {
    fn start(&mut self) -> FramesRead {
        FramesRead(0)
    }

    fn capture(&mut self, read: Trigger<FramesRead>) -> Option<Frame> {
        self.timekeeper.wants_more(read.0).then(|| {
            let spare = self.spare_buffers.lock().unwrap().pop();
            Frame {
                number: read.0 + 1,
                pixels: spare.unwrap_or_else(|| vec![1; self.bytes]),
                reads: AtomicUsize::new(0),
                spare_buffers: self.spare_buffers.clone(),
            }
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
        black_box((frame.pixels.first().copied(), frame.pixels.last().copied()));
        let is_last = frame.reads.fetch_add(1, Relaxed) + 1 == READERS;
        is_last.then(|| FramesRead(frame.number))
    }
}
