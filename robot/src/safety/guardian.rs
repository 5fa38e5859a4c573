//! A second process, which sits the robot down if the first is killed outright.
//!
//! The robot's process holds a pipe to it, and writes a line of JSON whenever its orders change:
//! the bus's settings while the servos are driven, and `null` while they are relaxed. However that
//! process ends, the pipe closes, and the guardian acts on the last line.

use std::io::{self, BufRead, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use darwin_bus::SerialPort;
use nuclear_ros::{BoxError, Clock, ConfigWords, Configuration, Reactions, Reactor, Trigger};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::platform::{BusSettings, CYCLE, Drive, POOL, Servos};

/// The hidden subcommand under which the program must call [`run`].
pub(crate) const SUBCOMMAND: &str = "guardian";

/// How long it tries, so that it never fights a robot that is started again much later.
const PATIENCE: Duration = Duration::from_secs(20);

/// The guardian's whole life. It returns when the robot's process has ended and the robot is relaxed.
pub(crate) fn run() -> Result<(), BoxError> {
    // Or `killall -9 darwin` would end both. Without /proc it merely keeps its name.
    let _ = fs::write("/proc/self/comm", SUBCOMMAND);
    // A service manager or a closing session signals every process. This one ends by itself.
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::default())?;
    }
    let Some(settings) = last_orders(io::stdin().lock()) else {
        return Ok(());
    };
    let mut servos = Servos::new(Box::new(take_over(&settings.device)?), &settings);
    servos.park();
    let (clock, started) = (Clock::real(), Instant::now());
    while servos.drive() != Drive::Parked {
        let began = Instant::now();
        if began - started > PATIENCE {
            return Err(format!("the guardian gets no answer on {}", settings.device).into());
        }
        servos.cycle(clock.now());
        thread::sleep(CYCLE.saturating_sub(began.elapsed()));
    }
    tracing::warn!("darwin ended with its servos driven, and its guardian has relaxed the robot");
    Ok(())
}

/// A line that was cut short is no order.
fn last_orders(pipe: impl BufRead) -> Option<BusSettings> {
    let lines = pipe.lines().map_while(Result::ok);
    lines
        .filter_map(|line| serde_json::from_str(&line).ok())
        .last()?
}

/// The pipe can close a moment before the dying process lets go of the port.
fn take_over(device: &str) -> io::Result<SerialPort> {
    let deadline = Instant::now() + Duration::from_secs(2);
    loop {
        match SerialPort::open(device) {
            Err(_) if Instant::now() < deadline => thread::sleep(CYCLE),
            result => return result,
        }
    }
}

/// Starts the guardian, and keeps its orders up to date.
#[derive(Default)]
pub(super) struct Guardian {
    process: Option<Child>,
    settings: Option<BusSettings>,
    servos_driven: bool,
}

impl Reactor for Guardian {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<BusSettings>()
            .pool(POOL);
        reactions.on(Self::start).startup();
        reactions.on(Self::follow).pool(POOL);
    }
}

impl Guardian {
    fn configure(&mut self, settings: Configuration<BusSettings>) -> Result<(), BoxError> {
        let mut settings = BusSettings::clone(&settings);
        // The bus stays on the device that it opened.
        if let Some(old) = self.settings.take() {
            settings.device = old.device;
        }
        self.settings = Some(settings);
        self.send_orders()
    }

    fn start(&mut self) -> Result<(), BoxError> {
        let process = Command::new(env::current_exe()?)
            .arg(SUBCOMMAND)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            // Ctrl-C goes to the terminal's whole foreground group.
            .process_group(0)
            .spawn()
            .map_err(|error| format!("cannot start the guardian: {error}"))?;
        tracing::info!("the guardian is process {}", process.id());
        self.process = Some(process);
        Ok(())
    }

    fn follow(&mut self, drive: Trigger<Drive>) -> Result<(), BoxError> {
        self.servos_driven = *drive != Drive::Parked;
        self.send_orders()
    }

    fn send_orders(&mut self) -> Result<(), BoxError> {
        let Some(pipe) = self.process.as_mut().and_then(|it| it.stdin.as_mut()) else {
            return Ok(());
        };
        let orders = self.settings.as_ref().filter(|_| self.servos_driven);
        let line = serde_json::to_string(&orders)? + "\n";
        pipe.write_all(line.as_bytes())
            .map_err(|error| format!("the guardian is gone: {error}").into())
    }
}

impl Drop for Guardian {
    fn drop(&mut self) {
        // With nothing to do it ends at once. Otherwise it needs the port, and must outlive us.
        if let Some(mut process) = self.process.take().filter(|_| !self.servos_driven) {
            let _ = process.wait();
        }
    }
}
