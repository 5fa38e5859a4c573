//! Done, Uses and Wait.

use crate::harness::*;
use nuclear_ros::director::{Pack, Provide, Providers, Root, RunReason, Uses};
use nuclear_ros::{Priority, Reactions, Time, Trigger};
use std::time::Duration;

fn play_once(s: &Script, _: Provide<Play>, reason: RunReason) -> Option<Pack<(Kick,)>> {
    s.note("Play");
    (reason == RunReason::NewTask).then(|| Pack::new().task(Kick::default()))
}

#[test]
fn done_runs_the_parent() {
    let bind: Bind = |r| {
        r.provide(play_once);
        r.provide(finishes::<Kick>);
    };
    scenario(bind, |rig| rig.ask::<Play>(0).gives("Play, Kick, Play"));
}

#[test]
fn an_immediate_done_for_a_new_task_is_heard_again_but_not_twice_for_one() {
    let bind: Bind = |r| {
        r.provide(|s: &Script, play: Provide<Play>, reason: RunReason| {
            play_once(s, play, reason).unwrap_or(Pack::unchanged())
        });
        r.provide(|s: &Script, kick: Provide<Kick>, _: Option<Trigger<Poke>>| finishes(s, kick));
    };
    scenario(bind, |rig| {
        rig.ask::<Play>(0).gives("Play, Kick, Play");
        rig.emit(Poke::<0>).gives("Kick");
        rig.ask::<Play>(0).gives("Play, Kick, Play");
    });
}

#[test]
fn done_withdraws_a_root_task_and_a_waiting_one_takes_over() {
    let bind: Bind = |r| {
        r.provide(requests::<Walk, Legs>);
        r.provide(|s: &Script, legs: Provide<Legs>| {
            s.note(&*legs);
            legs.0.is_empty().then(Pack::<()>::done)
        });
    };
    scenario(bind, |rig| {
        rig.ask::<Walk>(0).gives("Walk, Legs(Walk)");
        rig.ask::<Legs>(1).gives("Legs, Legs(Walk)");
    });
}

/// Requests both children, and is done when both are.
macro_rules! pair {
    ($parent:ident, $a:ident, $b:ident) => {
        |s: &Script,
         _: Provide<$parent>,
         reason: RunReason,
         a: Uses<$a>,
         b: Uses<$b>|
         -> Pack<($a, $b)> {
            if reason == RunReason::NewTask {
                s.note($parent::NAME);
                return Pack::new().task($a::default()).task($b::default());
            }
            s.note(format!("{} {} {}", $parent::NAME, a.is_done(), b.is_done()));
            if a.is_done() && b.is_done() {
                Pack::done()
            } else {
                Pack::unchanged()
            }
        }
    };
}

#[test]
fn done_climbs_a_tree() {
    let bind: Bind = |r| {
        r.provide(pair!(Body, Arms, Legs));
        r.provide(pair!(Arms, Elbow, Wrist))
            .needs::<Elbow>()
            .needs::<Wrist>();
        r.provide(pair!(Legs, Hip, Knee))
            .needs::<Hip>()
            .needs::<Knee>();
        r.provide(finishes::<Elbow>);
        r.provide(finishes::<Wrist>);
        r.provide(finishes::<Hip>);
        r.provide(finishes::<Knee>);
        stop::<Body>(r);
    };
    Rig::stepped(bind).ask::<Body>(0).gives(
        "Body, Arms, Legs, Elbow, Wrist, Hip, Knee, Arms true false, Arms true true, \
         Legs true false, Legs true true, Body true false, Body true true, Body Stop",
    );
    // On threads the children finish in any order, and a parent may see both at once.
    let events = Rig::threaded(bind).ask::<Body>(0).events();
    let position = |event: &str| events.iter().position(|other| other == event).unwrap();
    for (before, after) in [
        ("Wrist", "Arms true true"),
        ("Hip", "Legs true true"),
        ("Legs true true", "Body true true"),
        ("Body true true", "Body Stop"),
    ] {
        assert!(position(before) < position(after), "{events:?}");
    }
}

