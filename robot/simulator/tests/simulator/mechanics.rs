//! The robot as a mechanism: nothing holds it up or steadies it.

use std::f32::consts::PI;

use darwin_body::{Body, GRAVITY, Joint, Joints, STANCE};
use darwin_simulator::{Placement, Posture, STEP, Settings, Truth, World};
use nalgebra::Vector3;

use crate::{assert_near, exact, in_the_air, placed, seconds, world_with};

/// Linear, and angular about the centre of mass.
fn momentum(truth: &Truth) -> (Vector3<f32>, Vector3<f32>) {
    let limbs = truth.links.iter().map(|(joint, link)| (Some(joint), link));
    let (mut linear, mut angular) = (Vector3::zeros(), Vector3::zeros());
    for (joint, motion) in limbs.chain([(None, &truth.torso)]) {
        let link = Body::darwin().link(joint);
        let lever = motion.pose * link.centre_of_mass.coords;
        let velocity = motion.velocity + motion.angular_rate.cross(&lever);
        let arm = motion.pose.translation.vector + lever - truth.centre_of_mass;
        let spin = motion.pose.inverse_transform_vector(&motion.angular_rate);
        linear += link.mass * velocity;
        angular += link.mass * arm.cross(&(velocity - truth.torso.velocity));
        angular += motion.pose * link.inertia.component_mul(&spin);
    }
    (linear, angular)
}

/// How far a robot that swings every joint for a second, as it falls, strays from the laws at worst:
/// the place of its centre of mass, that point's velocity, and its angular momentum.
fn drift_of_a_flailing_robot(amplitude: f32) -> [f32; 3] {
    let (mut world, robot) = in_the_air();
    let start = world.truth(robot).centre_of_mass;
    let mut worst = Vector3::zeros();
    for cycle in 0..125 {
        let swell = amplitude * (PI * cycle as f32 / 125.0).sin();
        let wave = |joint: Joint| (cycle as f32 * 0.08 + f32::from(joint.id())).sin();
        world.reach(robot, &Joints::from_fn(|it| STANCE[it] + swell * wave(it)));
        world.advance(2 * STEP);

        let truth = world.truth(robot);
        let (time, (linear, angular)) = (truth.time.as_secs_f32(), momentum(&truth));
        // Each step moves by the velocity at its end, so a stone too is half a step ahead.
        let velocity = -Vector3::z() * GRAVITY * time;
        let place = start + velocity * (time + STEP.as_secs_f32()) / 2.0;
        worst = worst.sup(&Vector3::new(
            (truth.centre_of_mass - place).norm(),
            (linear / Body::darwin().mass() - velocity).norm(),
            angular.norm(),
        ));
    }
    worst.into()
}

/// The integrator's error grows with the square of the swing. A force or a damping from outside would
/// grow with the swing itself, or be there without it, and so stand out where the swing is small.
#[test]
fn a_flailing_robot_falls_like_a_stone_and_gains_no_spin() {
    for amplitude in [0.0, 0.02, 0.075, 0.3] {
        let drift = drift_of_a_flailing_robot(amplitude);
        // In m, m/s and kg·m²/s: for a swing of a radian, and what f32 loses at this height.
        let limits = [(0.35, 4e-5), (0.75, 2e-5), (0.17, 2e-6)];
        for (found, (of_a_radian, rounding)) in drift.into_iter().zip(limits) {
            let limit = of_a_radian * amplitude * amplitude + rounding;
            assert!(found <= limit, "{drift:?} at {amplitude} rad");
        }
    }
}

#[test]
fn a_push_gives_its_impulse_and_a_spin_that_nothing_damps() {
    let (mut world, robot) = in_the_air();
    world.push(robot, Vector3::new(1.0, 0.0, 0.0));
    world.advance(seconds(0.2));
    let (linear, spin) = momentum(&world.truth(robot));
    assert_near(linear.x, 1.0, 0.01);
    assert!(spin.y > 0.03, "{spin}");

    world.advance(seconds(2.0));
    let (linear, later_spin) = momentum(&world.truth(robot));
    assert_near(linear.x, 1.0, 0.02);
    assert_near((later_spin - spin).norm() / spin.norm(), 0.0, 0.03);
}

#[test]
fn the_links_are_where_the_kinematics_put_them() {
    let (mut world, robot) = in_the_air();
    let angles = Joints::from_fn(|joint| STANCE[joint] + 0.01 * f32::from(joint.id()));
    world.reach(robot, &angles);
    world.advance(seconds(0.5));
    let truth = world.truth(robot);
    let posture = Body::darwin().posture(&angles);
    for (joint, link) in truth.links.iter() {
        let error = (truth.torso.pose * posture.link(joint)).inv_mul(&link.pose);
        assert_near(error.translation.vector.norm(), 0.0, 1e-3);
        assert_near(error.rotation.angle(), 0.0, 2e-3);
    }
    let camera = truth.torso.pose * posture.camera_to_torso().raw();
    let error = camera.inv_mul(&truth.camera.pose);
    assert_near(error.translation.vector.norm(), 0.0, 1e-3);
}

