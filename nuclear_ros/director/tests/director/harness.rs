//! A reactor written in place, tasks that carry a tag, and a plant to play steps on.

use nuclear_ros::director::{Pack, Provide, Providers, Root, Start, Stop, Task};
use nuclear_ros::{
    Binder, Clock, Emit, Message, PlantHandle, PowerPlant, Reactions, Reactor, SteppedPlant, Time,
    TimeTravel, Trigger, With,
};
use std::fmt::Display;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

/// A task that prints as `Legs`, or with a tag as `Legs(Walk)`.
pub(crate) trait Named: Display + Default + Send + Sync + 'static {
    const NAME: &str;
    fn tagged(tag: impl ToString) -> Self;
}

macro_rules! tasks {
    ($($name:ident)*) => {$(
        #[derive(Default)]
        pub(crate) struct $name(pub(crate) String);

        impl Named for $name {
            const NAME: &str = stringify!($name);

            fn tagged(tag: impl ToString) -> Self {
                Self(tag.to_string())
            }
        }

        impl Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match &*self.0 {
                    "" => f.write_str(Self::NAME),
                    tag => write!(f, "{}({tag})", Self::NAME),
                }
            }
        }
    )*};
}

tasks!(Aim Arms Backup Body Dance Dive Head Hip Kick Knee Lead Legs Look Play Posture Reserve Rise Score Elbow Stand Walk Wave Wrist);

#[derive(Message, Clone, Copy)]
pub(crate) struct Poke<const N: u8 = 0>;

#[derive(Message, Clone, Copy)]
pub(crate) struct Count(pub(crate) u32);

#[derive(Message, Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Stance {
    Low,
    Moving,
    Steady,
}

#[derive(Message, Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Height(pub(crate) u32);

pub(crate) type Bind = fn(&mut Reactions<Script>);

pub(crate) struct Script {
    bind: Bind,
    events: Arc<Mutex<Vec<String>>>,
}

impl Script {
    pub(crate) fn new(bind: Bind) -> Self {
        Self {
            bind,
            events: Arc::default(),
        }
    }

    pub(crate) fn note(&self, event: impl ToString) {
        self.events.lock().unwrap().push(event.to_string());
    }
}

impl Reactor for Script {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        (self.bind)(reactions);
    }
}

/// A provider that notes its task, and asks for nothing.
pub(crate) fn leaf<T: Named>(r: &mut Reactions<Script>) {
    r.provide(|s: &Script, task: Provide<T>| s.note(&*task));
}

/// Notes its task, and requests `C` tagged with its own name.
pub(crate) fn requests<T: Named, C: Named>(s: &Script, task: Provide<T>) -> Pack<(C,)> {
    s.note(&*task);
    Pack::new().task(C::tagged(T::NAME))
}

pub(crate) fn finishes<T: Named>(s: &Script, task: Provide<T>) -> Pack {
    s.note(&*task);
    Pack::done()
}

pub(crate) fn start_and_stop<T: Named>(r: &mut Reactions<Script>) {
    r.on(|s: &Script, _: Start<T>| s.note(format!("{} Start", T::NAME)));
    stop::<T>(r);
}

pub(crate) fn stop<T: Named>(r: &mut Reactions<Script>) {
    r.on(|s: &Script, task: Stop<T>| s.note(format!("{} Stop", *task)));
}

/// Gives the plant its orders from outside.
struct Operator(mpsc::Sender<Binder<Self>>, mpsc::Sender<u32>);

/// Numbers the times that the test has waited for the plant.
#[derive(Message)]
struct Round(u32);

impl Reactor for Operator {
    fn install(&mut self, r: &mut Reactions<Self>) {
        self.0.send(r.binder()).unwrap();
        r.on(|this: &Self, round: With<Round>| _ = this.1.send(round.0))
            .idle();
        r.on(|_: &Self, _: Trigger<Round>| ());
        r.will_emit::<Poke>();
        r.will_emit::<Poke<1>>();
        r.will_emit::<Count>();
        r.will_emit::<Stance>();
        r.will_emit::<Height>();
    }
}

enum Engine {
    Stepped(Box<SteppedPlant>),
    Threads(Option<std::thread::JoinHandle<()>>),
}

pub(crate) struct Rig {
    engine: Engine,
    pub(crate) plant: PlantHandle,
    binder: Binder<Operator>,
    idle: mpsc::Receiver<u32>,
    rounds: (Emit<Round>, u32),
    events: Arc<Mutex<Vec<String>>>,
}

/// Plays the steps stepped, and then on four workers.
pub(crate) fn scenario(bind: Bind, steps: impl Fn(&mut Rig)) {
    steps(&mut Rig::stepped(bind));
    steps(&mut Rig::threaded(bind));
}

impl Rig {
    pub(crate) fn stepped(bind: Bind) -> Self {
        Self::new(bind, Clock::simulated())
    }

