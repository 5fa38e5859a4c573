//! The walk and its planners, on the simulated robot.

use darwin::motion::planning::{StraightWalker, Teleop, VelocityCommand};
use darwin::motion::skill::Velocity;
use darwin::motion::{self, Stability};
use darwin::sensing::Sensing;
use darwin_simulator::{Posture, Truth};
use nalgebra::Vector3;
use nuclear_ros::{Emit, Probe};

use crate::rig::{Plan, Rig};
use crate::seeds::seeds;

fn robot(seed: u64) -> Plan {
    let plan = Rig::plan(Posture::Standing).seed(seed).with_safety();
    plan.install(Sensing::default()).with(motion::install)
}

struct Driven {
    rig: Rig,
    commands: Emit<VelocityCommand>,
    stability: Probe<Stability>,
}

impl Driven {
    /// Standing, and far from the goals.
    fn new(seed: u64) -> Self {
        let stability = Probe::new();
        let plan = robot(seed).set("simulator.start.y", "-100");
        let plan = plan.install(Teleop::default()).install(stability.clone());
        let commands = plan.builder().emitter();
        let mut rig = plan.start();
        rig.advance(2.0);
        Self {
            rig,
            commands,
            stability,
        }
    }

    /// Repeats a command at 5 Hz, and gives the robot's mean velocity meanwhile.
    fn drive(&mut self, [forward, left, turn]: [f32; 3], seconds: f32) -> Vector3<f32> {
        let mut velocities = Vec::new();
        for _ in 0..(seconds * 5.0) as u32 {
            self.commands.send(VelocityCommand(Velocity {
                forward,
                left,
                turn,
            }));
            self.rig
                .watch(0.2, |truth| velocities.push(velocity(truth)));
        }
        velocities.iter().sum::<Vector3<f32>>() / velocities.len() as f32
    }

    /// The last change since this was last asked.
    fn new_stability(&self) -> Option<Stability> {
        self.stability.take().last().map(|state| **state)
    }
}

/// Forward, left and turn.
fn velocity(truth: &Truth) -> Vector3<f32> {
    let (_, _, heading) = truth.torso.pose.rotation.euler_angles();
    let along = nalgebra::Rotation2::new(-heading) * truth.torso.velocity.xy();
    along.push(truth.torso.angular_rate.z)
}

#[test]
fn it_goes_each_way_at_about_the_commanded_speed() {
    let mut robot = Driven::new(0);
    for (axis, speed) in [
        (0, 0.2),
        (0, -0.08),
        (1, 0.05),
        (1, -0.05),
        (2, 1.0),
        (2, -1.0),
    ] {
        let mut command = [0.0; 3];
        command[axis] = speed;
        robot.drive(command, 1.6);
        let reached = robot.drive(command, 1.0)[axis];
        assert!(
            (reached / speed - 1.0).abs() < 0.25,
            "{command:?} gave {reached}"
        );
    }
    assert_eq!(robot.rig.truth().falls, 0);
}

#[test]
fn a_command_is_clamped_to_the_top_speed() {
    let mut robot = Driven::new(0);
    robot.drive([1e30, 0.0, 0.0], 2.4);
    let reached = robot.drive([1e30, 0.0, 0.0], 1.0).x;
    assert!((0.24..0.34).contains(&reached), "{reached}");
}

#[test]
fn a_command_expires_and_one_that_is_not_finite_does_not_renew_it() {
    for silence in [
        None,
        Some([f32::NAN, 0.0, 0.0]),
        Some([0.1, 0.0, f32::INFINITY]),
    ] {
        let mut robot = Driven::new(0);
        robot.drive([0.1, 0.0, 0.0], 1.0);
        assert_eq!(robot.new_stability(), Some(Stability::Walking));
        let mut wait = |seconds| {
            match silence {
                Some(command) => _ = robot.drive(command, seconds),
                None => robot.rig.advance(seconds),
            }
            robot.new_stability()
        };
        // 0.3 s of the command are left, and then at least a step and the settling.
        assert_eq!(wait(0.6), None);
        assert_eq!(wait(0.6), Some(Stability::Standing));
    }
}

#[test]
fn random_commands_do_not_fell_it() {
    for seed in seeds(0..1) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut robot = Driven::new(seed);
        while robot.rig.truth().time.as_secs() < 32 {
            let mut part = |most: f32| f32::from(random.i8(-1..=1)) * random.f32() * most;
            let command = [0.6, 0.15, 2.5].map(&mut part);
            robot.drive(command, 0.2 + 4.0 * random.f32());
        }
        let states = robot.stability.take();
        assert!(states.iter().any(|state| **state == Stability::Walking));
        assert!(
            !states.iter().any(|state| **state == Stability::Falling),
            "seed {seed}"
        );
        assert_eq!(robot.rig.truth().falls, 0, "seed {seed}");
    }
}

#[test]
fn the_straight_walk_returns_to_its_heading_after_a_shove() {
    let mut rig = robot(1).install(StraightWalker).start();
    let start = rig.truth().torso.pose;
    rig.advance(4.0);
    rig.push(0.0, 0.4);
    rig.advance(6.0);
    let truth = rig.truth();
    let moved = start.inverse() * truth.torso.pose;
    assert_eq!(truth.falls, 0);
    assert!(moved.translation.vector.norm() > 2.0, "{moved}");
    assert!(moved.rotation.euler_angles().2.abs() < 0.1, "{moved}");
}
