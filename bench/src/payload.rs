//! A timer's reaction sends a buffer. A sample is its age when another reactor has read both ends.

use crate::Arrivals;
use crate::buffers::{Buffer, Buffers};
use crate::paced::{self, Log, Stamp};
use nuclear_ros::{Message, Reactions, Reactor, Trigger};
use stopwatch::Plan;

/// Runs the case with messages that own `bytes` bytes.
pub fn run(plan: Plan, bytes: usize) -> Arrivals {
    let buffers = Buffers::of_size(bytes);
    let capture = move |number| Frame {
        pixels: buffers.take(),
        stamp: Stamp::now(number),
    };
    paced::run(plan, capture, |plant, logbook| {
        plant.install(Reader(logbook.log()))
    })
}

#[derive(Message)]
struct Frame {
    pixels: Buffer,
    stamp: Stamp,
}

struct Reader(Log);

impl Reactor for Reader {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::read);
    }
}

impl Reader {
    fn read(&mut self, frame: Trigger<Frame>) {
        frame.pixels.read_both_ends();
        self.0.arrived(&frame.stamp);
    }
}
