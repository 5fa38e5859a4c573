//! A world that follows a clock, with its robots behind their buses.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use darwin_bus::Port;
use darwin_bus::emulator::Emulator;

use crate::wiring::Wiring;
use crate::{RobotId, STEP, World};

/// The most that is simulated at once in real time: six cycles of the bus.
const MOST_CATCHING_UP: Duration = Duration::from_millis(48);

/// How a [`Simulation`] keeps up with its clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// The clock waits for the physics, so all of its time is simulated.
    Virtual,
    /// The clock runs on while the physics is worked out. A long gap is only partly simulated, since
    /// on a slow machine each catching-up would otherwise make the next one longer.
    Real,
}

/// A shared [`World`] that catches up with a clock whenever it is used. It has no thread.
///
/// A servo stays as the world has it, holding or relaxed, until the bus first switches it on.
#[derive(Clone)]
pub struct Simulation(Arc<Mutex<State>>);

struct State {
    world: World,
    /// One for each robot, made when it is first needed.
    buses: Vec<Wiring>,
    clock: Option<(Pace, Box<dyn Fn() -> Duration + Send>)>,
    /// The clock's last reading.
    then: Duration,
    skipped: Duration,
}

impl Simulation {
    /// The world stands still until it is given a clock to [`follow`](Self::follow).
    pub fn new(world: World) -> Self {
        Self(Arc::new(Mutex::new(State {
            world,
            buses: Vec::new(),
            clock: None,
            then: Duration::ZERO,
            skipped: Duration::ZERO,
        })))
    }

    /// Exchanges the world for another, whose robots have just been switched on.
    pub fn restart(&self, world: World) {
        let mut state = self.caught_up();
        state.world = world;
        state.buses.clear();
    }

    /// Runs from now on as `clock` does, which may have any origin.
    pub fn follow(&self, pace: Pace, clock: impl Fn() -> Duration + Send + 'static) {
        let mut state = self.caught_up();
        if pace == Pace::Real {
            // Half a step ahead, a cycle that is a little early or late still gets its two steps.
            state.world.advance(STEP / 2);
        }
        state.then = clock();
        state.clock = Some((pace, Box::new(clock)));
    }

    /// The host's end of a robot's bus.
    pub fn port(&self, robot: RobotId) -> SimulatedPort {
        SimulatedPort {
            simulation: self.clone(),
            robot,
        }
    }

    /// Looks at the world as it is now, or changes it.
    pub fn with_world<T>(&self, visit: impl FnOnce(&mut World) -> T) -> T {
        visit(&mut self.caught_up().world)
    }

    /// Looks at a robot's devices, or gives them a fault.
    pub fn with_bus<T>(&self, robot: RobotId, visit: impl FnOnce(&mut Emulator) -> T) -> T {
        visit(&mut self.caught_up().buses[robot.0].emulator)
    }

    /// Holds down, or lets go of, the buttons on a robot's back.
    pub fn set_buttons(&self, robot: RobotId, mode: bool, start: bool) {
        self.caught_up().buses[robot.0].buttons = [mode, start];
    }

    /// How much of the clock's time was left out at a [`Pace::Real`].
    pub fn skipped(&self) -> Duration {
        self.caught_up().skipped
    }

    /// Answers as a robot on a byte stream, such as a pseudo-terminal, until the stream ends or
    /// `is_done`. Without a clock so far, it follows the machine's.
    ///
    /// The stream's reads should time out within 40 ms: the world moves only between them.
    pub fn serve(
        &self,
        robot: RobotId,
        mut stream: impl Read + Write,
        mut is_done: impl FnMut() -> bool,
    ) -> io::Result<()> {
        if self.caught_up().clock.is_none() {
            let start = Instant::now();
            self.follow(Pace::Real, move || start.elapsed());
        }
        let mut buffer = [0; 1024];
        while !is_done() {
            let count = match stream.read(&mut buffer) {
                Ok(0) => break,
                Ok(count) => count,
                Err(error) if is_silence(&error) => 0,
                Err(error) => return Err(error),
            };
            let replied = self.with_bus(robot, |bus| {
                bus.reopen()?;
                if count > 0 {
                    bus.send(&buffer[..count])?;
                }
                bus.receive(&mut buffer, Duration::MAX)
            });
            // An unplugged robot says nothing.
            stream.write_all(&buffer[..replied.unwrap_or(0)])?;
        }
        Ok(())
    }

    fn caught_up(&self) -> MutexGuard<'_, State> {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        state.catch_up();
        state
    }
}

impl State {
    fn catch_up(&mut self) {
        let Self { world, buses, .. } = self;
        let added = world.robots().skip(buses.len());
        buses.extend(added.map(|robot| Wiring::new(world, robot)));

        let Some((pace, clock)) = &self.clock else {
            return;
        };
        let now = clock();
        let passed = now.saturating_sub(std::mem::replace(&mut self.then, now));
        if passed.is_zero() {
            return;
        }
        let simulated = match pace {
            Pace::Virtual => passed,
            Pace::Real => passed.min(MOST_CATCHING_UP),
        };
        self.skipped += passed - simulated;

        for bus in buses.iter_mut() {
            bus.command(world);
            bus.emulator.advance(passed);
        }
        let before = world.time();
        world.advance(simulated);
        if world.time() > before {
            for bus in buses {
                bus.sense(world, world.time() - before);
            }
        }
    }
}

fn is_silence(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::TimedOut | ErrorKind::WouldBlock | ErrorKind::Interrupted
    )
}

/// A simulated robot's bus, for the real driver. It never blocks, but works out the physics since
/// the [`Simulation`] was last used.
pub struct SimulatedPort {
    simulation: Simulation,
    robot: RobotId,
}

impl Port for SimulatedPort {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.simulation.with_bus(self.robot, |bus| bus.send(bytes))
    }

    fn receive(&mut self, buffer: &mut [u8], within: Duration) -> io::Result<usize> {
        (self.simulation).with_bus(self.robot, |bus| bus.receive(buffer, within))
    }

    fn discard(&mut self) -> io::Result<()> {
        self.simulation.with_bus(self.robot, Port::discard)
    }

    fn reopen(&mut self) -> io::Result<()> {
        self.simulation.with_bus(self.robot, Port::reopen)
    }
}
