//! The program with `--platform hardware`, on a pseudo-terminal with the simulator behind it.
//!
//! These run in real time, so they wait for conditions and assert no timings.

use std::fs::{self, File};
use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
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
        Self::logging_to(role, |log| File::create(log).unwrap().into())
    }

    fn logging_to(role: &str, stderr: impl FnOnce(&Path) -> Stdio) -> Self {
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
        fs::create_dir(home.path().join("scripts")).unwrap();
        fs::write(home.path().join("scripts/get_up.yaml"), "most_tries: 255").unwrap();

        let darwin = Command::new(env!("CARGO_BIN_EXE_darwin"))
            .current_dir(home.path())
            .env("XDG_CONFIG_HOME", home.path())
            .args([
                role,
                "--platform",
                "hardware",
                "--transport",
                "none",
                "--inspector=off",
                "--config",
                ".",
            ])
            .stderr(stderr(&home.path().join("log")))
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
        fs::read_to_string(self.home.path().join("log")).unwrap_or_default()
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

    fn wait_until_it_walks(&mut self) {
        let start = self.truth().torso.position();
        self.wait_until("it has walked", |robot| {
            let truth = robot.truth();
            !truth.is_fallen && (truth.torso.position() - start).norm() > 0.4
        });
    }

    /// To the whole process group, as Ctrl-C does.
    fn interrupt(&self, times: usize) {
        signal_group(self.darwin.id(), &vec!["INT"; times]);
    }

    /// Its process, which leads a group of its own.
    fn guardian(&self) -> u32 {
        let log = self.log();
        let (_, rest) = log.split_once("the guardian is process ").unwrap();
        rest.lines().next().unwrap().parse().unwrap()
    }

    fn exit_status(&mut self) -> ExitStatus {
        self.wait_until("it exits", |robot| {
            robot.darwin.try_wait().unwrap().is_some()
        });
        self.darwin.wait().unwrap()
    }

    fn wait_for_the_guardian(&mut self) {
        self.wait_until("the guardian is done", |it| {
            it.log().contains("guardian has relaxed")
        });
    }

    fn assert_the_guardian_seats_it(&mut self) {
        self.wait_for_the_guardian();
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

fn signal_group(leader: u32, signals: &[&str]) {
    let send = |signal| format!("kill -s {signal} -- -{leader}; sleep 0.02;");
    let script: String = signals.iter().map(send).collect();
    let status = Command::new("sh").args(["-c", &script]).status();
    assert!(status.unwrap().success());
}

impl Drop for Robot {
    fn drop(&mut self) {
        let _ = self.darwin.kill();
        let _ = self.darwin.wait();
    }
}

/// On a busy machine it may fall on the way, so its last pose is left to the other tests.
#[test]
fn the_robot_walks_and_is_relaxed_by_an_interrupt_while_nobody_reads_its_log() {
    let (mut stderr, _unread) = UnixStream::pair().unwrap();
    stderr.set_nonblocking(true).unwrap();
    while stderr.write(b".").is_ok() {}
    stderr.set_nonblocking(false).unwrap();

    let mut robot = Robot::logging_to("walk", |_| OwnedFd::from(stderr).into());
    robot.wait_until_it_walks();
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

/// The pose that it ends in from a walk is tested on the virtual clock, in `sitting`.
#[test]
fn the_guardian_outlasts_signals_and_relaxes_a_robot_that_is_killed_in_a_walk() {
    let mut robot = Robot::start("walk");
    robot.wait_until_it_walks();
    let signals = ["HUP", "INT", "TERM"];
    signal_group(robot.guardian(), &signals);
    robot.darwin.kill().unwrap();
    signal_group(robot.guardian(), &signals);
    robot.wait_for_the_guardian();
    robot.wait_until("it is relaxed", |robot| robot.is_relaxed());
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
fn a_missing_device_and_any_clock_but_the_real_one_are_refused() {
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
    let arguments = format!("{arguments} --ros-args -p use_sim_time:=true");
    let log = printed(home.path(), &arguments).unwrap_err();
    assert!(
        log.contains("use_sim_time must be false: a real robot"),
        "{log}"
    );
}
