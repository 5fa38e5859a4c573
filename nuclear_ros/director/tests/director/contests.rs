//! Priority, optional tasks, needs, and who takes over.

use crate::harness::*;
use nuclear_ros::director::{Pack, Provide, Providers, Root, RunReason, Task};
use nuclear_ros::{Reactions, Trigger};

fn rivals_for_legs(r: &mut Reactions<Script>) {
    r.provide(requests::<Stand, Legs>);
    r.provide(requests::<Kick, Legs>);
    r.provide(requests::<Walk, Legs>);
    r.provide(requests::<Rise, Legs>);
    leaf::<Legs>(r);
}

#[test]
fn a_higher_priority_takes_the_resource() {
    scenario(rivals_for_legs, |rig| {
        rig.ask::<Stand>(1).gives("Stand, Legs(Stand)");
        rig.ask::<Kick>(100).gives("Kick, Legs(Kick)");
        rig.ask::<Walk>(50).gives("Walk");
        rig.ask::<Rise>(200).gives("Rise, Legs(Rise)");
        rig.withdraw::<Rise>().gives("Legs(Kick)");
    });
}

#[test]
fn a_tie_keeps_the_holder() {
    scenario(rivals_for_legs, |rig| {
        rig.ask::<Walk>(10).gives("Walk, Legs(Walk)");
        rig.ask::<Kick>(10).gives("Kick");
        rig.ask::<Kick>(20).gives("Kick, Legs(Kick)");
        rig.ask::<Walk>(20).gives("Walk");
    });
}

#[test]
fn a_tie_between_waiting_tasks_goes_to_the_earlier_request() {
    let bind: Bind = |r| {
        r.provide(
            |_: &Script, _: Provide<Walk>, _: Trigger<Poke>| -> Pack<(Legs,)> {
                Pack::new().task(Legs::tagged("Walk"))
            },
        );
        r.provide(requests::<Kick, Legs>);
        leaf::<Legs>(r);
    };
    scenario(bind, |rig| {
        rig.ask::<Legs>(1)
            .ask::<Walk>(0)
            .ask::<Kick>(0)
            .emit(Poke::<0>)
            .gives("Legs, Kick");
        rig.withdraw::<Legs>().gives("Legs(Kick)");
        rig.withdraw::<Kick>().gives("Legs(Walk)");
    });
}

#[test]
fn an_optional_task_loses_whatever_the_numbers() {
    let bind: Bind = |r| {
        r.provide(|s: &Script, _: Provide<Walk>| -> Pack<(Arms, Legs)> {
            s.note("Walk");
            Pack::new()
                .with(Task::new(Arms::tagged("Walk")).priority(1).optional())
                .with(Task::new(Legs::tagged("Walk")).priority(1))
        });
        r.provide(requests::<Wave, Arms>);
        leaf::<Arms>(r);
        leaf::<Legs>(r);
    };
    scenario(bind, |rig| {
        rig.ask::<Walk>(10).gives("Walk, Legs(Walk), Arms(Walk)");
        rig.ask::<Wave>(50).gives("Wave, Arms(Wave)");
        rig.ask::<Walk>(10).gives("Walk, Legs(Walk)");
        rig.ask::<Walk>(100).gives("Walk, Legs(Walk)");
        rig.act(|| Root::with(Task::new(Wave::default()).priority(50).optional()))
            .gives("Arms(Walk), Wave");
    });
}

fn needs_legs<T: Named>(r: &mut Reactions<Script>) {
    r.provide(requests::<T, Legs>).needs::<Legs>();
}

fn walker(r: &mut Reactions<Script>) {
    needs_legs::<Walk>(r);
    leaf::<Legs>(r);
}

#[test]
fn a_parent_beats_its_own_child() {
    scenario(walker, |rig| {
        rig.ask::<Walk>(0).gives("Walk, Legs(Walk)");
        rig.ask::<Walk>(0).gives("Walk, Legs(Walk)");
    });
}

