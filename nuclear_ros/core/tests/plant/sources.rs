//! One message type from several sources.

use crate::harness::*;
use nuclear_ros::{BySource, Last, PowerPlant, Source, Trigger, With};

fn pair(s: &Script, frame: Trigger<Frame>, pose: With<Pose>, from: Source) -> Count {
    s.note(format!("{from}: {frame:?} {pose:?}"));
    Count(frame.0)
}

#[test]
fn an_instance_hears_its_own_source_and_what_has_none() {
    let mut rig = Rig::build(|builder, events| {
        builder
            .install_in("left", events.script(|r| _ = r.on(pair)))
            .install_in("right", events.script(|r| _ = r.on(pair)))
            .install(events.script(|r| {
                _ = r.on(|s: &Script, _: Trigger<Count>, from: Source| s.note(from));
            }))
    });
    rig.pose.send(Pose(0));
    rig.pose.in_source("left").send(Pose(1));
    rig.frame.in_source("left").send(Frame(1));
    rig.frame.in_source("right").send(Frame(2));
    assert_eq!(
        rig.settle(),
        [
            "left: Frame(1) Pose(1)",
            "right: Frame(2) Pose(0)",
            "left",
            "right"
        ]
    );

    let names: Vec<_> = rig
        .plant
        .handle()
        .statistics()
        .into_iter()
        .map(|it| it.name)
        .collect();
    assert_eq!(names[..2], ["left/Script::pair", "right/Script::pair"]);
}

#[test]
fn a_co_message_never_comes_from_another_source() {
    let mut rig = Rig::new(|r| _ = r.on(pair).per_source());
    rig.pose.in_source("left").send(Pose(1));
    rig.frame.in_source("right").send(Frame(1));
    rig.frame.in_source("left").send(Frame(2));
    assert_eq!(rig.settle(), ["left: Frame(2) Pose(1)"]);
}

fn note_frame(s: &Script, frame: Trigger<Frame>, from: Source) {
    s.note(format!("{from} {}", frame.0));
}

fn flood(rig: &mut Rig) -> Vec<String> {
    rig.frame.in_source("fast").send(Frame(0));
    rig.frame.in_source("slow").send(Frame(0));
    (1..10).for_each(|n| rig.frame.in_source("fast").send(Frame(n)));
    rig.settle()
}

#[test]
fn limits_count_each_source_apart_on_request() {
    assert_eq!(
        flood(&mut Rig::new(|r| _ = r.on(note_frame).single())),
        ["fast 0"]
    );
    assert_eq!(
        flood(&mut Rig::new(|r| _ = r.on(note_frame).single().per_source())),
        ["fast 0", "slow 0"]
    );
    assert_eq!(
        flood(&mut Rig::new(
            |r| _ = r.on(note_frame).keep_newest(1).per_source()
        )),
        ["fast 9", "slow 0"]
    );
}

#[test]
fn a_window_holds_one_source() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, frames: Last<2, Trigger<Frame>>| s.note(format!("{:?}", &*frames)))
            .per_source();
    });
    for (source, frame) in [("left", 1), ("right", 2), ("left", 3)] {
        rig.frame.in_source(source).send(Frame(frame));
    }
    assert_eq!(
        rig.settle(),
        ["[Frame(1)]", "[Frame(2)]", "[Frame(1), Frame(3)]"]
    );
}

#[test]
fn a_reaction_can_read_another_source_by_name() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, left: Trigger<Frame>, all: BySource<Frame>| {
            s.note(format!("{left:?} {:?}", all.get("right")));
        })
        .in_source("left");
    });
    rig.frame.in_source("right").send(Frame(1));
    rig.frame.in_source("left").send(Frame(2));
    assert_eq!(rig.settle(), ["Frame(2) Some(Frame(1))"]);
}

#[test]
fn a_source_that_nothing_emits_in_fails_the_build() {
    let events = Events::default();
    let error = PowerPlant::builder()
        .install_in("left", events.script(|r| r.will_emit::<Frame>()))
        .install_in("rihgt", events.script(|r| _ = r.on(note_frame)))
        .build()
        .unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("rihgt/Script::note_frame needs Frame from rihgt, which"),
        "{error}"
    );
}

#[test]
fn all_of_takes_a_trigger_from_no_source_as_fresh_for_each_source() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, frame: Trigger<Frame>, pose: Trigger<Pose>| {
            s.note(format!("{frame:?} {pose:?}"));
        })
        .all_of()
        .per_source();
    });
    let (left, right) = (rig.frame.in_source("left"), rig.frame.in_source("right"));
    rig.pose.send(Pose(1));
    left.send(Frame(1));
    right.send(Frame(2));
    left.send(Frame(3));
    assert_eq!(rig.settle(), ["Frame(1) Pose(1)", "Frame(2) Pose(1)"]);
    rig.pose.send(Pose(2));
    left.send(Frame(4));
    assert_eq!(rig.settle(), ["Frame(4) Pose(2)"]);
}
