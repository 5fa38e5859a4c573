//! When, Causing, pushes and ladders.

use crate::harness::*;
use nuclear_ros::director::{DirectorState, Is, Pack, Provide, Providers, RunReason, Task};
use nuclear_ros::{Reactions, Trigger, With};

fn steady_kick(r: &mut Reactions<Script>) {
    r.provide(|s: &Script, _: Provide<Kick>| s.note("Kick"))
        .when(Is::AtLeast, Stance::Steady);
}

#[test]
fn a_condition_gates_its_provider() {
    scenario(
        |r| {
            steady_kick(r);
            start_and_stop::<Kick>(r);
        },
        |rig| {
            rig.ask::<Kick>(0).gives("");
            rig.emit(Stance::Moving).gives("");
            rig.ask::<Kick>(0).gives("");
            rig.emit(Stance::Steady).gives("Kick Start, Kick");
            rig.ask::<Kick>(0).gives("Kick");
            rig.emit(Stance::Moving).gives("Kick Stop");
        },
    );
}

#[test]
fn a_state_from_start_up_counts() {
    scenario(
        |r| {
            steady_kick(r);
            r.on(|_: &Script| Stance::Steady).startup();
        },
        |rig| {
            rig.ask::<Kick>(0).gives("Kick");
        },
    );
}

#[test]
fn a_condition_that_flips_hands_the_task_to_another_provider() {
    let bind: Bind = |r| {
        r.provide(|s: &Script, _: Provide<Walk>| s.note("Walk careful"))
            .when(Is::Below, Height(2));
        r.provide(|s: &Script, _: Provide<Walk>| s.note("Walk fast"))
            .when(Is::Above, Height(1));
        start_and_stop::<Walk>(r);
    };
    scenario(bind, |rig| {
        rig.emit(Height(1))
            .ask::<Walk>(0)
            .gives("Walk Start, Walk careful");
        rig.emit(Height(2)).gives("Walk fast");
        rig.emit(Height(3)).gives("");
        rig.emit(Height(0)).gives("Walk careful");
    });
}

fn walks(r: &mut Reactions<Script>) {
    r.provide(|s: &Script, _: Provide<Walk>| s.note("Stride"));
    r.provide(|s: &Script, _: Provide<Walk>, reason: RunReason| {
        s.note(format!("Settle {reason:?}"));
        Stance::Steady
    })
    .causing(Stance::Steady);
    r.provide(|s: &Script, _: Provide<Walk>| {
        s.note("Crouch");
        Stance::Low
    })
    .causing(Stance::Low);
    steady_kick(r);
    r.provide(|s: &Script, _: Provide<Dive>| s.note("Dive"))
        .when(Is::Equal, Stance::Low);
}

fn walking(rig: &mut Rig) {
    rig.ask::<Walk>(10).gives("Stride");
    rig.emit(Stance::Moving).gives("");
}

#[test]
fn a_strictly_stronger_task_pushes_and_the_push_holds_until_it_leaves() {
    scenario(walks, |rig| {
        walking(rig);
        rig.ask::<Kick>(1).ask::<Kick>(10).gives("");
        rig.ask::<Kick>(100).gives("Settle Pushed, Kick");
        rig.ask::<Kick>(100).gives("Kick");
        rig.ask::<Walk>(10).gives("Settle NewTask");
        rig.withdraw::<Kick>().gives("Stride");
    });
}

#[test]
fn a_push_stops_binding_when_its_group_grows_stronger() {
    scenario(walks, |rig| {
        walking(rig);
        rig.ask::<Kick>(100).events();
        rig.ask::<Walk>(100).gives("Stride");
    });
}

#[test]
fn two_groups_are_pushed_together_through_needs() {
    let bind: Bind = |r| {
        walks(r);
        r.provide(|s: &Script, _: Provide<Look>| s.note("Scan"));
        r.provide(|s: &Script, _: Provide<Look>| {
            s.note("Fix");
            Height(1)
        })
        .causing(Height(1));
        r.provide(|s: &Script, _: Provide<Aim>| s.note("Aim"))
            .when(Is::Equal, Height(1));
        r.provide(|s: &Script, _: Provide<Score>| -> Pack<(Kick, Aim)> {
            s.note("Score");
            Pack::new().task(Kick::default()).task(Aim::default())
        })
        .needs::<Kick>()
        .needs::<Aim>();
    };
    scenario(bind, |rig| {
        rig.ask::<Walk>(10).ask::<Look>(10).gives("Stride, Scan");
        rig.emit(Stance::Moving)
            .emit(Height(0))
            .ask::<Score>(1)
            .gives("");
        rig.ask::<Score>(100)
            .gives("Settle Pushed, Fix, Score, Kick, Aim");
        rig.withdraw::<Score>().gives("Stride, Scan");
    });
}

