//! From a script to each cycle's goals.

use std::f32::consts::PI;

use darwin_body::{Joint, Joints};
use nuclear_ros::Time;

use super::{Keyframe, Script};
use crate::platform::Goal;

/// Plays a [`Script`] once, from the pose that the robot is in, and then holds the last pose.
///
/// Each move starts and ends at rest, along half a cosine.
#[derive(Clone, Debug)]
pub struct Player {
    script: Script,
    started: Time,
    /// How many of the script's frames have begun.
    begun: usize,
    current: Move,
}

/// The way to one keyframe. Its times are seconds since the start of the script.
#[derive(Clone, Debug)]
struct Move {
    from: Joints<f32>,
    to: Joints<f32>,
    stiffness: Joints<f32>,
    begins: f32,
    arrives: f32,
    ends: f32,
}

impl Player {
    /// Starts at `now`, from the `measured` angles and with a stiffness of 1.
    pub fn new(script: Script, now: Time, measured: &Joints<f32>) -> Self {
        let current = Move {
            from: *measured,
            to: *measured,
            stiffness: Joints([1.0; 20]),
            begins: 0.0,
            arrives: 0.0,
            ends: 0.0,
        };
        Self {
            script,
            started: now,
            begun: 0,
            current,
        }
    }

    /// The goals for `now`. A joint whose motor is off goes on from its `measured` angle.
    pub fn goals(&mut self, now: Time, measured: &Joints<f32>) -> Joints<Goal> {
        let elapsed = self.elapsed(now);
        while elapsed >= self.current.ends
            && let Some(frame) = self.script.frames().get(self.begun)
        {
            self.current = self.current.then(frame, measured);
            self.begun += 1;
        }
        self.current.goals(elapsed)
    }

    /// Whether the last frame has begun, and its pause is over by `now`.
    pub fn is_finished(&self, now: Time) -> bool {
        self.begun == self.script.frames().len() && self.elapsed(now) >= self.current.ends
    }

    fn elapsed(&self, now: Time) -> f32 {
        (now - self.started).as_secs_f32()
    }
}

impl Move {
    fn then(&self, frame: &Keyframe, measured: &Joints<f32>) -> Self {
        let from = Joints::from_fn(|joint| match self.stiffness[joint] > 0.0 {
            true => self.to[joint],
            false => measured[joint],
        });
        let to = Joints::from_fn(|joint| frame.angles[joint].unwrap_or(from[joint]));
        let distances = Joint::ALL.map(|joint| (to[joint] - from[joint]).abs());
        let arrives = self.ends + frame.seconds_for(distances.into_iter().fold(0.0, f32::max));
        Self {
            from,
            to,
            stiffness: Joints::from_fn(|joint| {
                frame.stiffness[joint].unwrap_or(self.stiffness[joint])
            }),
            begins: self.ends,
            arrives,
            ends: arrives + frame.pause,
        }
    }

    fn goals(&self, elapsed: f32) -> Joints<Goal> {
        let left = match elapsed < self.arrives {
            true => 0.5 + 0.5 * (PI * (elapsed - self.begins) / (self.arrives - self.begins)).cos(),
            false => 0.0,
        };
        Joints::from_fn(|joint| match self.stiffness[joint] {
            0.0 => Goal::Relax,
            stiffness => Goal::Reach {
                angle: self.to[joint] + left * (self.from[joint] - self.to[joint]),
                stiffness,
            },
        })
    }
}
