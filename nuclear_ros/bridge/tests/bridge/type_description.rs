use nuclear_ros::PowerPlant;
use nuclear_ros::interfaces::{RosMessage, RosService, RosType};
use nuclear_ros::msg::geometry_msgs::{Pose, Twist};
use nuclear_ros::srv::rcl_interfaces::ListParameters;
use nuclear_ros::srv::type_description_interfaces::*;

use crate::network::Network;
use crate::services::{Caller, args};

/// What a node that imports a `Pose` says of a type.
fn describe(ros_type: &RosType, include_type_sources: bool) -> GetTypeDescriptionResponse {
    let network = Network::default();
    let bridge = network.bridge().import_with("pose", |_: Pose| {});
    let mut plant = PowerPlant::builder().install(bridge).stepped().unwrap();
    let request = GetTypeDescriptionRequest {
        type_name: ros_type.name().to_owned(),
        type_hash: ros_type.hash().to_owned(),
        include_type_sources,
    };
    let tool = network.bridge().ros_args(args("-r __node:=tool"));
    Caller::<GetTypeDescription>::new(tool, "/node/get_type_description").ask(&mut plant, request)
}

#[test]
fn a_topics_type_comes_with_the_types_in_it_and_their_defaults() {
    let response = describe(Pose::ROS_TYPE, false);
    let [point, quaternion] = response
        .type_description
        .referenced_type_descriptions
        .try_into()
        .unwrap();
    assert_eq!(point.type_name, "geometry_msgs/msg/Point");
    let w = &quaternion.fields[3];
    assert_eq!(
        (&*w.name, w.r#type.type_id, &*w.default_value),
        ("w", 11, "1.0")
    );
    assert_eq!(response.type_sources, []);
}

#[test]
fn only_a_services_own_file_is_its_source() {
    let sources = describe(ListParameters::ROS_TYPE, true).type_sources;
    let encodings = Vec::from_iter(sources.iter().map(|source| &*source.encoding));
    assert_eq!(
        encodings,
        [
            "srv", "msg", "msg", "implicit", "implicit", "implicit", "msg"
        ]
    );
}

#[test]
fn a_type_that_the_node_does_not_use_is_refused() {
    let response = describe(Twist::ROS_TYPE, true);
    assert!(!response.successful);
    assert_eq!(
        response.failure_reason,
        "Type not currently in use by this node"
    );
}
