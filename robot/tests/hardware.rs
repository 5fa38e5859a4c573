//! The program with `--platform hardware`, on a pseudo-terminal with the simulator behind it.
//!
//! These run in real time, so they wait for conditions and assert no timings.

use std::fs::{self, File};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use darwin_body::{Joint, STANCE};
use darwin_simulator::{Placement, Posture, RobotId, Settings, Simulation, Truth, World};
use serialport::{SerialPort, TTYPort};
use tempfile::TempDir;

use crate::printing::printed;
use crate::sitting::is_seated;

const ROBOT: RobotId = RobotId::FIRST;

struct Robot {
    darwin: Child,
    simulation: Simulation,
    home: TempDir,
    /// The simulator serves for as long as this is held.
    _terminal: Arc<TTYPort>,
}

impl Robot {
    fn start(role: &str) -> Self {
        let mut world = World::new(&Settings::default(), 0);
        world.add_robot(&Placement::new(Posture::Sitting).at(0.0, -2.0));
        let simulation = Simulation::new(world);
        let (mut far_end, terminal) = TTYPort::pair().unwrap();
        far_end.set_timeout(Duration::from_millis(20)).unwrap();
        let terminal = Arc::new(terminal);
        let (server, held) = (simulation.clone(), Arc::downgrade(&terminal));
        thread::spawn(move || server.serve(ROBOT, far_end, || held.strong_count() == 0));

        // A busy machine must not pass for a broken robot.
        let home = tempfile::tempdir().unwrap();
        let bus = format!("device: {}\nreply_margin: 1", terminal.name().unwrap());
        fs::write(home.path().join("servo_bus.yaml"), bus).unwrap();
        let safety = "{stale_after: 60, stalled_after: 60, idle_after: 60}";
        fs::write(home.path().join("safety.yaml"), safety).unwrap();

        let darwin = Command::new(env!("CARGO_BIN_EXE_darwin"))
            .current_dir(home.path())
            .env("XDG_CONFIG_HOME", home.path())
            .args([
                role,
                "--platform",
                "hardware",
                "--transport",
                "none",
                "--config",
                ".",
            ])
            .stderr(File::create(home.path().join("log")).unwrap())
            .process_group(0)
            .spawn()
            .unwrap();
        Self {
            darwin,
            simulation,
            home,
            _terminal: terminal,
        }
    }

    fn standing() -> Self {
        let mut robot = Self::start("teleop");
        robot.wait_until("it stands", |robot| {
            let truth = robot.truth();
            let knee = truth.angles[Joint::LeftKnee] - STANCE[Joint::LeftKnee];
            knee.abs() < 0.1 && !truth.is_fallen && truth.torso.velocity.norm() < 0.002
        });
        robot
    }

    fn truth(&self) -> Truth {
        self.simulation.with_world(|world| world.truth(ROBOT))
    }

    fn log(&self) -> String {
        fs::read_to_string(self.home.path().join("log")).unwrap()
    }

    fn is_relaxed(&self) -> bool {
        (self.simulation).with_bus(ROBOT, |bus| (1..=20).all(|id| !bus.drive(id).torque_on))
    }

    fn wait_until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !holds(self) {
            assert!(
                Instant::now() < deadline,
                "waited in vain until {what}:\n{}",
                self.log()
            );
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// To the whole process group, as Ctrl-C does.
    fn interrupt(&self, times: usize) {
        let once = format!("kill -s INT -- -{}; sleep 0.02;", self.darwin.id());
        let status = Command::new("sh")
            .args(["-c", &once.repeat(times)])
            .status();
        assert!(status.unwrap().success());
    }

    fn exit_status(&mut self) -> ExitStatus {
        self.wait_until("it exits", |robot| {
            robot.darwin.try_wait().unwrap().is_some()
        });
        self.darwin.wait().unwrap()
    }

    fn assert_the_guardian_seats_it(&mut self) {
        self.wait_until("the guardian is done", |it| {
            it.log().contains("guardian has relaxed")
        });
        self.assert_sits_relaxed();
    }

    /// The last bytes may still be on their way.
    fn assert_sits_relaxed(&mut self) {
        self.wait_until("it is relaxed", |robot| robot.is_relaxed());
        assert!(
            is_seated(&self.truth()),
            "{:?}\n{}",
            self.truth().angles,
            self.log()
        );
    }
}

impl Drop for Robot {
    fn drop(&mut self) {
        let _ = self.darwin.kill();
        let _ = self.darwin.wait();
    }
}

/// On a busy machine it may fall on the way, so its last pose is left to the other tests.
#[test]
fn the_robot_stands_up_walks_and_is_relaxed_by_an_interrupt() {
    let mut robot = Robot::start("walk");
    let start = robot.truth().torso.position();
    robot.wait_until("it has walked", |robot| {
        let truth = robot.truth();
        !truth.is_fallen && (truth.torso.position() - start).norm() > 0.4
    });
    robot.interrupt(1);
    assert!(robot.exit_status().success(), "{}", robot.log());
    robot.wait_until("it is relaxed", |robot| robot.is_relaxed());
}

#[test]
fn a_second_program_is_refused_and_an_interrupt_seats_the_robot() {
    let mut robot = Robot::standing();
    let arguments = "walk --platform hardware --transport none --config .";
    let refusal = printed(robot.home.path(), arguments).unwrap_err();
    assert!(refusal.contains("another program is using it"), "{refusal}");

    robot.interrupt(1);
    assert!(robot.exit_status().success(), "{}", robot.log());
    robot.assert_sits_relaxed();
}

#[test]
fn the_guardian_seats_a_robot_whose_program_is_killed() {
    let mut robot = Robot::standing();
    robot.darwin.kill().unwrap();
    robot.assert_the_guardian_seats_it();
}

#[test]
fn more_interrupts_end_the_program_at_once_and_miss_the_guardian() {
    let mut robot = Robot::standing();
    // Signals that arrive together count as one.
    robot.interrupt(20);
    assert_eq!(robot.exit_status().signal(), Some(2), "{}", robot.log());
    robot.assert_the_guardian_seats_it();
}

#[test]
fn a_missing_device_and_the_virtual_clock_are_refused() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("servo_bus.yaml"), "device: ttyNONE").unwrap();
    let arguments = "walk --platform hardware --transport none --config .";
    let log = printed(home.path(), arguments).unwrap_err();
    assert!(
        log.contains("cannot open ttyNONE: there is no such device"),
        "{log}"
    );
    let log = printed(home.path(), &format!("{arguments} --fast")).unwrap_err();
    assert!(log.contains("leave out --fast"), "{log}");
}
