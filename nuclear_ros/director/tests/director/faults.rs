//! Providers that fail, and plants that are wrongly put together.

use crate::harness::*;
use nuclear_ros::director::{Is, Pack, Provide, Providers, Root, RunReason, Start, Stop, Uses};
use nuclear_ros::{Failure, PowerPlant, Reactions, Trigger};

fn fragile_kick(r: &mut Reactions<Script>) {
    r.provide(
        |s: &Script, play: Provide<Play>, reason: RunReason, kick: Uses<Kick>| -> Pack<(Kick,)> {
            s.note(format!("Play {reason:?} {:?}", kick.state()));
            Pack::new().task(Kick::tagged(&play.0))
        },
    );
    r.provide(|_: &Script, kick: Provide<Kick>| {
        assert!(kick.0 != "panic", "stubbed a toe");
        let pack: Pack<(Legs,)> = Pack::new().task(Legs::tagged("Kick"));
        (
            pack,
            if kick.0 == "error" {
                Err("no ball")
            } else {
                Ok(())
            },
        )
    })
    .needs::<Legs>()
    .and()
    .named("kick");
    r.provide(requests::<Stand, Legs>);
    leaf::<Legs>(r);
    stop::<Kick>(r);
    r.on(|s: &Script, failure: Trigger<Failure>| s.note(&*failure));
}

#[test]
fn a_failed_provider_submits_nothing_frees_its_resources_and_tells_its_parent() {
    for (tag, failure) in [
        ("panic", "panicked: stubbed a toe"),
        ("error", "failed: no ball"),
    ] {
        scenario(fragile_kick, |rig| {
            rig.ask::<Play>(0)
                .ask::<Stand>(-1)
                .gives("Play NewTask NoTask, Legs(Kick), Stand");
            rig.ask_tagged::<Play>(tag).gives(&format!(
                "Play NewTask Running, Script::kick {failure}, Legs(Stand), Kick({tag}) Stop, Play SubtaskFailed Failed"
            ));
            rig.ask::<Play>(0).gives("Play NewTask Failed, Legs(Kick)");
        });
    }
}

#[test]
fn a_start_that_fails_fails_the_task() {
    let bind: Bind = |r| {
        r.on(|_: &Script, _: Start<Walk>| Err::<(), _>("no calibration"));
        r.provide(requests::<Walk, Legs>);
        stop::<Walk>(r);
        leaf::<Legs>(r);
    };
    scenario(bind, |rig| rig.ask::<Walk>(0).gives("Walk, Walk Stop"));
}

#[test]
fn a_task_that_takes_over_from_a_failed_start_has_a_start_of_its_own() {
    let bind: Bind = |r| {
        r.on(|s: &Script, legs: Start<Legs>| {
            s.note(format!("{} Start", *legs));
            if legs.0.is_empty() {
                Err("no goal")
            } else {
                Ok(())
            }
        });
        r.provide(|_: &Script, _: Provide<Legs>| ())
            .when(Is::Equal, Stance::Steady);
        r.provide(requests::<Walk, Legs>);
        stop::<Legs>(r);
    };
    scenario(bind, |rig| {
        rig.ask::<Legs>(1).ask::<Walk>(0).gives("Walk");
        rig.emit(Stance::Steady)
            .gives("Legs Start, Legs Stop, Legs(Walk) Start");
    });
}

#[test]
fn a_root_request_outlives_the_failure_of_the_one_that_it_replaced() {
    scenario(fragile_kick, |rig| {
        let request = |tag| Root::request(Kick::tagged(tag));
        let events = rig
            .act(move || (request("error"), request("fine")))
            .events();
        assert!(events.contains(&"Legs(Kick)".to_owned()), "{events:?}");
    });
}

#[test]
fn a_root_request_from_inside_a_provider_is_not_its_subtask() {
    let bind: Bind = |r| {
        r.provide(|_: &Script, _: Provide<Play>| Root::request(Wave::default()));
        leaf::<Wave>(r);
        stop::<Wave>(r);
    };
    scenario(bind, |rig| {
        rig.ask::<Play>(0).withdraw::<Play>().gives("Wave");
    });
}

#[test]
fn mistakes_fail_the_build_and_say_why() {
    let cases: [(Bind, &str); 6] = [
        (
            |r| _ = r.provide(requests::<Walk, Legs>),
            "Script::requests: nothing provides the task Legs: install a reactor that takes `Provide<Legs>`",
        ),
        (
            |r| _ = r.provide(finishes::<Walk>).needs::<Arms>(),
            "nothing provides the task Arms",
        ),
        (
            |r| _ = r.on(|_: &Script| Root::request(Dive::default())).startup(),
            "nothing provides the task Dive",
        ),
        (
            |r| _ = r.on(|_: &Script, _: Stop<Arms>| -> Pack { Pack::new() }),
            "only a reaction that takes `Provide` can return a `Pack`",
        ),
        (
            |r| _ = r.on(|_: &Script, _: Start<Arms>, _: Stop<Arms>| ()),
            "takes only one",
        ),
        (
            |r| _ = r.on(|_: &Script, _: Start<Arms>, _: Trigger<Failure>| ()),
            "only the Director triggers",
        ),
    ];
    for (bind, expected) in cases {
        let error = PowerPlant::builder()
            .install(Script::new(bind))
            .build()
            .unwrap_err()
            .to_string();
        assert!(error.contains(expected), "{error}");
    }
}
