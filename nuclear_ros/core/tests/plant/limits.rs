//! Single, buffers, keep-newest, bounded queues, handles and priorities.

use crate::harness::*;
use nuclear_ros::{DropReason, Emit, Priority, ReactionHandle, Trigger, With};
use std::sync::mpsc;

fn note_count(s: &Script, count: Trigger<Count>) {
    s.note(count.0);
}

#[test]
fn single_and_buffer_refuse_newcomers() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, count: Trigger<Count>| s.note(format!("any {}", count.0)));
        r.on(|s: &Script, count: Trigger<Count>| s.note(format!("1 {}", count.0)))
            .single();
        for limit in 2..=4 {
            r.on(move |s: &Script, count: Trigger<Count>| s.note(format!("{limit} {}", count.0)))
                .buffer(limit);
        }
    });
    for burst in 1..=5 {
        let mut expected = Vec::new();
        for message in 1..=burst {
            rig.count.send(Count(message));
            expected.push(format!("any {message}"));
            expected.extend((message..=4).map(|limit| format!("{limit} {message}")));
        }
        assert_eq!(rig.settle(), expected);
    }
    assert_eq!(rig.drops(0), []);
    assert_eq!(rig.drops(1), [(DropReason::Limit(1), 10)]);
    assert_eq!(rig.drops(4), [(DropReason::Limit(4), 1)]);
}

#[test]
fn a_single_reaction_loses_a_trigger_that_it_emits_itself() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, _: Trigger<Go>, go: Emit<Go>| (s.note("ran"), go.send(Go)))
            .single();
    });
    rig.go.send(Go);
    assert_eq!(rig.settle(), ["ran"]);
}

#[test]
fn a_task_dropped_for_a_missing_input_gives_back_its_place() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, _: Trigger<Go>, _: With<Pose>| s.note("ran"))
            .single();
    });
    rig.go.send(Go);
    rig.pose.send(Pose(0));
    rig.go.send(Go);
    assert_eq!(rig.settle(), ["ran"]);
}

#[test]
fn keep_newest_drops_the_oldest() {
    for (kept, expected) in [(1, &["9"][..]), (3, &["7", "8", "9"])] {
        let mut rig = Rig::new(move |r| _ = r.on(note_count).keep_newest(kept));
        (0..10).for_each(|n| rig.count.send(Count(n)));
        assert_eq!(rig.settle(), expected);
        assert_eq!(rig.drops(0), [(DropReason::Superseded, 10 - kept as u64)]);
    }
}

#[test]
fn a_full_queue_is_counted_and_logged_and_spares_other_reactions() {
    let mut rig = Rig::build(|builder, events| {
        builder.queue_limit(2).install(events.script(|r| {
            r.on(note_count);
            r.on(|s: &Script, _: Trigger<Go>| s.note("go"));
        }))
    });
    let log = Events::default();
    let _log = log.capture_log();
    (0..5).for_each(|n| rig.count.send(Count(n)));
    rig.go.send(Go);
    assert_eq!(rig.settle(), ["0", "1", "go"]);
    assert_eq!(rig.drops(0), [(DropReason::QueueFull(2), 3)]);
    let log = log.take();
    assert_eq!(log.len(), 2);
    assert!(
        log[0].starts_with("WARN Script::note_count cannot keep up: queue of 2 full"),
        "{log:?}"
    );
}

#[test]
fn once_runs_one_time() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, count: Trigger<Count>| s.note(format!("opener {}", count.0)))
            .priority(Priority::High)
            .once();
        r.on(|s: &Script, count: Trigger<Count>| {
            (s.note(count.0), (count.0 < 2).then(|| Count(count.0 + 1)))
        });
    });
    rig.count.send(Count(0));
    assert_eq!(rig.settle(), ["opener 0", "0", "1", "2"]);
}

#[test]
fn once_is_spent_by_a_failure_and_not_by_a_drop() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, _: Trigger<Go>, _: With<Pose>| -> () {
            s.note("panics");
            panic!("on purpose");
        })
        .once();
        r.on(|s: &Script, _: Trigger<Go>, _: With<Pose>| (s.note("fails"), Err::<(), _>("no")))
            .once();
    });
    rig.go.send(Go);
    rig.pose.send(Pose(0));
    for expected in [&["panics", "fails"][..], &[]] {
        rig.go.send(Go);
        assert_eq!(rig.settle(), expected);
    }
    assert!(rig.plant.handle().statistics().is_empty());
}

#[test]
fn tasks_run_by_priority_and_then_by_arrival() {
    use Priority::*;
    let mut rig = Rig::new(|r| {
        for priority in [Realtime, High, Normal, Low, Idle] {
            r.on(move |s: &Script, _: Trigger<Count>| s.note(format!("{priority:?} count")))
                .priority(priority);
        }
        r.on(|s: &Script, _: Trigger<Frame>| s.note("unmarked frame"));
        for priority in [Low, Realtime, Idle, Normal, High] {
            r.on(move |s: &Script, _: Trigger<Frame>| s.note(format!("{priority:?} frame")))
                .priority(priority)
                .priority(Idle);
        }
        r.on(|_: &Script| (Count(0), Frame(0))).startup();
    });
    let expected = "Realtime count, Realtime frame, High count, High frame, Normal count, unmarked frame, \
                    Normal frame, Low count, Low frame, Idle count, Idle frame";
    assert_eq!(rig.settle().join(", "), expected);
}

#[test]
fn a_reaction_can_start_disabled_or_disable_itself() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, _: Trigger<Count>| s.note("off"))
            .priority(Priority::High)
            .disabled();
        r.on(|s: &Script, count: Trigger<Count>, own: ReactionHandle| {
            s.note(format!("toggle {}", count.0));
            own.disable();
            Count(1)
        })
        .priority(Priority::High);
        r.on(note_count);
    });
    rig.count.send(Count(0));
    assert_eq!(rig.settle(), ["toggle 0", "0", "1"]);
    assert_eq!(rig.drops(0), [(DropReason::Disabled, 2)]);
}

#[test]
fn disabling_and_unbinding_stop_only_new_tasks() {
    let (send, handle) = mpsc::channel();
    let mut rig = Rig::new(move |r| send.send(r.on(note_count).handle()).unwrap());
    let handle = handle.recv().unwrap();

    rig.count.send(Count(0));
    handle.disable();
    rig.count.send(Count(1));
    assert!(handle.is_bound() && !handle.is_enabled());
    handle.enable();
    rig.count.send(Count(2));
    handle.unbind();
    handle.enable();
    rig.count.send(Count(3));
    assert_eq!(rig.settle(), ["0", "2"]);
    assert!(!handle.is_bound() && !handle.is_enabled());
}

#[test]
fn once_runs_one_time_however_many_sources_there_are() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, count: Trigger<Count>| s.note(count.0))
            .once()
            .per_source();
    });
    rig.count.in_source("left").send(Count(1));
    rig.count.in_source("right").send(Count(2));
    assert_eq!(rig.settle(), ["1"]);
}

#[test]
fn a_long_backlog_keeps_the_newest_of_each_source_in_order() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, count: Trigger<Count>| s.note(count.0))
            .keep_newest(5000)
            .per_source();
    });
    let (left, right) = (rig.count.in_source("left"), rig.count.in_source("right"));
    (0..20_000).for_each(|n| left.send(Count(n)));
    right.send(Count(0));
    left.send(Count(20_000));
    let expected = (15_001..=20_000).chain([0]).map(|n| n.to_string());
    assert_eq!(rig.settle(), Vec::from_iter(expected));
}
