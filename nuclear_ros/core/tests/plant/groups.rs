//! Who may run together, on real threads.

use crate::harness::*;
use nuclear_ros::{Emit, Group, PlantHandle, Pool, PowerPlant, Priority, Reactions, Trigger};

#[test]
fn a_group_excludes_on_four_threads() {
    fn speaker(s: &Script, name: u32, echo: &Emit<Count>) {
        s.note(format!("enter {name}"));
        echo.send(Count(name));
        std::thread::yield_now();
        s.note(format!("leave {name}"));
    }
    let events = run(|builder, events| {
        builder.workers(4).install(events.script(|r| {
            r.on(|_: &Script| Go).startup();
            r.on(|s: &Script, _: Trigger<Go>, echo: Emit<Count>| speaker(s, 1, &echo))
                .sync::<Go>();
            r.on(|s: &Script, _: Trigger<Go>, echo: Emit<Count>| speaker(s, 2, &echo))
                .sync::<Go>();
            r.on(|s: &Script, echo: Trigger<Count>, plant: PlantHandle| {
                (s.note(format!("tail {}", echo.0)), plant.shutdown())
            })
            .sync::<Go>();
        }))
    });
    assert_eq!(
        events,
        [
            "enter 1", "leave 1", "enter 2", "leave 2", "tail 1", "tail 2"
        ]
    );
}

#[test]
fn a_group_keeps_order_across_pools() {
    let events = run(|builder, events| {
        builder.workers(4).install(events.script(|r| {
            r.on(|_: &Script| (0..1000).map(|n| (Frame(n), Pose(n))).collect::<Vec<_>>())
                .startup();
            r.on(|s: &Script, frame: Trigger<Frame>| s.note(format!("{frame:?}")))
                .sync::<Go>();
            r.on(|s: &Script, pose: Trigger<Pose>, plant: PlantHandle| {
                s.note(format!("{pose:?}"));
                if pose.0 == 999 {
                    plant.shutdown();
                }
            })
            .sync::<Go>()
            .main_thread();
        }))
    });
    let expected = (0..1000).flat_map(|n| [format!("Frame({n})"), format!("Pose({n})")]);
    assert_eq!(events, expected.collect::<Vec<_>>());
}

#[test]
fn each_pool_wakes_when_the_group_frees() {
    const POOLS: [&str; 10] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
    let events = run(|builder, events| {
        builder.install(events.script(|r| {
            r.on(|_: &Script| Go).startup().sync::<Go>();
            for (number, pool) in (0..).zip(POOLS) {
                r.on(move |s: &Script, _: Trigger<Go>| (s.note(thread_name()), Count(number)))
                    .pool(Pool::new(pool))
                    .sync::<Go>();
            }
            r.on(|_: &Script, count: Trigger<Count>, plant: PlantHandle| {
                (count.0 == 9).then(|| plant.shutdown())
            });
        }))
    });
    assert_eq!(events, POOLS.map(|pool| format!("{pool}-1")));
}

/// A real plant in which a `Go` blocks one task until `release` is raised.
struct Blocked {
    events: Events,
    running: Running,
    release: Latch,
    count: Emit<Count>,
    frame: Emit<Frame>,
}

type Block = Box<dyn Fn(&Script, Trigger<Go>) + Send + Sync>;

impl Blocked {
    fn start(bind: impl FnOnce(&mut Reactions<Script>, Block) + Send + 'static) -> Self {
        let (events, entered, release) = (Events::default(), Latch::default(), Latch::default());
        let latches = (entered.clone(), release.clone());
        let block = move |s: &Script, _: Trigger<Go>| {
            latches.0.raise();
            latches.1.wait_for(1);
            s.note("blocker");
        };
        let script = events.script(|r| bind(r, Box::new(block)));
        let builder = PowerPlant::builder()
            .workers(4)
            .drain_timeout(PATIENCE)
            .install(script);
        let (count, frame) = (builder.emitter(), builder.emitter());
        builder.emitter().send(Go);
        let running = Running::start(builder);
        entered.wait_for(1);
        Self {
            events,
            running,
            release,
            count,
            frame,
        }
    }

    fn finish(self) -> Vec<String> {
        self.release.raise();
        self.running.stop();
        self.events.take()
    }
}

#[test]
fn a_task_that_has_not_started_holds_no_group_against_a_more_urgent_one() {
    let urgent = Latch::default();
    let ran = urgent.clone();
    let plant = Blocked::start(|r, block| {
        r.on(block).pool(Pool::new("busy"));
        r.on(|s: &Script, _: Trigger<Count>| s.note("low"))
            .pool(Pool::new("busy"))
            .priority(Priority::Low)
            .sync::<Go>();
        r.on(move |s: &Script, _: Trigger<Frame>| (s.note("high"), ran.raise()))
            .priority(Priority::High)
            .sync::<Go>();
    });
    plant.count.send(Count(0));
    plant.frame.send(Frame(0));
    urgent.wait_for(1);
    assert_eq!(plant.finish(), ["high", "blocker", "low"]);
}

#[test]
fn a_task_in_two_groups_is_not_passed_in_the_free_one() {
    let plant = Blocked::start(|r, block| {
        r.on(block).sync::<Go>();
        r.on(|s: &Script, _: Trigger<Count>| s.note("both"))
            .sync::<Go>()
            .sync::<Pose>();
        r.on(|s: &Script, _: Trigger<Frame>| s.note("later"))
            .sync::<Pose>();
    });
    plant.count.send(Count(0));
    plant.frame.inline(Frame(0));
    assert_eq!(plant.finish(), ["blocker", "both", "later"]);
}

