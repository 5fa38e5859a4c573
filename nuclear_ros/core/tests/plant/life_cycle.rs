//! Start-up, the two phases of shutdown, and tear-down.

use crate::harness::*;
use nuclear_ros::{
    Clock, DropReason, Emit, PlantHandle, Pool, PowerPlant, Priority, Reactions, Reactor,
    ReadyToStop, StopSignal, Stopping, Time, Trigger,
};

/// Runs the same plant on the virtual clock and on one real worker.
fn on_both_clocks(bind: fn(&mut Reactions<Script>), expected: &[&str]) {
    for clock in [Clock::simulated(), Clock::real()] {
        let events = run(|builder, events| {
            builder
                .workers(1)
                .clock(clock)
                .drain_timeout(PATIENCE)
                .install(events.script(bind))
        });
        assert_eq!(events, expected);
    }
}

#[test]
fn all_startup_reactions_finish_before_any_queued_task() {
    on_both_clocks(
        |r| {
            r.on(|s: &mut Script, _: Trigger<Count>, plant: PlantHandle| {
                (s.note("count"), plant.shutdown())
            })
            .priority(Priority::Realtime);
            r.on(|s: &mut Script, count: Emit<Count>| (count.send(Count(10)), s.note("first")))
                .startup();
            r.on(|s: &mut Script| s.note("second"))
                .startup()
                .priority(Priority::Idle);
            r.on(|s: &mut Script| s.note("shutdown")).shutdown();
        },
        &["first", "second", "count", "shutdown"],
    );
}

#[test]
fn the_programs_arguments_can_be_a_message() {
    #[derive(nuclear_ros::Message)]
    struct Arguments([&'static str; 2]);

    let mut rig = Rig::build(|builder, events| {
        builder.emitter().send(Arguments(["robot", "--fast"]));
        builder.install(events.script(|r| {
            r.on(|s: &Script, arguments: Trigger<Arguments>| s.note(arguments.0.join(" ")));
            r.on(|s: &Script| s.note("startup")).startup();
        }))
    });
    assert_eq!(rig.settle(), ["startup", "robot --fast"]);
}

#[test]
fn queued_tasks_and_those_they_cause_run_before_shutdown_reactions() {
    on_both_clocks(
        |r| {
            r.on(|_: &Script, plant: PlantHandle| (plant.shutdown(), Count(0)))
                .startup();
            r.on(|s: &Script, count: Trigger<Count>| {
                (s.note(count.0), (count.0 < 2).then(|| Count(count.0 + 1)))
            });
            r.on(|s: &Script| s.note("shutdown"))
                .shutdown()
                .priority(Priority::Realtime);
        },
        &["0", "1", "2", "shutdown"],
    );
}

#[test]
fn shutdown_reactions_run_once_each_and_their_last_messages_are_delivered() {
    on_both_clocks(
        |r| {
            r.on(|_: &Script, plant: PlantHandle| plant.shutdown())
                .startup();
            r.on(|s: &Script| s.note("last"))
                .shutdown()
                .priority(Priority::Idle);
            r.on(|s: &Script, plant: PlantHandle| (s.note("first"), plant.shutdown(), Count(0)))
                .shutdown();
            r.on(|s: &Script| s.note("second")).shutdown();
            r.on(|_: &Script, _: Trigger<Count>, frame: Emit<Frame>| frame.send(Frame(0)));
            r.on(|s: &Script, _: Trigger<Frame>| s.note("farewell"))
                .pool(Pool::new("other"));
        },
        &["first", "farewell", "second", "last"],
    );
}

fn sitter(r: &mut Reactions<Script>) {
    r.delay_shutdown(ms(1000));
    r.on(|s: &Script, _: Trigger<Stopping>| s.note("stopping"));
    r.on(|_: &Script, _: Trigger<Go>| ReadyToStop);
    r.on(|s: &Script, stop: StopSignal| s.note(format!("tick {}", stop.is_raised())))
        .every(ms(400));
    r.on(|s: &Script, now: Time, stop: StopSignal| {
        s.note(format!("shutdown {now} {}", stop.is_raised()));
    })
    .shutdown();
}

#[test]
fn the_plant_runs_as_usual_until_a_reactor_is_ready_to_stop() {
    let mut rig = Rig::new(sitter);
    rig.go.send(Go);
    rig.settle();
    rig.plant.handle().shutdown();
    assert_eq!(rig.advance(ms(500)), ["stopping", "tick false"]);
    rig.go.send(Go);
    assert_eq!(rig.advance(ms(5000)), ["shutdown 0.500000000 true"]);
    assert!(rig.plant.is_stopped());
}

#[test]
fn a_reactor_that_is_never_ready_gets_its_time_and_is_named() {
    let Rig { plant, events, .. } = Rig::new(sitter);
    let _log = events.capture_log();
    plant.shutdown().unwrap();
    let late = "WARN Script was not ready to stop in the time that it asked for";
    assert_eq!(
        events.take(),
        [
            "stopping",
            "tick false",
            "tick false",
            late,
            "shutdown 1.000000000 true"
        ]
    );
}

#[test]
fn a_real_plant_waits_for_readiness_and_not_for_the_deadline() {
    let events = run(|builder, events| {
        builder.install(events.script(|r| {
            r.delay_shutdown(PATIENCE * 10);
            r.on(|_: &Script, plant: PlantHandle| plant.shutdown())
                .startup();
            r.on(|_: &Script, _: Trigger<Stopping>, go: Emit<Go>| go.after(ms(1), Go));
            r.on(|s: &Script, _: Trigger<Go>| (s.note("seated"), ReadyToStop));
            r.on(|s: &Script| s.note("shutdown")).shutdown();
        }))
    });
    assert_eq!(events, ["seated", "shutdown"]);
}

#[test]
fn a_cycle_of_messages_does_not_keep_the_plant_from_stopping() {
    for clock in [Clock::simulated(), Clock::real()] {
        let events = run(|builder, events| {
            builder
                .clock(clock)
                .drain_timeout(ms(1))
                .install(events.script(|r| {
                    r.on(|_: &Script| Go).startup();
                    r.on(|_: &mut Script, _: Trigger<Go>, plant: PlantHandle| {
                        (plant.shutdown(), Go)
                    });
                    r.on(|s: &mut Script| s.note("shutdown")).shutdown();
                }))
        });
        assert_eq!(events, ["shutdown"]);
    }
}

#[test]
fn a_cycle_that_a_shutdown_reaction_starts_does_not_keep_the_next_from_running() {
    let events = run(|builder, events| {
        builder.drain_timeout(ms(1)).install(events.script(|r| {
            r.on(|_: &Script, plant: PlantHandle| plant.shutdown())
                .startup();
            r.on(|_: &mut Script| Go).shutdown();
            r.on(|_: &mut Script, _: Trigger<Go>| Go);
            r.on(|s: &mut Script| s.note("next")).shutdown();
        }))
    });
    assert_eq!(events, ["next"]);
}

#[test]
fn triggers_after_the_shutdown_are_counted_and_never_run() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, _: Trigger<Go>| s.note("go"))
            .sync::<Script>();
    });
    rig.go.after(ms(1), Go);
    rig.plant.handle().shutdown();
    rig.settle();
    rig.go.send(Go);
    rig.go.inline(Go);
    assert_eq!(rig.advance(ms(10)), NOTHING);
    assert_eq!(rig.drops(0), [(DropReason::ShuttingDown, 3)]);
}

