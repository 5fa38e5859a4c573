//! Invariants over random plants, on real threads.

use crate::harness::*;
use nuclear_ros::{
    Emit, Group, Message, Pool, PowerPlant, Priority, Reactions, Reactor, Trigger, With,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};

const GROUPS: [(Group, u32); 2] = [
    (Group::new("one"), 1),
    (Group::new("two").concurrency(2), 2),
];
const REACTORS: usize = 3;
const WRITER: u32 = 1000;

#[derive(Clone, Debug)]
struct Shape {
    reactor: usize,
    writes: bool,
    groups: [bool; 2],
    priority: Priority,
    own_pool: bool,
    single: bool,
}

fn shape() -> impl Strategy<Value = Shape> {
    let priority = prop::sample::select(&[Priority::Low, Priority::Normal, Priority::High][..]);
    let rarely = || prop::bool::weighted(0.25);
    (
        0..REACTORS,
        any::<bool>(),
        [rarely(), rarely()],
        priority,
        rarely(),
        rarely(),
    )
        .prop_map(
            |(reactor, writes, groups, priority, own_pool, single)| Shape {
                reactor,
                writes,
                groups,
                priority,
                own_pool,
                single,
            },
        )
}

/// Who is running, and what each reaction has seen.
#[derive(Default)]
struct Witness {
    reactors: [AtomicU32; REACTORS],
    groups: [AtomicU32; 2],
    seen: Mutex<Vec<(usize, u32)>>,
}

impl Witness {
    fn run(&self, index: usize, shape: &Shape, count: u32) {
        let weight = if shape.writes { WRITER } else { 1 };
        let others = self.reactors[shape.reactor].fetch_add(weight, SeqCst);
        assert!(others + weight <= WRITER, "a writer must run alone");
        let groups = || (0..2).filter(|&group| shape.groups[group]);
        for group in groups() {
            assert!(
                self.groups[group].fetch_add(1, SeqCst) < GROUPS[group].1,
                "a group is overfull"
            );
        }
        self.seen.lock().unwrap().push((index, count));
        if count.is_multiple_of(16) {
            std::thread::yield_now();
        }
        groups().for_each(|group| _ = self.groups[group].fetch_sub(1, SeqCst));
        self.reactors[shape.reactor].fetch_sub(weight, SeqCst);
    }
}

fn bind(r: &mut Reactions<Script>, index: usize, shape: Shape, witness: Arc<Witness>) {
    let own = shape.clone();
    let run = move |count: Trigger<Count>| witness.run(index, &own, count.0);
    let mut binding = match shape.writes {
        true => r.on(move |_: &mut Script, count: Trigger<Count>| run(count)),
        false => r.on(move |_: &Script, count: Trigger<Count>| run(count)),
    };
    binding = binding.named(index.to_string()).priority(shape.priority);
    for (group, _) in (0..2)
        .filter(|&group| shape.groups[group])
        .map(|group| GROUPS[group])
    {
        binding = binding.group(group);
    }
    if shape.own_pool {
        binding = binding.pool(Pool::new("own").threads(2));
    }
    if shape.single {
        binding.single();
    }
}

