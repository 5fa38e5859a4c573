//! The inertial sensors and the feet.

use darwin_body::{Body, GRAVITY};
use darwin_simulator::{Placement, Posture, STEP, World};
use nalgebra::{Vector2, Vector3};

use crate::{assert_near, exact, in_the_air, placed, seconds};

#[test]
fn at_rest_the_imu_reads_gravity_in_whole_counts_with_noise_and_a_bias_of_its_own() {
    let settings = exact();
    let biases = [1, 2].map(|seed| {
        let mut world = World::new(&settings, seed);
        let robot = world.add_robot(&Placement::new(Posture::OnBack));
        world.advance(seconds(1.0));
        let readings = [(); 400].map(|()| {
            world.advance(STEP);
            world.readings(robot).imu
        });
        let force: Vector3<f32> = readings.iter().map(|it| it.specific_force / 400.0).sum();
        let up = world.truth(robot).torso.pose * force;
        assert_near((up - Vector3::z() * GRAVITY).norm(), 0.0, 0.2);
        let squares = readings.map(|it| (it.specific_force.x - force.x).powi(2) / 400.0);
        let deviation = squares.iter().sum::<f32>().sqrt();
        assert_near(deviation, settings.imu.accelerometer_noise, 0.02);
        for counts in readings.map(|it| it.angular_rate.x / settings.imu.gyro_step) {
            assert_near(counts, counts.round(), 1e-4);
        }
        let bias: Vector3<f32> = readings.iter().map(|it| it.angular_rate / 400.0).sum();
        assert!(bias.amax() < settings.imu.gyro_bias + 0.01);
        bias
    });
    assert!((biases[0] - biases[1]).norm() > 0.02);
}

#[test]
fn in_free_fall_it_feels_no_weight_and_the_gyro_turns_with_the_torso() {
    let (mut world, robot) = in_the_air();
    world.push(robot, Vector3::new(0.3, 0.4, 0.0));
    world.advance(seconds(0.5));
    let (readings, torso) = (world.readings(robot), world.truth(robot).torso);
    assert_near(readings.imu.specific_force.norm(), 0.0, 0.7);
    assert!(torso.angular_rate.norm() > 0.8, "{}", torso.angular_rate);
    let error = torso.pose * readings.imu.angular_rate - torso.angular_rate;
    assert_near(error.norm(), 0.0, 0.2);
    assert_eq!(readings.feet.map(|foot| foot.centre), [None; 2]);
}

#[test]
fn the_feet_carry_the_weight_under_the_centre_of_mass() {
    let (mut world, robot) = placed(Posture::Standing);
    world.advance(seconds(2.0));
    let (feet, truth, body) = (
        world.readings(robot).feet,
        world.truth(robot),
        Body::darwin(),
    );
    let weight = body.mass() * GRAVITY;
    assert_near(feet[0].force + feet[1].force, weight, 0.1);

    let moments = darwin_body::Side::BOTH.map(|side| {
        let (foot, ankle) = (feet[side as usize], side.leg()[5]);
        let bounds = body.hinges[ankle].link.bounds;
        let offset = foot.centre.unwrap().push(-1.0).component_mul(&bounds.size) / 2.0;
        (truth.links[ankle].pose * (bounds.centre + offset))
            .xy()
            .coords
            * foot.force
    });
    let centre = moments.iter().sum::<Vector2<f32>>() / weight;
    assert_near((centre - truth.centre_of_mass.xy()).norm(), 0.0, 0.002);
}
