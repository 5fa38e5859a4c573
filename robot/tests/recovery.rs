//! Falling and getting up, through the whole plant. With `--nocapture` they print their figures.

use darwin::motion::Stability::*;
use darwin::motion::planning::Recover;
use darwin::platform::{Park, Resume};
use darwin::sensing::Sensors;
use darwin_body::Joint::*;
use darwin_body::Mounting;
use darwin_simulator::{Impacts, Placement, Posture};
use nalgebra::Vector3;
use nuclear_ros::director::{Is, Provide, Providers};
use nuclear_ros::{Failure, Message, Probe, Reactions, Reactor};

use crate::athlete::Athlete;
use crate::rig::{Plan, Rig};
use crate::seeds::seeds;

fn without_reflex(plan: Plan) -> Plan {
    plan.set("fall.least_lean", "1000")
}

/// Shoves a robot that stands (even seeds) or walks, from a side and at a moment that the seed picks.
fn shoved(plan: Plan, seed: u64, impulse: f32) -> Athlete {
    let mut robot = Athlete::standing(plan.seed(seed));
    if seed % 2 == 1 {
        robot.walk(Some(0.2));
        robot.advance(1.0 + fastrand::Rng::with_seed(seed).f32() * 0.6);
    }
    // The golden angle spreads any run of seeds evenly.
    let (y, x) = (seed as f32 * 2.399_963).sin_cos();
    robot.push(impulse * x, impulse * y);
    robot
}

fn standing() -> Plan {
    Rig::plan(Posture::Standing)
}

#[test]
fn from_the_stance_it_walks_within_a_second() {
    let mut robot = Athlete::start(standing());
    robot.walk(Some(0.1));
    let taken = robot.wait_for(Walking, 1.0).expect("it should set off");
    println!("walking after {taken:.2} s");
    assert_eq!(robot.history(), [Down, Standing, Walking]);
}

#[test]
fn it_rises_from_sitting_and_then_stands_with_nothing_to_do() {
    let mut robot = Athlete::start(Rig::plan(Posture::Sitting));
    let taken = robot.wait_for(Standing, 3.0).expect("it should rise");
    println!("up from sitting in {taken:.2} s");
    robot.advance(1.0);
    assert!(robot.is_up() && !robot.has_parked());
    assert_eq!(robot.truth().falls, 0);
}

#[test]
fn it_gets_up_from_lying_on_any_side() {
    use Posture::{OnBack, OnFront, OnLeft, OnRight};
    for seed in seeds(0..4) {
        let posture = [OnFront, OnBack, OnLeft, OnRight][seed as usize % 4];
        let mut robot = Athlete::start(Rig::plan(posture).seed(seed));
        let taken = robot.wait_for(Standing, 10.0);
        println!("seed {seed}, {posture:?}: up in {taken:.1?} s");
        assert!(robot.is_up() && !robot.has_parked());
        assert_eq!(robot.history(), [Down, Standing]);
    }
}

#[test]
fn it_gets_up_after_a_shove_and_lands_more_softly_than_without_the_reflex() {
    let hardest = |knocks: Impacts| knocks.torso.max(knocks.head);
    let (mut braced, mut stiff) = (0.0, 0.0);
    for seed in seeds(0..3) {
        let mut robot = shoved(standing(), seed, 2.5);
        robot.wait_for(Falling, 2.0).expect("it should fall");
        robot.wait_for(Down, 5.0).expect("it should come to rest");
        let landing = robot.truth();
        let up = landing.torso.pose.inverse_transform_vector(&Vector3::z());
        let side = match up.x.abs() > up.y.abs() {
            true if up.x < 0.0 => "front",
            true => "back",
            false => "side",
        };
        assert!(landing.torso.velocity.norm() < 0.15, "it still moves");
        let taken = robot.wait_for(Standing, 20.0);

        let mut rigid = shoved(without_reflex(standing()), seed, 2.5);
        rigid.advance(1.5);
        let (with, without) = (landing.impacts, rigid.truth().impacts);
        let in_all = robot.truth().impacts;
        println!(
            "seed {seed}, on its {side}: up in {taken:.1?} s; {with:.0?}, {in_all:.0?} once up, {without:.0?} rigid"
        );
        assert!(robot.is_up() && !robot.has_parked());
        (braced, stiff) = (braced + hardest(with), stiff + hardest(without));
    }
    assert!(braced < 0.6 * stiff, "{braced} N against {stiff} N");
}

#[test]
fn the_reflex_fires_only_for_a_push_that_would_fell_the_robot() {
    let mut survived = 0;
    for seed in seeds(0..4) {
        let impulse = [0.6, 0.9, 1.2][seed as usize % 3];
        let mut robot = shoved(standing(), seed, impulse);
        let fired = robot.wait_for(Falling, 2.0).is_some();
        println!("seed {seed}, {impulse} N·s: fired {fired}");
        if fired {
            let mut rigid = shoved(without_reflex(standing()), seed, impulse);
            let fall = rigid.advance_until(3.0, |truth| truth.is_fallen);
            fall.expect("the reflex fired for a push that it survives");
        } else {
            assert_eq!(robot.truth().falls, 0);
            survived += 1;
        }
    }
    assert!(survived > 0);
}

