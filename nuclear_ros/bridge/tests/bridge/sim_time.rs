//! `use_sim_time` and `/clock`.

use std::time::Duration;

use nuclear_ros::msg::rcl_interfaces::{Parameter, ParameterType};
use nuclear_ros::msg::rosgraph_msgs::Clock;
use nuclear_ros::srv::rcl_interfaces::{SetParameters, SetParametersRequest};
use nuclear_ros::{PowerPlant, Reactions, Reactor, Time};

use crate::network::{Network, Node, Number};
use crate::services::{Caller, args};

/// Emits the time in milliseconds, ten times a second.
struct Ticker;

impl Reactor for Ticker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let tick = |_: &Self, now: Time| Number((now - Time::ZERO).as_millis() as i32);
        reactions.on(tick).at_rate(10.0);
    }
}

struct Simulation {
    simulator: Node,
    robot: Node,
}

impl Simulation {
    fn new(network: &Network, arguments: &str) -> Self {
        let tick = |millis: &Number| Clock {
            clock: (Time::ZERO + Duration::from_millis(millis.0 as u64)).into(),
        };
        let robot = network.bridge().ros_args(args(arguments));
        Self {
            simulator: Node::new(network.bridge().export_with("/clock", tick)),
            robot: Node::within(PowerPlant::builder().install(Ticker), robot),
        }
    }

    /// The ticks that come while `/clock` goes through these times.
    fn ticks(&mut self, millis: impl IntoIterator<Item = i32>) -> Vec<i32> {
        let ticks = millis.into_iter().flat_map(|time| {
            self.simulator.send([time]);
            self.robot.heard()
        });
        ticks.collect()
    }
}

fn use_sim_time(on: bool) -> SetParametersRequest {
    let mut parameter = Parameter::default();
    parameter.value.r#type = ParameterType::PARAMETER_BOOL;
    (parameter.name, parameter.value.bool_value) = ("use_sim_time".to_owned(), on);
    let parameters = vec![parameter];
    SetParametersRequest { parameters }
}

#[test]
fn timers_count_simulated_time_through_the_first_jump_a_pause_and_a_jump_back() {
    let mut simulation = Simulation::new(&Network::default(), "-p use_sim_time:=true");
    assert!(simulation.ticks([500_000]).is_empty());
    let ticks = simulation.ticks((500_010..=500_250).step_by(10));
    assert_eq!(ticks, [500_100, 500_200]);
    assert!(simulation.ticks([500_250; 50]).is_empty());
    assert_eq!(simulation.ticks((0..=200).step_by(10)), [50, 150]);
    assert_eq!(simulation.ticks([60_000]), [60_000]);
}

#[test]
fn it_is_switched_on_and_off_while_running() {
    let network = Network::default();
    let mut simulation = Simulation::new(&network, "-r __node:=robot");
    let mut tool = Caller::<SetParameters>::new(network.bridge(), "/robot/set_parameters");
    let mut switch = |plant: &mut _, on| {
        assert!(tool.ask(plant, use_sim_time(on)).results[0].successful);
    };
    simulation.robot.plant.advance(Duration::from_millis(30));
    assert!(simulation.ticks([1000, 2000]).is_empty());

    switch(&mut simulation.robot.plant, true);
    assert_eq!(simulation.robot.plant.handle().clock().now(), Time::ZERO);
    assert_eq!(simulation.ticks([5000, 5070]), [5070]);

    switch(&mut simulation.robot.plant, false);
    assert!(simulation.ticks([6000]).is_empty());
    simulation.robot.plant.advance(Duration::from_millis(100));
    assert_eq!(simulation.robot.heard(), [130]);
}

#[test]
fn a_plant_can_refuse_it_while_running() {
    let network = Network::default();
    let bridge = network.bridge().ros_args(args("-r __node:=robot"));
    let mut robot = Node::within(PowerPlant::builder(), bridge.refuse_sim_time("it flies"));
    robot.plant.advance(Duration::from_millis(30));
    let mut tool = Caller::<SetParameters>::new(network.bridge(), "/robot/set_parameters");
    let results = tool.ask(&mut robot.plant, use_sim_time(true)).results;
    assert!(!results[0].successful && results[0].reason.ends_with("must be false: it flies"));
    assert_ne!(robot.plant.handle().clock().now(), Time::ZERO);
}
