//! Which thread runs what.

use crate::harness::*;
use nuclear_ros::{Emit, Inline, PlantHandle, Pool, PowerPlant, Priority, RunError, Trigger, With};

#[test]
fn a_returned_message_is_handed_over_on_the_same_thread() {
    let events = run(|builder, events| {
        builder
            .workers(4)
            .install(events.script(|r| {
                // When idle, so that no other worker is still starting up.
                r.on(|_: &mut Script| Count(0)).idle().once();
                r.on(|s: &mut Script, count: Trigger<Count>| {
                    (s.note(thread_name()), Frame(count.0))
                });
            }))
            .install(events.script(|r| {
                r.on(|s: &Script, frame: Trigger<Frame>, plant: PlantHandle| {
                    s.note(thread_name());
                    (frame.0 < 499)
                        .then(|| Count(frame.0 + 1))
                        .ok_or_else(|| plant.shutdown())
                        .ok()
                });
            }))
    });
    assert_eq!(events, vec![events[0].clone(); 1000]);
}

#[test]
fn a_panic_in_dropping_an_unbound_reaction_does_not_cost_a_worker() {
    struct Bomb(Emit<Frame>);

    impl Drop for Bomb {
        fn drop(&mut self) {
            self.0.send(Frame(0));
            panic!("in a destructor");
        }
    }

    let events = run(|builder, events| {
        builder.workers(1).install(events.script(|r| {
            let bomb = Bomb(r.emitter());
            r.on(|_: &Script| Go).startup();
            let armed = r.on(move |_: &Script, _: Trigger<Go>| {
                let _captured = &bomb;
                Count(0)
            });
            let armed = armed.handle();
            r.on(move |_: &Script, _: Trigger<Count>| armed.unbind());
            r.on(|s: &Script, _: Trigger<Frame>, plant: PlantHandle| {
                (s.note("still working"), plant.shutdown())
            });
        }))
    });
    assert_eq!(events, ["still working"]);
}

#[test]
fn a_hand_over_does_not_pass_an_earlier_or_more_urgent_task() {
    let events = run(|builder, events| {
        let hop = |name: &'static str, priority| {
            events.script(move |r| {
                _ = r
                    .on(move |s: &mut Script, _: Trigger<Count>| s.note(name))
                    .priority(priority);
            })
        };
        builder
            .workers(1)
            .install(events.script(|r| {
                r.on(|_: &Script| Go).startup();
                r.on(|_: &mut Script, _: Trigger<Go>, count: Emit<Count>| {
                    (count.send(Count(0)), Frame(0))
                });
            }))
            .install(hop("earlier", Priority::Normal))
            .install(hop("urgent", Priority::High))
            .install(events.script(|r| {
                r.on(|s: &mut Script, _: Trigger<Frame>, plant: PlantHandle| {
                    (s.note("returned"), plant.shutdown())
                });
            }))
    });
    assert_eq!(events, ["urgent", "earlier", "returned"]);
}

#[test]
fn another_worker_picks_up_a_message_emitted_in_mid_callback() {
    let (picked, seen) = (Latch::default(), Latch::default());
    for spin in [ms(0), ms(1)] {
        let (picked, seen) = (picked.clone(), seen.clone());
        let events = run(|builder, events| {
            builder
                .workers(2)
                .spin(spin)
                .install(events.script(move |r| {
                    let picker = picked.clone();
                    r.on(|_: &Script| Go).startup();
                    r.on(
                        move |s: &Script,
                              _: Trigger<Go>,
                              count: Emit<Count>,
                              plant: PlantHandle| {
                            count.send(Count(0));
                            picked.wait_for(1 + spin.as_millis() as usize);
                            seen.raise();
                            s.note("emitter");
                            plant.shutdown();
                        },
                    );
                    r.on(move |s: &Script, _: Trigger<Count>| {
                        (s.note("subscriber"), picker.raise())
                    });
                }))
        });
        assert_eq!(events, ["subscriber", "emitter"]);
    }
}

