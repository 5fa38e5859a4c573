//! The graph is checked before the first message, and can grow while the plant runs.

use crate::harness::*;
use nuclear_ros::graph::Relation;
use nuclear_ros::{Binder, Clock, Group, Inline, Pool, PowerPlant, Reactions, Trigger, With};
use std::sync::{Arc, mpsc};

fn error_of(bind: fn(&mut Reactions<Script>)) -> String {
    let builder = PowerPlant::builder().install(Events::default().script(bind));
    builder.emitter::<Go>();
    builder.build().unwrap_err().to_string()
}

fn go(_: &Script, _: Trigger<Go>) {}

fn fuse(_: &Script, _: Trigger<Frame>, _: With<Pose>, _: Option<With<Count>>) -> Go {
    Go
}

#[test]
fn each_required_input_that_nothing_emits_is_named() {
    let advice = "which nothing emits: install a reactor that does, declare an emitter, or make the input an `Option`";
    assert_eq!(
        error_of(|r| _ = r.on(fuse)),
        format!(
            "the plant has 2 problems:\n  - Script::fuse needs Frame, {advice}\n  - Script::fuse needs Pose, {advice}"
        )
    );
}

#[test]
fn misused_words_fail_the_build_and_say_why() {
    type Case = (fn(&mut Reactions<Script>), &'static str);
    let cases: [Case; 13] = [
        (
            |r| _ = r.on(|_: &Script, _: With<Go>| ()),
            "nothing triggers Script::closure",
        ),
        (
            |r| _ = r.on(go).buffer(0),
            "Script::go: a buffer must hold at least one task",
        ),
        (|r| _ = r.on(go).keep_newest(0), "at least one task"),
        (|r| _ = r.on(go).every(ms(0)), "a period must be positive"),
        (
            |r| _ = r.on(go).at_rate(-1.0),
            "a rate must be positive, found -1",
        ),
        (
            |r| _ = r.on(go).at_rate(f64::NAN),
            "a rate must be positive, found NaN",
        ),
        (|r| _ = r.on(go).always(), "can have no other trigger"),
        (
            |r| _ = r.on(go).inline(Inline::Always).inline(Inline::Never),
            "both always and never",
        ),
        (
            |r| _ = r.on(go).pool(Pool::new("a")).main_thread(),
            "two pools, a and main",
        ),
        (
            |r| _ = r.on(go).pool(Pool::new("a").threads(0)),
            "pool a needs 1 to 1024 threads, found 0",
        ),
        (
            |r| (1..=2).for_each(|n| _ = r.on(go).pool(Pool::new("a").threads(n))),
            "pool a has other settings",
        ),
        (
            |r| (1..=2).for_each(|n| _ = r.on(go).group(Group::new("g").concurrency(n))),
            "2 tasks run here, and 1 elsewhere",
        ),
        (|r| r.refuse("no camera"), "Script: no camera"),
    ];
    for (bind, expected) in cases {
        let error = error_of(bind);
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn the_builder_checks_its_own_settings() {
    assert!(
        PowerPlant::builder()
            .workers(0)
            .build()
            .unwrap_err()
            .to_string()
            .contains("found 0")
    );
    assert!(
        PowerPlant::builder()
            .queue_limit(0)
            .build()
            .unwrap_err()
            .to_string()
            .contains("queue limit")
    );
    assert!(
        PowerPlant::builder()
            .clock(Clock::real())
            .stepped()
            .unwrap_err()
            .to_string()
            .contains("virtual clock")
    );
}

#[test]
fn the_graph_is_known_from_the_signatures() {
    let rig = Rig::new(|r| _ = r.on(fuse));
    let graph = rig.plant.handle().graph();
    let edges = graph.reactors[0].reactions[0].edges.iter();
    let edges: Vec<_> = edges
        .map(|edge| (edge.relation, edge.node.name(), edge.optional))
        .collect();
    let expected = [
        (Relation::Trigger, "Frame", false),
        (Relation::CoMessage, "Pose", false),
        (Relation::CoMessage, "Count", true),
        (Relation::Emit, "Go", false),
    ];
    assert_eq!(edges, expected);
}

fn with_binder() -> (Rig, Binder<Script>) {
    let (send, binder) = mpsc::channel();
    let rig = Rig::new(move |r| {
        r.will_read::<Pose>();
        send.send(r.binder()).unwrap();
    });
    (rig, binder.recv().unwrap())
}

#[test]
fn a_reaction_bound_later_finds_the_co_message_that_was_declared() {
    let (mut rig, binder) = with_binder();
    rig.pose.send(Pose(1));
    rig.advance(ms(5));
    let late = |s: &mut Script, pose: With<Pose>, now: nuclear_ros::Time| {
        s.note(format!("{pose:?} {now}"));
    };
    binder.bind(|r| _ = r.on(late).every(ms(10))).unwrap();
    assert_eq!(rig.advance(ms(10)), ["Pose(1) 0.015000000"]);
}

#[test]
fn a_faulty_late_binding_binds_nothing() {
    let (mut rig, binder) = with_binder();
    let result = binder.bind(|r| {
        r.on(|s: &Script, _: Trigger<Go>| s.note("go"));
        r.on(|_: &Script| ());
    });
    assert!(
        result
            .unwrap_err()
            .to_string()
            .starts_with("nothing triggers")
    );
    rig.go.send(Go);
    assert_eq!(rig.settle(), NOTHING);

    drop(rig);
    assert!(
        binder
            .bind(|r| _ = r.on(go))
            .unwrap_err()
            .to_string()
            .contains("plant is gone")
    );
}

#[test]
fn an_unbound_reaction_is_freed() {
    let (mut rig, binder) = with_binder();
    let witness = Arc::new(());
    for _ in 0..100 {
        let held = witness.clone();
        let reaction = move |_: &Script, _: Trigger<Go>| _ = &held;
        let handle = binder
            .bind(|r| r.on(reaction).every(ms(1000)).idle().handle())
            .unwrap();
        rig.go.send(Go);
        rig.settle();
        handle.unbind();
    }
    rig.settle();
    assert_eq!(Arc::strong_count(&witness), 1);
}

#[test]
fn a_reaction_cannot_give_settings_to_a_standard_pool() {
    let build = |pool: Pool| {
        let script = Events::default().script(|r| _ = r.on(|_: &Script| ()).startup().pool(pool));
        PowerPlant::builder().install(script).build()
    };
    for name in [Pool::DEFAULT, Pool::BACKGROUND] {
        build(Pool::new(name)).unwrap();
        let error = build(Pool::new(name).realtime(40)).unwrap_err();
        assert!(error.to_string().contains("`Builder::pool`"), "{error}");
    }
}

#[test]
fn settings_for_a_pool_that_no_reaction_uses_are_reported() {
    let log = Events::default();
    let _log = log.capture_log();
    Rig::build(|builder, events| {
        let pools = ["buss", "bus", Pool::BACKGROUND].map(Pool::new);
        let builder = pools.into_iter().fold(builder, nuclear_ros::Builder::pool);
        builder.install(events.script(|r| _ = r.on(go).pool(Pool::new("bus"))))
    });
    let warning = "WARN `Builder::pool` has settings for pool buss, in which no reaction runs; \
                   the plant has default, bus";
    assert_eq!(log.take(), [warning]);
}

#[test]
fn the_words_of_a_reaction_that_was_unbound_at_startup_are_not_started() {
    let mut rig = Rig::build(|builder, events| {
        let (started, ended) = (events.clone(), events.clone());
        builder.install(events.script(|r| {
            r.on(|_: &Script| ()).startup().once().declare(|it| {
                it.on_start(move || started.note("started"));
                it.on_unbind(move || ended.note("ended"));
            });
        }))
    });
    assert_eq!(rig.settle(), ["ended"]);
}

struct Device {
    _port: std::sync::Arc<()>,
    is_faulty: bool,
}

impl nuclear_ros::Reactor for Device {
    fn install(&mut self, reactions: &mut nuclear_ros::Reactions<Self>) {
        reactions.on(|_: &Self| {}).startup();
        if self.is_faulty {
            reactions.refuse("it is unplugged");
        }
    }
}

#[test]
fn a_reactor_that_cannot_be_installed_late_is_dropped_and_leaves_no_trace() {
    let port = std::sync::Arc::new(());
    let device = |is_faulty| Device {
        _port: port.clone(),
        is_faulty,
    };
    let plant = nuclear_ros::PowerPlant::builder().stepped().unwrap();
    let handle = plant.handle().clone();

    handle.install(device(true)).unwrap_err();
    assert_eq!(std::sync::Arc::strong_count(&port), 1);
    handle.set_reactor_enabled("Device", false).unwrap_err();

    handle.install(device(false)).unwrap();
    let reactors = handle.graph().reactors;
    assert_eq!(
        Vec::from_iter(reactors.iter().map(|it| &it.name)),
        ["Device"]
    );

    drop(plant);
    let error = handle.install(device(false)).unwrap_err().to_string();
    assert!(error.contains("its plant is gone"), "{error}");
}
