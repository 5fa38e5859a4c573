//! Kicks, through the whole plant. With `--nocapture` they print their figures.

use std::ops::RangeInclusive;

use darwin::motion::Stability::*;
use darwin::motion::skill::Kick;
use darwin::sensing::Sensors;
use darwin_body::Side;
use darwin_simulator::Posture;
use nalgebra::Point2;
use nuclear_ros::director::{Pack, Provide, Providers, Root};
use nuclear_ros::{Reactions, Reactor, Trigger};

use crate::athlete::{Athlete, feet_to_field, tee_up};
use crate::rig::Rig;
use crate::seeds::seeds;

#[test]
fn either_foot_kicks_from_a_walk_and_the_walk_goes_on() {
    for seed in seeds(0..2) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut robot = Athlete::standing(Rig::plan(Posture::Standing).seed(seed));
        robot.walk(Some(0.2));
        robot.advance(1.0 + 0.6 * random.f32());
        let foot = Side::BOTH[seed as usize % 2];
        robot.kick(Some(foot));
        let to_stop = robot.wait_for(Committed, 2.5).expect("it should stop");

        // Eight seeds try each corner of the window with each foot, and the rest its inside.
        let mut pick = |range: RangeInclusive<f32>, bit: u64| {
            let share = match seed {
                0..8 => (seed >> bit & 1) as f32,
                _ => random.f32(),
            };
            range.start() * (1.0 - share) + range.end() * share
        };
        let (ahead, left) = (pick(Kick::AHEAD, 1), pick(Kick::ASIDE, 2) * foot.sign());
        assert_eq!(
            Kick::reaching(Point2::new(ahead, left)),
            Some(Kick { foot })
        );
        let facing = feet_to_field(&robot.truth()).rotation;
        let tee = tee_up(&robot, ahead, left);

        robot.wait_for(Walking, 3.0).expect("it should walk on");
        robot.walk(Some(0.0));
        robot.advance_until(8.0, |truth| truth.ball.velocity.norm() < 0.03);
        let path = facing.inverse() * (robot.truth().ball.position() - tee.coords);
        let (distance, off) = (path.norm(), path.y.atan2(path.x).to_degrees());
        println!(
            "seed {seed}, {foot:?} at {ahead:.3} {left:.3}: stood in {to_stop:.2} s, {distance:.2} m, {off:.1}°"
        );
        assert!(distance > 1.2 && off.abs() < 10.0);
        let expected = [
            Down, Standing, Walking, Standing, Committed, Standing, Walking,
        ];
        assert_eq!(robot.history()[..7], expected);
        assert!(robot.is_up() && !robot.has_parked());
    }
}

#[test]
fn a_ball_outside_the_window_has_no_kick() {
    for (x, y) in [(0.05, 0.05), (0.3, 0.05), (0.14, 0.0), (0.14, -0.1)] {
        assert_eq!(Kick::reaching(Point2::new(x, y)), None);
    }
}

#[test]
fn a_kick_that_is_withdrawn_on_one_leg_runs_to_its_end() {
    let mut robot = Athlete::standing(Rig::plan(Posture::Standing));
    let tee = tee_up(&robot, 0.14, -0.045);
    robot.kick(Some(Side::Right));
    robot.advance(0.9);
    robot.kick(None);
    robot.wait_for(Standing, 2.0).expect("it should stand");
    assert!((robot.truth().ball.position() - tee.coords).norm() > 0.5);
    assert!(robot.is_up() && !robot.has_parked());
}

/// Asks for a kick in every cycle, and never notices that it is done.
struct Nag;

impl Reactor for Nag {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(|_: &Self| Root::request(Nag)).startup();
        reactions.provide(Self::nag);
    }
}

impl Nag {
    fn nag(&self, _: Provide<Nag>, _: Trigger<Sensors>) -> Pack<(Kick,)> {
        Pack::new().task(Kick { foot: Side::Left })
    }
}

#[test]
fn a_kick_that_is_requested_in_every_cycle_happens_once() {
    let mut robot = Athlete::start(Rig::plan(Posture::Standing).install(Nag));
    robot.advance(4.5);
    assert_eq!(robot.history(), [Down, Standing, Committed, Standing]);
    assert!(robot.is_up() && !robot.has_parked());
}
