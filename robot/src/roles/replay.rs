//! `darwin replay`: a role's modules on a recording.

use std::path::PathBuf;
use std::time::Duration;

use nuclear_ros::record::Player;
use nuclear_ros::{BoxError, Builder};

use super::record::{RecordedRole, Run};
use super::{Options, Platform, Role};
use crate::game::Referee;
use crate::replay::{self, Progress};

/// The options of `darwin replay`.
#[derive(Clone, Debug, clap::Args)]
pub struct Replay {
    /// What --record wrote, or any MCAP file of rosbag2, whose topics then command the simulated robot
    #[arg(value_name = "FILE.mcap")]
    pub(crate) file: PathBuf,
    /// Play at this many times real time [default: as fast as the machine allows]
    #[arg(long, value_name = "FACTOR", value_parser = factor, allow_negative_numbers = true)]
    pub(crate) rate: Option<f64>,
    /// Start this far into the recording, with modules that know nothing of what came before
    #[arg(long, value_name = "SECONDS", value_parser = offset, allow_negative_numbers = true)]
    start: Option<Duration>,
    /// End this far into the recording
    #[arg(long, value_name = "SECONDS", value_parser = offset, allow_negative_numbers = true)]
    end: Option<Duration>,
    /// Whose modules to run [default: the recorded role, or teleop for a bag]
    #[arg(long, value_name = "NAME")]
    role: Option<RecordedRole>,
}

impl Replay {
    /// The plant of the recorded role, on the virtual clock, with nothing running yet.
    pub fn plant(&self, options: &Options) -> Result<Builder, BoxError> {
        if options.recording.file.is_some() {
            return Err("a replay cannot be recorded: leave out --record".into());
        } else if options.layers.platform == Platform::Hardware {
            return Err("a replay drives no real robot: leave out --platform".into());
        }
        let start = self.start.unwrap_or_default();
        let ends = [
            self.end,
            options.duration.map(|it| start.saturating_add(it)),
        ];
        let end = ends.into_iter().flatten().min().unwrap_or(Duration::MAX);
        let mut player = Player::open(&self.file)?.start(start).end(end);
        if let Some(rate) = self.rate {
            player = player.rate(rate);
        }
        let progress = Progress::between(start, end.min(player.duration()));
        let run = Run::noted_in(&player)
            .map_err(|cause| format!("cannot play {}: {cause}", self.file.display()))?;

        let mut options = options.clone();
        (options.fast, options.duration) = (true, None);
        let role = self.role.or(run.as_ref().map(|run| run.role));
        let role = role.unwrap_or(RecordedRole::Teleop).role();
        let plant = match run {
            Some(run) => on_recording(&run, start, &role, player, options)?,
            None => role.install(options.empty_plant(role.name()).install(player), &options)?,
        };
        Ok(plant.install(progress))
    }
}

fn on_recording(
    run: &Run,
    start: Duration,
    role: &Role,
    player: Player,
    mut options: Options,
) -> Result<Builder, BoxError> {
    (options.is_replay, options.seed) = (true, run.seed);
    // The recording has the settings of its run, which this machine's must not change.
    options.layers.of_this_machine = false;
    // The same time limit stops the plant between the same two tasks.
    options.duration = run.duration.filter(|_| run.fast && start.is_zero());
    let plant = options.empty_plant(role.name());
    let plant = role.install(plant.install(replay::play_inputs(player)), &options)?;
    Ok(match role {
        // What the team decided is among the inputs.
        Role::Soccer(_) if !run.fast => plant.install(Referee::default()).switched_off("TeamPlay"),
        _ => plant,
    })
}

fn factor(text: &str) -> Result<f64, &'static str> {
    let factor = text.parse().ok();
    (factor.filter(|it: &f64| *it > 0.0 && it.is_finite()))
        .ok_or("expected a positive number, such as 0.5 for half speed")
}

fn offset(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok();
    (seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()))
        .ok_or("expected zero or more seconds, such as 2.5")
}
