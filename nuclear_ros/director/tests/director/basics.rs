//! Providers, Start and Stop, packs and root tasks.

use crate::harness::*;
use nuclear_ros::director::{
    DirectorState, Pack, Provide, Providers, Root, RunReason, Start, Stop, Task,
};
use nuclear_ros::{PlantHandle, ReactionHandle, Reactions, Trigger};

#[test]
fn a_root_task_runs_its_provider_each_time_that_it_is_requested() {
    scenario(leaf::<Wave>, |rig| {
        rig.ask::<Wave>(0).gives("Wave");
        rig.ask::<Wave>(0).gives("Wave");
    });
}

#[test]
fn each_run_knows_its_reason() {
    fn transitions<T: Named>(r: &mut Reactions<Script>) {
        r.on(|s: &Script, _: Start<T>, reason: RunReason| {
            s.note(format!("{} {reason:?}", T::NAME));
        });
        r.on(|s: &Script, _: Stop<T>, reason: RunReason| s.note(format!("{} {reason:?}", T::NAME)));
    }
    let bind: Bind = |r| {
        transitions::<Play>(r);
        transitions::<Kick>(r);
        r.provide(
            |s: &Script, _: Provide<Play>, reason: RunReason, _: Trigger<Poke>| -> Pack<(Kick,)> {
                s.note(format!("Play {reason:?}"));
                match reason {
                    RunReason::NewTask => Pack::new().task(Kick::default()),
                    RunReason::SubtaskDone => Pack::new(),
                    _ => Pack::done(),
                }
            },
        );
        r.provide(
            |s: &Script, _: Provide<Kick>, reason: RunReason, _: Trigger<Poke>| -> Pack {
                s.note(format!("Kick {reason:?}"));
                Pack::done()
            },
        );
    };
    scenario(bind, |rig| {
        rig.emit(Poke::<0>).ask::<Play>(0);
        rig.gives("Play Started, Play NewTask, Kick Started, Kick NewTask, Play SubtaskDone, Kick Stopped");
        rig.emit(Poke::<0>).gives("Play OtherTrigger, Play Stopped");
    });
}

macro_rules! two {
    ($parent:ident, $a:ident, $b:ident) => {
        |s: &Script, task: Provide<$parent>| -> Pack<($a, $b)> {
            s.note(&*task);
            Pack::new().task($a::default()).task($b::default())
        }
    };
}

#[test]
fn a_tree_unfolds_level_by_level() {
    let bind: Bind = |r| {
        r.provide(two!(Body, Arms, Legs));
        r.provide(two!(Arms, Elbow, Wrist));
        r.provide(two!(Legs, Hip, Knee));
        [leaf::<Elbow>, leaf::<Wrist>, leaf::<Hip>, leaf::<Knee>]
            .iter()
            .for_each(|bind| bind(r));
    };
    scenario(bind, |rig| {
        rig.ask::<Body>(0)
            .gives("Body, Arms, Legs, Elbow, Wrist, Hip, Knee");
    });
}

#[test]
fn a_subtask_starts_when_requested_and_stops_when_left_out() {
    let bind: Bind = |r| {
        r.provide(|s: &Script, play: Provide<Play>| -> Option<Pack<(Walk,)>> {
            s.note(&*play);
            (play.0 == "on").then(|| Pack::new().task(Walk::default()))
        });
        leaf::<Walk>(r);
        start_and_stop::<Walk>(r);
    };
    scenario(bind, |rig| {
        rig.ask_tagged::<Play>("on")
            .gives("Play(on), Walk Start, Walk");
        rig.ask_tagged::<Play>("off").gives("Play(off), Walk Stop");
    });
}

fn walk(r: &mut Reactions<Script>) {
    leaf::<Walk>(r);
    start_and_stop::<Walk>(r);
}

#[test]
fn a_root_task_stops_when_withdrawn() {
    scenario(walk, |rig| {
        rig.ask::<Walk>(0).gives("Walk Start, Walk");
        rig.withdraw::<Walk>().gives("Walk Stop");
        rig.withdraw::<Walk>().gives("");
    });
}

#[test]
fn what_is_running_stops_with_the_plant() {
    let mut rig = Rig::stepped(walk);
    rig.ask::<Walk>(0).events();
    let plant = rig.plant.clone();
    rig.act(move || plant.shutdown()).gives("Walk Stop");
}

