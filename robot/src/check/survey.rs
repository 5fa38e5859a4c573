//! The tests of a robot at rest.

use darwin_body::{GRAVITY, Joint, Joints, Side};
use darwin_bus::{board, foot};
use nalgebra::Vector3;

use super::{Findings, Verdict};
use crate::platform::{Readings, Thresholds};
use crate::sensing::LARGEST_BIAS;

const CYCLES: usize = 100;
/// A sound line loses the odd reply, and a loose cable many.
const LEAST_ANSWERS: usize = 95;
/// The share by which the accelerometer may be off 1 g.
const GRAVITY_TOLERANCE: f32 = 0.2;

#[derive(Debug, Default)]
pub(super) struct Survey(Vec<Readings>);

impl Survey {
    /// Returns whether it has seen enough.
    pub(super) fn add(&mut self, readings: &Readings) -> bool {
        self.0.push(readings.clone());
        self.0.len() >= CYCLES
    }

    /// Where each joint was last seen, if it answers well enough to be moved.
    pub(super) fn angles(&self) -> Joints<Option<f32>> {
        Joints::from_fn(|joint| {
            let seen = || self.each(|readings| readings.joints[joint]);
            Some(
                seen()
                    .last()
                    .filter(|_| seen().count() >= LEAST_ANSWERS)?
                    .angle,
            )
        })
    }

    pub(super) fn judge(&self, thresholds: &Thresholds, findings: &mut Findings) {
        self.judge_answers(findings);
        self.judge_imu(findings);
        if let Some(volts) = self.each(|it| it.battery).reduce(f32::min) {
            let detail = format!("{volts:.1} V; low is under {} V", thresholds.low_battery);
            let verdict = Verdict::passed_if(volts >= thresholds.low_battery);
            findings.add("charge", "battery", verdict, detail);
        }
        for joint in Joint::ALL {
            if let Some(reading) = self.each(|it| it.joints[joint]).last() {
                let verdict = Verdict::passed_if(reading.temperature < thresholds.hot);
                let detail = format!("{} °C; hot is {} °C", reading.temperature, thresholds.hot);
                findings.add("heat", joint, verdict, detail);
            }
        }
    }

    fn judge_answers(&self, findings: &mut Findings) {
        let mut judge = |part: &str, id: u8, answers: usize| {
            if answers == 0 && foot::IDS.contains(&id) {
                let detail = format!("id {id} is optional, and not fitted or dead");
                return findings.add("answers", part, Verdict::Skipped, detail);
            }
            let detail = format!("id {id}, {answers} of {} reads", self.0.len());
            findings.add(
                "answers",
                part,
                Verdict::passed_if(answers >= LEAST_ANSWERS),
                detail,
            );
        };
        judge("CM-730", board::ID, self.each(|it| it.imu).count());
        for joint in Joint::ALL {
            judge(
                joint.name(),
                joint.id(),
                self.each(|it| it.joints[joint]).count(),
            );
        }
        for (side, name) in Side::BOTH.into_iter().zip(["left_foot", "right_foot"]) {
            let answers = self.each(|it| it.feet[side as usize]).count();
            judge(name, foot::IDS[side as usize], answers);
        }
    }

    fn judge_imu(&self, findings: &mut Findings) {
        let count = self.each(|it| it.imu).count().max(1) as f32;
        let force: Vector3<f32> = self.each(|it| Some(it.imu?.specific_force)).sum();
        let rate: Vector3<f32> = self.each(|it| Some(it.imu?.angular_rate)).sum();

        let g = force.norm() / count / GRAVITY;
        let tilt = force.angle(&Vector3::z()).to_degrees();
        let verdict = Verdict::passed_if((g - 1.0).abs() <= GRAVITY_TOLERANCE);
        let detail = format!("{g:.2} g, {tilt:.0}° from upright");
        findings.add("gravity", "accelerometer", verdict, detail);

        let bias = rate.norm() / count;
        let detail = format!("{:.1}°/s at rest", bias.to_degrees());
        findings.add(
            "bias",
            "gyro",
            Verdict::passed_if(bias <= LARGEST_BIAS),
            detail,
        );
    }

    fn each<T>(&self, pick: impl Fn(&Readings) -> Option<T>) -> impl Iterator<Item = T> {
        self.0.iter().filter_map(pick)
    }
}
