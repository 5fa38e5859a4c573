//! Co-messages that know about time, all-of triggers and direct reads.

use crate::harness::*;
use nuclear_ros::{
    DropReason, Emit, Interpolate, Interpolated, MaxAge, Message, Nearest, PowerPlant, Reactions,
    Store, Time, TimeTravel, Trigger, With,
};
use std::sync::Arc;

fn at(milliseconds: u64) -> Time {
    Time::ZERO + ms(milliseconds)
}

#[derive(Message)]
#[message(stamp = at(self.0))]
struct Image(u64);

/// When it was read, and the angle.
#[derive(Message)]
#[message(stamp = at(self.0))]
struct Joint(u64, f64);

impl Interpolate for Joint {
    fn interpolate(&self, later: &Self, fraction: f64) -> Self {
        Self(self.0, self.1 + (later.1 - self.1) * fraction)
    }
}

fn camera(bind: fn(&mut Reactions<Script>)) -> (Rig, Emit<Image>, Emit<Joint>) {
    let mut emitters = None;
    let rig = Rig::build(|builder, events| {
        emitters = Some((builder.emitter(), builder.emitter()));
        builder.install(events.script(bind))
    });
    let (image, joint) = emitters.unwrap();
    (rig, image, joint)
}

fn nearest(s: &Script, image: Trigger<Image>, joint: Option<Nearest<Joint>>, now: Time) {
    let joint = joint.map_or("none".into(), |joint| joint.0.to_string());
    s.note(format!(
        "{} with {joint} at {:?}",
        image.0,
        now - Time::ZERO
    ));
}

#[test]
fn nearest_picks_by_stamp_whatever_the_order_of_arrival() {
    let (mut rig, image, joint) = camera(|r| {
        r.on(|s: &Script, _: Trigger<Image>, joint: Nearest<Joint>| {
            s.note(format!("{} {:?}", joint.0, joint.gap()));
        });
    });
    [30, 10, 20]
        .into_iter()
        .for_each(|stamp| joint.send(Joint(stamp, 0.0)));
    [2, 14, 15, 16, 20, 99]
        .into_iter()
        .for_each(|stamp| image.send(Image(stamp)));
    assert_eq!(
        rig.settle(),
        ["10 8ms", "10 4ms", "10 5ms", "20 4ms", "20 0ns", "30 69ms"]
    );
}

#[test]
fn interpolation_blends_between_and_never_extrapolates() {
    let (mut rig, image, joint) = camera(|r| {
        r.on(|s: &Script, _: Trigger<Image>, joint: Interpolated<Joint>| s.note(joint.1));
    });
    joint.send(Joint(10, 1.0));
    joint.send(Joint(18, 5.0));
    [0, 10, 12, 18, 30]
        .into_iter()
        .for_each(|stamp| image.send(Image(stamp)));
    assert_eq!(rig.settle(), ["1", "1", "2", "5", "5"]);
}

#[test]
fn a_trigger_without_a_stamp_is_aligned_to_the_present() {
    let (mut rig, _, joint) = camera(|r| {
        _ = r
            .on(|s: &Script, joint: Nearest<Joint>| s.note(joint.0))
            .every(ms(10));
    });
    [0, 9, 21, 40]
        .into_iter()
        .for_each(|stamp| joint.send(Joint(stamp, 0.0)));
    assert_eq!(rig.advance(ms(20)), ["9", "21"]);
}

#[test]
fn history_is_bounded() {
    let (mut rig, image, joint) = camera(|r| {
        _ = r.on(|s: &Script, _: Trigger<Image>, joint: Nearest<Joint, 3>| s.note(joint.0));
    });
    let first = Arc::new(Joint(0, 0.0));
    joint.send(first.clone());
    (1..=3).for_each(|stamp| joint.send(Joint(stamp, 0.0)));
    image.send(Image(0));
    assert_eq!(rig.settle(), ["1"]);
    assert_eq!(Arc::strong_count(&first), 1);
}

#[test]
fn a_maximum_age_drops_the_task_or_empties_the_option() {
    let (mut rig, _, joint) = camera(|r| {
        r.on(|s: &Script, _: MaxAge<20, With<Joint>>| s.note("strict"))
            .every(ms(10));
        r.on(|s: &Script, joint: Option<MaxAge<20, With<Joint>>>| s.note(joint.is_some()))
            .every(ms(10));
    });
    joint.send(Joint(0, 0.0));
    assert_eq!(
        rig.advance(ms(40)),
        ["strict", "true", "strict", "true", "false", "false"]
    );
    assert_eq!(rig.drops(0), [(DropReason::Stale(Joint::name()), 2)]);
}

