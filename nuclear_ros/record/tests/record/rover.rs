//! A small robot for other tests to record and replay.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use nuclear_ros::record::{self, PlaybackEnded, Player, Recorder, Track};
use nuclear_ros::{
    Builder, Clock, Message, PowerPlant, Priority, Probe, Reactions, Reactor, Source, Time, Trigger,
};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

pub(crate) const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

#[derive(Clone, Copy, Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(codec = record::msgpack())]
pub(crate) struct Range {
    pub(crate) millimetres: u32,
}

/// Measures 0 at the start, and then one more every 10 ms.
#[derive(Default)]
pub(crate) struct Sonar(u32);

impl Reactor for Sonar {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let measure = reactions.on(Self::measure).startup().every(ms(10));
        measure.priority(Priority::High);
    }
}

impl Sonar {
    pub(crate) fn track() -> Track<Range> {
        Track::new().priority(Priority::High)
    }

    fn measure(&mut self) -> Range {
        self.0 += 1;
        let millimetres = self.0 - 1;
        Range { millimetres }
    }
}

/// A range, with when and from where it came.
#[derive(Clone, Copy, Debug, PartialEq, Message)]
pub(crate) struct Heard(pub(crate) u32, pub(crate) Time, pub(crate) Source);

pub(crate) struct Listener;

impl Reactor for Listener {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(
            |_: &Self, range: Trigger<Range>, now: Time, source: Source| {
                Heard(range.millimetres, now, source)
            },
        );
    }
}

/// A path in a folder that goes with it.
pub(crate) fn new_path() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.mcap");
    (folder, path)
}

pub(crate) fn virtual_plant() -> Builder {
    (PowerPlant::builder().without_signals()).clock(Clock::simulated())
}

pub(crate) fn run_for(duration: Duration, builder: Builder) {
    let mut plant = builder.stepped().unwrap();
    plant.advance(duration);
    plant.shutdown().unwrap();
}

pub(crate) fn record_sonar(path: &Path, duration: Duration) {
    let recorder = Recorder::new(path).message::<Range>();
    let plant = virtual_plant().install(recorder);
    run_for(duration, plant.install(Sonar::default()));
}

/// Runs a plant with a player to its end.
pub(crate) fn play<T: Message + Clone>(builder: Builder) -> (Vec<T>, Arc<PlaybackEnded>) {
    let (probe, ended) = (Probe::<T>::new(), Probe::<PlaybackEnded>::new());
    let builder = builder.install(probe.clone()).install(ended.clone());
    builder.run().unwrap();
    (taken(&probe), ended.take().remove(0))
}

pub(crate) fn taken<T: Message + Clone>(probe: &Probe<T>) -> Vec<T> {
    probe.take().iter().map(|it| T::clone(it)).collect()
}

pub(crate) fn ranges(player: Player) -> (Vec<u32>, Arc<PlaybackEnded>) {
    let (ranges, ended) = play::<Range>(virtual_plant().install(player.message::<Range>()));
    (ranges.iter().map(|it| it.millimetres).collect(), ended)
}

const CHILD: &str = "NUCLEAR_ROS_TEST_CHILD";

/// Runs the calling test again, in a process of its own, after the shell's `setup`.
pub(crate) fn child(setup: &str, path: &Path) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{setup}\nexec \"$@\""), "sh"]);
    command.arg(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]);
    command.env(CHILD, path).stdout(std::process::Stdio::null());
    command
}

/// In such a process, the path that it was given.
pub(crate) fn path_as_child() -> Option<PathBuf> {
    std::env::var_os(CHILD).map(PathBuf::from)
}
