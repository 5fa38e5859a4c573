//! The simulator as the real driver sees it.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use darwin_body::Joint::{HeadPan, HeadTilt};
use darwin_body::{Joint, Mounting};
use darwin_bus::packet::Alarms;
use darwin_bus::{Command, Driver, Link, Snapshot};
use darwin_simulator::{Pace, Placement, Posture, RobotId, SimulatedPort, Simulation, Truth};

use crate::{assert_near, placed, seconds};

const ROBOT: RobotId = RobotId::FIRST;

struct Bench {
    simulation: Simulation,
    driver: Driver<SimulatedPort>,
    now: Arc<Mutex<Duration>>,
}

impl Bench {
    fn new(posture: Posture, pace: Pace) -> Self {
        let simulation = Simulation::new(placed(posture).0);
        let now = Arc::new(Mutex::new(Duration::ZERO));
        let clock = Arc::clone(&now);
        simulation.follow(pace, move || *clock.lock().unwrap());
        let mut bench = Self {
            driver: Driver::new(simulation.port(ROBOT)),
            simulation,
            now,
        };
        bench.run(0.5);
        assert_eq!(bench.driver.link(), &Link::Up);
        bench
    }

    fn wait(&self, time: Duration) -> Duration {
        let mut now = self.now.lock().unwrap();
        *now += time;
        *now
    }

    fn run(&mut self, time: f32) -> Snapshot {
        let mut snapshot = Snapshot::default();
        for _ in 0..(time * 125.0) as u32 {
            snapshot = self.driver.read(self.wait(seconds(0.008)));
        }
        snapshot
    }

    fn reach(&mut self, joint: Joint, angle: f32) {
        let goal = Mounting::NOMINAL.count(joint, angle);
        (self.driver).command(joint.id(), Command::Reach { goal, gain: 32 });
    }

    fn truth(&self) -> Truth {
        self.simulation.with_world(|world| world.truth(ROBOT))
    }
}

#[test]
fn a_goal_in_counts_moves_the_joint_and_comes_back_as_counts() {
    let mut bench = Bench::new(Posture::Standing, Pace::Virtual);
    bench.reach(HeadTilt, 0.0);
    let servo = bench.run(0.04).servos[HeadTilt as usize].unwrap();
    // The head tilts up as its counts rise.
    assert!(servo.speed > 300 && servo.load == 1023, "{servo:?}");

    let snapshot = bench.run(0.5);
    let truth = bench.truth();
    assert_near(truth.angles[HeadTilt], 0.0, 0.01);
    for (joint, &angle) in truth.angles.iter() {
        let position = snapshot.servos[joint as usize].unwrap().position;
        assert_eq!(position, Mounting::NOMINAL.count(joint, angle));
    }
    let cells = snapshot.feet.into_iter().flat_map(|it| it.unwrap().cells);
    assert_near(cells.map(f32::from).sum(), 28_700.0, 500.0);
    assert_eq!(snapshot.board.unwrap().voltage, 120);
}

#[test]
fn the_accelerometer_reads_as_the_makers_fall_detection_expects() {
    let counts = |posture| {
        let snapshot = Bench::new(posture, Pace::Virtual).run(0.5);
        snapshot.board.unwrap().accelerometer
    };
    assert!(counts(Posture::OnFront)[1] < 390);
    assert!(counts(Posture::OnBack)[1] > 580);
    assert!(counts(Posture::Standing)[2] > 630);
}

#[test]
fn the_reset_button_lets_the_robot_sink() {
    let mut bench = Bench::new(Posture::Standing, Pace::Virtual);
    assert!(bench.truth().torso.height() > 0.31);
    bench.simulation.with_bus(ROBOT, |bus| bus.press_reset());
    bench.run(0.3);
    assert!(bench.truth().torso.height() < 0.305);
}

#[test]
fn a_servo_that_strains_for_long_gives_up_until_its_power_is_cycled() {
    let mut bench = Bench::new(Posture::Sitting, Pace::Virtual);
    bench.reach(HeadPan, 3.0);
    let head = |snapshot: Snapshot| snapshot.servos[HeadPan as usize].unwrap();
    assert_eq!(head(bench.run(2.0)).alarms, Alarms::default());
    let servo = head(bench.run(2.0));
    assert_eq!((servo.alarms, servo.load), (Alarms::OVERLOAD, 0));

    bench.simulation.with_bus(ROBOT, |bus| bus.press_reset());
    assert_eq!(head(bench.run(0.5)).alarms, Alarms::default());
}

#[test]
fn each_robot_has_its_own_bus() {
    let mut bench = Bench::new(Posture::Standing, Pace::Virtual);
    let beside = Placement::new(Posture::Standing).at(-1.0, 1.0);
    let other = (bench.simulation).with_world(|world| world.add_robot(&beside));
    bench.driver = Driver::new(bench.simulation.port(other));
    bench.run(0.5);
    bench.reach(HeadPan, 1.0);
    bench.run(0.5);
    let truth = bench.simulation.with_world(|world| world.truth(other));
    assert_near(truth.angles[HeadPan], 1.0, 0.01);
    assert_near(bench.truth().angles[HeadPan], 0.0, 0.01);
}

#[test]
fn only_in_real_time_is_a_long_gap_cut_short() {
    for (pace, simulated) in [(Pace::Virtual, 1.0), (Pace::Real, 0.048)] {
        let bench = Bench::new(Posture::Sitting, pace);
        let before = bench.truth().time;
        bench.wait(seconds(1.0));
        assert_eq!(bench.truth().time - before, seconds(simulated));
        assert_eq!(bench.simulation.skipped(), seconds(1.0 - simulated));
    }
}

#[test]
fn it_answers_on_a_byte_stream_until_that_ends() {
    let simulation = Simulation::new(placed(Posture::Sitting).0);
    let (mut host, robot) = UnixStream::pair().unwrap();
    let server = std::thread::spawn(move || simulation.serve(ROBOT, robot, || false));
    // The CM-730's model number.
    let (request, mut reply) = ([0xFF, 0xFF, 200, 4, 2, 0, 2, 0x2F], [0; 8]);
    host.set_read_timeout(Some(seconds(30.0))).unwrap();
    host.write_all(&request).unwrap();
    host.read_exact(&mut reply).unwrap();
    assert_eq!(reply, [0xFF, 0xFF, 200, 4, 0, 0x00, 0x73, 0xC0]);
    drop(host);
    server.join().unwrap().unwrap();
}