#[test]
fn a_need_that_cannot_be_had_blocks_the_provider() {
    scenario(walker, |rig| {
        rig.ask::<Legs>(50).gives("Legs");
        rig.ask::<Walk>(1).gives("");
        rig.ask::<Walk>(100).gives("Walk, Legs(Walk)");
    });
}

#[test]
fn losing_one_need_loses_all() {
    let bind: Bind = |r| {
        r.provide(|s: &Script, _: Provide<Dance>| -> Pack<(Arms, Legs)> {
            s.note("Dance");
            Pack::new()
                .task(Arms::tagged("Dance"))
                .task(Legs::tagged("Dance"))
        })
        .needs::<Arms>()
        .needs::<Legs>();
        r.provide(requests::<Wave, Arms>).needs::<Arms>();
        [
            leaf::<Arms>,
            leaf::<Legs>,
            start_and_stop::<Dance>,
            start_and_stop::<Wave>,
            start_and_stop::<Arms>,
            start_and_stop::<Legs>,
        ]
        .iter()
        .for_each(|bind| bind(r));
    };
    scenario(bind, |rig| {
        rig.ask::<Dance>(50)
            .gives("Dance Start, Dance, Arms Start, Arms(Dance), Legs Start, Legs(Dance)");
        rig.ask::<Wave>(100)
            .gives("Wave Start, Wave, Arms(Wave), Dance Stop, Legs(Dance) Stop");
    });
}

#[test]
fn lowering_a_priority_frees_a_distant_need() {
    let bind: Bind = |r| {
        needs_legs::<Stand>(r);
        needs_legs::<Kick>(r);
        r.provide(requests::<Score, Kick>).needs::<Kick>();
        leaf::<Legs>(r);
    };
    scenario(bind, |rig| {
        rig.ask::<Stand>(50).gives("Stand, Legs(Stand)");
        rig.ask::<Score>(40).gives("");
        rig.ask::<Stand>(30).gives("Score, Kick(Score), Legs(Kick)");
    });
}

#[test]
fn a_need_is_reserved_until_its_provider_has_answered() {
    let bind: Bind = |r| {
        r.provide(|s: &Script, kick: Provide<Kick>| -> Option<Pack<(Legs,)>> {
            s.note("Kick");
            kick.0
                .is_empty()
                .then(|| Pack::new().task(Legs::tagged("Kick")))
        })
        .needs::<Legs>();
        leaf::<Legs>(r);
    };
    let both = |tag| {
        move || {
            (
                Root::with(Task::new(Kick::tagged(tag)).priority(1)),
                Root::request(Legs::default()),
            )
        }
    };
    scenario(bind, |rig| rig.act(both("")).gives("Kick, Legs(Kick)"));
    scenario(bind, |rig| rig.act(both("never mind")).gives("Kick, Legs"));
}

#[test]
fn children_with_a_common_need_can_be_swapped_with_no_turn_for_a_weaker_rival() {
    let bind: Bind = |r| {
        r.provide(|s: &Script, play: Provide<Play>| -> Pack<(Walk, Kick)> {
            s.note("Play");
            match &*play.0 {
                "walk" => Pack::new().task(Walk::default()),
                _ => Pack::new().task(Kick::default()),
            }
        });
        walker(r);
        needs_legs::<Kick>(r);
        needs_legs::<Stand>(r);
    };
    scenario(bind, |rig| {
        rig.ask_tagged::<Play>("walk")
            .gives("Play, Walk, Legs(Walk)");
        rig.ask::<Stand>(-1).gives("");
        rig.ask_tagged::<Play>("kick")
            .gives("Play, Kick, Legs(Kick)");
    });
}

