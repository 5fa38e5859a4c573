//! Whole plants under hundreds of seeded thread schedules. A lost wake-up shows as a deadlock.

use nuclear_ros_core_model::{
    Builder, Clock, DropReason, Emit, Message, PlantHandle, Pool, PowerPlant, Priority, Reactions,
    Reactor, Trigger, With,
};
use shuttle::scheduler::{PctScheduler, RandomScheduler};
use shuttle::sync::atomic::{AtomicU32, Ordering::SeqCst};
use shuttle::sync::mpsc::{Receiver, Sender, channel};
use shuttle::{Config, Runner, thread};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const SCHEDULES: usize = 300;

fn explore(scenario: fn()) {
    let mut config = Config::new();
    config.stack_size = 1 << 20;
    config.silence_warnings = true;
    config.failure_persistence = shuttle::FailurePersistence::Print;
    Runner::new(RandomScheduler::new_from_seed(1, SCHEDULES), config.clone()).run(scenario);
    Runner::new(PctScheduler::new_from_seed(1, 4, SCHEDULES), config).run(scenario);
}

struct First(u32);
struct Second(u32);
impl Message for First {}
impl Message for Second {}

type Bind = Box<dyn FnOnce(&mut Reactions<Script>) + Send>;

struct Script {
    bind: Mutex<Option<Bind>>,
    seen: Sender<u32>,
}

impl Script {
    fn note(&self, value: u32) {
        self.seen.send(value).unwrap();
    }
}

impl Reactor for Script {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        self.bind.get_mut().unwrap().take().unwrap()(reactions);
    }
}

struct Setup {
    builder: Builder,
    send: Sender<u32>,
    seen: Receiver<u32>,
}

struct Running {
    plant: PlantHandle,
    first: Emit<First>,
    second: Emit<Second>,
    seen: Receiver<u32>,
    runner: thread::JoinHandle<()>,
}

impl Setup {
    fn new() -> Self {
        let builder = PowerPlant::builder()
            .workers(2)
            .without_signals()
            .stop_on_failure();
        let (send, seen) = channel();
        let builder = builder.drain_timeout(Duration::MAX);
        Self {
            builder,
            send,
            seen,
        }
    }

    fn clock(mut self, clock: Clock) -> Self {
        self.builder = self.builder.clock(clock);
        self
    }

    /// Too briefly to look even once, so that only the schedule decides whether a worker is caught at it.
    fn spinning(mut self) -> Self {
        self.builder = self.builder.spin(Duration::from_nanos(1));
        self
    }

    fn reactor(mut self, bind: impl FnOnce(&mut Reactions<Script>) + Send + 'static) -> Self {
        let (bind, seen) = (Mutex::new(Some(Box::new(bind) as Bind)), self.send.clone());
        self.builder = self.builder.install(Script { bind, seen });
        self
    }

    /// Returns once the plant runs, so that emits race with workers and are not held for the start.
    fn start(self) -> Running {
        let Self { builder, seen, .. } =
            self.reactor(|r| _ = r.on(|s: &Script| s.note(0)).idle().once());
        let (first, second) = (builder.emitter(), builder.emitter());
        let power_plant = builder.build().unwrap();
        let plant = power_plant.handle().clone();
        let runner = thread::spawn(|| power_plant.run().unwrap());
        seen.recv().unwrap();
        Running {
            plant,
            first,
            second,
            seen,
            runner,
        }
    }
}

impl Running {
    /// Waits for `count` notes with no help from the shutdown, and checks that no more follow.
    fn expect(self, count: usize) -> Vec<u32> {
        let seen = (0..count).map(|_| self.seen.recv().unwrap()).collect();
        assert_eq!(self.stop(), []);
        seen
    }

    fn stop(self) -> Vec<u32> {
        self.plant.shutdown();
        self.runner.join().unwrap();
        std::iter::from_fn(|| self.seen.try_recv().ok()).collect()
    }

