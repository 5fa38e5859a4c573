//! Triggers, co-messages, optional inputs and windows.

use crate::harness::*;
use nuclear_ros::{DropReason, Emit, Last, Message, Trigger, With};
use std::sync::Arc;

#[test]
fn a_burst_arrives_whole_and_in_order() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, count: Trigger<Count>| s.note(count.0));
        r.on(|_: &Script| (0..10).map(Count).collect::<Vec<_>>())
            .startup();
    });
    assert_eq!(
        rig.settle(),
        (0..10).map(|n| n.to_string()).collect::<Vec<_>>()
    );
}

fn pair(s: &Script, frame: Trigger<Frame>, pose: With<Pose>) {
    s.note(format!("{frame:?} {pose:?}"));
}

#[test]
fn a_co_message_is_the_newest_and_never_triggers() {
    let mut rig = Rig::new(|r| _ = r.on(pair));
    rig.pose.send(Pose(1));
    rig.pose.send(Pose(2));
    assert_eq!(rig.settle(), NOTHING);
    rig.frame.send(Frame(1));
    assert_eq!(rig.settle(), ["Frame(1) Pose(2)"]);
    rig.pose.send(Pose(3));
    assert_eq!(rig.settle(), NOTHING);
    rig.frame.send(Frame(2));
    assert_eq!(rig.settle(), ["Frame(2) Pose(3)"]);
}

#[test]
fn a_co_message_is_fixed_when_the_task_is_created() {
    let mut rig = Rig::new(|r| _ = r.on(pair));
    rig.pose.send(Pose(1));
    rig.frame.send(Frame(1));
    rig.pose.send(Pose(2));
    assert_eq!(rig.settle(), ["Frame(1) Pose(1)"]);
}

#[test]
fn a_missing_co_message_drops_the_task_and_is_counted_by_name() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, _: Trigger<Frame>| (s.note("first"), Pose(0)));
        r.on(|s: &Script, _: Trigger<Frame>, _: With<Pose>| s.note("second"));
        r.on(|s: &Script, _: Trigger<Pose>, _: With<Frame>| s.note("third"));
    });
    rig.frame.send(Frame(0));
    assert_eq!(rig.settle(), ["first", "third"]);
    assert_eq!(rig.drops(1), [(DropReason::Missing(Pose::name()), 1)]);
    assert_eq!(rig.drops(1)[0].0.to_string(), "no Pose");
}

#[test]
fn a_co_message_that_stays_missing_is_logged_once() {
    let mut rig = Rig::new(|r| _ = r.on(pair));
    let _log = rig.events.capture_log();
    let mut lines = Vec::new();
    for frame in 0..100 {
        rig.frame.send(Frame(frame));
        lines.extend(rig.advance(ms(100)));
    }
    assert_eq!(
        lines,
        ["WARN Script::pair keeps being dropped: no Pose (11 times so far)"]
    );
}

#[test]
fn optional_inputs_need_not_be_there_and_still_trigger() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, _: Trigger<Frame>, _: With<Pose>| s.note("strict"));
        r.on(|s: &Script, _: Trigger<Frame>, pose: Option<With<Pose>>| {
            s.note(format!("lenient {pose:?}"));
            Pose(1)
        });
        r.on(|s: &Script, _: Trigger<Pose>, _: With<Frame>| s.note("reverse"));
        r.on(
            |s: &Script, frame: Option<Trigger<Frame>>, pose: Option<Trigger<Pose>>| {
                s.note(format!("either {frame:?} {pose:?}"));
            },
        );
    });
    rig.frame.send(Frame(1));
    let expected = [
        "lenient None",
        "either Some(Frame(1)) None",
        "reverse",
        "either Some(Frame(1)) Some(Pose(1))",
    ];
    assert_eq!(rig.settle(), expected);
}

#[test]
fn several_triggers_mean_any_of_once_all_were_seen() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, frame: Trigger<Frame>, pose: Trigger<Pose>| {
            s.note(format!("{frame:?} {pose:?}"));
        });
    });
    rig.frame.send(Frame(1));
    rig.pose.send(Pose(1));
    rig.pose.send(Pose(2));
    rig.frame.send(Frame(2));
    assert_eq!(
        rig.settle(),
        ["Frame(1) Pose(1)", "Frame(1) Pose(2)", "Frame(2) Pose(2)"]
    );
}

#[test]
fn parameters_come_in_any_order_and_unused_ones_are_still_required() {
    let mut rig = Rig::new(|r| {
        r.on(
            |s: &Script, a: With<Count>, b: Trigger<Frame>, c: With<Pose>| {
                s.note(format!("{a:?} {b:?} {c:?}"));
            },
        );
        r.on(|s: &Script, _: Trigger<Count>, _: With<Count>, _: With<Pose>| s.note("bare"));
    });
    rig.count.send(Count(1));
    rig.pose.send(Pose(2));
    rig.frame.send(Frame(3));
    assert_eq!(rig.settle(), ["Count(1) Frame(3) Pose(2)"]);
}