#[test]
fn a_waiting_writer_holds_back_readers_that_are_no_more_urgent() {
    let urgent = Latch::default();
    let ran = urgent.clone();
    let plant = Blocked::start(|r, block| {
        r.on(block);
        r.on(|s: &mut Script, _: Trigger<Count>| s.note("writer"));
        r.on(|s: &Script, _: Trigger<Frame>| s.note("reader"));
        r.on(move |s: &Script, _: Trigger<Frame>| (s.note("urgent reader"), ran.raise()))
            .priority(Priority::High);
    });
    plant.count.send(Count(0));
    plant.frame.send(Frame(0));
    urgent.wait_for(1);
    assert_eq!(
        plant.finish(),
        ["urgent reader", "blocker", "writer", "reader"]
    );
}

#[test]
fn readers_and_a_wide_group_run_in_parallel() {
    let together = Latch::default();
    let events = run(|builder, events| {
        builder.workers(3).install(events.script(move |r| {
            r.on(|_: &Script| vec![Go, Go, Go]).startup();
            r.on(move |s: &Script, _: Trigger<Go>, plant: PlantHandle| {
                together.raise();
                together.wait_for(3);
                s.note("met");
                plant.shutdown();
            })
            .group(Group::new("wide").concurrency(3));
        }))
    });
    assert_eq!(events, ["met"; 3]);
}

#[test]
fn waiting_for_a_group_is_idle_and_the_task_survives_the_shutdown() {
    let idle = Latch::default();
    let told = idle.clone();
    let plant = Blocked::start(|r, block| {
        r.on(block).sync::<Go>();
        r.on(|s: &Script, _: Trigger<Count>| s.note("waiter"))
            .sync::<Go>()
            .main_thread();
        r.on(|s: &Script, _: Trigger<Frame>| s.note("passer"))
            .main_thread();
        r.on(move |_: &Script| told.raise())
            .idle_of(Pool::main_thread());
    });
    idle.wait_for(1);
    plant.count.send(Count(0));
    plant.frame.send(Frame(0));
    idle.wait_for(2);
    plant.running.plant.shutdown();
    assert_eq!(plant.finish(), ["passer", "blocker", "waiter"]);
}

#[test]
fn a_pool_is_idle_once_after_each_round_of_a_group_that_spans_pools() {
    const ROUNDS: usize = 250;
    let (events, idle) = (Events::default(), Latch::default());
    let told = idle.clone();
    let builder = PowerPlant::builder().workers(2).install(events.script(|r| {
        r.on(|s: &Script, _: Trigger<Go>| (s.note("holder"), Count(0)))
            .sync::<Go>();
        r.on(|s: &Script, _: Trigger<Count>| s.note("low"))
            .sync::<Go>()
            .priority(Priority::Low)
            .main_thread();
        r.on(|s: &Script, _: Trigger<Count>| s.note("high"))
            .sync::<Go>()
            .priority(Priority::High);
        r.on(move |s: &Script| (s.note("idle"), told.raise()))
            .idle_of(Pool::main_thread())
            .main_thread();
    }));
    let go = builder.emitter();
    let running = Running::start(builder);
    for round in 1..=ROUNDS {
        idle.wait_for(round);
        go.send(Go);
    }
    idle.wait_for(ROUNDS + 1);
    running.stop();
    let rounds = ["holder", "high", "low", "idle"].repeat(ROUNDS);
    assert_eq!(events.take(), [&["idle"][..], &rounds].concat());
}

#[test]
fn an_idle_reaction_waits_for_a_group_that_an_uncounted_pool_holds_and_runs_once() {
    let (events, idle, release) = (Events::default(), Latch::default(), Latch::default());
    let (entered, told, released) = (Latch::default(), idle.clone(), release.clone());
    let holding = entered.clone();
    let builder = PowerPlant::builder().drain_timeout(PATIENCE);
    let running = Running::start(builder.install(events.script(|r| {
        r.on(|_: &Script| Go).startup();
        r.on(move |s: &Script, _: Trigger<Go>| {
            holding.raise();
            released.wait_for(1);
            s.note("holder");
        })
        .sync::<Go>()
        .pool(Pool::new("aside").ignored_by_idle());
        // Keeps the plant busy until the group is held.
        r.on(move |_: &Script, _: Trigger<Go>| entered.wait_for(1));
        r.on(|s: &Script| s.note("idle")).idle().sync::<Go>();
        r.on(move |_: &Script| told.raise()).idle();
    })));
    idle.wait_for(1);
    release.raise();
    running.stop();
    assert_eq!(events.take(), ["holder", "idle"]);
}

#[test]
fn two_timers_in_one_group_that_each_fill_their_period_take_turns() {
    let events = run(|builder, events| {
        builder.workers(2).install(events.script(|r| {
            let turns = std::sync::Arc::new(std::sync::atomic::AtomicU32::new(0));
            for (own, other) in [(0, 1), (1, 0)] {
                let turns = turns.clone();
                // Fills the period by waiting until the other timer's next tick has been skipped,
                // which shows that one of its tasks is waiting.
                let work = move |s: &Script, plant: PlantHandle| {
                    let skipped = || {
                        plant.statistics()[other]
                            .drops
                            .first()
                            .map_or(0, |drops| drops.1)
                    };
                    let before = skipped();
                    while skipped() < before + 3 && !plant.stop_signal().is_raised() {
                        std::thread::yield_now();
                    }
                    s.note(own);
                    if turns.fetch_add(1, std::sync::atomic::Ordering::Relaxed) == 20 {
                        plant.shutdown();
                    }
                };
                r.on(work).every(ms(1)).sync::<Go>();
            }
        }))
    });
    assert!(
        events.len() > 20 && events[..20].windows(2).all(|pair| pair[0] != pair[1]),
        "{events:?}"
    );
}