#[test]
fn the_age_of_an_aligned_message_is_its_gap_from_the_trigger() {
    let (mut rig, image, joint) = camera(|r| {
        r.on(|s: &Script, image: Trigger<Image>, _: MaxAge<5, Nearest<Joint>>| s.note(image.0));
    });
    rig.advance(ms(1000));
    joint.send(Joint(100, 0.0));
    [94, 95, 105, 106]
        .into_iter()
        .for_each(|stamp| image.send(Image(stamp)));
    assert_eq!(rig.settle(), ["95", "105"]);
}

#[test]
fn a_wait_ends_as_soon_as_the_stream_has_caught_up() {
    let (mut rig, image, joint) = camera(|r| _ = r.on(nearest).wait(ms(10)));
    joint.send(Joint(0, 0.0));
    image.send(Image(0));
    image.send(Image(6));
    image.send(Image(9));
    assert_eq!(rig.advance(ms(3)), ["0 with 0 at 0ns"]);
    joint.send(Joint(8, 0.0));
    assert_eq!(rig.advance(ms(1)), ["6 with 8 at 3ms"]);
    assert_eq!(rig.advance(ms(100)), ["9 with 8 at 10ms"]);
    assert_eq!(rig.drops(0), []);
}

#[test]
fn a_stream_that_never_comes_only_delays_an_optional_input() {
    let (mut rig, image, _) = camera(|r| _ = r.on(nearest).single().wait(ms(10)));
    image.send(Image(0));
    rig.advance(ms(4));
    image.send(Image(4));
    assert_eq!(
        rig.advance(ms(100)),
        ["0 with none at 10ms", "4 with none at 14ms"]
    );
    image.send(Image(104));
    assert_eq!(rig.advance(ms(100)), ["104 with none at 114ms"]);
}

#[test]
fn waiting_triggers_keep_their_order_and_sources_do_not_hold_each_other_up() {
    let (mut rig, image, joint) = camera(|r| _ = r.on(nearest).wait(ms(10)).per_source());
    joint.send(Joint(5, 0.0));
    image.in_source("left").send(Image(9));
    image.in_source("left").send(Image(1));
    image.in_source("right").send(Image(2));
    assert_eq!(
        rig.advance(ms(10)),
        ["2 with 5 at 0ns", "9 with 5 at 10ms", "1 with 5 at 10ms"]
    );
}

#[test]
fn held_triggers_are_bounded_and_leave_in_order_of_arrival_across_sources() {
    let (mut rig, image, joint) = camera(|r| {
        r.on(|s: &Script, image: Trigger<Image>, _: Nearest<Joint>| s.note(image.0))
            .wait(ms(10))
            .per_source();
    });
    let cameras = [image.in_source("right"), image.in_source("left")];
    for (stamp, camera) in (0..10_003).zip(cameras.iter().cycle()) {
        camera.send(Image(stamp));
    }
    joint.send(Joint(20_000, 0.0));
    let expected = Vec::from_iter((0..10_000).map(|stamp| stamp.to_string()));
    assert_eq!(rig.settle(), expected);
    assert_eq!(rig.drops(0), [(DropReason::QueueFull(10_000), 3)]);
}

#[test]
fn triggers_still_waiting_at_shutdown_are_counted() {
    let (mut rig, image, _) = camera(|r| _ = r.on(nearest).wait(ms(10)));
    image.send(Image(0));
    rig.plant.handle().shutdown();
    assert_eq!(rig.settle(), NOTHING);
    assert_eq!(rig.drops(0), [(DropReason::ShuttingDown, 1)]);
}