#[test]
fn twelve_triggers_make_one_task_when_the_last_has_been_seen() {
    #[derive(Message)]
    struct Receipt<const N: u32>;

    macro_rules! rig_for {
        ($($number:literal)*) => {
            Rig::new(|r| {
                $(r.on(|_: &Script, _: Trigger<Go>| Receipt::<$number>);)*
                r.on(|s: &Script, $(_: Trigger<Receipt<$number>>),*| s.note("closer"));
            })
        };
    }
    let mut rig = rig_for!(1 2 3 4 5 6 7 8 9 10 11 12);
    rig.go.send(Go);
    assert_eq!(rig.settle(), ["closer"]);
    assert_eq!(rig.drops(12).len(), 11);
}

#[test]
fn a_window_fills_up_and_then_slides() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, counts: Last<5, Trigger<Count>>| {
            s.note(format!(
                "{:?}",
                counts.iter().map(|count| count.0).collect::<Vec<_>>()
            ));
            (counts.newest().0 < 10).then(|| Count(counts.newest().0 + 1))
        });
    });
    rig.count.send(Count(0));
    let window = |last: u32| format!("{:?}", Vec::from_iter(last.saturating_sub(4)..=last));
    assert_eq!(rig.settle(), (0..=10).map(window).collect::<Vec<_>>());
}

#[test]
fn a_window_holds_messages_whose_tasks_were_dropped() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, counts: Last<3, Trigger<Count>>| s.note(format!("{:?}", &*counts)))
            .single();
    });
    (0..3).for_each(|n| rig.count.send(Count(n)));
    assert_eq!(rig.settle(), ["[Count(0)]"]);
    rig.count.send(Count(3));
    assert_eq!(rig.settle(), ["[Count(1), Count(2), Count(3)]"]);
}

#[test]
fn a_window_of_co_messages_is_never_empty_and_never_repeats() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, _: Trigger<Go>, poses: Last<2, With<Pose>>| {
            s.note(format!("{:?}", &*poses));
        });
    });
    rig.go.send(Go);
    rig.pose.send(Pose(1));
    rig.go.send(Go);
    rig.go.send(Go);
    assert_eq!(rig.settle(), ["[Pose(1)]", "[Pose(1)]"]);
}

#[test]
fn the_store_is_written_before_anything_reacts() {
    let mut rig = Rig::new(|r| {
        r.on(|_: &Script, pose: Trigger<Pose>, frame: Emit<Frame>| frame.inline(Frame(pose.0)));
        r.on(pair);
    });
    rig.pose.inline(Pose(1));
    rig.pose.inline(Pose(2));
    assert_eq!(rig.settle(), ["Frame(1) Pose(1)", "Frame(2) Pose(2)"]);
}

#[test]
fn a_nested_emit_of_the_same_type_leaves_the_newer_one_stored() {
    let mut rig = Rig::new(|r| {
        r.on(|_: &Script, pose: Trigger<Pose>, again: Emit<Pose>| {
            if pose.0 == 1 {
                again.inline(Pose(2));
            }
        });
        r.on(pair);
    });
    rig.pose.inline(Pose(1));
    rig.frame.send(Frame(0));
    assert_eq!(rig.settle(), ["Frame(0) Pose(2)"]);
}

#[test]
fn only_what_something_reads_later_is_retained() {
    let mut rig = Rig::new(|r| _ = r.on(pair));
    let (pose, frame, count) = (Arc::new(Pose(0)), Arc::new(Frame(0)), Arc::new(Count(0)));
    rig.pose.send(pose.clone());
    rig.frame.send(frame.clone());
    rig.count.send(count.clone());
    assert_eq!(rig.settle().len(), 1);
    let holders = [
        Arc::strong_count(&pose),
        Arc::strong_count(&frame),
        Arc::strong_count(&count),
    ];
    assert_eq!(holders, [2, 1, 1]);
}

#[test]
fn all_subscribers_share_one_message() {
    let mut rig = Rig::new(|r| {
        for _ in 0..8 {
            r.on(|s: &Script, frame: Trigger<Frame>| s.note(format!("{:p}", &*frame)));
        }
    });
    let frame = Arc::new(Frame(0));
    rig.frame.send(frame.clone());
    assert_eq!(rig.settle(), vec![format!("{:p}", &*frame); 8]);
}

#[test]
fn a_message_is_dropped_with_its_last_reader_and_one_that_is_kept_never_changes() {
    #[derive(Message)]
    struct Noisy(u32, Events);
    impl Drop for Noisy {
        fn drop(&mut self) {
            self.1.note(format!("drop {}", self.0));
        }
    }
    let kept = Arc::new(std::sync::Mutex::new(Vec::new()));
    let keeper = kept.clone();
    let mut rig = Rig::build(|builder, events| {
        let log = events.clone();
        builder.install(events.script(move |r| {
            r.on(move |_: &mut Script, count: Trigger<Count>| Noisy(count.0, log.clone()));
            r.on(move |_: &mut Script, noisy: Trigger<Noisy>| {
                if noisy.0 == 1 {
                    keeper.lock().unwrap().push(noisy.to_arc());
                }
            });
        }))
    });
    for (count, dropped) in [(0, &["drop 0"][..]), (1, &[]), (2, &["drop 2"])] {
        rig.count.send(Count(count));
        assert_eq!(rig.settle(), dropped);
    }
    assert_eq!(kept.lock().unwrap()[0].0, 1);
}
