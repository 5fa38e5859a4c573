//! The word on the binding line: when it runs, and how it can be misused.

use crate::rig::{Folder, Gains, Gait};
use nuclear_ros::config::{Layers, Settings};
use nuclear_ros::{
    Binder, Builder, ConfigFile, ConfigWords, Configuration, Message, PowerPlant, Probe, Reactions,
    Reactor, Trigger,
};
use std::sync::mpsc::channel;

#[derive(Message)]
struct Event(String);

#[derive(Message)]
struct Tick;

type Bind = Box<dyn FnMut(&mut Reactions<Walk>) + Send + Sync>;

struct Walk(Bind);

impl Reactor for Walk {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        self.0(reactions);
    }
}

impl Walk {
    fn configure(&mut self, gait: Configuration<Gait>) -> Event {
        Event(format!("{} steps", gait.steps))
    }

    fn tune(&mut self, _: Configuration<Gains>) {}
}

fn plant(
    layers: Layers,
    bind: impl FnMut(&mut Reactions<Walk>) + Send + Sync + 'static,
) -> Builder {
    PowerPlant::builder()
        .provide(layers.unwatched())
        .install(Walk(Box::new(bind)))
}

fn texts(events: &Probe<Event>) -> Vec<String> {
    events.take().iter().map(|event| event.0.clone()).collect()
}

#[test]
fn values_come_before_startup_and_before_a_message_sent_while_installing() {
    let events = Probe::new();
    let builder = plant(Layers::empty(), |reactions| {
        reactions.emitter().send(Tick);
        reactions.on(|_: &Walk, _: Trigger<Tick>| Event("tick".into()));
        reactions.on(|_: &Walk| Event("startup".into())).startup();
        reactions
            .on(Walk::configure)
            .configuration("walk.yaml")
            .defaults("steps: 7");
    });
    builder.install(events.clone()).stepped().unwrap().settle();
    assert_eq!(texts(&events), ["7 steps", "startup", "tick"]);
}

#[test]
fn a_reactor_that_is_switched_off_still_gets_every_change() {
    let events = Probe::new();
    let builder = plant(Layers::empty(), |reactions| {
        reactions.on(Walk::configure).configuration("walk.yaml");
        reactions.on(|_: &Walk, _: Trigger<Tick>| Event("tick".into()));
    });
    let ticks = builder.emitter::<Tick>();
    let mut plant = builder
        .install(events.clone())
        .switched_off("Walk")
        .stepped()
        .unwrap();
    ticks.send(Tick);
    Settings::of(plant.handle())
        .set("a test", [("walk.steps", 9.into())])
        .unwrap();
    plant.settle();
    plant.handle().set_reactor_enabled("Walk", true).unwrap();
    ticks.send(Tick);
    plant.settle();
    assert_eq!(texts(&events), ["4 steps", "9 steps", "tick"]);
}

#[test]
fn a_reaction_bound_later_gets_the_current_values_and_unbinding_unlists_them() {
    let (sender, binders) = channel::<Binder<Walk>>();
    let events = Probe::new();
    let builder = plant(Layers::empty(), move |reactions| {
        reactions.will_emit::<Event>();
        sender.send(reactions.binder()).unwrap();
    });
    let mut plant = builder.install(events.clone()).stepped().unwrap();
    let (binder, settings) = (binders.recv().unwrap(), Settings::of(plant.handle()));
    settings
        .preset("a test", [("walk.steps", 2.into())])
        .unwrap();

    let handle = binder.bind(|late| late.on(Walk::configure).configuration("walk.yaml").handle());
    let refused = binder.bind(|late| drop(late.on(Walk::tune).configuration("walk.yaml")));
    assert!(
        refused
            .unwrap_err()
            .to_string()
            .contains("unknown key `steps`")
    );
    settings.set("a test", [("walk.steps", 3.into())]).unwrap();
    plant.settle();
    assert_eq!(texts(&events), ["2 steps", "3 steps"]);

    handle.unwrap().unbind();
    assert_eq!(settings.list(), []);
}

#[test]
fn a_check_of_the_whole_struct_blames_the_highest_key_that_it_names() {
    let folder = Folder::new();
    folder.write("walk.yaml", "\np: 5\n");
    folder.write("role/r/walk.yaml", "\n\nd: 6\n");
    let check = |gains: &Gains| match gains.p > gains.d {
        true => Ok(()),
        false => Err("p must be above d"),
    };
    let builder = plant(folder.layers().role("r"), move |reactions| {
        reactions
            .on(Walk::tune)
            .configuration("walk.yaml")
            .checked_by(check);
    });
    let error = folder.tidy(builder.build().unwrap_err());
    assert_eq!(
        error,
        "Walk::tune: role/r/walk.yaml line 3: p must be above d"
    );
}

impl ConfigFile for Gains {
    const FILE: &str = "gains.yaml";
    const DEFAULTS: &str = "{p: 8, d: 1}";

    fn check(&self) -> Result<(), String> {
        match self.p > self.d {
            true => Ok(()),
            false => Err("p must be above d".into()),
        }
    }
}

impl ConfigFile for Gait {
    const FILE: &str = "walk.yaml";
}

#[test]
fn a_struct_brings_its_own_file_defaults_and_check() {
    let folder = Folder::new();
    folder.write("gains.yaml", "d: 2");
    let builder = plant(folder.layers(), |reactions| {
        reactions.on(Walk::tune).configuration_of::<Gains>();
        reactions.on(Walk::configure).configuration_of::<Gait>();
    });
    let plant = builder.stepped().unwrap();
    let settings = Settings::of(plant.handle());
    let values = ["gains.p", "gains.d", "walk.steps"].map(|key| settings.get(key).unwrap().value);
    assert_eq!(values, [8.0.into(), 2.0.into(), 4.into()]);
    let refusal = settings.set("a test", [("gains.d", 9.into())]).unwrap_err();
    assert_eq!(refusal.to_string(), "a test: p must be above d");

    assert_eq!(Gains::compiled_in(), Gains { p: 8.0, d: 1.0 });
    assert_eq!(Gait::compiled_in(), Gait::default());
}

#[test]
fn each_misuse_fails_the_build_with_advice() {
    type Misuse = fn(&mut Reactions<Walk>);
    let misuses: [(Misuse, &str); 7] = [
        (|to| _ = to.on(Walk::tune).startup(), "it names no file"),
        (
            |to| _ = to.on(|_: &Walk| ()).configuration("a.yaml"),
            "needs a `Configuration<T>`",
        ),
        (
            |to| {
                to.on(Walk::tune)
                    .configuration("a.yaml")
                    .configuration("b.yaml");
            },
            "one configuration file",
        ),
        (
            |to| _ = to.on(Walk::tune).configuration("../a.yaml"),
            "inside the configuration folders",
        ),
        (
            |to| {
                to.on(Walk::tune)
                    .configuration("a.yaml")
                    .defaults("p: 1\nd: x");
            },
            "compiled-in a.yaml line 2: d must",
        ),
        (
            |to| {
                to.on(Walk::tune)
                    .configuration("a.yaml")
                    .checked_by(|_: &u8| Err(""));
            },
            "must take the `T`",
        ),
        (
            |to| {
                to.on(Walk::configure).configuration("a.yaml");
                to.on(Walk::configure).configuration("a/gains.yaml");
            },
            "could have the same names",
        ),
    ];
    for (misuse, advice) in misuses {
        let error = plant(Layers::empty(), misuse)
            .build()
            .unwrap_err()
            .to_string();
        assert!(error.contains(advice), "{error}");
    }
}