    fn in_another_thread(&self, emit: fn(Emit<First>)) -> thread::JoinHandle<()> {
        let first = self.first.clone();
        thread::spawn(move || emit(first))
    }
}

/// Counts who is inside. Its atomics are where shuttle switches threads.
#[derive(Clone, Default)]
struct Room(Arc<AtomicU32>);

impl Room {
    const WRITER: u32 = 100;

    fn visit(&self, weight: u32) {
        assert!(
            self.0.fetch_add(weight, SeqCst) + weight <= Self::WRITER,
            "not alone"
        );
        self.0.fetch_sub(weight, SeqCst);
    }
}

#[test]
fn a_writer_runs_alone_whether_queued_inline_or_handed_over() {
    explore(|| {
        let (room, reader_room) = {
            let room = Room::default();
            (room.clone(), room)
        };
        let plant = Setup::new()
            .reactor(|r| _ = r.on(|_: &mut Script, second: Trigger<Second>| First(second.0)))
            .reactor(|r| {
                r.on(move |s: &mut Script, first: Trigger<First>| {
                    (room.visit(Room::WRITER), s.note(first.0))
                });
                r.on(move |s: &Script, second: Trigger<Second>| {
                    (reader_room.visit(1), s.note(10 * second.0))
                });
            })
            .start();
        let other = plant.in_another_thread(|first| first.inline(First(1)));
        plant.second.send(Second(2));
        plant.first.send(First(3));
        other.join().unwrap();
        let mut seen = plant.expect(4);
        seen.sort_unstable();
        assert_eq!(seen, [1, 2, 3, 20]);
    });
}

#[test]
fn a_hand_over_within_one_reactor_changes_its_access_safely() {
    explore(|| {
        let (room, reader_room) = {
            let room = Room::default();
            (room.clone(), room)
        };
        let plant = Setup::new()
            .reactor(|r| {
                r.on(move |_: &Script, first: Trigger<First>| {
                    (reader_room.visit(1), Second(first.0))
                });
                r.on(move |s: &mut Script, second: Trigger<Second>| {
                    (room.visit(Room::WRITER), s.note(second.0))
                });
            })
            .start();
        (1..=3).for_each(|n| plant.first.send(First(n)));
        assert_eq!(plant.expect(3).iter().sum::<u32>(), 6);
    });
}

#[test]
fn the_outputs_of_a_writer_stay_in_order() {
    explore(|| {
        let plant = Setup::new()
            .reactor(|r| _ = r.on(|_: &mut Script, first: Trigger<First>| Second(first.0)))
            .reactor(|r| _ = r.on(|s: &mut Script, second: Trigger<Second>| s.note(second.0)))
            .start();
        (1..=3).for_each(|n| plant.first.send(First(n)));
        assert_eq!(plant.expect(3), [1, 2, 3]);
    });
}

#[test]
fn tasks_that_are_handed_to_spinning_workers_run_once_in_order_and_before_the_shutdown() {
    explore(|| {
        let plant = Setup::new()
            .spinning()
            .reactor(|r| {
                r.on(|s: &mut Script, first: Trigger<First>| s.note(first.0));
                r.on(|s: &mut Script| s.note(100)).shutdown();
            })
            .start();
        (1..=2).for_each(|n| plant.first.send(First(n)));
        assert_eq!(Vec::from_iter(plant.seen.iter().take(2)), [1, 2]);
        plant.first.send(First(3));
        assert_eq!(plant.stop(), [3, 100]);
    });
}

#[test]
fn a_group_is_exclusive_and_in_order_across_pools() {
    explore(|| {
        let (room, other_room) = {
            let room = Room::default();
            (room.clone(), room)
        };
        let plant = Setup::new()
            .reactor(|r| {
                r.on(move |s: &Script, first: Trigger<First>| {
                    (room.visit(Room::WRITER), s.note(first.0))
                })
                .sync::<Room>();
            })
            .reactor(|r| {
                r.on(move |s: &Script, second: Trigger<Second>| {
                    (other_room.visit(Room::WRITER), s.note(second.0))
                })
                .sync::<Room>()
                .pool(Pool::new("other"));
            })
            .start();
        plant.first.send(First(1));
        plant.second.send(Second(2));
        plant.first.inline(First(3));
        plant.second.send(Second(4));
        assert_eq!(plant.expect(4), [1, 2, 3, 4]);
    });
}