    pub(crate) fn threaded(bind: Bind) -> Self {
        let frozen = Clock::real();
        frozen.set_rate(0.0);
        frozen.travel(Time::ZERO, TimeTravel::Relative);
        Self::new(bind, frozen)
    }

    fn new(bind: Bind, clock: Clock) -> Self {
        let (script, (send, binder), (tell, idle)) =
            (Script::new(bind), mpsc::channel(), mpsc::channel());
        let events = script.events.clone();
        let builder = PowerPlant::builder()
            .workers(4)
            .without_signals()
            .clock(clock.clone());
        let builder = builder
            .drain_timeout(PATIENCE)
            .install(script)
            .install(Operator(send, tell));
        let rounds = (builder.emitter(), 0);
        let (plant, engine) = if clock.is_simulated() {
            let plant = builder.stepped().unwrap();
            (plant.handle().clone(), Engine::Stepped(Box::new(plant)))
        } else {
            let plant = builder.build().unwrap();
            (
                plant.handle().clone(),
                Engine::Threads(Some(std::thread::spawn(|| plant.run().unwrap()))),
            )
        };
        let mut rig = Self {
            engine,
            plant,
            binder: binder.recv().unwrap(),
            idle,
            rounds,
            events,
        };
        rig.settle();
        rig
    }

    fn settle(&mut self) {
        match &mut self.engine {
            Engine::Stepped(plant) => _ = plant.settle(),
            // Twice, since a report that was on its way already can carry the first number.
            Engine::Threads(_) => {
                for _ in 0..2 {
                    let (emit, round) = &mut self.rounds;
                    *round += 1;
                    emit.send(Round(*round));
                    while self.idle.recv_timeout(PATIENCE).unwrap() < *round {}
                }
            }
        }
    }

    /// Has a reaction return what `make` does, and lets the plant settle.
    pub(crate) fn act<O: nuclear_ros::extend::Output>(
        &mut self,
        make: impl Fn() -> O + Send + Sync + 'static,
    ) -> &mut Self {
        self.binder
            .bind(|r| _ = r.on(move |_: &Operator| make()).startup().once())
            .unwrap();
        self.settle();
        self
    }

    pub(crate) fn ask<T: Named>(&mut self, priority: i32) -> &mut Self {
        self.act(move || Root::with(Task::new(T::default()).priority(priority)))
    }

    pub(crate) fn ask_tagged<T: Named>(&mut self, tag: &'static str) -> &mut Self {
        self.act(move || Root::request(T::tagged(tag)))
    }

    pub(crate) fn withdraw<T: Named>(&mut self) -> &mut Self {
        self.act(Root::<T>::withdraw)
    }

    pub(crate) fn emit(&mut self, message: impl Message + Copy) -> &mut Self {
        self.act(move || message)
    }

    /// Moves the clock to so many milliseconds.
    pub(crate) fn move_to(&mut self, milliseconds: u64) -> &mut Self {
        let (clock, time) = (
            self.plant.clock().clone(),
            Time::ZERO + Duration::from_millis(milliseconds),
        );
        // A timer is not work, so a marker that is due with the others keeps the plant from
        // reporting itself idle before they have fired.
        let marker = self.binder.bind(|r| r.emitter::<Marker>()).unwrap();
        let (reached, arrival) = mpsc::channel();
        let arrive = move |_: &Operator, _: Trigger<Marker>| reached.send(()).unwrap();
        self.binder.bind(|r| _ = r.on(arrive).once()).unwrap();
        marker.at(time, Marker);
        clock.travel(time, TimeTravel::Absolute);
        if let Engine::Threads(_) = self.engine {
            arrival.recv_timeout(PATIENCE).unwrap();
        }
        self.settle();
        self
    }

    pub(crate) fn events(&mut self) -> Vec<String> {
        std::mem::take(&mut self.events.lock().unwrap())
    }

    /// Checks the events since the last check, given as a list with commas.
    #[track_caller]
    pub(crate) fn gives(&mut self, expected: &str) {
        let mut events = self.events();
        if let Engine::Stepped(_) = self.engine {
            return assert_eq!(events.join(", "), expected);
        }
        // A stable sort by the first word keeps the order within each group.
        let group = |event: &str| event.split([' ', '(']).next().unwrap().to_owned();
        let mut expected: Vec<_> = expected.split_terminator(", ").collect();
        events.sort_by_key(|event| group(event));
        expected.sort_by_key(|event| group(event));
        assert_eq!(events, expected, "on four workers");
    }
}

#[derive(Message)]
struct Marker;

impl Drop for Rig {
    fn drop(&mut self) {
        self.plant.shutdown();
        if let Engine::Threads(runner) = &mut self.engine
            && !std::thread::panicking()
        {
            runner.take().unwrap().join().unwrap();
        }
    }
}
