//! Drives the whole robot from a second node, over a bus in memory and on the virtual clock.

use nuclear_ros::bridge::{Bridge, MemoryBus, RosArgs, Transforms, Transport};
use nuclear_ros::config::Layers;
use nuclear_ros::msg::geometry_msgs::Twist;
use nuclear_ros::msg::{nav_msgs::Odometry, sensor_msgs::LaserScan};
use nuclear_ros::{BoxError, Clock, Emit, PowerPlant, Probe, SteppedPlant};
use std::f64::consts::FRAC_PI_2;
use std::time::Duration;
use wheeled_base::drive::COMMAND_TIMEOUT;

const COMMAND_PERIOD: Duration = Duration::from_millis(100);

struct Rig {
    base: SteppedPlant,
    operator: SteppedPlant,
    cmd_vel: Emit<Twist>,
    odom: Probe<Odometry>,
    scan: Probe<LaserScan>,
}

impl Rig {
    fn start(command_line: &str) -> Result<Self, BoxError> {
        let (bus, clock) = (MemoryBus::new(), Clock::simulated());
        let node = |name| Bridge::new(name).transport(Transport::Memory(bus.clone()));

        let (ros_args, _) = RosArgs::split(command_line.split_whitespace())?;
        let base = wheeled_base::robot(node("base").ros_args(ros_args))
            .provide(Layers::empty())
            .clock(clock.clone());

        let (odom, scan) = (Probe::new(), Probe::new());
        let topics = node("operator")
            .export::<Twist, Twist>("cmd_vel")
            .import::<Odometry, Odometry>("odom")
            .import::<LaserScan, LaserScan>("scan")
            .import_transforms();
        let operator = PowerPlant::builder()
            .provide(Layers::empty())
            .clock(clock)
            .install(topics)
            .install(odom.clone())
            .install(scan.clone());

        let cmd_vel = operator.emitter();
        let (base, operator) = (base.stepped()?, operator.stepped()?);
        let mut rig = Self {
            base,
            operator,
            cmd_vel,
            odom,
            scan,
        };
        // The base does not move before its first scan.
        rig.wait(Duration::from_secs(1));
        Ok(rig)
    }

    fn wait(&mut self, time: Duration) {
        SteppedPlant::advance_together(&mut [&mut self.base, &mut self.operator], time);
    }

    /// Repeats a command, as a joystick's node does.
    fn drive(&mut self, forward: f64, turn: f64, seconds: u64) {
        let mut twist = Twist::default();
        (twist.linear.x, twist.angular.z) = (forward, turn);
        for _ in 0..Duration::from_secs(seconds).div_duration_f64(COMMAND_PERIOD) as u32 {
            self.cmd_vel.send(twist);
            self.wait(COMMAND_PERIOD);
        }
    }

    /// Where the base is along x, and how fast it goes forward, by the newest message on `odom`.
    fn x_and_speed(&self) -> (f64, f64) {
        let odom = self.odom.take().pop().expect("odom is published");
        (odom.pose.pose.position.x, odom.twist.twist.linear.x)
    }
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 0.02, "{found} is not {expected}");
}

#[test]
fn odom_and_scan_agree_on_how_far_it_drove() {
    let mut rig = Rig::start("").unwrap();
    rig.drive(0.25, 0.0, 4);
    let (x, speed) = rig.x_and_speed();
    assert_near(x, 1.0);
    assert_near(speed, 0.25);

    // The wall is 3 m from the start, and the laser is 0.1 m ahead of the axle.
    let scan = rig.scan.take().pop().unwrap();
    let ahead = (-scan.angle_min / scan.angle_increment).round() as usize;
    assert_near(scan.ranges[ahead].into(), 1.9);
}

#[test]
fn the_transforms_follow_the_laser_round_an_arc() {
    let mut rig = Rig::start("").unwrap();
    let turn = FRAC_PI_2 / 4.0;
    rig.drive(0.5 * turn, turn, 4);
    let frames = Transforms::of(rig.operator.handle());
    let laser = frames.latest("odom", "laser").unwrap().transform;
    assert_near(laser.translation.x, 0.5);
    assert_near(laser.translation.y, 0.6);
}

#[test]
fn it_stops_when_the_commands_do() {
    let mut rig = Rig::start("").unwrap();
    rig.drive(0.3, 0.0, 1);
    rig.wait(COMMAND_TIMEOUT - 2 * COMMAND_PERIOD);
    assert_near(rig.x_and_speed().1, 0.3);
    rig.wait(2 * COMMAND_PERIOD);
    assert_eq!(rig.x_and_speed().1, 0.0);
}

#[test]
fn a_command_that_is_not_a_number_counts_as_none() {
    let mut rig = Rig::start("").unwrap();
    rig.drive(0.3, 0.0, 1);
    rig.drive(f64::NAN, 0.0, 1);
    assert_eq!(rig.x_and_speed().1, 0.0);
}

#[test]
fn it_slows_and_stops_short_of_a_wall_and_can_back_away() {
    let mut rig = Rig::start("").unwrap();
    rig.drive(9.0, 0.0, 3);
    assert_near(rig.x_and_speed().1, 0.5);
    rig.drive(9.0, 0.0, 2);
    assert!((0.1..0.4).contains(&rig.x_and_speed().1));
    rig.drive(9.0, 0.0, 6);
    assert_near(rig.x_and_speed().0, 3.0 - 0.35);
    rig.drive(-0.4, 0.0, 1);
    assert_near(rig.x_and_speed().1, -0.4);
}

#[test]
fn a_ros_parameter_limits_its_speed() {
    let mut rig = Rig::start("--ros-args -p drive.top_speed:=0.1").unwrap();
    rig.drive(0.5, 0.0, 1);
    assert_near(rig.x_and_speed().1, 0.1);
}

#[test]
fn limits_that_disagree_keep_it_from_starting() {
    let refusal = Rig::start("--ros-args -p drive.stop_at:=2").err().unwrap();
    assert!(
        refusal
            .to_string()
            .contains("slow_at must be more than stop_at")
    );
}
