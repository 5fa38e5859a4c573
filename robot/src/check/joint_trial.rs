//! One joint's small movement, there and back.

use darwin_body::{Body, Joint};

use super::Verdict;
use crate::platform::Goal;

/// Small enough not to tip a robot that sits.
const RANGE: f32 = 6f32.to_radians();
/// A joint that bears the body's weight falls short of its goal.
const LEAST_TRAVEL: f32 = 0.4 * RANGE;
/// A joint that gets this far the wrong way is stopped at once.
const MOST_WRONG_WAY: f32 = 2f32.to_radians();
/// So that it is this joint that moves, and the others that give.
const STIFFNESS: f32 = 3.0;

// When each stage ends, in cycles.
const SETTLED: u16 = 15;
const SENT_OUT: u16 = SETTLED + 25;
const ARRIVED: u16 = SENT_OUT + 20;
const SENT_BACK: u16 = ARRIVED + 25;

#[derive(Debug)]
pub(super) struct JointTrial {
    pub(super) joint: Joint,
    home: f32,
    /// The sign of the way to the middle of its range.
    direction: f32,
    cycles: u16,
    /// Its reading before it moved.
    start: f32,
    /// How far it has gone in the direction.
    travel: f32,
}

impl JointTrial {
    pub(super) fn new(joint: Joint, angle: f32) -> Self {
        let hinge = &Body::darwin().hinges[joint];
        Self {
            joint,
            home: hinge.clamp(angle),
            direction: (hinge.limits.start().midpoint(*hinge.limits.end()) - angle).signum(),
            cycles: 0,
            start: angle,
            travel: 0.0,
        }
    }

    /// Takes in a cycle's angle. Gives the next goal, or `None` once there is a verdict.
    pub(super) fn step(&mut self, angle: Option<f32>) -> Option<Goal> {
        self.cycles += 1;
        match angle {
            Some(angle) if self.cycles <= SETTLED => self.start = angle,
            Some(angle) if self.cycles <= ARRIVED => {
                self.travel = self.direction * (angle - self.start);
            }
            _ => {}
        }
        let ramp = |from: u16, to: u16| {
            f32::from(self.cycles.clamp(from, to) - from) / f32::from(to - from)
        };
        let share = ramp(SETTLED, SENT_OUT) - ramp(ARRIVED, SENT_BACK);
        (self.cycles <= SENT_BACK && self.travel > -MOST_WRONG_WAY).then_some(Goal::Reach {
            angle: self.home + self.direction * RANGE * share,
            stiffness: STIFFNESS,
        })
    }

    pub(super) fn verdict(&self) -> (Verdict, String) {
        let fault = match self.travel {
            travel if travel <= -MOST_WRONG_WAY => ": it turns the wrong way",
            travel if travel < LEAST_TRAVEL => ": it is stuck, blocked or weak",
            _ => "",
        };
        let (travel, range) = (self.travel.to_degrees(), RANGE.to_degrees());
        let detail = format!("{travel:.1}° of {range:.0}°{fault}");
        (Verdict::passed_if(fault.is_empty()), detail)
    }
}
