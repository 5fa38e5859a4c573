//! Watchdogs, time travel and the clock's rate.

use crate::harness::*;
use nuclear_ros::{Clock, Emit, PlantHandle, PowerPlant, Time, TimeTravel, Trigger};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Instant;

#[test]
fn watchdogs_fire_when_unserviced_and_repeat() {
    let mut rig = Rig::new(|r| {
        for timeout in 1..=5 {
            let firings = AtomicU32::new(0);
            r.on(move |s: &Script, now: Time, service: Emit<Count>| {
                if firings.fetch_add(1, Relaxed) < 3 {
                    s.note(format!("{timeout}@{}", (now - Time::ZERO).as_millis()));
                    service.send(Count(timeout));
                }
            })
            .watchdog_where(ms(timeout.into()), move |faster: &Count| faster.0 < timeout);
        }
    });
    let expected = "1@1 1@2 1@3 2@5 2@7 2@9 3@12 3@15 3@18 4@22 4@26 4@30 5@35";
    assert_eq!(rig.advance(ms(35)).join(" "), expected);
}

#[test]
fn a_watchdog_in_a_source_is_serviced_only_from_there() {
    let mut rig = Rig::new(|r| {
        for camera in ["left", "right"] {
            r.on(move |s: &Script| s.note(camera))
                .watchdog::<Frame>(ms(10))
                .in_source(camera);
        }
    });
    rig.advance(ms(5));
    rig.frame.in_source("left").send(Frame(0));
    assert_eq!(rig.advance(ms(9)), ["right"]);
    assert_eq!(rig.advance(ms(1)), ["left"]);
}

#[test]
fn time_travel_treats_pending_timers_as_it_is_told() {
    for mode in [
        TimeTravel::Relative,
        TimeTravel::Absolute,
        TimeTravel::Nearest,
    ] {
        for target in (-4..=10i64).step_by(2) {
            let mut rig =
                Rig::new(|r| _ = r.on(|s: &Script, count: Trigger<Count>| s.note(count.0)));
            [4, 8]
                .into_iter()
                .for_each(|due| rig.count.after(ms(due.into()), Count(due)));
            let clock = rig.plant.handle().clock().clone();
            clock.travel(Time::from_nanos(target * 1_000_000), mode);

            let reached = if mode == TimeTravel::Nearest {
                target.min(4)
            } else {
                target
            };
            assert_eq!(clock.now().as_nanos(), reached * 1_000_000);
            let passed = if mode == TimeTravel::Relative {
                0
            } else {
                reached
            };
            let mut fired = Vec::new();
            for waited in 0..=12 {
                fired.extend(rig.settle().into_iter().map(|due| (due, waited)));
                rig.plant.advance(ms(1));
                fired.extend(rig.events.take().into_iter().map(|due| (due, waited + 1)));
            }
            let expected = [4, 8].map(|due| (due.to_string(), (due - passed).max(0)));
            assert_eq!(fired, expected, "{mode:?} to {target}");
        }
    }
}

#[test]
fn a_frozen_real_clock_fires_the_timers_that_travel_passes() {
    let (events, ran, clock) = (Events::default(), Latch::default(), Clock::real());
    clock.set_rate(0.0);
    let start = clock.now();
    let (started, fired) = (ran.clone(), ran.clone());
    let running = Running::start(PowerPlant::builder().clock(clock.clone()).install(
        events.script(move |r| {
            r.on(move |_: &Script, emit: Emit<Count>| {
                [4, 8]
                    .into_iter()
                    .for_each(|due| emit.after(ms(due.into()), Count(due)));
                started.raise();
            })
            .startup();
            r.on(move |s: &Script, count: Trigger<Count>, now: Time| {
                s.note(format!("{} at {:?}", count.0, now - start));
                fired.raise();
            });
        }),
    ));
    ran.wait_for(1);
    clock.travel(start + ms(100), TimeTravel::Nearest);
    ran.wait_for(2);
    clock.travel(start + ms(9), TimeTravel::Absolute);
    ran.wait_for(3);
    running.stop();
    assert_eq!(events.take(), ["4 at 4ms", "8 at 9ms"]);
}

#[test]
fn a_rate_scales_the_real_clock() {
    let clock = Clock::real();
    clock.set_rate(3.0);
    let (outer, start, inner) = (Instant::now(), clock.now(), Instant::now());
    let (at_least, passed, at_most) = (inner.elapsed(), clock.now() - start, outer.elapsed());
    let rounding = std::time::Duration::from_nanos(2);
    assert!(at_least * 3 <= passed + rounding && passed <= at_most * 3 + rounding);
}

#[test]
fn a_faster_clock_wakes_sleeping_timers() {
    let events = run(|builder, events| {
        builder.install(events.script(|r| {
            r.on(|_: &Script, plant: PlantHandle| plant.clock().set_rate(1e6))
                .idle()
                .once();
            r.on(|s: &Script, plant: PlantHandle| (s.note("tick"), plant.shutdown()))
                .every(PATIENCE * 10)
                .once();
        }))
    });
    assert_eq!(events, ["tick"]);
}

#[test]
fn one_watchdog_cannot_guard_each_source() {
    let script = Events::default().script(|r| {
        r.on(|_: &Script| Go).watchdog::<Go>(ms(1)).per_source();
    });
    let error = PowerPlant::builder().install(script).build().unwrap_err();
    assert!(error.to_string().contains("with `in_source`"), "{error}");
}
