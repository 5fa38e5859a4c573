//! The soccer robot on one core, in real time, with a recording in place of the simulator.
//!
//! docs/benchmarks.md has the cases and the method.

mod meter;
mod recorder;
mod recording;
mod replay;

use std::error::Error;
use std::process::Command;
use std::{env, fs};

use darwin::platform::Line;
use darwin::roles::{Options, Soccer};
use darwin::safety;
use nuclear_ros::PowerPlant;
use nuclear_ros::bridge::Transport;
use nuclear_ros::config::Layers;
use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};
use stopwatch::Request;

use self::meter::Cycle;
use self::recording::Recording;
use self::replay::{Load, Replay};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// One sample, from its cycles.
type Figure = fn(&[Cycle]) -> Option<f64>;

/// Names the folder that a copy of this program is to record into. That keeps the simulator out of
/// the memory that is measured.
const RECORD_INTO: &str = "DARWIN_BENCH_RECORD_INTO";

fn main() -> Result<()> {
    let request = Request::from_args()?;
    let steps = usize::try_from(request.plan.steps)?;
    let (load, figure): (_, Figure) = match (&*request.case, &*request.variant) {
        ("robot_reaction", "one_core") => (Load::Saturated, meter::reaction_nanoseconds),
        ("robot_missed_cycles", "one_core") => (Load::Saturated, meter::missed),
        ("robot_cpu", "one_core") => (Load::Usual, meter::core_percent),
        ("robot_memory", "one_core") => (Load::Usual, |_| peak_megabytes()),
        _ => return Err(request.unknown()),
    };
    if let Some(folder) = env::var_os(RECORD_INTO) {
        let cycles = (request.plan.warm_up + request.plan.samples) * steps;
        return recorder::record(folder.as_ref(), cycles);
    }

    let folder = tempfile::tempdir()?;
    let mut recorder = Command::new(env::current_exe()?);
    let recorder = recorder.args(env::args_os().skip(1));
    if !recorder.env(RECORD_INTO, folder.path()).status()?.success() {
        return Err("the game could not be recorded".into());
    }
    let cycles = play(Recording::open(folder.path())?, load)?;

    // From the end, where the robot walks. All before is the warm-up.
    let samples = cycles.rchunks_exact(steps).filter_map(figure);
    stopwatch::report(samples.take(request.plan.samples));
    Ok(())
}

fn play(recording: Recording, load: Load) -> Result<Vec<Cycle>> {
    let mut core = CpuSet::new();
    core.set(sched_getcpu());
    sched_setaffinity(None, &core)?;

    let mut options = Options::default();
    options.node.transport = Transport::default();
    let replay = Replay::new(recording, load);
    let plant = PowerPlant::builder().provide(Layers::empty());
    let plant = safety::install(safety::in_real_time(plant), Line::over(replay.port()));
    let plant = Soccer::default().install_above_platform(plant, &options);
    let plant = plant.map_err(|error| error.to_string())?;
    plant.install(replay.clone()).stop_on_failure().run()?;
    replay.finish()
}

fn peak_megabytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: f64 = line.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}
