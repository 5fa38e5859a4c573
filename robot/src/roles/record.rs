//! `--record`, and what a recording says of its run.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use nuclear_ros::record::{Player, Recorder};
use nuclear_ros::{BoxError, Builder};

use super::{Options, Role, Soccer};
use crate::replay::{self, Interruption};
use crate::{Outcome, ros};

pub(super) const OF_A_MATCH: &str =
    "a match is five plants, and a recording follows one: leave out --record";

/// The options that record a run.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct RecordOptions {
    /// Record the run, for `darwin replay`, ROS's tools and Foxglove
    #[arg(id = "record", long, global = true, value_name = "FILE.mcap")]
    pub file: Option<PathBuf>,
    /// Let --record replace a file that exists
    #[arg(long, global = true, requires = "record")]
    pub replace_recording: bool,
}

/// A role that can be recorded and replayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum RecordedRole {
    Soccer,
    Goalkeeper,
    Walk,
    Teleop,
}

impl RecordedRole {
    const ALL: [(Self, &str); 4] = [
        (Self::Soccer, "soccer"),
        (Self::Goalkeeper, "goalkeeper"),
        (Self::Walk, "walk"),
        (Self::Teleop, "teleop"),
    ];

    fn of(role: &Role) -> Result<Self, &'static str> {
        match role {
            Role::Soccer(soccer) if soccer.goalkeeper => Ok(Self::Goalkeeper),
            Role::Soccer(_) => Ok(Self::Soccer),
            Role::Walk => Ok(Self::Walk),
            Role::Teleop => Ok(Self::Teleop),
            Role::Match(_) => Err(OF_A_MATCH),
            Role::Learn(_) => Err(
                "--record is for soccer, walk and teleop: learn writes its result as configuration",
            ),
            Role::Vision(_) => {
                Err("--record is for soccer, walk and teleop: vision writes --detections")
            }
        }
    }

    pub(super) fn role(self) -> Role {
        match self {
            Self::Soccer | Self::Goalkeeper => Role::Soccer(Soccer {
                goalkeeper: self == Self::Goalkeeper,
            }),
            Self::Walk => Role::Walk,
            Self::Teleop => Role::Teleop,
        }
    }
}

/// The options of a recorded run that matter to its replay.
pub(super) struct Run {
    pub(super) role: RecordedRole,
    pub(super) seed: u64,
    pub(super) fast: bool,
    pub(super) duration: Option<Duration>,
}

impl Run {
    const ROLE: &str = "darwin.role";
    const SEED: &str = "darwin.seed";
    const FAST: &str = "darwin.fast";
    const DURATION: &str = "darwin.duration_ns";

    /// `None` for a file that another program wrote.
    pub(super) fn noted_in(player: &Player) -> Result<Option<Self>, String> {
        fn note<T: FromStr>(player: &Player, key: &str) -> Result<Option<T>, String> {
            let parse = |text: &str| text.parse().or(Err(format!("its {key} is {text:.40?}")));
            player.note(key).map(parse).transpose()
        }

        let Some(name) = player.note(Self::ROLE) else {
            return Ok(None);
        };
        let role = RecordedRole::ALL.iter().find(|(_, known)| *known == name);
        Ok(Some(Self {
            role: (role.ok_or_else(|| format!("its role, {name:.40?}, is unknown here"))?).0,
            seed: note(player, Self::SEED)?.unwrap_or_default(),
            fast: note(player, Self::FAST)?.unwrap_or_default(),
            duration: note(player, Self::DURATION)?.map(Duration::from_nanos),
        }))
    }

    fn note_in(&self, mut recorder: Recorder) -> Recorder {
        if let Some(Ok(nanos)) = self.duration.map(|it| u64::try_from(it.as_nanos())) {
            recorder = recorder.note(Self::DURATION, nanos);
        }
        let role = RecordedRole::ALL
            .iter()
            .find(|(role, _)| *role == self.role);
        recorder
            .note(Self::ROLE, role.expect("all roles are listed").1)
            .note(Self::SEED, self.seed)
            .note(Self::FAST, self.fast)
    }
}

impl Options {
    /// Installs the recorder, if one was asked for.
    pub(super) fn install_recorder(
        &self,
        plant: Builder,
        role: &Role,
    ) -> Result<Builder, BoxError> {
        let Some(path) = &self.recording.file else {
            return Ok(plant);
        };
        let run = Run {
            role: RecordedRole::of(role)?,
            seed: self.seed,
            fast: self.fast,
            duration: self.duration,
        };
        let mut recorder = run.note_in(Recorder::new(path).settings());
        if self.recording.replace_recording {
            recorder = recorder.overwrite();
        } else if path.is_file() {
            let (path, advice) = (path.display(), "or add --replace-recording");
            return Err(format!("{path} exists: record to another file, {advice}").into());
        }
        let recorder = recorder.topics(ros::is_no_copy_of_frames);
        let recorder = replay::record_inputs(recorder, &self.node.frame_prefix, !self.fast);
        let plant = plant.provide(Outcome::with_recording(recorder.counters()));
        Ok(match self.fast {
            true => (plant.without_signals().install(Interruption::new()?)).install(recorder),
            false => plant.install(recorder),
        })
    }
}