#[test]
fn inline_tasks_run_where_their_word_and_the_emit_say() {
    let pools = [
        (Pool::main_thread(), "runner"),
        (Pool::new(Pool::DEFAULT), "default-1"),
    ];
    for (emitter_pool, emitter_thread) in pools.clone() {
        for (own_pool, own_thread) in pools.clone() {
            for word in [Some(Inline::Always), Some(Inline::Never), None] {
                for inline in [false, true] {
                    let (emitter_pool, own_pool) = (emitter_pool.clone(), own_pool.clone());
                    let events = run(|builder, events| {
                        builder.workers(1).install(events.script(move |r| {
                            r.on(|_: &Script| Go).startup();
                            r.on(
                                move |_: &Script, _: Trigger<Go>, count: Emit<Count>| match inline {
                                    true => count.inline(Count(0)),
                                    false => count.send(Count(0)),
                                },
                            )
                            .pool(emitter_pool);
                            r.on(|s: &Script, _: Trigger<Count>, plant: PlantHandle| {
                                (s.note(thread_name()), plant.shutdown())
                            })
                            .pool(own_pool)
                            .declare(|it| word.into_iter().for_each(|word| it.set_inline(word)));
                        }))
                    });
                    let on_emitter = word.map_or(inline, |word| word == Inline::Always);
                    assert_eq!(
                        events,
                        [if on_emitter {
                            emitter_thread
                        } else {
                            own_thread
                        }]
                    );
                }
            }
        }
    }
}

#[test]
fn always_repeats_on_its_own_thread_and_waits_for_its_co_message() {
    let events = run(|builder, events| {
        let runs = std::sync::atomic::AtomicU32::new(0);
        builder.install(events.script(|r| {
            r.on(move |s: &Script| {
                let run = runs.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
                (run < 10).then(|| s.note(format!("{run} {}", thread_name())));
                (run == 10).then_some(Go)
            })
            .always();
            r.on(|s: &Script, _: With<Go>, plant: PlantHandle| {
                (s.note(thread_name()), plant.shutdown())
            })
            .always()
            .once();
        }))
    });
    let expected = (0..10)
        .map(|run| format!("{run} always0-1"))
        .chain(["always1-1".into()]);
    assert_eq!(events, expected.collect::<Vec<_>>());
}

#[test]
fn work_below_normal_priority_runs_on_niced_threads() {
    let niceness = || rustix::process::nice(0).unwrap();
    let base = niceness();
    let mut events = run(|builder, events| {
        builder.install(events.script(move |r| {
            r.on(|_: &Script, plant: PlantHandle| (plant.shutdown(), Go))
                .startup();
            for priority in [
                Priority::Idle,
                Priority::Low,
                Priority::Normal,
                Priority::Realtime,
            ] {
                r.on(move |s: &Script, _: Trigger<Go>| {
                    s.note(format!("{priority:?} {}", niceness()));
                })
                .priority(priority);
            }
        }))
    });
    events.sort();
    let low = (base + 10).min(19);
    assert_eq!(
        events,
        [
            format!("Idle {low}"),
            format!("Low {low}"),
            format!("Normal {base}"),
            format!("Realtime {base}")
        ]
    );
}

#[test]
fn a_timer_fires_while_every_worker_is_busy() {
    let ticked = Latch::default();
    let events = run(|builder, events| {
        builder.workers(1).install(events.script(move |r| {
            let tick = ticked.clone();
            r.on(|_: &Script| Go).startup();
            r.on(
                move |s: &Script, _: Trigger<Go>, count: Emit<Count>, plant: PlantHandle| {
                    count.after(ms(1), Count(0));
                    ticked.wait_for(1);
                    s.note("worker");
                    plant.shutdown();
                },
            );
            r.on(move |s: &Script, _: Trigger<Count>| (s.note("timer"), tick.raise()))
                .pool(Pool::new("other"));
        }))
    });
    assert_eq!(events, ["timer", "worker"]);
}