#[test]
fn a_standing_robot_does_not_creep() {
    let (mut world, robot) = placed(Posture::Standing);
    world.advance(seconds(2.0));
    let settled = world.truth(robot);
    world.advance(seconds(10.0));
    let truth = world.truth(robot);
    let moved = (truth.torso.position() - settled.torso.position()).norm();
    assert_near(moved, 0.0, 1e-4);
    assert_near(truth.torso.tilt().to_degrees(), 13.0, 2.0);
    assert_eq!((truth.falls, truth.impacts.torso), (0, 0.0));
}

#[test]
fn a_relaxed_robot_collapses_as_far_as_its_end_stops() {
    let (mut world, robot) = placed(Posture::Standing);
    world.relax(robot);
    world.advance(seconds(3.0));
    let truth = world.truth(robot);
    assert!(truth.torso.height() < 0.24, "{}", truth.torso.height());
    for (joint, &angle) in truth.angles.iter() {
        let within_limits = Body::darwin().hinges[joint].clamp(angle);
        assert_near(angle, within_limits, exact().servos.end_stop_margin + 0.01);
    }
}

#[test]
fn a_sitting_robot_stays_up_with_its_motors_off() {
    let (mut world, robot) = placed(Posture::Sitting);
    world.relax(robot);
    world.advance(seconds(5.0));
    let truth = world.truth(robot);
    assert!(truth.torso.tilt() < 0.5, "{}", truth.torso.tilt());
    assert_near(truth.torso.velocity.norm(), 0.0, 1e-3);
}

#[test]
fn a_hard_push_is_one_fall_with_an_impact_and_a_soft_one_is_none() {
    let (mut world, robot) = placed(Posture::Standing);
    world.push(robot, Vector3::new(-0.2, 0.0, 0.0));
    world.advance(seconds(2.0));
    assert_eq!(world.truth(robot).falls, 0);

    world.push(robot, Vector3::new(-2.0, 0.0, 0.0));
    world.advance(seconds(3.0));
    let truth = world.truth(robot);
    assert_eq!((truth.falls, truth.is_fallen), (1, true));
    assert!(truth.impacts.torso.max(truth.impacts.head) > 100.0);

    world.place(robot, &Placement::new(Posture::Standing));
    world.advance(seconds(1.0));
    let truth = world.truth(robot);
    assert_eq!((truth.falls, truth.is_fallen), (1, false));
    assert_eq!(truth.impacts.torso, 0.0);
}

#[test]
fn a_robot_lies_as_it_was_laid_which_is_no_fall() {
    let ups = [
        (Posture::OnFront, -Vector3::x()),
        (Posture::OnBack, Vector3::x()),
        (Posture::OnLeft, -Vector3::y()),
        (Posture::OnRight, Vector3::y()),
    ];
    for (posture, up) in ups {
        let placement = Placement::new(posture).at(40.0, -30.0).facing(1.0);
        let (mut world, robot) = world_with(&exact(), placement);
        world.advance(seconds(1.0));
        let truth = world.truth(robot);
        assert!((truth.torso.pose * up).z > 0.9, "{posture:?}");
        assert_near(truth.torso.position().x, 40.0, 0.05);
        assert_eq!((truth.falls, truth.is_fallen), (0, true));
    }
}

#[test]
fn one_robot_shoves_another() {
    let (mut world, first) = placed(Posture::Standing);
    let second = world.add_robot(&Placement::new(Posture::Standing).at(-1.2, 0.0));
    let bystander = world.add_robot(&Placement::new(Posture::Standing).at(-1.0, 1.0));
    world.push(first, Vector3::new(-3.0, 0.0, 0.0));
    world.advance(seconds(0.25));
    let shoved = world.truth(second).centre_of_mass - world.truth(bystander).centre_of_mass;
    assert!(shoved.x < -0.22, "{shoved}");
}

#[test]
fn a_seed_decides_the_pushes_and_everything_else() {
    let run = |seed, impulse| {
        let mut settings = Settings::default();
        settings.pushes.impulse = impulse;
        settings.pushes.interval = 0.5;
        let mut world = World::new(&settings, seed);
        let robot = world.add_robot(&Placement::new(Posture::Standing));
        world.advance(seconds(2.0));
        (world.truth(robot), world.readings(robot))
    };
    let (pushed, other, calm) = (run(1, 3.0), run(2, 3.0), run(1, 0.0));
    assert_eq!(pushed, run(1, 3.0));
    assert!(pushed.0.is_fallen && !calm.0.is_fallen);
    assert!((pushed.0.torso.position() - other.0.torso.position()).norm() > 0.05);
    assert_ne!(calm.0.torso, run(2, 0.0).0.torso);
}
