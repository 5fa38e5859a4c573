//! The graph, the figures, the tree, the log and the panels.

use std::time::Duration;

use nuclear_ros::director::{Pack, Provide, Providers, Root};
use nuclear_ros::inspector::Panel;
use nuclear_ros::observe::Logger;
use nuclear_ros::{Message, PowerPlant, Reactions, Reactor, Trigger, With};
use serde_json::{Value, json};

use crate::rig::{Rig, find, items, on_any_port};

#[derive(Debug, Message)]
struct Tick(u32);

#[derive(Debug, Message)]
struct Calibration(u32);

#[derive(Message)]
struct Absent;

#[derive(Default)]
struct Counter(u32);

impl Reactor for Counter {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::tick).every(Duration::from_millis(10));
        reactions.on(|_: &Self| Calibration(7)).startup();
        reactions.will_emit::<Absent>();
        reactions.on(Self::starve);
    }
}

impl Counter {
    fn tick(&mut self) -> Tick {
        self.0 += 1;
        Tick(self.0)
    }

    fn starve(&self, _: Trigger<Tick>, _: With<Calibration>, _: With<Absent>) {}
}

fn counting() -> nuclear_ros::Builder {
    PowerPlant::builder().install(Counter::default())
}

#[test]
fn rates_are_on_the_plants_clock_and_drops_have_their_reason() {
    let mut rig = Rig::new(counting());
    rig.plant.advance(Duration::from_secs(1));
    let tick = rig.id_of("Tick");
    rig.plant.advance(Duration::from_millis(500));

    let statistics = rig.json("/api/statistics");
    assert_eq!(
        find(items(&statistics["messages"]), "id", tick)["rate"],
        100.0
    );
    let reaction = |name| find(items(&statistics["reactions"]), "name", name);
    let (ticker, starved) = (reaction("Counter::tick"), reaction("Counter::starve"));
    assert_eq!(
        (&ticker["rate"], &starved["rate"]),
        (&json!(100.0), &json!(0.0))
    );
    assert!(ticker["running"]["p99"].as_f64().unwrap() > 0.0);
    assert_eq!(starved["running"], Value::Null);
    assert_eq!(
        starved["drops"],
        json!([{ "reason": "no Absent", "count": 150, "troubling": true }])
    );
}

#[test]
fn a_reactor_that_is_installed_later_joins_the_graph() {
    let mut rig = Rig::new(PowerPlant::builder());
    let before = rig.json("/api/status")["revision"].clone();
    assert_eq!(rig.json("/api/status")["revision"], before);

    rig.plant.handle().install(Counter::default()).unwrap();
    assert_ne!(rig.json("/api/status")["revision"], before);
    let path = format!("/api/messages/{}", rig.id_of("Tick"));
    rig.plant.advance(Duration::from_millis(30));
    assert_eq!(rig.json(&path)["newest"]["value"]["text"], "Tick(3)");
}

#[test]
fn a_tree_that_settled_before_anyone_looked_is_shown_with_why_a_task_waits() {
    struct Walk;
    struct Kick;
    struct Legs;
    struct Player;
    impl Reactor for Player {
        fn install(&mut self, reactions: &mut Reactions<Self>) {
            let both = |_: &Self| (Root::request(Walk), Root::request(Kick));
            reactions.on(both).startup();
            let legs = || Pack::<(Legs,)>::new().task(Legs);
            (reactions.provide(move |_: &Self, _: Provide<Walk>| legs())).needs::<Legs>();
            (reactions.provide(move |_: &Self, _: Provide<Kick>| legs())).needs::<Legs>();
            reactions.provide(|_: &Self, _: Provide<Legs>| ());
        }
    }
    let roots = Rig::new(PowerPlant::builder().install(Player)).json("/api/director");
    assert_eq!(
        find(items(&roots), "task", "Walk")["subtasks"][0]["task"],
        "Legs"
    );
    let kick = find(items(&roots), "task", "Kick");
    assert_eq!(kick["waiting"], "Kick needs Legs, which is in use by Walk");
}

#[test]
fn the_end_of_the_log_is_kept_from_before_anyone_looked() {
    assert_eq!(
        Rig::new(PowerPlant::builder()).json("/api/log"),
        Value::Null
    );
    let logger = Logger::new();
    logger.set_console(false);
    logger.during(|| {
        let rig = Rig::new(PowerPlant::builder());
        (2..=600).for_each(|number| tracing::warn!("line {number}"));
        let lines = rig.json("/api/log");
        assert_eq!(
            (items(&lines).len(), &lines[0]["message"]),
            (500, &json!("line 101"))
        );
        let last = rig.json("/api/log?after=599");
        assert_eq!((items(&last).len(), &last[0]["level"]), (1, &json!("warn")));
    });
}

#[test]
fn a_panel_has_its_files_and_its_feeds_read_the_plants_messages() {
    let panel = Panel::new("Ticks", "the script")
        .file("look.css", "the style")
        .json("calibration", |it| Some(it.newest::<Calibration>()?.0))
        .json("recent", |it| {
            Vec::from_iter(it.recent::<Tick>().map(|tick| tick.0))
        })
        .bytes("now", |it| it.now().to_string().into_bytes())
        .json("buggy", |_| -> u8 { panic!("a feed with a bug") })
        .needs::<Tick>();
    let unsuited = Panel::new("Other", "").needs::<nuclear_ros::Failure>();
    let mut rig = Rig::with(counting(), on_any_port().panel(unsuited).panel(panel));

    let panels = json!([{ "id": 1, "title": "Ticks", "styles": ["look.css"] }]);
    assert_eq!(rig.json("/api/graph")["panels"], panels);
    assert_eq!(rig.get("/panels/1/panel.js").body, "the script");
    assert!(rig.get("/panels/1/look.css").head.contains("text/css"));

    rig.plant.advance(Duration::from_millis(100));
    assert_eq!(rig.json("/api/panels/1/recent"), json!([10, 9, 8, 7]));
    assert_eq!(rig.get("/api/panels/1/now").body, "0.100000000");
    // It was emitted before the watch began, and kept as a co-message.
    assert_eq!(rig.json("/api/panels/1/calibration"), 7);
    assert_eq!(
        rig.get("/api/panels/1/buggy").body,
        "The feed buggy panicked."
    );
}