fn lifts(r: &mut Reactions<Script>) {
    r.provide(|s: &Script, _: Provide<Posture>| s.note("Posture rests"));
    for height in (1..=4).rev() {
        let lift = r.provide(move |s: &Script, _: Provide<Posture>| {
            s.note(format!("Posture lifts to {height}"));
            Height(height)
        });
        let lift = lift.causing(Height(height));
        if height > 1 {
            lift.when(Is::Equal, Height(height - 1));
        }
    }
    r.provide(|s: &Script, _: Provide<Kick>| s.note("Kick"))
        .when(Is::Equal, Height(4));
}

#[test]
fn a_ladder_is_climbed_from_its_far_end() {
    scenario(lifts, |rig| {
        rig.ask::<Posture>(10).gives("Posture rests");
        rig.ask::<Kick>(50).gives(
            "Posture lifts to 1, Posture lifts to 2, Posture lifts to 3, Posture lifts to 4, Kick",
        );
        rig.withdraw::<Kick>().gives("Posture rests");
    });
}

#[test]
fn the_shortest_ladder_wins() {
    scenario(lifts, |rig| {
        rig.emit(Height(2)).ask::<Posture>(10).events();
        rig.ask::<Kick>(50)
            .gives("Posture lifts to 3, Posture lifts to 4, Kick");
    });
}

#[test]
fn one_group_is_not_pushed_two_ways_but_one_provider_may_suit_both() {
    fn torn(r: &mut Reactions<Script>) {
        walks(r);
        r.provide(|s: &Script, _: Provide<Walk>| {
            s.note("Rise");
            Height(1)
        })
        .causing(Height(1));
        r.provide(|s: &Script, _: Provide<Aim>| s.note("Aim"))
            .when(Is::Equal, Stance::Steady)
            .when(Is::Equal, Height(1));
    }
    scenario(torn, |rig| {
        walking(rig);
        rig.ask::<Aim>(100).gives("");
    });
    let with_both: Bind = |r| {
        torn(r);
        r.provide(|s: &Script, _: Provide<Walk>| {
            s.note("Both");
            (Stance::Steady, Height(1))
        })
        .causing(Stance::Steady)
        .causing(Height(1));
    };
    let mut rig = Rig::stepped(with_both);
    walking(&mut rig);
    rig.ask::<Aim>(100).gives("Both, Aim");
}

#[test]
fn a_stronger_pusher_outbids_a_weaker_one() {
    scenario(
        |r| {
            walks(r);
            stop::<Kick>(r);
        },
        |rig| {
            walking(rig);
            rig.ask::<Kick>(50).gives("Settle Pushed, Kick");
            rig.ask::<Dive>(100).gives("Crouch, Kick Stop, Dive");
            rig.withdraw::<Dive>().gives("Settle Pushed, Kick");
            rig.withdraw::<Kick>().gives("Stride, Kick Stop");
            rig.withdraw::<Walk>().gives("");
        },
    );
}

#[test]
fn a_push_binds_again_when_its_group_grows_weaker() {
    scenario(walks, |rig| {
        walking(rig);
        rig.ask::<Kick>(100).ask::<Walk>(100).events();
        rig.ask::<Walk>(10).gives("Settle Pushed, Settle NewTask");
    });
}

#[test]
fn of_two_that_push_the_same_way_the_stronger_holds_the_push() {
    let bind: Bind = |r| {
        r.provide(|s: &Script, _: Provide<Walk>| s.note("Stride"));
        r.provide(|s: &Script, _: Provide<Walk>| s.note("Settle"))
            .causing(Stance::Steady);
        steady_kick(r);
        r.provide(|s: &Script, _: Provide<Aim>| s.note("Aim"))
            .when(Is::Equal, Stance::Steady);
    };
    scenario(bind, |rig| {
        walking(rig);
        rig.ask::<Kick>(50).ask::<Aim>(100).gives("Settle");
        rig.emit(Stance::Steady).gives("Aim, Kick");
        rig.withdraw::<Kick>().gives("");
        rig.withdraw::<Aim>().gives("Stride");
    });
}

#[test]
fn a_ladder_may_cross_groups() {
    let bind: Bind = |r| {
        walks(r);
        r.provide(|s: &Script, _: Provide<Look>| s.note("Scan"));
        r.provide(|s: &Script, _: Provide<Look>| {
            s.note("Fix");
            Height(1)
        })
        .when(Is::Equal, Stance::Steady)
        .causing(Height(1));
        r.provide(|s: &Script, _: Provide<Aim>| s.note("Aim"))
            .when(Is::Equal, Height(1));
    };
    scenario(bind, |rig| {
        walking(rig);
        rig.ask::<Look>(100).ask::<Aim>(50).gives("Scan");
        rig.ask::<Aim>(200).gives("Settle Pushed, Fix, Aim");
        rig.withdraw::<Aim>().gives("Scan, Stride");
    });
}

