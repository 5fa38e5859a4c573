use std::collections::BTreeMap;

use nuclear_ros::bridge::{Qos, RosArgs, Topic};
use nuclear_ros::config::{self, Layers, Settings};
use nuclear_ros::interfaces::RosService;
use nuclear_ros::msg::rcl_interfaces::{
    Parameter, ParameterEvent, ParameterType as Type, ParameterValue,
};
use nuclear_ros::srv::rcl_interfaces::*;
use nuclear_ros::{
    BuildError, ConfigWords, Configuration, Message, PowerPlant, Probe, Reactions, Reactor,
    SteppedPlant,
};
use serde::{Deserialize, Serialize};

use crate::network::Network;
use crate::services::{Caller, args};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Message)]
pub(crate) struct Gait {
    #[serde(deserialize_with = "config::positive")]
    pub(crate) period: f64,
    pub(crate) steps: u8,
    pub(crate) balance: bool,
    pub(crate) label: String,
    pub(crate) limit: Option<f64>,
    pub(crate) offsets: Vec<f64>,
    pub(crate) path: Vec<[i32; 2]>,
    pub(crate) gains: BTreeMap<String, f64>,
}

const DEFAULTS: &str = "{period: 0.5, steps: 4, balance: false, label: stroll, limit: null, \
                        offsets: [0, 0.5], path: [[1, 2]], gains: {p: 10}}";

/// Emits each gait that it is given.
struct Walk;

impl Reactor for Walk {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let configure = |_: &Self, gait: Configuration<Gait>| Gait::clone(&gait);
        reactions
            .on(configure)
            .configuration("walk.yaml")
            .defaults(DEFAULTS);
    }
}

pub(crate) struct Robot {
    network: Network,
    plant: SteppedPlant,
    gaits: Probe<Gait>,
}

impl Robot {
    pub(crate) fn start(args: RosArgs) -> Result<Self, BuildError> {
        Self::within(Network::default(), Layers::empty(), args)
    }

    fn new() -> Self {
        Self::start(RosArgs::default()).unwrap()
    }

    fn within(network: Network, layers: Layers, args: RosArgs) -> Result<Self, BuildError> {
        let (bridge, gaits) = (network.bridge().ros_args(args), Probe::new());
        let builder = PowerPlant::builder().provide(layers).stop_on_failure();
        let plant = builder
            .install(Walk)
            .install(bridge)
            .install(gaits.clone())
            .stepped()?;
        Ok(Self {
            network,
            plant,
            gaits,
        })
    }

    /// The one gait that the reactor has been given since the last call.
    pub(crate) fn gait(&mut self) -> Gait {
        self.plant.settle();
        let [gait] = self.gaits.take().try_into().unwrap();
        Gait::clone(&gait)
    }

    fn ask<S: RosService>(&mut self, service: &str, request: S::Request) -> S::Response {
        let bridge = self.network.bridge().ros_args(args("-r __node:=tool"));
        Caller::<S>::new(bridge, &format!("/node/{service}")).ask(&mut self.plant, request)
    }

    fn get(&mut self, names: &str) -> Vec<ParameterValue> {
        let request = GetParametersRequest {
            names: words(names),
        };
        self.ask::<GetParameters>("get_parameters", request).values
    }