#[test]
fn the_done_flag_lasts_until_the_next_ordinary_pack() {
    fn child<T: Named, const N: u8>(
        s: &Script,
        task: Provide<T>,
        reason: RunReason,
        _: Option<Trigger<Poke<N>>>,
    ) -> Option<Pack> {
        s.note(&*task);
        (reason == RunReason::OtherTrigger).then(Pack::done)
    }
    let bind: Bind = |r| {
        r.provide(
            |s: &Script,
             _: Provide<Body>,
             reason: RunReason,
             arms: Uses<Arms>,
             legs: Uses<Legs>|
             -> Pack<(Arms, Legs)> {
                s.note(format!(
                    "Body {reason:?} {} {}",
                    arms.is_done(),
                    legs.is_done()
                ));
                match reason {
                    RunReason::NewTask => Pack::new().task(Arms::default()).task(Legs::default()),
                    _ => Pack::unchanged(),
                }
            },
        );
        r.provide(child::<Arms, 0>);
        r.provide(child::<Legs, 1>);
    };
    scenario(bind, |rig| {
        for _ in 0..2 {
            rig.ask::<Body>(0)
                .gives("Body NewTask false false, Arms, Legs");
            rig.emit(Poke::<0>)
                .gives("Arms, Body SubtaskDone true false");
            rig.ask::<Body>(0)
                .gives("Body NewTask true false, Arms, Legs");
            rig.ask::<Body>(0)
                .gives("Body NewTask false false, Arms, Legs");
            rig.emit(Poke::<1>)
                .gives("Legs, Body SubtaskDone false true");
            rig.emit(Poke::<0>)
                .gives("Arms, Body SubtaskDone true true");
            rig.withdraw::<Body>().gives("");
        }
    });
}

fn users_of_legs(r: &mut Reactions<Script>) {
    fn user<T: Named>(s: &Script, _: Provide<T>, legs: Uses<Legs>) -> Pack<(Legs,)> {
        s.note(format!("{} {:?}", T::NAME, legs.state()));
        Pack::new().task(Legs::default())
    }
    r.provide(user::<Walk>);
    r.provide(user::<Kick>);
    leaf::<Legs>(r);
    r.on(
        |s: &Script, _: Trigger<Poke>, legs: Uses<Legs>, unprovided: Uses<Dive>| {
            s.note(format!("{:?} {:?}", legs.state(), unprovided.state()));
        },
    );
}

#[test]
fn uses_tells_a_provider_how_its_request_stands() {
    scenario(users_of_legs, |rig| {
        rig.ask::<Walk>(1).gives("Walk NoTask, Legs");
        rig.ask::<Walk>(1).gives("Walk Running, Legs");
        rig.ask::<Kick>(0).gives("Kick NoTask");
        rig.ask::<Kick>(0).gives("Kick Queued");
        rig.withdraw::<Walk>().gives("Legs");
        rig.ask::<Kick>(0).gives("Kick Running, Legs");
    });
}

#[test]
fn uses_outside_a_provider_describes_the_root_task() {
    scenario(users_of_legs, |rig| {
        rig.ask::<Legs>(0).gives("Legs");
        rig.emit(Poke::<0>).gives("Running NoTask");
        rig.ask::<Walk>(0).gives("Walk NoTask");
        rig.ask::<Walk>(0).gives("Walk Queued");
        rig.withdraw::<Legs>().gives("Legs");
        rig.ask::<Walk>(0).gives("Walk Running, Legs");
        rig.emit(Poke::<0>).gives("NoTask NoTask");
    });
}

/// Waits 100 ms for a new task that has no tag.
fn pause(r: &mut Reactions<Script>) {
    r.provide(
        |s: &Script,
         task: Provide<Stand>,
         reason: RunReason,
         now: Time,
         _: Option<Trigger<Poke>>|
         -> Pack {
            s.note(format!("{reason:?} at {:?}", now - Time::ZERO));
            match (reason, &*task.0) {
                (RunReason::NewTask, "") => Pack::new().wait(Duration::from_millis(100)),
                (RunReason::NewTask, "past") => Pack::new().wait_until(Time::ZERO),
                _ => Pack::new(),
            }
        },
    );
}

#[test]
fn a_wait_runs_the_provider_again() {
    scenario(pause, |rig| {
        rig.ask::<Stand>(0).gives("NewTask at 0ns");
        rig.move_to(50).gives("");
        rig.move_to(100).gives("SubtaskDone at 100ms");
    });
    Rig::stepped(pause)
        .move_to(7)
        .ask_tagged::<Stand>("past")
        .gives("NewTask at 7ms, SubtaskDone at 7ms");
}

