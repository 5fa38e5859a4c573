//! Records the simulated robot at play, on the virtual clock.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use darwin::motion::Stability;
use darwin::platform::{CYCLE, Line, Simulator};
use darwin::roles::{Options, Soccer};
use darwin::safety;
use darwin::vision::Image;
use darwin_bus::Port;
use darwin_simulator::RobotId;
use nuclear_ros::config::Layers;
use nuclear_ros::{PowerPlant, Probe};

use crate::Result;
use crate::recording::{INDEX, Index, PIXELS, STILL};

const SEED: u64 = 0;
/// Half a minute.
const MOST_CYCLES: usize = 3750;

/// Records from when the robot stands until it has walked for `cycles`.
pub(crate) fn record(folder: &Path, cycles: usize) -> Result<()> {
    let simulator = Simulator::for_game(SEED);
    let (tap, received) = mpsc::channel();
    let line = Line::over(Tapped(simulator.simulation().port(RobotId::FIRST), tap));
    let (images, states) = (Probe::<Image>::new(), Probe::<Stability>::new());
    let plant = safety::install(PowerPlant::builder().provide(Layers::empty()), line)
        .install(simulator.camera())
        .install(simulator)
        .install(images.clone())
        .install(states.clone());
    let options = Options {
        fast: true,
        ..Options::default()
    };
    let plant = Soccer::default().install_above_platform(plant, &options);
    let mut plant = plant.map_err(|error| error.to_string())?.stepped()?;

    let (mut index, mut pixels) = (Index::default(), File::create(folder.join(PIXELS))?);
    let (mut stability, mut origin, mut walked) = (Stability::Down, None, 0);
    for _ in 0..MOST_CYCLES {
        plant.advance(CYCLE);
        index.replies.push(received.try_iter().flatten().collect());
        stability = states.take().last().map_or(stability, |state| **state);
        if origin.is_none() && stability >= Stability::Walking {
            index.replies.drain(..index.replies.len() - STILL);
            origin = Some(plant.handle().clock().now() - CYCLE * (STILL as u32 - 1));
        }
        for image in images.take() {
            let Some(origin) = origin else { continue };
            index.frames.push(image.frame.taken - origin);
            index.frame_size = [image.width(), image.height()];
            pixels.write_all(image.bytes())?;
        }
        walked += usize::from(stability == Stability::Walking);
        if walked == cycles {
            // So that the kernel does not write it out during the measurement.
            pixels.sync_all()?;
            return Ok(fs::write(folder.join(INDEX), serde_json::to_vec(&index)?)?);
        }
    }
    Err(format!("the robot walked for only {walked} of {cycles} cycles").into())
}

/// Passes on a copy of what is received.
struct Tapped<P>(P, Sender<Vec<u8>>);

impl<P: Port> Port for Tapped<P> {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.send(bytes)
    }

    fn receive(&mut self, buffer: &mut [u8], within: Duration) -> io::Result<usize> {
        let count = self.0.receive(buffer, within)?;
        (self.1.send(buffer[..count].to_vec())).map_err(io::Error::other)?;
        Ok(count)
    }

    fn discard(&mut self) -> io::Result<()> {
        self.0.discard()
    }

    fn reopen(&mut self) -> io::Result<()> {
        self.0.reopen()
    }
}