#[test]
fn misuse_fails_the_build_and_says_why() {
    let script = Events::default().script(|r| {
        r.on(|_: &Script, _: Trigger<Go>, _: Nearest<Go>| Go)
            .named("unstamped");
        r.on(|_: &Script, _: Trigger<Go>| ())
            .named("unaligned")
            .wait(ms(1));
        r.on(|_: &Script, _: Trigger<Go>| ())
            .named("alone")
            .all_of();
    });
    let error = PowerPlant::builder()
        .install(script)
        .build()
        .unwrap_err()
        .to_string();
    for cause in [
        "unstamped: Go has no time stamp",
        "unaligned: `wait` needs a",
        "alone: `all_of` needs at least two",
    ] {
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn all_of_waits_until_every_trigger_is_fresh() {
    let mut rig = Rig::new(|r| {
        r.on(|s: &Script, frame: Trigger<Frame>, pose: Trigger<Pose>| {
            s.note(format!("{frame:?} {pose:?}"));
        })
        .all_of();
    });
    rig.frame.send(Frame(1));
    rig.frame.send(Frame(2));
    rig.pose.send(Pose(1));
    rig.pose.send(Pose(2));
    assert_eq!(rig.settle(), ["Frame(2) Pose(1)"]);
    rig.frame.send(Frame(3));
    assert_eq!(rig.settle(), ["Frame(3) Pose(2)"]);
    assert_eq!(rig.drops(0), [(DropReason::Unmatched(Pose::name()), 1)]);
}

#[test]
fn all_of_notices_a_trigger_that_comes_while_a_single_task_is_busy() {
    let mut rig = Rig::new(|r| {
        _ = r
            .on(|s: &Script, _: Trigger<Frame>, pose: Trigger<Pose>| s.note(pose.0))
            .single()
            .all_of();
    });
    rig.frame.send(Frame(1));
    rig.pose.send(Pose(1));
    rig.frame.send(Frame(2));
    assert_eq!(rig.settle(), ["1"]);
    rig.pose.send(Pose(2));
    assert_eq!(rig.settle(), ["2"]);
}

#[test]
fn a_store_is_read_at_the_moment_of_asking() {
    let mut rig = Rig::new(|r| {
        r.on(
            |s: &Script, _: Trigger<Go>, store: Store<Pose>, pose: Emit<Pose>| {
                s.note(format!("{:?}", store.get()));
                pose.send(Pose(1));
                s.note(format!("{:?}", store.get()));
            },
        );
    });
    rig.go.send(Go);
    assert_eq!(rig.settle(), ["None", "Some(Pose(1))"]);
}

#[test]
fn a_longer_history_elsewhere_does_not_change_the_choice() {
    let (mut rig, image, joint) = camera(|r| {
        r.on(|s: &Script, _: Trigger<Image>, joint: Nearest<Joint, 2>| s.note(joint.0));
        r.on(|s: &Script, _: Trigger<Image>, joint: Nearest<Joint, 9>| s.note(joint.0));
    });
    (0..=3).for_each(|stamp| joint.send(Joint(stamp, 0.0)));
    image.send(Image(0));
    assert_eq!(rig.settle(), ["2", "0"]);
}

#[test]
fn messages_from_before_a_jump_back_are_not_aligned_to_nor_waited_on_nor_fresh() {
    let builder = PowerPlant::builder();
    let (image, joint) = (builder.emitter::<Image>(), builder.emitter::<Joint>());
    let seen = nuclear_ros::Probe::<Seen>::new();
    let builder = builder.install(Aligner).install(seen.clone());
    let mut plant = builder.stepped().unwrap();
    plant.advance(ms(1000));
    joint.send(Joint(100, 0.0));
    joint.send(Joint(1000, 0.0));
    plant.handle().clock().travel(at(100), TimeTravel::Relative);

    image.send(Image(100));
    plant.advance(ms(10));
    image.send(Image(110));
    joint.send(Joint(112, 0.0));
    plant.settle();
    let seen = Vec::from_iter(seen.take().iter().map(|seen| (seen.0, seen.1)));
    assert_eq!(seen, [(None, false), (Some(112), true)]);
}

/// The stamp of the nearest joint, and whether the newest was fresh.
#[derive(Message)]
struct Seen(Option<u64>, bool);

struct Aligner;

impl nuclear_ros::Reactor for Aligner {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::align).wait(ms(5));
    }
}

impl Aligner {
    fn align(
        &self,
        _: Trigger<Image>,
        nearest: Option<Nearest<Joint>>,
        newest: Option<MaxAge<50, With<Joint>>>,
    ) -> Seen {
        Seen(nearest.map(|joint| joint.0), newest.is_some())
    }
}
