//! Where the simulated robot has been.

use std::time::Duration;

use darwin_simulator::Score;
use nalgebra::Vector2;

use crate::platform::SimulatorTruth;

/// The path is measured in chords of this many metres, so that swaying does not add to it.
const CHORD: f32 = 0.25;

pub(super) struct Journey {
    start: Vector2<f32>,
    /// The end of the last whole chord, and the length of the path up to there.
    waypoint: (Vector2<f32>, f32),
    /// The time and the place of the last line in the log.
    mentioned: (Duration, Vector2<f32>),
    announced: Score,
    pub(super) latest: SimulatorTruth,
}

impl Journey {
    pub(super) fn new(first: &SimulatorTruth) -> Self {
        let start = first.truth.torso.position();
        Self {
            start,
            waypoint: (start, 0.0),
            mentioned: (first.simulated, start),
            announced: first.truth.score,
            latest: first.clone(),
        }
    }

    pub(super) fn extend(&mut self, to: &SimulatorTruth) {
        self.latest.clone_from(to);
        if (self.position() - self.waypoint.0).norm() >= CHORD {
            self.waypoint = (self.position(), self.path());
        }
    }

    /// In a straight line from the start.
    pub(super) fn distance(&self) -> f32 {
        (self.position() - self.start).norm()
    }

    pub(super) fn path(&self) -> f32 {
        self.waypoint.1 + (self.position() - self.waypoint.0).norm()
    }

    /// A line for the log, at each goal and once in each `period`.
    pub(super) fn news(&mut self, period: Duration) -> Option<String> {
        let (now, (then, from)) = (self.latest.simulated, self.mentioned);
        let score = self.latest.truth.score;
        let before = std::mem::replace(&mut self.announced, score);
        if score != before {
            let cry = match score.goals > before.goals {
                true => "GOAL!",
                false => "an own goal!",
            };
            return Some(format!(
                "{:4} s  {cry} So far {}",
                now.as_secs(),
                self.tally()
            ));
        }
        if now.as_secs() / period.as_secs() <= then.as_secs() / period.as_secs() {
            return None;
        }
        self.mentioned = (now, self.position());
        let speed = (self.position() - from).norm() / (now - then).as_secs_f32();
        let state = match self.latest.truth.is_fallen {
            true => "on the floor".to_owned(),
            false => format!("{speed:.2} m/s"),
        };
        let (seconds, distance, tally) = (now.as_secs(), self.distance(), self.tally());
        Some(format!(
            "{seconds:4} s  {distance:5.2} m from the start, {state}, {tally}"
        ))
    }

    pub(super) fn summary(&self) -> String {
        format!(
            "walked {:.2} m in {:.1} s, and ended {:.2} m from the start, with {}",
            self.path(),
            self.latest.simulated.as_secs_f32(),
            self.distance(),
            self.tally(),
        )
    }

    fn tally(&self) -> String {
        let truth = &self.latest.truth;
        let goals = [
            (truth.score.goals, "goal"),
            (truth.score.own_goals, "own goal"),
        ];
        let scored = goals.into_iter().filter(|&(count, _)| count > 0);
        let counts = [(truth.falls, "fall")].into_iter().chain(scored);
        let words = counts.map(|(count, thing)| counted(count, thing));
        words.collect::<Vec<_>>().join(", ")
    }

    fn position(&self) -> Vector2<f32> {
        self.latest.truth.torso.position()
    }
}

pub(super) fn counted(count: u32, thing: &str) -> String {
    match count {
        0 => format!("no {thing}s"),
        1 => format!("1 {thing}"),
        _ => format!("{count} {thing}s"),
    }
}