#[test]
fn an_urgent_timer_breaks_into_an_endless_chain() {
    let events = run(|builder, events| {
        builder.workers(1).install(events.script(|r| {
            r.on(|_: &Script| Go).startup();
            r.on(
                |_: &mut Script, _: Trigger<Go>, stop: nuclear_ros::StopSignal| {
                    (!stop.is_raised()).then_some(Go)
                },
            );
            r.on(|s: &mut Script, plant: PlantHandle| (s.note("tick"), plant.shutdown()))
                .every(ms(1))
                .priority(Priority::High)
                .once();
        }))
    });
    assert_eq!(events, ["tick"]);
}

#[test]
fn a_pool_keeps_its_threads_on_its_cpus() {
    let allowed = || rustix::thread::sched_getaffinity(None).unwrap();
    let cpu = (0..).find(|&cpu| allowed().is_set(cpu)).unwrap();
    let events = run(|builder, events| {
        builder
            .pool(Pool::new("pinned").cpus([cpu]).insist())
            .install(events.script(move |r| {
                r.on(|_: &Script, plant: PlantHandle| (plant.shutdown(), Go))
                    .startup();
                r.on(move |s: &Script, _: Trigger<Go>| {
                    s.note(format!("{} {}", allowed().count(), allowed().is_set(cpu)));
                })
                .pool(Pool::new("pinned"));
            }))
    });
    assert_eq!(events, ["1 true"]);
}

#[test]
fn a_refused_setting_is_fatal_only_if_the_pool_insists() {
    let absent = || Pool::new("far").threads(2).cpus([1023]);
    let start = |pool: Pool| {
        let script = Events::default().script(|r| {
            r.on(|_: &Script| Go).startup();
            r.on(|_: &Script, _: Trigger<Go>, plant: PlantHandle| plant.shutdown())
                .pool(pool);
        });
        Running::start(PowerPlant::builder().install(script)).join()
    };
    start(absent()).unwrap();
    let error = start(absent().insist()).unwrap_err();
    assert!(matches!(error, RunError::System { .. }));
    assert!(
        error
            .to_string()
            .starts_with("cannot use CPUs [1023] for pool far: "),
        "{error}"
    );
}

#[test]
fn each_pool_is_idle_in_turn_and_the_plant_last() {
    let events = run(|builder, events| {
        builder.workers(4).install(events.script(|r| {
            let (release, side) = (Latch::default(), Pool::new("side").threads(2));
            let held = release.clone();
            r.on(|_: &Script| (Count(0), Go)).startup();
            r.on(|s: &Script, count: Trigger<Count>| {
                (
                    s.note(count.0),
                    (count.0 % 3 < 2).then(|| Count(count.0 + 1)),
                )
            })
            .pool(side.clone());
            r.on(|s: &Script| (s.note("side idle"), Count(3)))
                .idle_of(side)
                .once();
            r.on(move |_: &Script, count: Trigger<Count>| (count.0 == 5).then(|| release.raise()))
                .inline(Inline::Always);
            r.on(move |_: &Script, _: Trigger<Go>| held.wait_for(1));
            r.on(|s: &Script, plant: PlantHandle| (s.note("plant idle"), plant.shutdown()))
                .idle()
                .once();
        }))
    });
    assert_eq!(
        events,
        ["0", "1", "2", "side idle", "3", "4", "5", "plant idle"]
    );
}

#[test]
fn a_timer_that_is_always_overdue_does_not_starve_those_of_other_pools() {
    let events = run(|builder, events| {
        builder.workers(1).install(events.script(|r| {
            let (binder, ticked, other) = (r.binder(), Latch::default(), Pool::new("other"));
            let pool = other.clone();
            r.on(|_: &Script| ())
                .every(std::time::Duration::from_nanos(1));
            // One worker is busy and the other asleep, so both timers are the supervisor's.
            r.on(move |s: &Script, plant: PlantHandle| {
                let tick = ticked.clone();
                let late = move |_: &Script| tick.raise();
                binder
                    .bind(|r| _ = r.on(late).every(ms(1)).pool(pool.clone()))
                    .unwrap();
                ticked.wait_for(1);
                s.note("ticked");
                plant.shutdown();
            })
            .idle_of(other)
            .once();
        }))
    });
    assert_eq!(events, ["ticked"]);
}
