//! What SIGINT and SIGTERM do to a process. Each test runs itself again, as that process.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use nuclear_ros_core::{PlantHandle, PowerPlant, Reactions, Reactor};
use signal_hook::consts::{SIGINT, SIGTERM};

const IN_CHILD: &str = "NUCLEAR_ROS_SIGNALS_CHILD";

/// Runs `body` in a process of its own. Gives what it noted, and the signal that ended it, if any.
fn in_a_process(body: fn()) -> (Vec<String>, Option<i32>) {
    if env::var_os(IN_CHILD).is_some() {
        body();
        std::process::exit(0);
    }
    let output = Command::new(env::current_exe().unwrap())
        .args([thread::current().name().unwrap(), "--exact", "--nocapture"])
        .env(IN_CHILD, "")
        .output()
        .unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), None | Some(0)), "{notes}");
    let notes = notes.lines().map(str::to_owned).collect();
    (notes, output.status.signal())
}

fn raise(signal: i32) {
    signal_hook::low_level::raise(signal).unwrap();
}

struct Script {
    at_startup: fn(PlantHandle),
    at_shutdown: fn(),
}

impl Reactor for Script {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::start).startup();
        reactions.on(Self::stop).shutdown();
    }
}

impl Script {
    fn start(&self, plant: PlantHandle) {
        (self.at_startup)(plant);
    }

    fn stop(&self) {
        (self.at_shutdown)();
        eprintln!("shut down");
    }
}

fn run(at_startup: fn(PlantHandle), at_shutdown: fn()) {
    let script = Script {
        at_startup,
        at_shutdown,
    };
    PowerPlant::builder().install(script).run().unwrap();
}

#[test]
fn a_signal_while_the_plant_is_being_built_shuts_it_down_in_good_order() {
    struct Interrupted;

    impl Reactor for Interrupted {
        fn install(&mut self, reactions: &mut Reactions<Self>) {
            raise(SIGTERM);
            reactions.on(|_: &Self| eprintln!("shut down")).shutdown();
        }
    }

    let (notes, death) = in_a_process(|| PowerPlant::builder().install(Interrupted).run().unwrap());
    assert_eq!(notes, ["shut down"]);
    assert_eq!(death, None);
}

#[test]
fn a_second_signal_lets_the_shutdown_finish() {
    let (notes, death) = in_a_process(|| run(|_| raise(SIGINT), || raise(SIGINT)));
    assert_eq!(notes, ["shut down"]);
    assert_eq!(death, None);
}

#[test]
fn a_third_signal_ends_a_shutdown_that_is_stuck() {
    let (notes, death) = in_a_process(|| {
        let stuck = || {
            // Two of a kind could be merged into one.
            raise(SIGINT);
            raise(SIGTERM);
            thread::sleep(Duration::from_secs(60));
        };
        run(|_| raise(SIGINT), stuck);
    });
    assert!(notes.is_empty() && death.is_some(), "{notes:?} {death:?}");
}

#[test]
fn the_repeat_of_a_signal_is_harmless_even_after_the_plant_has_ended() {
    let (notes, death) = in_a_process(|| {
        run(|_| raise(SIGINT), || ());
        raise(SIGINT);
        eprintln!("outlived the second");
        raise(SIGTERM);
    });
    assert_eq!(notes, ["shut down", "outlived the second"]);
    assert_eq!(death, Some(SIGTERM));
}

#[test]
fn a_later_plant_hears_signals_afresh() {
    let (notes, death) = in_a_process(|| {
        run(|_| raise(SIGTERM), || ());
        run(|_| raise(SIGINT), || raise(SIGINT));
    });
    assert_eq!(notes, ["shut down", "shut down"]);
    assert_eq!(death, None);
}

#[test]
fn after_a_plant_that_stopped_itself_the_first_signal_ends_the_process() {
    let (notes, death) = in_a_process(|| {
        run(|plant| plant.shutdown(), || ());
        raise(SIGTERM);
    });
    assert_eq!(notes, ["shut down"]);
    assert_eq!(death, Some(SIGTERM));
}
