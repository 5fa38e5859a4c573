//! The steps: where the feet are at each moment, whatever the legs must do to put them there.
//!
//! The gait follows a clock and has no model of the robot's dynamics, like the maker's. The feet
//! always move as opposites about the middle of the stance, so one [`Spread`] places both.

use std::f32::consts::{PI, TAU};

use darwin_body::Side;
use nalgebra::Vector3;

use super::Velocity;
use super::settings::WalkSettings;

/// How far the left foot is from its place in the stance: ahead, to the left, and turned left.
/// The right foot is as far the other way.
pub(super) type Spread = Vector3<f32>;

/// One moment of the gait, as a change to the stance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Footwork {
    pub(super) spread: Spread,
    /// How far the torso is ahead, to the left and up.
    pub(super) sway: Vector3<f32>,
    /// The foot that is in the air.
    pub(super) swinging: Side,
    /// How high that is, from 0 on the ground to 1 in mid-step.
    pub(super) lift: f32,
}

impl Footwork {
    pub(super) const STANCE: Self = Self {
        spread: Spread::new(0.0, 0.0, 0.0),
        sway: Vector3::new(0.0, 0.0, 0.0),
        swinging: Side::Left,
        lift: 0.0,
    };
}

/// How far the walk has got.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Gait {
    #[default]
    Standing,
    Stepping(Step),
    /// The feet are back in the stance, and the torso still rocks.
    Settling {
        seconds_left: f32,
    },
}

impl Gait {
    /// Moves on by `seconds`. A new velocity takes effect with the next step.
    pub(super) fn advance(&mut self, seconds: f32, wanted: Velocity, settings: &WalkSettings) {
        let wanted = settings.top_speed.confine(wanted);
        match self {
            Self::Stepping(step) => {
                step.phase += seconds / settings.step_time;
                if step.phase >= 1.0 {
                    *self = match wanted == Velocity::ZERO && step.ends_at_rest() {
                        true => Self::Settling {
                            seconds_left: settings.settling_time,
                        },
                        false => Self::Stepping(step.next(wanted, settings)),
                    };
                }
            }
            Self::Settling { seconds_left } if *seconds_left > seconds => *seconds_left -= seconds,
            _ if wanted == Velocity::ZERO => *self = Self::Standing,
            _ => *self = Self::Stepping(Step::first(wanted)),
        }
    }

    pub(super) fn footwork(&self, settings: &WalkSettings) -> Footwork {
        match self {
            Self::Stepping(step) => step.footwork(settings),
            Self::Standing | Self::Settling { .. } => Footwork::STANCE,
        }
    }
}

/// One foot's swing, from the middle of one double support to that of the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    foot: Side,
    velocity: Velocity,
    from: Spread,
    to: Spread,
    /// From 0 to 1.
    phase: f32,
}

impl Step {
    /// A step on the spot, which starts the sway. It leaves the next to the foot that leads.
    fn first(wanted: Velocity) -> Self {
        let goes_left = wanted.left > 0.0 || (wanted.left == 0.0 && wanted.turn > 0.0);
        Self {
            foot: if goes_left { Side::Right } else { Side::Left },
            velocity: Velocity::ZERO,
            from: Spread::zeros(),
            to: Spread::zeros(),
            phase: 0.0,
        }
    }

    fn next(&self, wanted: Velocity, settings: &WalkSettings) -> Self {
        let time = settings.step_time;
        let velocity = settings.acceleration.approach(self.velocity, wanted, time);
        let foot = self.foot.other();
        // A foot only steps and turns outwards, and the other then closes up, so they never touch.
        let outwards = |speed: f32| (foot.sign() * speed).max(0.0) * time;
        let ahead = foot.sign() * velocity.forward * time / 2.0;
        Self {
            foot,
            velocity,
            from: self.to,
            to: Spread::new(ahead, outwards(velocity.left), outwards(velocity.turn)),
            phase: self.phase.fract(),
        }
    }

    fn ends_at_rest(&self) -> bool {
        self.velocity == Velocity::ZERO
    }

    fn footwork(&self, settings: &WalkSettings) -> Footwork {
        let in_air = 1.0 - settings.double_support;
        let swing = ((self.phase - 0.5) / in_air + 0.5).clamp(0.0, 1.0);
        let length = self.foot.sign() * (self.to.x - self.from.x);
        let over_support = (PI * self.phase).sin();
        let sway = &settings.sway;
        Footwork {
            spread: self.from.lerp(&self.to, (1.0 - (PI * swing).cos()) / 2.0),
            sway: Vector3::new(
                sway.forward * length * (TAU * self.phase).sin(),
                sway.sideways * -self.foot.sign() * over_support,
                sway.up * over_support.powi(2),
            ),
            swinging: self.foot,
            lift: (PI * swing).sin().powi(2),
        }
    }
}

#[cfg(test)]
mod tests {
    use nuclear_ros::ConfigFile;

    use super::*;

    const TICK: f32 = 0.008;

    fn any_velocity(random: &mut fastrand::Rng) -> Velocity {
        let mut part = |most: f32| f32::from(random.i8(-1..=1)) * random.f32() * most;
        Velocity {
            forward: part(0.5),
            left: part(0.1),
            turn: part(2.0),
        }
    }

    #[test]
    fn under_any_commands_the_feet_never_leap_cross_or_go_out_of_reach() {
        let (settings, poser) = (
            WalkSettings::compiled_in(),
            super::super::pose::Poser::default(),
        );
        let mut random = fastrand::Rng::with_seed(1);
        let (mut gait, mut before) = (Gait::Standing, Footwork::STANCE);
        for _ in 0..100 {
            let wanted = any_velocity(&mut random);
            for _ in 0..random.u32(1..400) {
                gait.advance(TICK, wanted, &settings);
                let now = gait.footwork(&settings);
                let moved = now.spread - before.spread;
                assert!(moved.xy().norm() < 0.005 && moved.z.abs() < 0.02, "{moved}");
                assert!((now.sway - before.sway).norm() < 0.004);
                assert!(now.spread.y >= 0.0 && now.spread.z >= 0.0);
                poser.goals(&now, Default::default(), &settings).unwrap();
                before = now;
            }
        }
    }

    #[test]
    fn from_any_velocity_it_stands_in_time_for_a_shutdown() {
        let settings = WalkSettings::compiled_in();
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..100 {
            let (mut gait, wanted) = (Gait::Standing, any_velocity(&mut random));
            for _ in 0..random.u32(300..400) {
                gait.advance(TICK, wanted, &settings);
            }
            for _ in 0..(1.3 / TICK) as u32 {
                gait.advance(TICK, Velocity::ZERO, &settings);
            }
            assert!(matches!(gait, Gait::Standing), "{gait:?} after {wanted:?}");
        }
    }
}
