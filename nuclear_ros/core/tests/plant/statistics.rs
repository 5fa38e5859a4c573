//! Histograms, task records and deadlines.

use crate::harness::*;
use nuclear_ros::extend::Outcome;
use nuclear_ros::statistics::TaskRecord;
use nuclear_ros::{DropReason, PlantHandle, Priority, TimeTravel, Trigger, With};
use std::sync::{Arc, Mutex};

fn pipeline() -> Rig {
    Rig::new(|r| {
        r.on(|_: &Script, _: Trigger<Go>| Frame(0)).named("relay");
        r.on(|_: &Script, _: Trigger<Frame>| Err::<(), _>("broken"))
            .named("faulty");
        r.on(|_: &Script, _: Trigger<Frame>, _: With<Pose>| ())
            .named("starved");
        r.on(|s: &Script, _: Trigger<Count>| (s.note("logger"), Frame(1)))
            .named("logger");
    })
}

#[test]
fn histograms_fill_only_while_measuring() {
    let mut rig = pipeline();
    let plant = rig.plant.handle().clone();
    let mut runs_after = |measuring: bool, emits| {
        let _measuring = measuring.then(|| plant.measure());
        (0..emits).for_each(|_| rig.go.send(Go));
        rig.plant.settle();
        let relay = plant.statistics().remove(0);
        (relay.waiting.count(), relay.running.count())
    };
    assert_eq!(runs_after(false, 2), (0, 0));
    assert_eq!(runs_after(true, 3), (3, 3));
    assert_eq!(runs_after(false, 5), (3, 3));
}

#[test]
fn records_give_each_task_its_cause_thread_and_outcome() {
    let mut rig = pipeline();
    let records = Arc::new(Mutex::new(Vec::<TaskRecord>::new()));
    let seen = records.clone();
    let observer = rig
        .plant
        .handle()
        .observe(move |record| seen.lock().unwrap().push(record.clone()));
    rig.go.send(Go);
    rig.settle();
    drop(observer);
    rig.go.send(Go);
    rig.settle();

    let records = records.lock().unwrap();
    let [starved, relay, faulty] = records.as_slice() else {
        panic!("{records:?}");
    };
    assert_eq!(
        [&*starved.reaction, &relay.reaction, &faulty.reaction],
        ["Script::starved", "Script::relay", "Script::faulty"]
    );
    assert_eq!(
        [relay.cause, starved.cause, faulty.cause],
        [None, Some(relay.id), Some(relay.id)]
    );
    assert!(matches!(relay.outcome, Outcome::Completed));
    assert!(matches!(
        starved.outcome,
        Outcome::Dropped(DropReason::Missing(_))
    ));
    assert!(matches!(&faulty.outcome, Outcome::Failed(failure) if failure.cause == "broken"));
    assert_eq!(relay.thread.id(), std::thread::current().id());
    assert!(faulty.created + faulty.waiting >= relay.created + relay.waiting + relay.running);
}

#[test]
fn what_an_observer_causes_is_not_observed() {
    let mut rig = pipeline();
    let count = rig.count.clone();
    let _observer = rig.plant.handle().observe(move |_| count.send(Count(0)));
    rig.go.send(Go);
    assert_eq!(rig.settle(), ["logger"; 3]);
}

#[test]
fn a_deadline_covers_waiting_and_running() {
    fn work(_: &Script, count: Trigger<Count>, plant: PlantHandle) {
        plant.clock().travel(
            plant.clock().now() + ms(count.0.into()),
            TimeTravel::Absolute,
        );
    }
    let mut rig = Rig::new(|r| {
        r.on(work).deadline(ms(10));
        r.on(|_: &Script, _: Trigger<Go>| ())
            .named("patient")
            .deadline(ms(5))
            .priority(Priority::Low);
    });
    let _log = rig.events.capture_log();
    rig.go.send(Go);
    rig.count.send(Count(10));
    assert_eq!(
        rig.settle(),
        ["WARN Script::patient missed its deadline by 5ms (1 so far)"]
    );
    rig.count.send(Count(11));
    assert_eq!(
        rig.settle(),
        ["WARN Script::work missed its deadline by 1ms (1 so far)"]
    );
    assert!(
        rig.plant
            .handle()
            .statistics()
            .iter()
            .all(|figures| figures.missed_deadlines == 1)
    );
}

#[test]
fn an_overloaded_plant_holds_a_bounded_backlog_and_serves_its_urgent_timer_on_time() {
    let witness = Arc::new(Frame(0));
    let frame = witness.clone();
    let mut rig = Rig::build(|builder, events| {
        builder.queue_limit(100).install(events.script(move |r| {
            r.on(move |_: &Script| vec![frame.clone(); 10])
                .every(ms(1))
                .priority(Priority::High);
            r.on(|_: &Script, _: Trigger<Frame>, plant: PlantHandle| {
                plant
                    .clock()
                    .travel(plant.clock().now() + ms(1), TimeTravel::Absolute);
            });
            r.on(|s: &Script| s.note("reflex"))
                .every(ms(5))
                .priority(Priority::Realtime)
                .deadline(ms(0));
        }))
    });
    rig.plant
        .handle()
        .clock()
        .travel(nuclear_ros::Time::ZERO + ms(1), TimeTravel::Absolute);
    while rig.plant.handle().clock().now() <= nuclear_ros::Time::ZERO + ms(1000) {
        assert!(rig.plant.step());
        assert!(Arc::strong_count(&witness) <= 102);
    }
    assert_eq!(rig.events.take().len(), 200);
    assert_eq!(rig.drops(2), []);
    assert_eq!(rig.plant.handle().statistics()[2].missed_deadlines, 0);
    assert!(matches!(
        rig.drops(1)[..],
        [(DropReason::QueueFull(100), 8800..)]
    ));
}
