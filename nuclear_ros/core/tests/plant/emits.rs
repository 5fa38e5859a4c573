//! The ways to emit: returned, local, inline, delayed and before the start.

use crate::harness::*;
use nuclear_ros::{CurrentTask, DropReason, Emit, Inline, PlantHandle, Time, Trigger};
use std::sync::Arc;

fn listen(r: &mut nuclear_ros::Reactions<Script>) {
    r.on(|s: &Script, count: Trigger<Count>| s.note(format!("{count:?}")));
    r.on(|s: &Script, frame: Trigger<Frame>| s.note(format!("{frame:?}")));
}

#[test]
fn whatever_shape_is_returned_is_emitted_in_order() {
    let mut rig = Rig::new(|r| {
        listen(r);
        r.on(|_: &Script, _: Trigger<Go>| -> Result<_, String> {
            Ok((
                Some(Count(1)),
                None::<Count>,
                Frame(2),
                vec![Count(3), Count(4)],
                Arc::new(Frame(5)),
            ))
        });
    });
    rig.go.send(Go);
    assert_eq!(
        rig.settle(),
        ["Count(1)", "Frame(2)", "Count(3)", "Count(4)", "Frame(5)"]
    );
}

#[test]
fn an_inline_emit_runs_its_subscribers_before_it_returns() {
    let mut rig = Rig::build(|builder, events| {
        builder
            .install(events.script(|r| {
                r.on(|s: &mut Script, _: Trigger<Go>, count: Emit<Count>| {
                    count.inline(Count(1));
                    s.note("after");
                });
            }))
            .install(events.script(|r| {
                r.on(|s: &mut Script, _: Trigger<Count>| s.note("first"));
                r.on(|s: &mut Script, _: Trigger<Count>| s.note("second"));
            }))
            .install(events.script(|r| {
                r.on(|s: &mut Script, _: Trigger<Count>| s.note("never"))
                    .inline(Inline::Never);
            }))
    });
    rig.go.send(Go);
    assert_eq!(rig.settle(), ["first", "second", "after", "never"]);
}

#[test]
fn a_reaction_that_is_never_inline_does_not_keep_its_neighbours_from_it() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &mut Script, _: Trigger<Count>| s.note("never"))
            .inline(Inline::Never);
        r.on(|s: &mut Script, _: Trigger<Count>| s.note("inline"));
    });
    rig.count.inline(Count(0));
    assert_eq!(rig.events.take(), ["inline"]);
    assert_eq!(rig.settle(), ["never"]);
}

#[test]
fn an_inline_emit_into_a_busy_reactor_is_queued() {
    let mut rig = Rig::new(|r| {
        listen(r);
        r.on(|s: &mut Script, _: Trigger<Go>, count: Emit<Count>| {
            count.inline(Count(1));
            s.note("after");
        });
    });
    rig.go.send(Go);
    assert_eq!(rig.settle(), ["after", "Count(1)"]);
}

#[test]
fn an_inline_emit_does_not_overtake_queued_tasks() {
    let mut rig = Rig::new(listen);
    rig.count.send(Count(1));
    rig.count.inline(Count(2));
    assert_eq!(rig.settle(), ["Count(1)", "Count(2)"]);
}

#[test]
fn a_cycle_of_inline_emits_does_not_overflow_the_stack() {
    let mut rig = Rig::new(|r| {
        r.on(
            |s: &Script, count: Trigger<Count>, again: Emit<Count>| match count.0 {
                100_000 => s.note("done"),
                n => again.inline(Count(n + 1)),
            },
        );
    });
    rig.count.send(Count(0));
    assert_eq!(rig.settle(), ["done"]);
}

#[test]
fn a_scope_is_not_inherited_even_inline() {
    fn note_scope(s: &Script, when: &str) {
        let task = CurrentTask::get().unwrap();
        s.note(format!("{when} {:?}", task.scope::<char>()));
    }
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, _: Trigger<Go>, count: Emit<Count>| {
            count.inline(Count(0));
            note_scope(s, "outer");
            Count(1)
        })
        .scope('x');
        r.on(|s: &Script, _: Trigger<Count>| note_scope(s, "plain"));
        r.on(|s: &Script, _: Trigger<Count>| note_scope(s, "marked"))
            .scope('y');
    });
    rig.go.send(Go);
    let inner = ["plain None", "marked Some('y')"];
    assert_eq!(
        rig.settle(),
        [&inner[..], &["outer Some('x')"], &inner].concat()
    );
    assert!(CurrentTask::get().is_none());
}

#[test]
fn delays_and_instants_are_delivered_on_time() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, count: Trigger<Count>, now: Time| {
            s.note(format!("{} at {:?}", count.0, now - Time::ZERO));
        });
        r.on(|_: &Script, emit: Emit<Count>, plant: PlantHandle| {
            for tick in [0, 2, 4, 6, 8] {
                emit.after(ms(50 * tick), Count(tick as u32));
                emit.at(
                    plant.clock().now() + ms(50 * (tick + 1)),
                    Count(tick as u32 + 1),
                );
            }
        })
        .startup();
    });
    let expected = (0..10).map(|tick| format!("{tick} at {:?}", ms(50 * tick)));
    assert_eq!(rig.advance(ms(1000)), expected.collect::<Vec<_>>());
}

#[test]
fn pending_delayed_emits_are_bounded_and_the_rest_counted() {
    let mut rig =
        Rig::build(|builder, events| builder.queue_limit(2).install(events.script(listen)));
    let _log = rig.events.capture_log();
    (1..=3).for_each(|n| rig.count.after(ms(n.into()), Count(n)));
    let warning = "WARN 2 delayed emits are pending; dropped 1 more so far";
    assert_eq!(rig.advance(ms(10)), [warning, "Count(1)", "Count(2)"]);
    assert_eq!(rig.drops(0), [(DropReason::TooManyDelayed(2), 1)]);
    assert_eq!(rig.drops(1), []);

    (4..=5).for_each(|n| rig.count.after(ms(1), Count(n)));
    assert_eq!(rig.advance(ms(1)), ["Count(4)", "Count(5)"]);
}

#[test]
fn a_delayed_emit_that_the_shutdown_overtakes_is_counted_by_those_who_would_have_heard_it() {
    let mut rig = Rig::new(|r| {
        for source in ["left", "right"] {
            r.on(|_: &Script, _: Trigger<Go>| ()).in_source(source);
        }
    });
    rig.go.in_source("left").after(ms(1), Go);
    rig.plant.handle().shutdown();
    rig.settle();
    assert_eq!(rig.drops(0), [(DropReason::ShuttingDown, 1)]);
    assert_eq!(rig.drops(1), []);
}

#[test]
fn what_is_emitted_at_installation_reaches_later_reactors_before_other_messages() {
    let mut rig = Rig::build(|builder, events| {
        builder.emitter().send(Count(0));
        builder
            .install(events.script(|r| {
                r.emitter().send(Count(1));
                r.on(|s: &Script, seen: nuclear_ros::With<Count>| {
                    (s.note(format!("startup {seen:?}")), Count(3))
                })
                .startup();
                r.emitter().inline(Count(2));
            }))
            .install(events.script(listen))
    });
    assert_eq!(
        rig.settle(),
        [
            "startup Count(2)",
            "Count(0)",
            "Count(1)",
            "Count(2)",
            "Count(3)"
        ]
    );
}
