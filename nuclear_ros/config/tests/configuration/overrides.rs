//! Setting values by name, and hearing of changes.

use crate::rig::{Folder, Gains, Gait, recorder, start};
use nuclear_ros::config::{Layers, Settings, Value};
use nuclear_ros::{PowerPlant, Reactions, Reactor};
use std::sync::mpsc::channel;

#[test]
fn several_values_arrive_as_one_change_and_hide_the_file_until_unset() {
    let folder = Folder::new();
    let mut rig = start(folder.layers().unwatched());
    let values = [("walk.steps", 9.into()), ("walk.gains.p", 3.into())];
    rig.settings.set("a test", values).unwrap();
    let gains = Gains { p: 3.0, d: 0.5 };
    assert_eq!(
        rig.delivered(),
        [Gait {
            steps: 9,
            gains,
            ..Gait::default()
        }]
    );

    folder.write("walk.yaml", "steps: 5");
    rig.settings.reload().unwrap();
    assert_eq!(rig.delivered(), []);
    assert!(rig.settings.get("walk.steps").unwrap().origin.is_override());
    rig.settings.unset(["walk.steps"]).unwrap();
    assert_eq!(rig.delivered()[0].steps, 5);
}

#[test]
fn a_refusal_in_one_file_changes_no_file() {
    let (walk, walks) = recorder::<Gait>("walk.yaml");
    let (run, _) = recorder::<Gait>("gaits/run.yaml");
    let builder = PowerPlant::builder().provide(Layers::empty());
    let mut plant = builder.install(walk).install(run).stepped().unwrap();
    let settings = Settings::of(plant.handle());
    let before = settings.list();
    let too_deep = "walk".to_owned() + &".a".repeat(100_000);
    let refusals = [
        ("gaits.run.period", "period must be positive, found 0.0"),
        (
            "gaits.run.stpes",
            "unknown key `stpes`; the nearest known one is `steps`",
        ),
        (
            "wlak.steps",
            "unknown setting `wlak.steps`; the nearest known one is `walk.steps`",
        ),
        ("walk.period.x", "period must be a number, found a map"),
        (&too_deep, "values are nested more than 32 deep"),
    ];
    for (name, cause) in refusals {
        let error = settings.set("a test", [("walk.steps", 9.into()), (name, 0.into())]);
        assert_eq!(error.unwrap_err().to_string(), format!("a test: {cause}"));
    }
    plant.settle();
    assert_eq!(settings.list(), before);
    assert_eq!(walks.try_iter().count(), 1);
}

struct Parameters(Vec<(&'static str, Value)>);

impl Reactor for Parameters {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let settings = Settings::of(reactions.plant());
        settings.preset("the launch file", self.0.clone()).unwrap();
    }
}

#[test]
fn a_reactor_installed_later_can_preset_values_that_no_file_has() {
    let build = |d: Value| {
        let (walk, walks) = recorder::<Gains>("walk.yaml");
        let values = vec![
            ("walk.p", 1.into()),
            ("walk.d", d),
            ("use_sim_time", true.into()),
        ];
        let builder = PowerPlant::builder().provide(Layers::empty()).install(walk);
        let plant = builder.install(Parameters(values)).stepped();
        plant
            .map(|mut plant| plant.settle())
            .map(|_| Vec::from_iter(walks.try_iter()))
    };
    assert_eq!(build(2.into()).unwrap(), [Gains { p: 1.0, d: 2.0 }]);
    let error = build("x".into()).unwrap_err().to_string();
    assert!(
        error.ends_with("the launch file: d must be a number, found \"x\""),
        "{error}"
    );
}

#[test]
fn a_listener_hears_just_what_changed_in_order_and_may_set_values_itself() {
    let folder = Folder::new();
    let rig = start(folder.layers().unwatched());
    let (sender, heard) = channel();
    let settings = rig.settings.clone();
    rig.settings.on_change(move |changed, _| {
        settings
            .set("the listener", [("walk.balance", true.into())])
            .unwrap();
        let names = changed.iter().map(|setting| setting.name.clone());
        sender.send(Vec::from_iter(names)).unwrap();
    });
    folder.write("walk.yaml", "steps: 5\nperiod: 0.6");
    rig.settings.reload().unwrap();
    drop(rig);
    // This ends only if the plant has dropped the listener.
    assert_eq!(Vec::from_iter(heard), [["walk.steps"], ["walk.balance"]]);
}

#[test]
fn the_last_of_many_changes_to_a_busy_reactor_arrives() {
    let mut rig = start(Layers::empty());
    for steps in 0..=200 {
        rig.settings
            .set("a test", [("walk.steps", steps.into())])
            .unwrap();
    }
    assert_eq!(rig.delivered().last().unwrap().steps, 200);
}

#[test]
fn every_listed_value_can_be_printed_parsed_and_set_again() {
    let folder = Folder::new();
    folder.write(
        "walk.yaml",
        "name: \"\\t'#: \\\\\"\noffsets: [1e-9, -.inf]\nperiod: 0.1",
    );
    let rig = start(folder.layers().unwatched());
    let listed = rig.settings.list().into_iter();
    let values = listed.map(|each| (each.name, each.value.to_string().parse().unwrap()));
    let mut other = start(Layers::empty());
    other.settings.set("a dump", values).unwrap();
    assert_eq!(other.delivered(), [rig.first]);
}