#[test]
fn a_required_task_pushes_its_required_sibling() {
    let bind: Bind = |r| {
        walks(r);
        r.provide(
            |_: &Script, play: Provide<Play>| -> Pack<(Walk, Kick, Head)> {
                let walk = Pack::new().task(Walk::default());
                match &*play.0 {
                    "kick" => walk
                        .with(Task::new(Kick::default()).priority(1))
                        .with(Task::new(Head::default()).optional()),
                    _ => walk,
                }
            },
        );
        leaf::<Head>(r);
    };
    scenario(bind, |rig| {
        rig.ask::<Play>(0).gives("Stride");
        rig.ask_tagged::<Play>("kick")
            .gives("Settle Pushed, Kick, Settle NewTask, Head");
        rig.ask::<Play>(0).gives("Stride");
    });
}

#[test]
fn a_task_that_waits_to_push_wakes_when_the_group_gets_a_task() {
    scenario(
        |r| {
            walks(r);
            stop::<Kick>(r);
            stop::<Walk>(r);
        },
        |rig| {
            walking(rig);
            rig.ask::<Kick>(100).gives("Settle Pushed, Kick");
            rig.withdraw::<Walk>().gives("Walk Stop");
            rig.emit(Stance::Moving).gives("Kick Stop");
            rig.ask::<Walk>(10).gives("Settle Pushed, Kick");
        },
    );
}

#[test]
fn a_provider_that_is_usable_now_is_preferred_to_a_push() {
    scenario(
        |r| {
            walks(r);
            r.provide(|s: &Script, _: Provide<Kick>| s.note("Tap"));
        },
        |rig| {
            walking(rig);
            rig.ask::<Kick>(100).gives("Tap");
        },
    );
}

#[test]
fn a_task_pushes_its_weaker_sibling_and_then_takes_the_need_they_share() {
    let bind: Bind = |r| {
        r.provide(|_: &Script, play: Provide<Play>| -> Pack<(Walk, Kick)> {
            let walk = Pack::new().with(Task::new(Walk::default()).optional());
            if play.0 == "kick" {
                walk.with(Task::new(Kick::default()).priority(1).optional())
            } else {
                walk
            }
        });
        r.provide(requests::<Walk, Legs>).needs::<Legs>();
        r.provide(|s: &Script, _: Provide<Walk>| -> Pack<(Legs,)> {
            s.note("Settle");
            Pack::unchanged()
        })
        .needs::<Legs>()
        .causing(Stance::Steady);
        r.provide(requests::<Kick, Legs>)
            .needs::<Legs>()
            .when(Is::Equal, Stance::Steady);
        leaf::<Legs>(r);
        stop::<Walk>(r);
    };
    scenario(bind, |rig| {
        rig.ask::<Play>(0).gives("Walk, Legs(Walk)");
        rig.ask_tagged::<Play>("kick").gives("Settle");
        rig.emit(Stance::Steady)
            .gives("Kick, Walk Stop, Legs(Kick)");
    });
}

#[test]
fn every_waiting_task_says_why() {
    let mut rig = Rig::stepped(|r| {
        r.provide(requests::<Walk, Legs>).and().named("stride");
        r.provide(|_: &Script, _: Provide<Walk>| -> Pack { Pack::unchanged() })
            .causing(Stance::Steady)
            .and()
            .named("settle");
        steady_kick(r);
        r.provide(requests::<Stand, Legs>).needs::<Legs>();
        r.provide(|_: &Script, _: Provide<Dance>| -> Pack<(Arms, Legs)> {
            Pack::new().task(Arms::default()).task(Legs::default())
        })
        .and()
        .named("dance");
        r.provide(|_: &Script, _: Provide<Legs>| ())
            .and()
            .named("legs");
        r.provide(|_: &Script, _: Provide<Dive>| ())
            .and()
            .disabled();
        leaf::<Arms>(r);
        r.on(|s: &Script, _: Trigger<Poke>, state: With<DirectorState>| s.note(&*state));
    });
    rig.ask::<Walk>(5)
        .ask::<Kick>(9)
        .ask::<Stand>(2)
        .ask::<Dance>(1)
        .ask::<Dive>(0)
        .events();
    let expected = "\
Kick waits for Stance ≥ Steady; Walk is being pushed (priority 9)
Walk: Script::settle (priority 5, pushed by Kick)
  Legs: Script::legs
Stand needs Legs, which is in use by Walk (priority 2)
Dance: Script::dance (priority 1)
  Arms waits for Legs, which is required beside it
  Legs is in use by Walk
Dive has no provider that is enabled
";
    rig.emit(Poke::<0>).gives(expected);
}
