//! A reactor written in place, a list of events, and the messages that the tests share.

use nuclear_ros::{
    Builder, DropReason, Emit, Message, PlantHandle, PowerPlant, Reactions, Reactor, RunError,
    SteppedPlant,
};
use std::fmt::Write;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;
use tracing::field::{Field, Visit};
use tracing_subscriber::layer::{Context, SubscriberExt};

#[derive(Message, Debug)]
pub(crate) struct Count(pub(crate) u32);

#[derive(Message, Debug)]
pub(crate) struct Frame(pub(crate) u32);

#[derive(Message, Debug)]
pub(crate) struct Pose(pub(crate) u32);

#[derive(Message, Debug)]
pub(crate) struct Go;

pub(crate) const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// How long a test waits for another thread before it fails. None waits this long when it passes.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Default)]
pub(crate) struct Events(Arc<Mutex<Vec<String>>>);

impl Events {
    pub(crate) fn note(&self, event: impl ToString) {
        self.0.lock().unwrap().push(event.to_string());
    }

    pub(crate) fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }

    pub(crate) fn script(
        &self,
        bind: impl FnOnce(&mut Reactions<Script>) + Send + 'static,
    ) -> Script {
        Script {
            events: self.clone(),
            bind: Mutex::new(Some(Box::new(bind))),
        }
    }

    /// Notes what this thread logs, until the guard is dropped.
    pub(crate) fn capture_log(&self) -> tracing::subscriber::DefaultGuard {
        tracing::subscriber::set_default(tracing_subscriber::registry().with(self.clone()))
    }
}

impl<S: tracing::Subscriber> tracing_subscriber::Layer<S> for Events {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        struct Line(String);
        impl Visit for Line {
            fn record_debug(&mut self, _: &Field, value: &dyn std::fmt::Debug) {
                write!(self.0, " {value:?}").unwrap();
            }
        }
        let mut line = Line(event.metadata().level().to_string());
        event.record(&mut line);
        self.note(line.0);
    }
}

type Bind = Box<dyn FnOnce(&mut Reactions<Script>) + Send>;

pub(crate) struct Script {
    events: Events,
    bind: Mutex<Option<Bind>>,
}

impl Script {
    pub(crate) fn note(&self, event: impl ToString) {
        self.events.note(event);
    }
}

impl Reactor for Script {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        self.bind.get_mut().unwrap().take().unwrap()(reactions);
    }
}

/// A stepped plant, with emitters for the shared messages.
pub(crate) struct Rig {
    pub(crate) plant: SteppedPlant,
    pub(crate) events: Events,
    pub(crate) count: Emit<Count>,
    pub(crate) frame: Emit<Frame>,
    pub(crate) pose: Emit<Pose>,
    pub(crate) go: Emit<Go>,
}

impl Rig {
    pub(crate) fn new(bind: impl FnOnce(&mut Reactions<Script>) + Send + 'static) -> Self {
        Self::build(|builder, events| builder.install(events.script(bind)))
    }

    pub(crate) fn build(describe: impl FnOnce(Builder, &Events) -> Builder) -> Self {
        let events = Events::default();
        let builder = describe(PowerPlant::builder(), &events);
        Self {
            count: builder.emitter(),
            frame: builder.emitter(),
            pose: builder.emitter(),
            go: builder.emitter(),
            plant: builder.stepped().unwrap(),
            events,
        }
    }

    pub(crate) fn settle(&mut self) -> Vec<String> {
        self.plant.settle();
        self.events.take()
    }

    pub(crate) fn advance(&mut self, duration: Duration) -> Vec<String> {
        self.plant.advance(duration);
        self.events.take()
    }

    pub(crate) fn drops(&self, reaction: usize) -> Vec<(DropReason, u64)> {
        self.plant.handle().statistics().remove(reaction).drops
    }
}

pub(crate) const NOTHING: [&str; 0] = [];

/// Runs a plant on real threads until it shuts itself down, and returns its events.
pub(crate) fn run(describe: impl FnOnce(Builder, &Events) -> Builder) -> Vec<String> {
    let events = Events::default();
    // A loaded machine must not cut the drain short.
    let builder = PowerPlant::builder().drain_timeout(PATIENCE);
    Running::start(describe(builder, &events)).join().unwrap();
    events.take()
}

/// A plant that runs beside the test, on a thread named `runner`.
pub(crate) struct Running {
    pub(crate) plant: PlantHandle,
    result: mpsc::Receiver<Result<(), RunError>>,
}

impl Running {
    pub(crate) fn start(builder: Builder) -> Self {
        let plant = builder.without_signals().build().unwrap();
        let handle = plant.handle().clone();
        let (finished, result) = mpsc::channel();
        let runner = std::thread::Builder::new().name("runner".into());
        runner.spawn(move || finished.send(plant.run())).unwrap();
        Self {
            plant: handle,
            result,
        }
    }

    pub(crate) fn join(self) -> Result<(), RunError> {
        self.result.recv_timeout(PATIENCE).expect("the plant stops")
    }

    pub(crate) fn stop(self) {
        self.plant.shutdown();
        self.join().unwrap();
    }
}

/// Lets threads wait for each other without sleeping.
#[derive(Clone, Default)]
pub(crate) struct Latch(Arc<(Mutex<usize>, std::sync::Condvar)>);

impl Latch {
    pub(crate) fn raise(&self) {
        *self.0.0.lock().unwrap() += 1;
        self.0.1.notify_all();
    }

    pub(crate) fn wait_for(&self, count: usize) {
        let (raised, changed) = &*self.0;
        let wait = changed.wait_timeout_while(raised.lock().unwrap(), PATIENCE, |now| *now < count);
        assert!(
            !wait.unwrap().1.timed_out(),
            "the latch never reached {count}"
        );
    }
}

pub(crate) fn thread_name() -> String {
    std::thread::current().name().unwrap().to_owned()
}
