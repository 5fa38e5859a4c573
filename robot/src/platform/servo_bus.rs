//! The reactor that owns the bus.

use darwin_body::Joints;
use darwin_bus::{Port, SerialPort};
use nuclear_ros::{
    ConfigWords, Configuration, Message, PlantHandle, Priority, Reactions, Reactor, Time, Trigger,
};

use super::health::Monitor;
use super::{BusSettings, CYCLE, Drive, Health, POOL, Park, Readings, Resume, ServoGoals, Servos};
use crate::Outcome;

/// What the servos are on the end of.
pub enum Line {
    /// The serial device that servo_bus.yaml names. It is opened when the plant starts, or else
    /// the plant stops, and its [`Outcome`] says why.
    Hardware,
    /// A simulator, or a test's emulator.
    Port(Box<dyn Port>),
}

impl Line {
    /// The line through `port`.
    pub fn over(port: impl Port + 'static) -> Self {
        Self::Port(Box::new(port))
    }
}

/// Emits [`Readings`] in each cycle, and writes [`ServoGoals`] as they come.
pub struct ServoBus {
    /// Until the plant starts.
    line: Option<Line>,
    /// From then on.
    servos: Option<Servos>,
    settings: Option<Configuration<BusSettings>>,
    monitor: Monitor,
    reported: Drive,
    write_due: bool,
    /// The joints whose last goal was not a number.
    refused: Joints<bool>,
}

/// Goals have been noted, and wait to be sent.
#[derive(Message)]
struct WriteDue;

impl Reactor for ServoBus {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        if matches!(self.line, Some(Line::Hardware)) && reactions.plant().clock().is_simulated() {
            reactions.refuse("a real robot cannot run on the virtual clock: leave out --fast");
        }
        reactions
            .on(Self::configure)
            .configuration_of::<BusSettings>()
            .pool(POOL);
        reactions.on(Self::open).startup();
        reactions
            .on(Self::cycle)
            .every(CYCLE)
            .pool(POOL)
            .priority(Priority::High);
        reactions
            .on(Self::follow)
            .pool(POOL)
            .priority(Priority::High);
        // Less urgent than the goals, so that those that are waiting share its packet.
        reactions.on(Self::write).pool(POOL);
        reactions
            .on(Self::park)
            .pool(POOL)
            .priority(Priority::Realtime);
        reactions
            .on(Self::resume)
            .pool(POOL)
            .priority(Priority::Realtime);
    }
}

impl ServoBus {
    /// The bus alone. [`safety::install`](crate::safety::install) adds what a robot needs round it.
    pub fn new(line: Line) -> Self {
        Self {
            line: Some(line),
            servos: None,
            settings: None,
            monitor: Monitor::default(),
            reported: Drive::Active,
            write_due: false,
            refused: Joints::default(),
        }
    }

    fn configure(&mut self, settings: Configuration<BusSettings>) {
        if let Some(servos) = &mut self.servos {
            servos.configure(&settings);
        }
        self.settings = Some(settings);
    }

    fn open(&mut self, plant: PlantHandle) -> Option<Drive> {
        let settings = self.settings.as_ref()?;
        let port = match self.line.take()? {
            Line::Port(port) => port,
            Line::Hardware => match SerialPort::open(&settings.device) {
                Ok(port) => Box::new(port),
                Err(error) => {
                    Outcome::fail(&plant, error);
                    return None;
                }
            },
        };
        Some(self.servos.insert(Servos::new(port, settings)).drive())
    }

    /// The drive comes first, so that whatever these readings trigger knows of it.
    fn cycle(&mut self, now: Time) -> Option<(Option<Drive>, Option<Health>, Readings)> {
        let (servos, settings) = (self.servos.as_mut()?, self.settings.as_ref()?);
        let (readings, snapshot) = servos.cycle(now);
        let (link, silent) = (servos.driver().link(), servos.driver().silent());
        let health = (self.monitor).update(&snapshot, link, silent, &settings.thresholds);
        Some((self.new_drive(), health, readings))
    }

    fn follow(&mut self, goals: Trigger<ServoGoals>) -> Option<WriteDue> {
        let servos = self.servos.as_mut()?;
        for (joint, goal) in goals.0.iter() {
            let Some(goal) = *goal else { continue };
            if !goal.is_finite() && !self.refused[joint] {
                tracing::error!("{joint} keeps its last goal, since {goal:?} is not a number");
            }
            self.refused[joint] = !goal.is_finite();
            servos.follow(joint, goal);
        }
        (!std::mem::replace(&mut self.write_due, true)).then_some(WriteDue)
    }

    fn write(&mut self, _: Trigger<WriteDue>) {
        self.write_due = false;
        if let Some(servos) = &mut self.servos {
            servos.write();
        }
    }

    fn park(&mut self, _: Trigger<Park>) -> Option<Drive> {
        self.servos.as_mut()?.park();
        self.new_drive()
    }

    fn resume(&mut self, _: Trigger<Resume>) {
        if let Some(servos) = &mut self.servos {
            servos.resume();
        }
    }

    fn new_drive(&mut self) -> Option<Drive> {
        let drive = self.servos.as_ref()?.drive();
        (std::mem::replace(&mut self.reported, drive) != drive).then_some(drive)
    }
}
