//! Our types against a real ROS 2: hashes, descriptions, defaults, and round trips through rclpy.

mod peer;

use std::collections::BTreeSet;

use nuclear_ros::interfaces::{RosMessage, RosService, RosType};
use nuclear_ros_interfaces_conformance::{msg, srv, team};
use peer::Peer;
use serde_json::{Value, json};

#[cfg(has_test_msgs)]
mod test_msgs {
    nuclear_ros::interfaces::include_package!("test_msgs");
}

/// Random values tried for each type.
const SAMPLES: usize = 20;

/// Packages that we ship, and that an installation with the common interfaces may lack.
const OPTIONAL_PACKAGES: [&str; 1] = ["tf2_msgs"];

/// A message type with the Rust type erased, so that the checks compile once.
struct Message {
    ros_type: &'static RosType,
    default: fn() -> Value,
    /// Decodes a payload, and returns its value and our own encoding of it.
    transcode: fn(&[u8]) -> (Value, Vec<u8>),
}

impl Message {
    fn of<M: RosMessage>() -> Self {
        Self {
            ros_type: M::ROS_TYPE,
            default: || json!(M::default()),
            transcode: |payload| {
                let message = M::decode(payload).unwrap();
                let mut ours = Vec::new();
                message.encode(&mut ours).unwrap();
                (json!(message), ours)
            },
        }
    }
}

#[derive(Default)]
struct Types {
    messages: Vec<Message>,
    services: Vec<&'static RosType>,
}

impl Types {
    fn msg<M: RosMessage>(&mut self) {
        self.messages.push(Message::of::<M>());
    }

    fn srv<S: RosService>(&mut self) {
        self.services.push(S::ROS_TYPE);
        self.msg::<S::Request>();
        self.msg::<S::Response>();
    }

    fn all(&self) -> impl Iterator<Item = &'static RosType> {
        self.messages
            .iter()
            .map(|message| message.ros_type)
            .chain(self.services.iter().copied())
    }
}

macro_rules! types {
    ($($kind:ident $type:ty;)*) => {{
        let adders: &[fn(&mut Types)] = &[$(Types::$kind::<$type>),*];
        let mut types = Types::default();
        adders.iter().for_each(|add| add(&mut types));
        types
    }};
}

/// Every standard type and all of `test_msgs`, with a peer to check them against.
fn installation() -> (Types, Peer) {
    let mut types: Types = include!(concat!(env!("OUT_DIR"), "/types.rs"));
    assert!(
        !types.messages.is_empty(),
        "found no test_msgs in AMENT_PREFIX_PATH: source a ROS 2 that has it"
    );
    let mut peer = Peer::start();
    for package in OPTIONAL_PACKAGES {
        if peer.ask("installed_types", json!([package])) == json!([]) {
            println!("skipped {package}, which is not installed");
            types
                .messages
                .retain(|message| message.ros_type.package() != package);
        }
    }
    (types, peer)
}

/// The form in which ROS installs a type's description, less the defaults.
fn description(ros_type: &RosType) -> Value {
    let individual = |ros_type: &RosType| {
        let fields = ros_type.fields().iter().map(|field| {
            json!({"name": field.name(), "type": {
                "type_id": field.type_id(),
                "capacity": field.capacity(),
                "string_capacity": field.string_capacity(),
                "nested_type_name": field.nested().map_or("", RosType::name),
            }})
        });
        json!({"type_name": ros_type.name(), "hash": ros_type.hash(), "fields": Value::from_iter(fields)})
    };
    [ros_type]
        .into_iter()
        .chain(ros_type.referenced_types())
        .map(individual)
        .collect()
}

#[test]
#[ignore = "needs ROS 2"]
fn hashes_and_descriptions_equal_the_installed_ones() {
    let (types, mut peer) = installation();
    // A request or response is described along with its service.
    let described: Vec<_> = types
        .all()
        .filter(|ros_type| !ros_type.short_name().contains('_'))
        .collect();
    for ros_type in &described {
        assert_eq!(
            description(ros_type),
            peer.ask("installed_description", json!([ros_type.name()]))
        );
    }
    println!("compared {} messages and services", described.len());
}

#[test]
#[ignore = "needs ROS 2"]
fn no_installed_type_of_a_shipped_package_is_missing() {
    let (types, mut peer) = installation();
    let ours: BTreeSet<_> = types.all().map(RosType::name).collect();
    let packages: BTreeSet<_> = types.all().map(RosType::package).collect();
    for package in packages
        .into_iter()
        .filter(|package| !OPTIONAL_PACKAGES.contains(package))
    {
        let installed: Vec<String> =
            serde_json::from_value(peer.ask("installed_types", json!([package]))).unwrap();
        assert!(!installed.is_empty(), "{package} is not installed");
        for name in installed {
            assert!(ours.contains(name.as_str()), "{name} is missing");
        }
    }
}

#[test]
#[ignore = "needs ROS 2"]
fn defaults_equal_those_of_rclpy() {
    let (types, mut peer) = installation();
    for Message {
        ros_type, default, ..
    } in types.messages
    {
        assert_eq!(
            default(),
            peer.ask("default", json!([ros_type.name()])),
            "{}",
            ros_type.name()
        );
    }
}

#[test]
#[ignore = "needs ROS 2"]
fn random_values_survive_the_trip_from_rclpy_and_back() {
    let (types, mut peer) = installation();
    for Message {
        ros_type,
        transcode,
        ..
    } in &types.messages
    {
        let name = ros_type.name();
        for seed in 0..SAMPLES {
            let (value, theirs): (Value, Vec<u8>) =
                serde_json::from_value(peer.ask("sample", json!([name, seed]))).unwrap();
            let (decoded, ours) = transcode(&theirs);
            assert_eq!(decoded, value, "{name} from rclpy, seed {seed}");
            assert_eq!(
                peer.ask("decode", json!([name, ours])),
                value,
                "{name} to rclpy, seed {seed}"
            );
        }
    }
    println!(
        "compared {SAMPLES} values of each of {} types",
        types.messages.len()
    );
}

#[test]
#[ignore = "needs ROS 2"]
fn rosidl_reads_our_sample_packages_as_we_do() {
    let mut peer = Peer::start();
    let packages = concat!(env!("CARGO_MANIFEST_DIR"), "/packages");
    let generated = peer.ask("generate", json!([packages, ["team", "samples"]]));
    let types = types! {
        msg team::msg::Player; msg msg::Lineup; msg msg::Literals; msg msg::Everything; msg msg::Bounded;
        msg msg::Film; msg msg::Unusual; srv srv::Substitute;
    };
    for ros_type in types
        .all()
        .filter(|ros_type| !ros_type.short_name().contains('_'))
    {
        assert_eq!(description(ros_type), generated[ros_type.name()]);
    }
    let file = format!("{packages}/samples/msg/Literals.msg");
    assert_eq!(
        json!(msg::Literals::default()),
        peer.ask("declared_defaults", json!([file]))
    );
}
