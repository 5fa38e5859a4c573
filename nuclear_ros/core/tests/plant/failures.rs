//! Panics and errors are contained.

use crate::harness::*;
use nuclear_ros::extend::{Cause, Verdict};
use nuclear_ros::{DropReason, Emit, Failure, Message, RunError, Trigger};

fn report(s: &Script, failure: Trigger<Failure>) {
    s.note(&*failure);
}

fn fragile(s: &mut Script, count: Trigger<Count>, frame: Emit<Frame>) {
    frame.send(Frame(count.0));
    assert!(count.0 > 0, "zero");
    s.note(count.0);
}

#[test]
fn a_panic_is_logged_counted_and_emitted_and_the_reaction_runs_again() {
    let mut rig = Rig::new(|r| {
        r.on(fragile).single().sync::<Script>();
        r.on(report);
        r.on(|s: &Script, frame: Trigger<Frame>| s.note(format!("{frame:?}")));
    });
    let _log = rig.events.capture_log();
    rig.count.send(Count(0));
    let failure = "Script::fragile panicked: zero";
    assert_eq!(
        rig.settle(),
        [&format!("ERROR {failure}"), "Frame(0)", failure]
    );
    rig.count.send(Count(1));
    assert_eq!(rig.settle(), ["1", "Frame(1)"]);
    assert_eq!(rig.plant.handle().statistics()[0].failures, 1);
}

#[test]
fn an_error_is_reported_with_its_sources() {
    #[derive(Debug, thiserror::Error)]
    #[error("cannot read the camera")]
    struct CameraError(#[source] std::io::Error);

    let mut rig = Rig::new(|r| {
        r.on(|_: &Script, _: Trigger<Go>| {
            Err::<Frame, _>(CameraError(std::io::Error::other("unplugged")))
        })
        .named("read");
        r.on(report);
    });
    rig.go.send(Go);
    assert_eq!(
        rig.settle(),
        ["Script::read failed: cannot read the camera: unplugged"]
    );
}

#[test]
fn a_repeated_failure_does_not_flood_the_log() {
    let mut rig = Rig::new(|r| _ = r.on(|_: &Script, _: Trigger<Go>| Err::<(), _>("broken")));
    let _log = rig.events.capture_log();
    (0..1000).for_each(|_| rig.go.send(Go));
    assert_eq!(rig.settle().len(), 10);
    assert_eq!(rig.plant.handle().statistics()[0].failures, 1000);
}

#[test]
fn a_failure_whose_text_keeps_changing_is_logged_about_once_a_second() {
    let mut rig = Rig::new(|r| {
        r.on(|_: &Script, count: Trigger<Count>| Err::<(), _>(format!("byte {}", count.0)))
            .named("read");
    });
    let _log = rig.events.capture_log();
    (1..=1000).for_each(|n| rig.count.send(Count(n)));
    let lines = rig.advance(ms(999));
    assert_eq!(lines.len(), 16, "{lines:?}");
    assert_eq!(lines[9], "ERROR Script::read failed: byte 10");

    rig.count.send(Count(0));
    assert_eq!(rig.advance(ms(1)), NOTHING);
    (0..2).for_each(|n| rig.count.send(Count(n)));
    assert_eq!(
        rig.settle(),
        ["ERROR Script::read failed: byte 0 (1002 failures so far)"]
    );
}

#[test]
fn a_failing_failure_handler_does_not_loop() {
    let mut rig = Rig::new(|r| {
        r.on(fragile);
        r.on(|s: &Script, _: Trigger<Failure>| (s.note("handler"), Err::<(), _>("me too")));
    });
    rig.count.send(Count(0));
    assert_eq!(rig.settle(), ["handler"]);
}

#[test]
fn a_panic_in_an_inline_task_does_not_reach_the_emitter() {
    let mut rig = Rig::new(|r| _ = r.on(fragile));
    rig.count.inline(Count(0));
    rig.count.inline(Count(1));
    assert_eq!(rig.settle(), ["1"]);
}

#[test]
fn a_panic_in_a_word_spares_the_emitter_and_the_other_subscribers() {
    let mut rig = Rig::new(|r| {
        let picky = |cause: &mut Cause| match cause.data::<std::sync::Arc<Count>>().unwrap().0 {
            0 => panic!("bad word"),
            _ => Verdict::Admit,
        };
        r.on(|s: &Script, _: Trigger<Count>| s.note("picky"))
            .named("picky")
            .single()
            .declare(|it| it.precondition(picky));
        r.on(|s: &Script, _: Trigger<Count>| s.note("other"));
        r.on(report);
    });
    rig.count.send(Count(0));
    assert_eq!(rig.settle(), ["Script::picky panicked: bad word", "other"]);
    assert_eq!(rig.drops(0), [(DropReason::Panicked, 1)]);
    rig.count.send(Count(1));
    assert_eq!(rig.settle(), ["picky", "other"]);
}

#[test]
fn a_message_that_panics_when_dropped_from_the_queue_is_contained() {
    #[derive(Message)]
    struct Grenade(bool);
    impl Drop for Grenade {
        fn drop(&mut self) {
            assert!(!self.0);
        }
    }
    let mut rig = Rig::new(|r| {
        r.on(|_: &Script, _: Trigger<Go>| (Grenade(true), Grenade(false)));
        r.on(|s: &Script, grenade: Trigger<Grenade>| s.note(grenade.0))
            .keep_newest(1);
    });
    rig.go.send(Go);
    assert_eq!(rig.settle(), ["false"]);
}

#[test]
fn a_plant_can_be_told_to_stop_on_failure() {
    let rig = Rig::build(|builder, events| {
        builder.stop_on_failure().install(events.script(|r| {
            r.on(fragile);
            r.on(|s: &Script| s.note("shutdown")).shutdown();
        }))
    });
    let Rig {
        mut plant,
        events,
        count,
        ..
    } = rig;
    count.send(Count(0));
    plant.settle();
    assert!(plant.is_stopped());
    assert_eq!(events.take(), ["shutdown"]);
    let Err(RunError::Failed(failure)) = plant.shutdown() else {
        panic!("the run must fail");
    };
    assert_eq!(failure.reaction, "Script::fragile");
}