#[test]
fn every_limb_is_told_to_brace_in_the_cycle_that_shows_the_fall() {
    let sensors = Probe::<Sensors>::new();
    // So that the fall shows in the first cycle whose lean is 30° beyond the stance's 13°.
    let plan = standing()
        .set("fall.look_ahead", "0")
        .set("fall.lost_lean", "30")
        .install(sensors.clone());
    let mut robot = Athlete::standing(plan);
    robot.walk(Some(0.1));
    robot.advance(1.0);
    robot.push(3.0, 0.0);

    let braced = [
        (LeftShoulderPitch, -80f32),
        (RightShoulderPitch, -80.0),
        (LeftHipPitch, -10.0),
        (RightHipPitch, -10.0),
        (HeadTilt, -15.0),
    ];
    let told = |robot: &Athlete| {
        braced.map(|(joint, degrees)| {
            let goal = robot.bus(|bus| bus.drive(joint.id()).goal);
            goal.abs_diff(Mounting::NOMINAL.count(joint, degrees.to_radians())) <= 1
        })
    };
    let shows =
        |it: &Sensors| (it.pitch().to_degrees() - 13.0).hypot(it.roll().to_degrees()) > 30.0;
    let shown = (0..200).any(|_| {
        assert_eq!(told(&robot), [false; 5]);
        robot.advance(0.008);
        sensors.take().iter().any(|it| shows(it))
    });
    assert!(shown);
    assert_eq!(told(&robot), [true; 5]);
    assert_eq!(robot.history().last(), Some(&Falling));
}

#[test]
fn a_get_up_that_is_knocked_over_is_tried_again() {
    let mut robot = Athlete::start(Rig::plan(Posture::OnFront));
    robot.advance(3.2);
    robot.push(0.0, 3.0);
    let taken = robot.wait_for(Standing, 15.0).expect("it should get up");
    assert!(taken > 4.0, "the push did nothing");
    assert!(robot.is_up());
}

fn press_start(robot: &mut Athlete) {
    robot.set_buttons(false, true);
    robot.advance(0.1);
    robot.set_buttons(false, false);
}

#[test]
fn a_robot_that_cannot_get_up_gives_up_and_relaxes_until_start_is_pressed() {
    let failures = Probe::<Failure>::new();
    let plan = Rig::plan(Posture::OnBack)
        .set("scripts.get_up.most_tries", "3")
        .set("scripts.get_up.back.frames", "[{seconds: 0.1}]")
        .install(failures.clone());
    let mut robot = Athlete::start(plan);
    robot.advance(3.0);
    let causes = Vec::from_iter(failures.take().iter().map(|it| it.cause.clone()));
    assert!(
        matches!(&causes[..], [only] if only.contains("after 3 tries")),
        "{causes:?}"
    );
    assert!((1..=20).all(|id| !robot.bus(|bus| bus.drive(id).torque_on)));

    robot.place(&Placement::new(Posture::Sitting));
    assert_eq!(robot.wait_for(Standing, 3.0), None);
    press_start(&mut robot);
    robot.wait_for(Standing, 5.0).expect("it should try again");
}

#[derive(Debug, PartialEq, PartialOrd, Message)]
struct Buggy(bool);

/// Takes over [`Recover`] while [`Buggy`], and panics.
struct Saboteur;

impl Reactor for Saboteur {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.provide(Self::fail).when(Is::Equal, Buggy(true));
    }
}

impl Saboteur {
    fn fail(&self, _: Provide<Recover>) {
        panic!("a bug, as the test asked");
    }
}

#[test]
fn recovery_is_requested_again_after_a_panic_has_ended_it() {
    let plan = standing().install(Saboteur);
    let buggy = plan.builder().emitter();
    let mut robot = Athlete::standing(plan);
    buggy.send(Buggy(true));
    robot.advance(0.1);
    buggy.send(Buggy(false));
    robot.advance(2.5);
    assert!(robot.has_parked() && !robot.is_up());

    press_start(&mut robot);
    robot.wait_for(Standing, 4.0).expect("it should get up");
    robot.push(2.5, 0.0);
    robot
        .wait_for(Falling, 2.0)
        .expect("the reflex should be back");
}

#[test]
fn after_parking_it_waits_and_then_rises_from_where_it_is() {
    let plan = standing();
    let (park, resume) = (plan.builder().emitter(), plan.builder().emitter());
    let mut robot = Athlete::standing(plan);
    park.send(Park);
    assert_eq!(robot.wait_for(Standing, 3.5), None);
    assert!(!robot.is_up());

    resume.send(Resume);
    let mut fastest = 0f32;
    robot.watch(1.0, |truth| {
        fastest = fastest.max(truth.speeds[LeftKnee].abs());
    });
    let taken = robot.wait_for(Standing, 3.0);
    println!("up a second and {taken:.2?} s after resuming");
    assert!(fastest < 3.0, "a knee leapt at {fastest} rad/s");
    assert_eq!(robot.history(), [Down, Standing, Down, Standing]);
    assert!(robot.is_up());
}

#[test]
fn once_the_plant_is_stopping_it_stays_down() {
    let mut robot = shoved(standing(), 0, 2.5);
    robot.wait_for(Falling, 2.0).expect("it should fall");
    assert!(robot.shut_down() < 4.0);
    assert!(!robot.is_up());
    assert!(!robot.history()[2..].iter().any(|it| *it > Down));
}

#[test]
fn a_walk_that_is_withdrawn_in_mid_step_ends_in_a_stand() {
    let mut robot = Athlete::standing(standing());
    robot.walk(Some(0.1));
    robot.advance(1.1);
    robot.walk(None);
    robot.wait_for(Standing, 1.0).expect("it should stand");
    assert!(robot.is_up() && !robot.has_parked());
}