#[test]
fn a_need_and_its_subtasks_pass_straight_across_unless_it_is_not_requested() {
    let bind: Bind = |r| {
        needs_legs::<Walk>(r);
        needs_legs::<Kick>(r);
        r.provide(|s: &Script, _: Provide<Stand>| s.note("Stand"))
            .needs::<Legs>();
        r.provide(requests::<Legs, Knee>);
        leaf::<Knee>(r);
        stop::<Walk>(r);
        start_and_stop::<Legs>(r);
        start_and_stop::<Knee>(r);
    };
    scenario(bind, |rig| {
        rig.ask::<Walk>(2).ask::<Kick>(1).ask::<Stand>(0).events();
        rig.withdraw::<Walk>()
            .gives("Kick, Walk Stop, Legs(Kick), Knee(Legs)");
        rig.withdraw::<Kick>()
            .gives("Stand, Legs(Kick) Stop, Knee(Legs) Stop");
    });
}

#[test]
fn an_earlier_task_of_a_pack_takes_its_need_from_a_later_one() {
    let bind: Bind = |r| {
        r.provide(|_: &Script, play: Provide<Play>| -> Pack<(Walk, Legs)> {
            let pack = match &*play.0 {
                "walk" => Pack::new().with(Task::new(Walk::default()).optional()),
                _ => Pack::new(),
            };
            pack.with(Task::new(Legs::default()).optional())
        });
        walker(r);
        stop::<Legs>(r);
    };
    scenario(bind, |rig| {
        rig.ask::<Play>(0).gives("Legs");
        rig.ask_tagged::<Play>("walk").gives("Walk, Legs(Walk)");
    });
}

#[test]
fn only_the_priorities_at_the_heads_of_the_branches_count() {
    let bind: Bind = |r| {
        r.provide(|_: &Script, play: Provide<Play>| -> Pack<(Walk, Kick)> {
            let priority = play.0.parse().unwrap();
            Pack::new()
                .task(Walk::default())
                .with(Task::new(Kick::default()).priority(priority))
        });
        r.provide(|_: &Script, _: Provide<Walk>| -> Pack<(Legs,)> {
            Pack::new().with(Task::new(Legs::tagged("Walk")).priority(i32::MAX))
        });
        r.provide(|_: &Script, _: Provide<Kick>| -> Pack<(Legs,)> {
            Pack::new().with(Task::new(Legs::tagged("Kick")).priority(i32::MIN))
        });
        leaf::<Legs>(r);
    };
    let mut rig = Rig::stepped(bind);
    rig.ask_tagged::<Play>("1").gives("Legs(Kick)");
    rig.ask_tagged::<Play>("-1").gives("Legs(Walk), Legs(Walk)");
}

pub(crate) fn siblings(r: &mut Reactions<Script>) {
    r.provide(|s: &Script, _: Provide<Play>| -> Pack<(Walk, Kick)> {
        s.note("Play");
        Pack::new()
            .with(Task::new(Walk::default()).optional())
            .with(Task::new(Kick::default()).optional())
    });
    needs_legs::<Walk>(r);
    needs_legs::<Kick>(r);
}

#[test]
fn of_siblings_with_a_common_need_the_first_runs() {
    scenario(
        |r| {
            siblings(r);
            leaf::<Legs>(r);
        },
        |rig| {
            for _ in 0..2 {
                rig.ask::<Play>(0).gives("Play, Walk, Legs(Walk)");
                rig.withdraw::<Play>().gives("");
            }
        },
    );
}

#[test]
fn required_tasks_run_all_together_or_not_at_all() {
    let bind: Bind = |r| {
        r.provide(
            |_: &Script, _: Provide<Dance>| -> Pack<(Arms, Legs, Head)> {
                Pack::new()
                    .task(Arms::default())
                    .task(Legs::default())
                    .with(Task::new(Head::default()).optional())
            },
        );
        [
            leaf::<Arms>,
            leaf::<Legs>,
            leaf::<Head>,
            stop::<Arms>,
            stop::<Head>,
        ]
        .iter()
        .for_each(|bind| bind(r));
    };
    scenario(bind, |rig| {
        rig.ask::<Dance>(0).gives("Arms, Legs, Head");
        rig.act(|| Root::with(Task::new(Legs::tagged("root")).priority(1)))
            .gives("Legs(root), Arms Stop, Head Stop");
        rig.withdraw::<Legs>().gives("Arms, Legs, Head");
    });
}