#[test]
fn the_next_pack_cancels_or_moves_a_wait() {
    let cancellations: [fn(&mut Rig) -> &mut Rig; 3] = [
        |rig| rig.ask_tagged::<Stand>("no wait"),
        |rig| rig.emit(Poke::<0>),
        Rig::withdraw::<Stand>,
    ];
    for cancel in cancellations {
        scenario(pause, |rig| {
            cancel(rig.ask::<Stand>(0)).events();
            rig.move_to(100).gives("");
            rig.ask::<Stand>(0).gives("NewTask at 100ms");
            rig.move_to(150).ask::<Stand>(0).gives("NewTask at 150ms");
            rig.move_to(200).gives("");
            rig.move_to(250).gives("SubtaskDone at 250ms");
        });
    }
}

#[test]
fn a_wait_can_stand_beside_a_task_and_outlasts_an_unchanged_pack() {
    let bind: Bind = |r| {
        r.provide(
            |s: &Script, _: Provide<Play>, reason: RunReason| -> Pack<(Wave,)> {
                s.note(format!("Play {reason:?}"));
                match reason {
                    RunReason::NewTask => Pack::new()
                        .wait(Duration::from_millis(100))
                        .task(Wave::default()),
                    _ => Pack::unchanged(),
                }
            },
        );
        r.provide(finishes::<Wave>);
    };
    scenario(bind, |rig| {
        rig.ask::<Play>(0)
            .gives("Play NewTask, Wave, Play SubtaskDone");
        rig.move_to(100).gives("Play SubtaskDone");
    });
}

#[test]
fn a_pack_for_a_task_that_has_been_replaced_is_discarded() {
    let bind: Bind = |r| {
        r.provide(|_: &Script, walk: Provide<Walk>| -> Pack<(Legs,)> {
            Pack::new().task(Legs::tagged(&walk.0))
        });
        leaf::<Legs>(r);
    };
    let replace = || {
        (
            Root::request(Walk::tagged("old")),
            Root::<Walk>::withdraw(),
            Root::request(Walk::tagged("new")),
        )
    };
    scenario(bind, |rig| rig.act(replace).gives("Legs(new)"));
}

#[test]
fn a_child_that_is_requested_faster_than_it_runs_makes_progress_and_ends_on_the_newest() {
    let bind: Bind = |r| {
        r.provide(
            |s: &Script,
             _: Provide<Play>,
             count: Trigger<Count>,
             reason: RunReason|
             -> Pack<(Kick,)> {
                if reason == RunReason::SubtaskDone {
                    s.note("heard");
                    return Pack::unchanged();
                }
                Pack::new().task(Kick::tagged(count.0))
            },
        );
        r.provide(|s: &Script, kick: Provide<Kick>| -> Option<Pack> {
            s.note(&kick.0);
            (kick.0 == "2").then(Pack::done)
        })
        .and()
        .priority(Priority::Low);
    };
    let mut rig = Rig::stepped(bind);
    rig.emit(Count(0)).ask::<Play>(0).events();
    rig.act(|| (1..=100).map(Count).collect::<Vec<_>>())
        .gives("1, 2, heard, 3, 4, 5, 6, 7, 8, 100");
}

#[test]
fn a_parent_sees_which_child_was_done_though_that_has_gone_on_to_a_newer_task() {
    fn play(
        s: &Script,
        _: Provide<Play>,
        count: Trigger<Count>,
        reason: RunReason,
        kick: Uses<Kick>,
    ) -> Pack<(Kick,)> {
        if reason == RunReason::SubtaskDone {
            s.note(format!("done: {}", kick.is_done()));
            return Pack::unchanged();
        }
        Pack::new().task(Kick::tagged(count.0))
    }
    // As urgent as the Director, so that one decision takes both of the child's answers.
    let mut rig = Rig::stepped(|r| {
        r.provide(play).and().priority(Priority::Realtime);
        r.provide(|_: &Script, kick: Provide<Kick>| (kick.0 == "1").then(Pack::<()>::done))
            .and()
            .priority(Priority::Realtime);
    });
    rig.emit(Count(0)).ask::<Play>(0);
    rig.act(|| (Count(1), Count(2))).gives("done: true");
}