#[test]
fn a_pool_that_is_first_used_during_the_shutdown_runs_its_task() {
    on_both_clocks(
        |r| {
            let binder = r.binder();
            r.on(|_: &Script, plant: PlantHandle| plant.shutdown())
                .startup();
            r.on(move |_: &Script| {
                let farewell = |s: &Script, _: Trigger<Go>| s.note("farewell");
                let bound = binder.bind(|r| _ = r.on(farewell).pool(Pool::new("late")));
                bound.map(|()| Go)
            })
            .shutdown();
        },
        &["farewell"],
    );
}

#[test]
fn a_blocked_always_loop_is_ended_by_the_stop_signal() {
    let events = run(|builder, events| {
        builder.drain_timeout(PATIENCE).install(events.script(|r| {
            r.on(|s: &mut Script, plant: PlantHandle, stop: StopSignal| {
                plant.shutdown();
                s.note(stop.wait(PATIENCE));
            })
            .always();
            r.on(|s: &mut Script| s.note("shutdown")).shutdown();
        }))
    });
    assert_eq!(events, ["true", "shutdown"]);
}

#[test]
fn reactors_are_dropped_in_reverse_even_if_they_hold_the_plant() {
    struct Holder(&'static str, Events, Vec<Box<dyn Send + Sync>>);
    impl Reactor for Holder {
        fn install(&mut self, r: &mut Reactions<Self>) {
            let handle = r
                .on(|_: &Self, _: Trigger<Go>, _: Emit<Go>| ())
                .every(ms(1))
                .handle();
            self.2.push(Box::new((
                r.emitter::<Go>(),
                r.binder(),
                r.plant().clone(),
                handle,
            )));
        }
    }
    impl Drop for Holder {
        fn drop(&mut self) {
            self.1.note(self.0);
        }
    }
    for clock in [Clock::simulated(), Clock::real()] {
        let events = Events::default();
        let holder = |name| Holder(name, events.clone(), Vec::new());
        let builder = PowerPlant::builder()
            .clock(clock)
            .install(holder("first"))
            .install(holder("second"));
        let go = builder.emitter();
        go.send(Go);
        Running::start(builder).stop();
        assert_eq!(events.take(), ["second", "first"]);
        go.send(Go);
    }
}

#[test]
fn messages_for_a_plant_that_never_starts_are_freed() {
    let message = std::sync::Arc::new(Go);
    for is_built in [false, true] {
        let builder = PowerPlant::builder();
        let go = builder.emitter::<Go>();
        go.send(message.clone());
        match is_built {
            true => drop(builder.build()),
            false => drop(builder),
        }
        go.send(message.clone());
        assert_eq!(std::sync::Arc::strong_count(&message), 1);
    }
}
