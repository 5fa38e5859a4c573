//! `every`, `always` and `idle` on the virtual clock.

use crate::harness::*;
use nuclear_ros::{
    Clock, DropReason, Pool, PowerPlant, Priority, SteppedPlant, Time, Trigger, With,
};
use std::sync::mpsc;

fn note_time(s: &Script, now: Time) {
    s.note((now - Time::ZERO).as_millis());
}

#[test]
fn a_period_and_a_rate_tick_without_drift() {
    let mut rig = Rig::new(|r| {
        r.on(note_time).every(ms(1));
        r.on(note_time).at_rate(1000.0);
    });
    let expected = (1..=5000).flat_map(|tick| [tick.to_string(), tick.to_string()]);
    assert_eq!(rig.advance(ms(5000)), expected.collect::<Vec<_>>());
}

#[test]
fn priority_decides_among_ticks_that_are_due_together() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script| s.note("normal")).every(ms(10));
        r.on(|s: &Script| s.note("high"))
            .every(ms(10))
            .priority(Priority::High);
    });
    assert_eq!(rig.advance(ms(10)), ["high", "normal"]);
}

#[test]
fn disabling_keeps_the_phase_and_unbinding_ends_the_timer() {
    let (send, handle) = mpsc::channel();
    let mut rig = Rig::new(move |r| send.send(r.on(note_time).every(ms(10)).handle()).unwrap());
    let handle = handle.recv().unwrap();
    handle.disable();
    assert_eq!(rig.advance(ms(25)), NOTHING);
    handle.enable();
    assert_eq!(rig.advance(ms(20)), ["30", "40"]);
    handle.unbind();
    assert_eq!(rig.advance(ms(100)), NOTHING);
}

/// Stalls a plant by moving its clock from another.
fn stalled(bind: fn(&mut nuclear_ros::Reactions<Script>)) -> Rig {
    let clock = Clock::simulated();
    let rig =
        Rig::build(|builder, events| builder.clock(clock.clone()).install(events.script(bind)));
    PowerPlant::builder()
        .clock(clock)
        .stepped()
        .unwrap()
        .advance(ms(45));
    rig
}

#[test]
fn missed_ticks_are_skipped_and_counted() {
    let mut rig = stalled(|r| _ = r.on(note_time).every(ms(10)));
    assert_eq!(rig.advance(ms(15)), ["45", "50", "60"]);
    assert_eq!(rig.drops(0), [(DropReason::MissedTick, 3)]);
}

#[test]
fn missed_ticks_are_caught_up_on_request() {
    let mut rig = stalled(|r| _ = r.on(note_time).every_catching_up(ms(10)));
    assert_eq!(rig.advance(ms(5)), ["45", "45", "45", "45", "50"]);
}

#[test]
fn always_steps_each_millisecond_and_waits_for_its_co_message() {
    let mut rig = Rig::new(|r| {
        _ = r
            .on(|s: &mut Script, now: Time, _: With<Pose>| note_time(s, now))
            .always();
    });
    assert_eq!(rig.advance(ms(25)), NOTHING);
    assert_eq!(rig.drops(0)[0].1, 3);
    rig.pose.send(Pose(0));
    assert_eq!(rig.advance(ms(7)), ["30", "31", "32"]);
}

#[test]
fn always_pauses_after_a_failure() {
    let mut rig = Rig::new(|r| {
        _ = r
            .on(|s: &Script, now: Time| (note_time(s, now), Err::<(), _>("gone")))
            .always();
    });
    assert_eq!(rig.advance(ms(25)), ["0", "10", "20"]);
}

#[test]
fn always_pauses_while_disabled_and_ends_when_unbound() {
    let (send, handle) = mpsc::channel();
    let mut rig = Rig::new(move |r| send.send(r.on(note_time).always().handle()).unwrap());
    let handle = handle.recv().unwrap();
    handle.disable();
    assert_eq!(rig.advance(ms(25)), NOTHING);
    assert_eq!(rig.drops(0), [(DropReason::Disabled, 3)]);
    handle.enable();
    assert_eq!(rig.advance(ms(6)), ["30", "31"]);
    handle.unbind();
    assert!(handle.statistics().is_none(), "no timer keeps it alive");
    assert_eq!(rig.advance(ms(100)), NOTHING);
}

#[test]
fn plants_on_one_clock_interleave_and_share_nothing_else() {
    let (clock, events) = (Clock::simulated(), Events::default());
    let plant = |name: &'static str, period| {
        let script = events.script(move |r| {
            r.on(|_: &Script| Go).every(ms(period));
            r.on(move |s: &Script, _: Trigger<Go>| s.note(name));
        });
        PowerPlant::builder()
            .clock(clock.clone())
            .install(script)
            .stepped()
            .unwrap()
    };
    let (mut slow, mut fast) = (plant("slow", 25), plant("fast", 10));
    SteppedPlant::advance_together(&mut [&mut slow, &mut fast], ms(40));
    assert_eq!(events.take(), ["fast", "fast", "slow", "fast", "fast"]);
    assert_eq!(clock.now(), Time::ZERO + ms(40));
}

#[test]
fn idle_runs_once_each_time_that_the_work_runs_out() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script| s.note("idle"))
            .idle()
            .priority(Priority::Realtime);
        r.on(|s: &Script, _: Trigger<Go>| (s.note("outer"), Count(0)))
            .sync::<Go>();
        r.on(|s: &Script, _: Trigger<Count>| s.note("inner"))
            .sync::<Go>()
            .priority(Priority::Low);
        r.on(|s: &Script, _: Trigger<Frame>| s.note("aside"))
            .pool(Pool::new("aside").ignored_by_idle());
    });
    assert_eq!(rig.advance(ms(10)), ["idle"]);
    rig.go.send(Go);
    assert_eq!(rig.advance(ms(10)), ["outer", "inner", "idle"]);
    rig.frame.send(Frame(0));
    assert_eq!(rig.settle(), ["aside"]);
}