#[test]
fn nothing_starts_once_the_plant_has_shut_down() {
    let mut rig = Rig::stepped(|r| {
        walk(r);
        r.on(|_: &Script| Root::request(Walk::default())).shutdown();
    });
    let plant = rig.plant.clone();
    rig.act(move || plant.shutdown()).gives("");
}

#[test]
fn other_triggers_run_only_the_active_provider() {
    fn poked<T: Named>(s: &Script, task: Provide<T>, _: Trigger<Poke>) {
        s.note(&*task);
    }
    let bind: Bind = |r| {
        r.provide(
            |s: &Script, _: Provide<Play>, count: Trigger<Count>| -> Pack<(Walk, Kick)> {
                s.note(format!("Play {}", count.0));
                match count.0 % 2 {
                    0 => Pack::new().task(Walk::tagged(count.0)),
                    _ => Pack::new().task(Kick::tagged(count.0)),
                }
            },
        );
        r.provide(poked::<Walk>);
        r.provide(poked::<Kick>);
    };
    scenario(bind, |rig| {
        rig.emit(Count(0))
            .emit(Poke::<0>)
            .ask::<Play>(0)
            .gives("Play 0, Walk(0)");
        rig.emit(Poke::<0>).gives("Walk(0)");
        rig.emit(Count(1)).gives("Play 1, Kick(1)");
        rig.emit(Poke::<0>).gives("Kick(1)");
    });
}

#[test]
fn an_optional_provider_runs_without_a_task_and_its_pack_is_then_ignored() {
    let bind: Bind = |r| {
        r.provide(
            |s: &Script, walk: Option<Provide<Walk>>, _: Trigger<Poke>| -> Pack<(Legs,)> {
                s.note(format!("Walk {}", walk.is_some()));
                Pack::new().task(Legs::default())
            },
        );
        leaf::<Legs>(r);
    };
    scenario(bind, |rig| {
        rig.emit(Poke::<0>).gives("Walk false");
        rig.ask::<Walk>(0).gives("Walk true, Legs");
    });
}

#[test]
fn an_unchanged_pack_keeps_the_subtasks_and_an_empty_one_removes_them() {
    let bind: Bind = |r| {
        r.provide(|s: &Script, play: Provide<Play>| -> Pack<(Walk,)> {
            s.note("Play");
            match &*play.0 {
                "2" => Pack::unchanged(),
                "3" => Pack::new(),
                tag => Pack::new().task(Walk::tagged(tag)),
            }
        });
        r.provide(|s: &Script, walk: Provide<Walk>, _: Trigger<Poke>| s.note(&*walk));
    };
    scenario(bind, |rig| {
        rig.emit(Poke::<0>);
        for (tag, asked, poked) in [
            ("1", "Play, Walk(1)", "Walk(1)"),
            ("2", "Play", "Walk(1)"),
            ("3", "Play", ""),
            ("4", "Play, Walk(4)", "Walk(4)"),
        ] {
            rig.ask_tagged::<Play>(tag).gives(asked);
            rig.emit(Poke::<0>).gives(poked);
        }
    });
}

fn fast_and_slow(r: &mut Reactions<Script>) {
    let fast = r
        .provide(|s: &Script, _: Provide<Walk>| s.note("Fast"))
        .and()
        .handle();
    r.provide(|s: &Script, _: Provide<Walk>| s.note("Slow"));
    r.on(move |_: &Script, count: Trigger<Count>| match count.0 {
        0 => fast.disable(),
        1 => fast.enable(),
        _ => fast.unbind(),
    });
}

#[test]
fn a_disabled_provider_is_passed_over_from_the_next_request() {
    scenario(fast_and_slow, |rig| {
        rig.ask::<Walk>(0).gives("Fast");
        rig.emit(Count(0)).gives("");
        rig.ask::<Walk>(0).gives("Slow");
        rig.emit(Count(1)).gives("");
        rig.ask::<Walk>(0).gives("Fast");
    });
}

#[test]
fn unbinding_the_active_provider_hands_the_task_on() {
    scenario(fast_and_slow, |rig| {
        rig.ask::<Walk>(0).gives("Fast");
        rig.emit(Count(2)).gives("Slow");
    });
}