#[test]
fn a_co_message_is_never_older_than_its_cause() {
    explore(|| {
        let plant = Setup::new()
            .reactor(|r| {
                r.on(|_: &Script, first: Trigger<First>| Second(first.0))
                    .priority(Priority::High);
                r.on(|s: &Script, second: Trigger<Second>, first: With<First>| {
                    s.note(u32::from(first.0 >= second.0));
                });
            })
            .start();
        plant.first.send(First(1));
        plant.first.inline(First(2));
        plant.first.send(First(3));
        assert_eq!(plant.expect(3), [1, 1, 1]);
    });
}

#[test]
fn of_two_simultaneous_emits_at_a_free_single_reaction_one_gets_through() {
    explore(|| {
        let plant = Setup::new()
            .reactor(|r| {
                _ = r
                    .on(|s: &Script, first: Trigger<First>| s.note(first.0))
                    .single();
            })
            .start();
        let other = plant.in_another_thread(|first| first.send(First(1)));
        plant.first.send(First(2));
        other.join().unwrap();
        let dropped = plant.plant.statistics()[0].drops.len();
        assert_eq!(plant.expect(2 - dropped).len() + dropped, 2);
    });
}

#[test]
fn keep_newest_always_ends_on_the_last_message() {
    explore(|| {
        let plant = Setup::new()
            .reactor(|r| {
                _ = r
                    .on(|s: &Script, first: Trigger<First>| s.note(first.0))
                    .keep_newest(1);
            })
            .start();
        (1..=4).for_each(|n| plant.first.send(First(n)));
        let seen = plant.stop();
        assert!(
            seen.is_sorted_by(|a, b| a < b) && seen.ends_with(&[4]),
            "{seen:?}"
        );
    });
}

#[test]
fn binding_and_unbinding_take_effect_at_once_and_disturb_no_other_subscriber() {
    explore(|| {
        let (send, binder) = channel();
        let plant = Setup::new()
            .reactor(move |r| {
                r.on(|s: &Script, first: Trigger<First>| s.note(first.0));
                send.send(r.binder()).unwrap();
            })
            .start();
        let other = plant.in_another_thread(|first| first.send(First(1)));
        let late = |s: &Script, first: Trigger<First>| s.note(10 * first.0);
        let handle = binder
            .recv()
            .unwrap()
            .bind(|r| r.on(late).handle())
            .unwrap();
        plant.first.send(First(2));
        handle.unbind();
        plant.first.send(First(3));
        other.join().unwrap();
        let mut seen = plant.stop();
        seen.sort_unstable();
        assert!(
            seen == [1, 2, 3, 20] || seen == [1, 2, 3, 10, 20],
            "{seen:?}"
        );
    });
}

#[test]
fn a_worker_that_has_run_a_types_only_reaction_notices_a_second_and_then_its_end() {
    explore(|| {
        let (send, binder) = channel();
        let plant = Setup::new()
            .reactor(move |r| {
                r.on(|_: &mut Script, first: Trigger<First>| Second(first.0));
                let only = r.on(|s: &mut Script, second: Trigger<Second>| s.note(second.0));
                send.send((only.handle(), r.binder())).unwrap();
            })
            .start();
        let (only, binder) = binder.recv().unwrap();
        let answers = |count, first| {
            plant.first.send(First(first));
            plant.seen.iter().take(count).collect::<Vec<_>>()
        };
        assert_eq!([answers(1, 1), answers(1, 2)], [[1], [2]]);
        let late = |s: &mut Script, second: Trigger<Second>| s.note(10 * second.0);
        binder.bind(|r| _ = r.on(late)).unwrap();
        assert_eq!(answers(2, 3), [3, 30]);
        only.unbind();
        assert_eq!(answers(1, 4), [40]);
        assert_eq!(plant.stop(), []);
    });
}