    fn set(&mut self, name: &str, value: ParameterValue) -> Result<(), String> {
        let request = SetParametersRequest {
            parameters: vec![parameter(name, value)],
        };
        let result = self
            .ask::<SetParameters>("set_parameters", request)
            .results
            .remove(0);
        result.successful.then_some(()).ok_or(result.reason)
    }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

fn parameter(name: &str, value: ParameterValue) -> Parameter {
    let name = name.to_owned();
    Parameter { name, value }
}

macro_rules! values {
    ($($function:ident($input:ty): $type:ident $field:ident;)*) => {$(
        fn $function(value: $input) -> ParameterValue {
            ParameterValue { r#type: Type::$type, $field: value.into(), ..Default::default() }
        }
    )*};
}

values! {
    boolean(bool): PARAMETER_BOOL bool_value;
    integer(i64): PARAMETER_INTEGER integer_value;
    double(f64): PARAMETER_DOUBLE double_value;
    text(&str): PARAMETER_STRING string_value;
    integers(&[i64]): PARAMETER_INTEGER_ARRAY integer_array_value;
    doubles(&[f64]): PARAMETER_DOUBLE_ARRAY double_array_value;
}

#[test]
fn values_have_the_structs_types() {
    let mut robot = Robot::new();
    let names = "walk.gains.p walk.steps walk.balance walk.label walk.offsets walk.limit walk.path";
    let expected = [
        double(10.0),
        integer(4),
        boolean(false),
        text("stroll"),
        doubles(&[0.0, 0.5]),
        ParameterValue::default(),
        text("[[1, 2]]"),
    ];
    assert_eq!(robot.get(names), expected);
    let request = GetParameterTypesRequest {
        names: words(names),
    };
    let types = robot
        .ask::<GetParameterTypes>("get_parameter_types", request)
        .types;
    assert_eq!(types, expected.map(|value| value.r#type));
    assert_eq!(robot.get("walk.steps walk.stops"), []);
}

#[test]
fn a_list_is_narrowed_by_prefix_and_depth() {
    let mut robot = Robot::new();
    let mut list = |prefixes, depth| {
        let request = ListParametersRequest {
            prefixes: words(prefixes),
            depth,
        };
        robot
            .ask::<ListParameters>("list_parameters", request)
            .result
    };
    let deep = "walk.gains.p".to_owned();
    assert!(list("", 0).names.contains(&deep));
    assert!(list("", 1).names.iter().all(|name| !name.contains('.')));
    assert_eq!(list("walk", 1).names.len(), 7);
    assert_eq!(list("walk", 2).prefixes, ["walk", "walk.gains"]);
    assert_eq!(
        list("wal walk.gains walk.steps", 1).names,
        ["walk.gains.p", "walk.steps"]
    );
}

#[test]
fn a_description_says_where_the_value_is_from_and_whether_it_can_change() {
    let mut robot = Robot::start(args("-p walk.steps:=2")).unwrap();
    let names = words("walk.steps start_type_description_service");
    let response =
        robot.ask::<DescribeParameters>("describe_parameters", DescribeParametersRequest { names });
    let [steps, own] = response.descriptors.try_into().unwrap();
    assert_eq!(
        (&*steps.description, steps.r#type),
        ("From -p walk.steps", Type::PARAMETER_INTEGER)
    );
    assert_eq!((steps.read_only, own.read_only), (false, true));
}

#[test]
fn a_set_reaches_the_struct() {
    let mut robot = Robot::new();
    robot.gait();
    let mut set = |name, value| {
        robot.set(name, value).unwrap();
        robot.gait()
    };
    assert_eq!(set("walk.period", integer(1)).period, 1.0);
    assert_eq!(set("walk.offsets", integers(&[3])).offsets, [3.0]);
    assert_eq!(
        set("walk.path", text("[[3, 4], [5, 6]]")).path,
        [[3, 4], [5, 6]]
    );
    assert_eq!(set("walk.gains.d", double(0.25)).gains["d"], 0.25);
    assert_eq!(set("walk.limit", double(2.0)).limit, Some(2.0));
    assert_eq!(set("walk.limit", ParameterValue::default()).limit, None);
    assert_eq!(robot.get("walk.period"), [double(1.0)]);
}

#[test]
fn a_value_that_the_struct_cannot_take_is_refused_with_the_reason() {
    let mut robot = Robot::new();
    robot.gait();
    let unknown_type = ParameterValue {
        r#type: 10,
        ..Default::default()
    };
    for (name, value, cause) in [
        (
            "walk.period",
            double(-0.6),
            "period must be positive, found -0.6",
        ),
        ("walk.period", text("slow"), "period must be a number"),
        (
            "walk.period",
            ParameterValue::default(),
            "period must be a number",
        ),
        ("walk.period", unknown_type, "no parameter type 10"),
        ("walk.steps", integer(256), "256"),
        ("walk.steps", double(1.5), "1.5"),
        ("walk.label", double(1.1), "put it in quotes"),
        ("walk.path", text("[[1"), "must be a list"),
        (
            "walk.peroid",
            double(1.0),
            "the nearest known one is `period`",
        ),
        ("talk.period", double(1.0), "`walk.period`"),
        ("walk", ParameterValue::default(), "no parameter walk"),
        (
            "start_type_description_service",
            boolean(false),
            "read-only",
        ),
    ] {
        let reason = robot.set(name, value).unwrap_err();
        assert!(reason.contains(cause), "{name}: {reason}");
    }
    robot.plant.settle();
    assert!(robot.gaits.take().is_empty());
}

#[test]
fn an_atomic_set_is_all_or_nothing_and_a_plain_one_is_not() {
    let mut robot = Robot::new();
    robot.gait();
    let both = |period| {
        vec![
            parameter("walk.steps", integer(9)),
            parameter("walk.period", double(period)),
        ]
    };
    let atomically = |robot: &mut Robot, parameters| {
        let request = SetParametersAtomicallyRequest { parameters };
        robot
            .ask::<SetParametersAtomically>("set_parameters_atomically", request)
            .result
            .successful
    };
    assert!(!atomically(&mut robot, both(-1.0)));
    assert_eq!(robot.get("walk.steps"), [integer(4)]);
    assert!(atomically(&mut robot, both(2.0)));
    let gait = robot.gait();
    assert_eq!((gait.steps, gait.period), (9, 2.0));

    let mut robot = Robot::new();
    let response = robot.ask::<SetParameters>(
        "set_parameters",
        SetParametersRequest {
            parameters: both(-1.0),
        },
    );
    assert_eq!(
        Vec::from_iter(response.results.iter().map(|result| result.successful)),
        [true, false]
    );
}

#[test]
fn events_tell_of_the_start_of_a_set_and_of_an_edit() {
    let (network, events) = (Network::default(), Probe::<ParameterEvent>::new());
    let topic = Topic::new("/parameter_events").qos(Qos::reliable(100));
    let bridge = network
        .bridge()
        .import_with(topic, |event: ParameterEvent| {
            (event.node == "/node").then_some(event)
        });
    let bridge = bridge.ros_args(args("-r __node:=listener"));
    let mut listener = PowerPlant::builder()
        .install(bridge)
        .install(events.clone())
        .stepped()
        .unwrap();

    let folder = tempfile::tempdir().unwrap();
    let layers = Layers::empty().folder(folder.path()).unwatched();
    let mut robot = Robot::within(network, layers, RosArgs::default()).unwrap();
    let mut event = |robot: &mut Robot| {
        robot.plant.settle();
        listener.settle();
        let [event] = events.take().try_into().unwrap();
        event
    };
    assert!(
        event(&mut robot)
            .new_parameters
            .contains(&parameter("walk.steps", integer(4)))
    );

    robot.set("walk.period", integer(2)).unwrap();
    assert_eq!(
        event(&mut robot).changed_parameters,
        [parameter("walk.period", double(2.0))]
    );

    let edit = |robot: &Robot, yaml| {
        std::fs::write(folder.path().join("walk.yaml"), yaml).unwrap();
        Settings::of(robot.plant.handle()).reload().unwrap();
    };
    edit(&robot, "steps: 7\ngains: {d: 1}");
    let edited = event(&mut robot);
    assert_eq!(
        edited.changed_parameters,
        [parameter("walk.steps", integer(7))]
    );
    assert_eq!(
        edited.new_parameters,
        [parameter("walk.gains.d", double(1.0))]
    );
    assert_eq!(robot.get("walk.steps"), [integer(7)]);

    edit(&robot, "steps: 7");
    assert_eq!(event(&mut robot).deleted_parameters[0].name, "walk.gains.d");
}