#[test]
fn a_branch_does_not_take_what_a_task_required_beside_it_must_have() {
    let bind: Bind = |r| {
        r.provide(|_: &Script, _: Provide<Play>| -> Pack<(Kick, Walk)> {
            Pack::new()
                .with(Task::new(Kick::default()).priority(1))
                .task(Walk::default())
        });
        r.provide(requests::<Kick, Legs>);
        walker(r);
    };
    scenario(bind, |rig| {
        rig.ask::<Play>(0).gives("Kick, Walk, Legs(Walk)");
    });
}

#[test]
fn two_required_tasks_of_one_type_block_their_pack_and_a_cycle_of_needs_its_provider() {
    let bind: Bind = |r| {
        r.provide(|_: &Script, _: Provide<Dance>| -> Pack<(Legs,)> {
            Pack::new().task(Legs::default()).task(Legs::default())
        });
        leaf::<Legs>(r);
        r.provide(requests::<Walk, Kick>).needs::<Kick>();
        r.provide(requests::<Kick, Walk>).needs::<Walk>();
        r.provide(|s: &Script, _: Provide<Walk>| s.note("Fallback"));
    };
    scenario(bind, |rig| {
        rig.ask::<Dance>(0).gives("");
        rig.ask::<Walk>(0).gives("Fallback");
    });
}

#[test]
fn the_preferred_provider_takes_over_from_the_fallback_when_its_need_is_free() {
    let bind: Bind = |r| {
        walker(r);
        r.provide(|s: &Script, _: Provide<Walk>| s.note("Fallback"));
    };
    scenario(bind, |rig| {
        rig.ask::<Legs>(1).ask::<Walk>(0).gives("Legs, Fallback");
        rig.withdraw::<Legs>().gives("Walk, Legs(Walk)");
    });
}

/// Three roots that want Walk. Only Legs notes anything: the root that its task came from.
fn watchers(r: &mut Reactions<Script>) {
    fn root<T: Named>(_: &Script, _: Provide<T>) -> Pack<(Walk,)> {
        Pack::new().task(Walk::tagged(T::NAME))
    }
    r.provide(
        |s: &Script, lead: Provide<Lead>, reason: RunReason, _: Option<Trigger<Poke>>| {
            (reason == RunReason::NewTask).then(|| root(s, lead))
        },
    );
    r.provide(root::<Backup>).needs::<Walk>();
    r.provide(root::<Reserve>).needs::<Walk>();
    r.provide(|_: &Script, walk: Provide<Walk>| -> Pack<(Legs,)> {
        Pack::new().task(Legs::tagged(&walk.0))
    })
    .needs::<Legs>();
    leaf::<Legs>(r);
}

#[test]
fn a_waiting_task_takes_over_after_a_withdrawal_or_an_empty_pack() {
    let leavings: [fn(&mut Rig) -> &mut Rig; 2] =
        [Rig::withdraw::<Lead>, |rig| rig.emit(Poke::<0>)];
    for leave in leavings {
        scenario(watchers, |rig| {
            rig.ask::<Lead>(1).gives("Legs(Lead)");
            rig.ask::<Backup>(0).gives("");
            leave(rig).gives("Legs(Backup)");
        });
    }
}

#[test]
fn the_strongest_waiting_task_takes_over() {
    scenario(watchers, |rig| {
        rig.ask::<Lead>(2).gives("Legs(Lead)");
        rig.ask::<Reserve>(0).ask::<Backup>(1).gives("");
        rig.withdraw::<Lead>().gives("Legs(Backup)");
    });
}