#[test]
fn an_unbound_reaction_is_dropped_though_its_workers_have_nothing_more_to_do() {
    explore(|| {
        let (send, handle) = channel();
        let (captured, dropped) = channel::<()>();
        let plant = Setup::new()
            .reactor(move |r| {
                let reaction = r.on(move |s: &Script, first: Trigger<First>| {
                    let _ = &captured;
                    s.note(first.0);
                });
                send.send(reaction.handle()).unwrap();
            })
            .start();
        (1..=2).for_each(|n| plant.first.send(First(n)));
        plant.seen.recv().unwrap();
        handle.recv().unwrap().unbind();
        assert!(dropped.recv().is_err());
        assert_eq!(plant.stop().len(), 1);
    });
}

fn race_the_shutdown(clock: Clock) {
    let emitted = Arc::new(Mutex::new(None::<thread::JoinHandle<()>>));
    let emitter = emitted.clone();
    let plant = Setup::new()
        .clock(clock)
        .reactor(|r| _ = r.on(|s: &mut Script, first: Trigger<First>| s.note(first.0)))
        .reactor(|r| {
            r.on(move |s: &Script, plant: PlantHandle| {
                s.note(100);
                let emitter = emitter.lock().unwrap().take();
                emitter.unwrap().join().unwrap();
                for (reason, count) in &plant.statistics()[0].drops {
                    assert_eq!(*reason, DropReason::ShuttingDown);
                    (0..*count).for_each(|_| s.note(200));
                }
            })
            .shutdown();
        })
        .start();
    let other = plant.in_another_thread(|first| (first.inline(First(1)), first.send(First(2))).1);
    *emitted.lock().unwrap() = Some(other);
    let seen = plant.stop();
    assert!(
        [[1, 2, 100], [1, 100, 200], [100, 200, 200]]
            .iter()
            .any(|order| seen == order),
        "{seen:?}"
    );
}

#[test]
fn an_emit_that_races_the_shutdown_runs_before_it_or_is_counted() {
    explore(|| race_the_shutdown(Clock::real()));
}

#[test]
fn a_virtual_plant_waits_for_another_threads_inline_task_before_it_shuts_down() {
    explore(|| race_the_shutdown(Clock::simulated()));
}

#[test]
fn once_runs_one_time_though_a_trigger_races_its_end() {
    explore(|| {
        let plant = Setup::new()
            .reactor(|r| _ = r.on(|s: &Script, _: Trigger<First>| s.note(1)).once())
            .start();
        let other = plant.in_another_thread(|first| first.send(First(1)));
        plant.first.inline(First(2));
        other.join().unwrap();
        assert_eq!(plant.stop(), [1]);
    });
}

#[test]
fn a_reactor_is_dropped_by_its_plant_though_another_thread_is_emitting_to_it() {
    struct Driver(Arc<Mutex<Option<thread::ThreadId>>>);

    impl Reactor for Driver {
        fn install(&mut self, reactions: &mut Reactions<Self>) {
            reactions.on(|_: &Self, _: Trigger<First>| ());
        }
    }

    impl Drop for Driver {
        fn drop(&mut self) {
            *self.0.lock().unwrap() = Some(thread::current().id());
        }
    }

    explore(|| {
        let dropped_on = Arc::<Mutex<_>>::default();
        let builder = PowerPlant::builder().install(Driver(dropped_on.clone()));
        let first = builder.emitter();
        let plant = builder.stepped().unwrap();
        let other = thread::spawn(move || (0..3).for_each(|n| first.send(First(n))));
        drop(plant);
        assert_eq!(*dropped_on.lock().unwrap(), Some(thread::current().id()));
        other.join().unwrap();
    });
}