#[test]
fn a_task_that_has_lost_its_provider_waits_and_hinders_no_other() {
    let bind: Bind = |r| {
        r.provide(|_: &Script, _: Provide<Dive>, own: ReactionHandle| own.unbind());
        stop::<Dive>(r);
        leaf::<Walk>(r);
    };
    scenario(bind, |rig| {
        rig.ask::<Dive>(9).gives("Dive Stop");
        rig.ask::<Walk>(0).gives("Walk");
    });
}

#[test]
fn a_run_that_lacks_a_co_message_is_dropped_and_the_provider_stays_active() {
    let bind: Bind = |r| {
        r.provide(|_: &Script, _: Provide<Body>| -> Pack<(Arms, Legs)> {
            Pack::new().task(Arms::default()).task(Legs::default())
        });
        leaf::<Arms>(r);
        stop::<Arms>(r);
        r.provide(|s: &Script, legs: Provide<Legs>, _: Trigger<Poke>| s.note(&*legs));
    };
    scenario(bind, |rig| {
        rig.ask::<Body>(0).gives("Arms");
        rig.emit(Poke::<0>).gives("Legs");
        rig.withdraw::<Body>().gives("Arms Stop");
        rig.emit(Poke::<0>).gives("");
    });
}

#[test]
fn a_provider_cannot_request_itself_or_an_ancestor() {
    let bind: Bind = |r| {
        r.provide(|s: &Script, _: Provide<Body>| -> Pack<(Arms, Legs, Body)> {
            s.note("Body");
            Pack::new()
                .with(Task::new(Arms::default()).priority(10))
                .with(Task::new(Body::default()).priority(1000).optional())
        });
        r.provide(|s: &Script, _: Provide<Arms>| -> Pack<(Body, Legs)> {
            s.note("Arms");
            Pack::new().task(Body::default()).task(Legs::default())
        });
        leaf::<Legs>(r);
    };
    scenario(bind, |rig| {
        rig.ask::<Body>(50).gives("Body, Arms");
        rig.withdraw::<Body>().gives("");
    });
}

#[test]
fn a_provider_that_requires_itself_blocks_its_own_pack() {
    let bind: Bind = |r| {
        r.provide(|s: &Script, _: Provide<Body>| -> Pack<(Arms, Body)> {
            s.note("Body");
            Pack::new()
                .task(Arms::default())
                .with(Task::new(Body::default()).priority(1000))
        });
        leaf::<Arms>(r);
        stop::<Body>(r);
    };
    scenario(bind, |rig| {
        rig.ask::<Body>(50).gives("Body");
        rig.withdraw::<Body>().gives("Body Stop");
    });
}

#[test]
fn a_state_message_follows_each_decision_that_changes_the_tree() {
    let bind: Bind = |r| {
        r.provide(|_: &Script, _: Provide<Body>| -> Pack<(Arms, Legs)> {
            Pack::new()
                .with(Task::new(Arms::default()).optional().named("swing"))
                .task(Legs::default())
        })
        .and()
        .named("body");
        r.provide(|_: &Script, _: Provide<Arms>| ())
            .and()
            .named("arms");
        r.provide(|_: &Script, _: Provide<Legs>| ())
            .and()
            .named("legs");
        r.on(|s: &Script, state: Trigger<DirectorState>| s.note(&*state));
    };
    let root = "Body: Script::body (priority 2)\n";
    let tree = format!("{root}  Legs: Script::legs\n  Arms: Script::arms (\"swing\", optional)\n");
    let mut rig = Rig::stepped(bind);
    assert_eq!(rig.ask::<Body>(2).events(), [root, &tree]);
    rig.ask::<Body>(2).gives("");

    // On threads, a listener that takes `&self` may hear them in either order.
    let mut events = Rig::threaded(bind).ask::<Body>(2).events();
    events.sort();
    assert_eq!(events, [root, &tree]);
}

#[test]
fn providers_and_tasks_are_in_the_graph() {
    let rig = Rig::stepped(|r| {
        r.provide(requests::<Walk, Legs>).needs::<Legs>();
        leaf::<Legs>(r);
    });
    let plant: &PlantHandle = &rig.plant;
    let graph = plant.graph();
    let edges = graph.reactors[0].reactions[0].edges.iter();
    let edges: Vec<_> = edges
        .map(|edge| {
            format!(
                "{:?} {} {}",
                edge.relation,
                edge.node.kind(),
                edge.node.name()
            )
        })
        .collect();
    assert_eq!(
        edges,
        ["Trigger task Walk", "Emit task Legs", "CoMessage task Legs"]
    );
}
