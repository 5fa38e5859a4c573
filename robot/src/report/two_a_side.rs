//! How a match went: the score, and each player's figures.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use darwin_simulator::Score;
use nuclear_ros::{Reactions, Reactor, Trigger, With};
use serde::Serialize;

use super::accuracy::Accuracy;
use super::digest::Digest;
use super::file::{ReportError, ReportFile};
use super::journey::{Journey, counted};
use crate::localisation::RobotPose;
use crate::platform::{ServoGoals, SimulatorTruth, Team};

/// The file's contents.
#[derive(Default, Serialize)]
struct Figures {
    simulated_s: f64,
    score: BTreeMap<&'static str, u32>,
    players: BTreeMap<String, PlayerFigures>,
}

#[derive(Serialize)]
struct PlayerFigures {
    path_m: f32,
    falls: u32,
    localisation_error_m: Option<f32>,
    heading_error_deg: Option<f32>,
    digest: String,
}

/// What the reactors of several plants fill in.
#[derive(Clone, Default)]
struct Sheet(Arc<Mutex<Figures>>);

impl Sheet {
    fn figures(&self) -> MutexGuard<'_, Figures> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Gathers a match's figures from its plants.
#[derive(Default)]
pub struct MatchReport {
    sheet: Sheet,
    file: Option<ReportFile>,
}

impl MatchReport {
    /// Also writes a file. It is opened now, and what it holds is replaced only by [`finish`](Self::finish).
    pub fn written_to(mut self, path: &Path) -> Result<Self, ReportError> {
        self.file = Some(ReportFile::open(path)?);
        Ok(self)
    }

    /// The reactor for the field's plant, which keeps and logs the score.
    pub fn scoreboard(&self) -> impl Reactor {
        Scoreboard {
            sheet: self.sheet.clone(),
            score: Score::default(),
            simulated: Duration::ZERO,
        }
    }

    /// The reactor for a player's plant.
    pub fn of_player(&self, name: &str) -> impl Reactor {
        PlayerReport {
            sheet: self.sheet.clone(),
            name: name.to_owned(),
            journey: None,
            accuracy: Accuracy::default(),
            digest: Digest::default(),
        }
    }

    /// Writes the file, once the plants have stopped.
    pub fn finish(self) -> Result<(), ReportError> {
        (self.file).map_or(Ok(()), |file| file.replace(&*self.sheet.figures()))
    }
}

struct Scoreboard {
    sheet: Sheet,
    /// As the blue team counts it.
    score: Score,
    simulated: Duration,
}

impl Reactor for Scoreboard {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::follow);
        reactions.on(Self::sum_up).shutdown();
    }
}

impl Scoreboard {
    fn follow(&mut self, truth: Trigger<SimulatorTruth>) {
        self.simulated = truth.simulated;
        if std::mem::replace(&mut self.score, truth.truth.score) != self.score {
            self.announce("a goal");
        }
    }

    fn sum_up(&self) {
        self.announce("the end");
        let mut figures = self.sheet.figures();
        figures.simulated_s = self.simulated.as_secs_f64();
        figures.score = self.goals().into();
    }

    fn announce(&self, news: &str) {
        let ([(blue, ours), (red, theirs)], seconds) = (self.goals(), self.simulated.as_secs());
        tracing::info!("{seconds:4} s  {news}: {blue} {ours}, {red} {theirs}");
    }

    fn goals(&self) -> [(&'static str, u32); 2] {
        [
            (Team::Blue.name(), self.score.goals),
            (Team::Red.name(), self.score.own_goals),
        ]
    }
}

struct PlayerReport {
    sheet: Sheet,
    name: String,
    journey: Option<Journey>,
    accuracy: Accuracy,
    digest: Digest,
}

impl Reactor for PlayerReport {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::follow);
        reactions.on(Self::digest);
        reactions.on(Self::sum_up).shutdown();
    }
}

impl PlayerReport {
    fn follow(&mut self, truth: Trigger<SimulatorTruth>, belief: Option<With<RobotPose>>) {
        if let Some(belief) = belief {
            self.accuracy.add(&belief, &truth.truth.torso);
        }
        (self.journey.get_or_insert_with(|| Journey::new(&truth))).extend(&truth);
    }

    fn digest(&mut self, goals: Trigger<ServoGoals>) {
        self.digest.add(&goals);
    }

    fn sum_up(&self) {
        let Some(journey) = &self.journey else {
            return;
        };
        let (name, path_m, falls) = (&self.name, journey.path(), journey.latest.truth.falls);
        let accuracy = self.accuracy.summary().map(|text| format!(", and {text}"));
        let (tally, accuracy) = (counted(falls, "fall"), accuracy.unwrap_or_default());
        tracing::info!("{name} walked {path_m:.2} m with {tally}{accuracy}");
        let figures = PlayerFigures {
            path_m,
            falls,
            localisation_error_m: self.accuracy.metres(),
            heading_error_deg: self.accuracy.degrees(),
            digest: self.digest.to_string(),
        };
        self.sheet.figures().players.insert(name.clone(), figures);
    }
}