fn config() -> Config {
    Config {
        cases: 40,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn every_trigger_runs_once_or_is_counted_and_exclusions_hold(
        shapes in prop::collection::vec(shape(), 1..7),
        inline in prop::collection::vec(prop::bool::weighted(0.3), 1..100),
        workers in 1..5usize,
    ) {
        let (witness, events) = (Arc::new(Witness::default()), Events::default());
        let (started, (report, reported)) = (Latch::default(), mpsc::channel());
        let mut builder = PowerPlant::builder().workers(workers).drain_timeout(PATIENCE).stop_on_failure();
        for reactor in 0..REACTORS {
            let (shapes, witness) = (shapes.clone(), witness.clone());
            builder = builder.install(events.script(move |r| {
                let own = shapes.into_iter().enumerate().filter(|(_, shape)| shape.reactor == reactor);
                own.for_each(|(index, shape)| bind(r, index, shape, witness.clone()));
            }));
        }
        let start = started.clone();
        builder = builder.install(events.script(move |r| {
            r.on(|_: &mut Script, frame: Trigger<Frame>| Count(frame.0));
            r.on(move |_: &Script| start.raise()).idle().once();
            r.on(move |_: &Script, plant: nuclear_ros::PlantHandle| report.send(plant.statistics()).unwrap()).shutdown();
        }));

        // Even counts come straight from a thread, and odd ones by way of a reaction's result.
        let (count, frame) = (builder.emitter(), builder.emitter());
        let running = Running::start(builder);
        started.wait_for(1);
        let total = 2 * inline.len() as u32;
        std::thread::scope(|scope| {
            scope.spawn(|| (1..total).step_by(2).for_each(|n| frame.send(Frame(n))));
            for (n, inline) in (0..).step_by(2).zip(inline) {
                if inline { count.inline(Count(n)) } else { count.send(Count(n)) }
            }
        });
        running.stop();

        let (statistics, seen) = (reported.recv().unwrap(), witness.seen.lock().unwrap());
        for (index, shape) in shapes.iter().enumerate() {
            let mut own: Vec<_> = seen.iter().filter(|seen| seen.0 == index).map(|seen| seen.1).collect();
            if shape.writes {
                for parity in 0..2 {
                    prop_assert!(own.iter().filter(|&n| n % 2 == parity).is_sorted(), "out of order: {own:?}");
                }
            }
            let figures = statistics.iter().find(|it| it.name.ends_with(&format!("::{index}"))).unwrap();
            let dropped: u64 = figures.drops.iter().map(|drops| drops.1).sum();
            prop_assert!(shape.single || dropped == 0);
            prop_assert_eq!(own.len() as u64 + dropped, u64::from(total));
            own.sort_unstable();
            prop_assert!(own.windows(2).all(|pair| pair[0] != pair[1]), "ran twice: {own:?}");
        }
    }

    #[test]
    fn a_co_message_is_never_older_than_its_cause(workers in 1..5usize, poses in 1..300u32, relay_inline: bool) {
        let mut events = run(|builder, events| {
            builder.workers(workers).drain_timeout(PATIENCE).install(events.script(move |r| {
                r.on(|_: &Script| Go).startup();
                r.on(move |_: &Script, _: Trigger<Go>, pose: Emit<Pose>, plant: nuclear_ros::PlantHandle| {
                    (0..poses).for_each(|n| pose.send(Pose(n)));
                    plant.shutdown();
                });
                r.on(move |_: &Script, pose: Trigger<Pose>, frame: Emit<Frame>| match relay_inline {
                    true => frame.inline(Frame(pose.0)),
                    false => frame.send(Frame(pose.0)),
                });
                r.on(|s: &Script, frame: Trigger<Frame>, pose: With<Pose>| s.note(pose.0 >= frame.0));
            }))
        });
        prop_assert_eq!(events.len(), poses as usize);
        events.dedup();
        prop_assert_eq!(events, ["true"]);
    }

    #[test]
    fn emits_binds_unbinds_panics_and_a_shutdown_mix_from_several_threads(
        scripts in prop::collection::vec(prop::collection::vec(0..40u8, 1..60), 2..5),
    ) {
        let live = Arc::new(AtomicU64::new(0));
        let (send, binder) = mpsc::channel();
        let events = Events::default();
        let builder = PowerPlant::builder().workers(3).drain_timeout(PATIENCE).install(Churn(send, events.clone(), live.clone()));
        let token = builder.emitter::<Token>();
        let running = Running::start(builder);
        let binder: nuclear_ros::Binder<Churn> = binder.recv().unwrap();
        std::thread::scope(|scope| {
            for script in &scripts {
                scope.spawn(|| {
                    let mut handles = Vec::new();
                    for &action in script.iter() {
                        let new = || Token::new(&live, action);
                        match action {
                            0 => running.plant.shutdown(),
                            1..8 => {
                                let held = new();
                                let late = move |_: &mut Churn, token: Trigger<Token>| token.act(&held);
                                handles.extend(binder.bind(|r| r.on(late).keep_newest(2).sync::<Churn>().handle()).ok());
                            }
                            8..14 => handles.pop().into_iter().for_each(|handle| handle.unbind()),
                            14..16 => handles.iter().for_each(|handle| handle.set_enabled(action == 14)),
                            16..22 => token.inline(new()),
                            22..25 => token.after(ms(1), new()),
                            _ => token.send(new()),
                        }
                    }
                });
            }
        });
        running.stop();
        prop_assert_eq!(events.take(), ["shutdown"]);
        prop_assert_eq!(live.load(SeqCst), 0, "every message and closure is freed");
    }
}

/// Counts its instances.
#[derive(Message)]
struct Token(Arc<AtomicU64>, u8);

impl Token {
    fn new(live: &Arc<AtomicU64>, action: u8) -> Self {
        live.fetch_add(1, SeqCst);
        Self(live.clone(), action)
    }

    fn act(&self, _held: &Self) {
        if self.1.is_multiple_of(5) {
            // Unlike `panic!`, this prints nothing.
            std::panic::resume_unwind(Box::new("on purpose"));
        }
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}

struct Churn(
    mpsc::Sender<nuclear_ros::Binder<Self>>,
    Events,
    Arc<AtomicU64>,
);

impl Reactor for Churn {
    fn install(&mut self, r: &mut Reactions<Self>) {
        self.0.send(r.binder()).unwrap();
        r.on(|_: &Self, token: Trigger<Token>, last: With<Token>| token.act(&last));
        r.on(|this: &mut Self| (this.1.note("shutdown"), Token::new(&this.2, 1)))
            .shutdown();
    }
}
