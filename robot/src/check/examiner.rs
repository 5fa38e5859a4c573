//! Takes the robot through the check.

use std::sync::mpsc;

use darwin_body::{Joint, Joints};
use darwin_bus::Link;
use nuclear_ros::{
    ConfigWords, Configuration, PlantHandle, Priority, Reactions, Reactor, Stopping, Trigger, With,
};

use super::joint_trial::JointTrial;
use super::survey::Survey;
use super::{Findings, Verdict};
use crate::platform::{BusSettings, Drive, Goal, Health, POOL, Park, Readings, Resume, ServoGoals};

/// The cycles that the bus gets to start and the robot to sit: ten seconds.
const TIME_TO_SIT: u32 = 1250;
/// The cycles that a robot gets to come to rest, relaxed or holding.
const TIME_TO_SETTLE: u32 = 100;

/// Runs the check on a plant that has a platform and no motion, and then stops the plant.
pub struct Examiner {
    settings: Option<Configuration<BusSettings>>,
    stage: Stage,
    /// The cycles spent in this stage.
    cycles: u32,
    /// The pose that is held. A joint that has failed is relaxed.
    pose: Joints<Option<f32>>,
    findings: Findings,
    results: mpsc::Sender<Findings>,
}

enum Stage {
    Sitting,
    Resting,
    Surveying(Survey),
    Holding,
    Moving(JointTrial),
    Done,
}

impl Reactor for Examiner {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<BusSettings>();
        reactions.on(|_: &Self| Park).startup();
        // On the bus's thread it sees each cycle before the next, however busy the machine is.
        reactions
            .on(Self::examine)
            .pool(POOL)
            .priority(Priority::High);
        reactions.on(Self::stop).pool(POOL);
    }
}

impl Examiner {
    /// With where its findings arrive when the plant begins to stop.
    pub fn new() -> (Self, mpsc::Receiver<Findings>) {
        let (results, receiver) = mpsc::channel();
        let examiner = Self {
            settings: None,
            stage: Stage::Sitting,
            cycles: 0,
            pose: Joints::default(),
            findings: Findings::default(),
            results,
        };
        (examiner, receiver)
    }

    fn configure(&mut self, settings: Configuration<BusSettings>) {
        self.settings = Some(settings);
    }

    fn examine(
        &mut self,
        readings: Trigger<Readings>,
        drive: With<Drive>,
        health: Option<With<Health>>,
        plant: PlantHandle,
    ) -> (Option<Resume>, ServoGoals) {
        self.cycles += 1;
        let mut goals =
            Joints::from_fn(|joint| Some(self.pose[joint].map_or(Goal::Relax, Goal::at)));
        let settled = self.cycles > TIME_TO_SETTLE;
        let mut resume = None;
        match &mut self.stage {
            Stage::Sitting if *drive == Drive::Parked => self.enter(Stage::Resting),
            Stage::Sitting if self.cycles > TIME_TO_SIT => {
                let link = health.map_or(Link::Starting, |health| health.link.clone());
                self.give_up(format!("the servo bus is {link}"));
            }
            Stage::Resting if settled => self.enter(Stage::Surveying(Survey::default())),
            Stage::Surveying(survey) => {
                if let (true, Some(settings)) = (survey.add(&readings), &self.settings) {
                    survey.judge(&settings.thresholds, &mut self.findings);
                    self.pose = survey.angles();
                    self.enter(Stage::Holding);
                    resume = Some(Resume);
                }
            }
            Stage::Holding if settled => self.move_first_of(&Joint::ALL),
            Stage::Moving(_) if *drive != Drive::Active => self.give_up("the robot was parked"),
            Stage::Moving(trial) => {
                let joint = trial.joint;
                goals[joint] = trial.step(readings.joints[joint].map(|it| it.angle));
                if goals[joint].is_none() {
                    let (verdict, detail) = trial.verdict();
                    self.pose[joint].take_if(|_| verdict == Verdict::Failed);
                    self.findings.add("moves", joint, verdict, detail);
                    self.move_first_of(&Joint::ALL[joint as usize + 1..]);
                }
            }
            Stage::Done => plant.shutdown(),
            Stage::Sitting | Stage::Resting | Stage::Holding => {}
        }
        (resume, ServoGoals(goals))
    }

    fn stop(&mut self, _: Trigger<Stopping>) {
        if !matches!(self.stage, Stage::Done) {
            self.give_up("it was interrupted");
        }
        // Nobody need be listening.
        let _ = self.results.send(std::mem::take(&mut self.findings));
    }

    fn move_first_of(&mut self, joints: &[Joint]) {
        for &joint in joints {
            if let Some(angle) = self.pose[joint] {
                return self.enter(Stage::Moving(JointTrial::new(joint, angle)));
            }
            (self.findings).add("moves", joint, Verdict::Skipped, "it does not answer");
        }
        self.enter(Stage::Done);
    }

    fn give_up(&mut self, reason: impl Into<String>) {
        self.findings.give_up(reason);
        self.enter(Stage::Done);
    }

    fn enter(&mut self, stage: Stage) {
        (self.stage, self.cycles) = (stage, 0);
    }
}
