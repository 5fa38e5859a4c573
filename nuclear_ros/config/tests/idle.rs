//! The watching thread sleeps, and ends with its plant. Alone in its process, so that it is the only one.

use nuclear_ros::config::Layers;
use nuclear_ros::{ConfigWords, Configuration, PowerPlant, Reactions, Reactor};
use std::collections::BTreeMap;
use std::fs;
use std::thread::sleep;
use std::time::Duration;

struct Idle;

impl Reactor for Idle {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let ignore = |_: &Self, _: Configuration<BTreeMap<String, u8>>| ();
        reactions.on(ignore).configuration("idle.yaml");
    }
}

/// How often the watching thread has gone to sleep, if there is one.
fn naps() -> Option<String> {
    let threads = fs::read_dir("/proc/self/task").unwrap().flatten();
    let mut statuses = threads.flat_map(|thread| fs::read_to_string(thread.path().join("status")));
    let status = statuses.find(|status| status.starts_with("Name:\tconfiguration\n"))?;
    let count = status
        .lines()
        .find(|line| line.starts_with("voluntary_ctxt_switches"));
    Some(count.unwrap().to_owned())
}

#[test]
fn nothing_wakes_the_watcher_but_its_own_folders() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("config");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("idle.yaml"), "a: 1").unwrap();
    let builder = PowerPlant::builder().provide(Layers::empty().folder(&folder).role("absent"));
    let plant = builder.install(Idle).stepped().unwrap();

    // The first rounds may still see it start.
    let slept_through_a_round = (0..10).any(|round| {
        let before = naps();
        fs::write(home.path().join(format!("{round}.log")), "busy").unwrap();
        fs::read(folder.join("idle.yaml")).unwrap();
        sleep(Duration::from_millis(1100));
        before.is_some() && naps() == before
    });
    assert!(slept_through_a_round);

    drop(plant);
    let has_ended = |_| {
        sleep(Duration::from_millis(10));
        naps().is_none()
    };
    assert!((0..500).any(has_ended));
}
