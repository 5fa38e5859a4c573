//! Switching whole reactors off and on.

use crate::harness::*;
use nuclear_ros::{DropReason, PowerPlant, Trigger};

fn walkers() -> Rig {
    Rig::build(|builder, events| {
        let walker = |name: &'static str| {
            events.script(move |r| {
                r.on(move |s: &Script, _: Trigger<Go>| s.note(name));
                r.on(move |s: &Script, _: Trigger<Count>| s.note("disabled"))
                    .disabled();
                r.on(move |s: &Script| s.note(format!("{name} ends")))
                    .shutdown();
            })
        };
        builder
            .install(walker("old"))
            .install(walker("new"))
            .switched_off("Script#2")
    })
}

#[test]
fn one_reactor_can_replace_another() {
    let mut rig = walkers();
    rig.go.send(Go);
    assert_eq!(rig.settle(), ["old"]);
    assert_eq!(rig.drops(3), [(DropReason::Disabled, 1)]);

    let plant = rig.plant.handle().clone();
    plant.set_reactor_enabled("Script", false).unwrap();
    plant.set_reactor_enabled("Script#2", true).unwrap();
    rig.go.send(Go);
    rig.count.send(Count(0));
    plant.shutdown();
    assert_eq!(rig.settle(), ["new", "old ends", "new ends"]);
}

#[test]
fn an_unknown_name_is_answered_with_the_known_ones() {
    let error = walkers()
        .plant
        .handle()
        .set_reactor_enabled("Walk", false)
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "no reactor is called Walk; the plant has Script, Script#2"
    );
    let error = PowerPlant::builder()
        .switched_off("Walk")
        .build()
        .unwrap_err();
    assert!(error.to_string().contains("no reactor is called Walk"));
}

#[test]
fn a_reactor_that_is_off_does_not_delay_the_shutdown() {
    let mut rig = Rig::build(|builder, events| {
        builder
            .install(events.script(|r| r.delay_shutdown(ms(1000))))
            .switched_off("Script")
    });
    rig.plant.handle().shutdown();
    rig.settle();
    assert!(rig.plant.is_stopped());
}

#[test]
fn a_reaction_that_also_runs_at_startup_and_shutdown_goes_off_with_its_reactor() {
    let mut rig = Rig::build(|builder, events| {
        let walker = events.script(|r| {
            r.on(|s: &Script| s.note("step"))
                .every(ms(10))
                .startup()
                .shutdown();
        });
        builder.install(walker).switched_off("Script")
    });
    assert_eq!(rig.settle(), ["step"]);
    assert_eq!(rig.advance(ms(30)), NOTHING);
    assert_eq!(rig.drops(0), [(DropReason::Disabled, 3)]);
    rig.plant.handle().shutdown();
    assert_eq!(rig.settle(), ["step"]);
}
