//! How a run went: in the log, and as a JSON file.

use std::path::Path;
use std::time::Duration;

use nuclear_ros::{PlantHandle, Reactions, Reactor, Trigger, With};
use serde::Serialize;

use super::accuracy::Accuracy;
use super::digest::Digest;
use super::file::{ReportError, ReportFile};
use super::journey::Journey;
use crate::Outcome;
use crate::localisation::RobotPose;
use crate::platform::{ServoGoals, SimulatorTruth};

/// The share of a run that may go unsimulated without a warning.
const NEGLIGIBLE: f32 = 0.01;

/// The file's contents. Only a simulator knows more than the digest.
#[derive(Serialize)]
struct Figures {
    simulated_s: Option<f64>,
    distance_m: Option<f32>,
    path_m: Option<f32>,
    falls: Option<u32>,
    goals: Option<u32>,
    own_goals: Option<u32>,
    localisation_error_m: Option<f32>,
    heading_error_deg: Option<f32>,
    digest: String,
}

/// Logs the simulated robot's progress, and sums the run up at shutdown.
pub struct RunReport {
    is_simulated: bool,
    is_replayed: bool,
    file: Option<ReportFile>,
    digest: Digest,
    journey: Option<Journey>,
    accuracy: Accuracy,
}

impl Reactor for RunReport {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        if self.is_simulated {
            reactions.on(Self::follow);
        }
        if self.file.is_some() || self.is_replayed {
            reactions.on(Self::digest);
        }
        reactions.on(Self::sum_up).shutdown();
    }
}

impl RunReport {
    /// For a plant with a [`Simulator`](crate::platform::Simulator).
    pub fn of_simulation() -> Self {
        Self {
            is_simulated: true,
            ..Self::of_commands()
        }
    }

    /// For a replay, whose only result is the digest. That is logged too.
    pub(crate) fn of_replay() -> Self {
        Self {
            is_replayed: true,
            ..Self::of_commands()
        }
    }

    /// For a real robot, where only the servos' commands are known.
    pub fn of_commands() -> Self {
        Self {
            is_simulated: false,
            is_replayed: false,
            file: None,
            digest: Digest::default(),
            journey: None,
            accuracy: Accuracy::default(),
        }
    }

    /// Also writes a file. It is opened now, and what it holds is replaced only when the run ends.
    pub fn written_to(mut self, path: &Path) -> Result<Self, ReportError> {
        self.file = Some(ReportFile::open(path)?);
        Ok(self)
    }

    fn follow(&mut self, truth: Trigger<SimulatorTruth>, belief: Option<With<RobotPose>>) {
        // A player tells its own story, which frequent lines would bury.
        let period = Duration::from_secs(if belief.is_some() { 60 } else { 3 });
        if let Some(belief) = belief {
            self.accuracy.add(&belief, &truth.truth.torso);
        }
        let journey = self.journey.get_or_insert_with(|| Journey::new(&truth));
        journey.extend(&truth);
        if let Some(news) = journey.news(period) {
            tracing::info!("{news}");
        }
    }

    fn digest(&mut self, goals: Trigger<ServoGoals>) {
        self.digest.add(&goals);
    }

    fn sum_up(&self, plant: PlantHandle) {
        if self.is_replayed {
            tracing::info!("the digest of the servos' commands is {}", self.digest);
        }
        if let Some(journey) = &self.journey {
            tracing::info!("{}", journey.summary());
            if let Some(summary) = self.accuracy.summary() {
                tracing::info!("{summary}");
            }
            let (simulated, skipped) = (journey.latest.simulated, journey.latest.skipped);
            if skipped > simulated.mul_f32(NEGLIGIBLE) {
                tracing::warn!(
                    "this machine fell behind, so {:.1} s were not simulated: use --fast or a release build",
                    skipped.as_secs_f32()
                );
            }
        }
        if let Some(file) = &self.file
            && let Err(error) = file.replace(&self.figures())
        {
            Outcome::fail(&plant, error);
        }
    }

    fn figures(&self) -> Figures {
        let journey = self.journey.as_ref();
        let truth = journey.map(|journey| &journey.latest.truth);
        Figures {
            simulated_s: journey.map(|journey| journey.latest.simulated.as_secs_f64()),
            distance_m: journey.map(Journey::distance),
            path_m: journey.map(Journey::path),
            falls: truth.map(|truth| truth.falls),
            goals: truth.map(|truth| truth.score.goals),
            own_goals: truth.map(|truth| truth.score.own_goals),
            localisation_error_m: self.accuracy.metres(),
            heading_error_deg: self.accuracy.degrees(),
            digest: self.digest.to_string(),
        }
    }
}
