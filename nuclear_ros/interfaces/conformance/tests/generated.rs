//! What the files in `packages/` turn into.

use nuclear_ros::interfaces::{RosMessage, RosService};
use nuclear_ros::msg::{geometry_msgs, sensor_msgs, std_msgs, tf2_msgs};
use nuclear_ros_interfaces_conformance::{msg, srv, team};
use serde_json::json;

#[test]
fn constants_keep_their_type_and_value() {
    use msg::Literals as L;
    assert_eq!((L::YES, L::MASK, L::LETTER), (true, 240_u8, 65_u8));
    assert_eq!(
        (L::LOWEST, L::MILLION, L::HIGHEST),
        (i8::MIN, 1_000_000_i64, u64::MAX)
    );
    assert_eq!((L::TENTH, L::WHOLE), (0.1_f32, 3.0_f64));
    assert_eq!(
        [L::BARE, L::EQUATION, L::BLANK, L::WIDE],
        ["two words", "a=b", "", "ハロー"]
    );
    assert!(msg::Unusual::UNKNOWN.is_nan());
    assert_eq!(msg::Unusual::FLOOR, f32::NEG_INFINITY);
}

#[test]
fn defaults_are_those_of_the_file() {
    let expected = msg::Literals {
        flag: true,
        decimal: 10,
        binary: -5,
        exponent: -0.0015,
        padded: "  in quotes  ".into(),
        apostrophe: "it's".into(),
        escapes: "one\ttwo ABC".into(),
        short: "hello".into(),
        wide: "ハロー".into(),
        array: [1, -2, 3],
        sequence: vec![0.5, 1.0],
        none: vec![],
        words: vec!["a, b".into(), "c".into(), "d e".into(), "f\"g".into()],
        pair: ["ab".into(), "".into()],
    };
    assert_eq!(msg::Literals::default(), expected);
    assert_eq!(geometry_msgs::Pose::default().orientation.w, 1.0);
}

#[test]
fn keywords_are_usable_fields_and_keep_their_ros_names_in_serde() {
    let message = msg::Unusual {
        r#type: 1,
        r#gen: 2,
        self_: 3,
        crate_: 4,
        ..Default::default()
    };
    let value = serde_json::to_value(&message).unwrap();
    assert_eq!(
        ["type", "gen", "self", "crate"].map(|name| &value[name]),
        [1, 2, 3, 4]
    );
    assert_eq!(
        serde_json::from_value::<msg::Unusual>(value).unwrap(),
        message
    );
}

#[test]
fn a_package_uses_standard_types_and_another_package() {
    let lineup = msg::Lineup {
        header: std_msgs::Header::default(),
        players: vec![team::msg::Player::default()],
        poses: vec![geometry_msgs::Pose::default()],
    };
    let mut payload = Vec::new();
    lineup.encode(&mut payload).unwrap();
    assert_eq!(msg::Lineup::decode(&payload).unwrap(), lineup);
}

#[test]
fn long_arrays_work_with_serde_and_must_have_their_length() {
    let mut message = msg::Everything::default();
    message.long_array[39] = 7;
    let mut value = serde_json::to_value(&message).unwrap();
    assert_eq!(
        serde_json::from_value::<msg::Everything>(value.clone()).unwrap(),
        message
    );

    for wrong_length in [39, 41] {
        value["long_array"] = json!(vec![0; wrong_length]);
        let error = serde_json::from_value::<msg::Everything>(value.clone()).unwrap_err();
        assert!(
            error
                .to_string()
                .contains(&format!("invalid length {wrong_length}")),
            "{error}"
        );
    }
}

#[test]
fn an_array_larger_than_the_stack_is_boxed() {
    let mut frame = msg::Frame::default();
    frame.pixels[3_999_999] = 9;
    frame.names[999] = "last".into();
    let mut payload = Vec::new();
    frame.encode(&mut payload).unwrap();
    assert!(msg::Frame::decode(&payload).unwrap() == frame.clone());
}

#[test]
fn an_empty_message_reads_from_an_empty_object() {
    assert_eq!(
        serde_json::from_str::<msg::Nothing>("{}").unwrap(),
        msg::Nothing {}
    );
}

#[test]
fn hashes_are_those_that_ros_publishes() {
    let hashes = [
        (
            std_msgs::String::ROS_TYPE,
            "df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18",
        ),
        (
            std_msgs::Empty::ROS_TYPE,
            "20b625256f32d5dbc0d04fee44f43c41e51c70d3502f84b4a08e7a9c26a96312",
        ),
        (
            sensor_msgs::Imu::ROS_TYPE,
            "7d9a00ff131080897a5ec7e26e315954b8eae3353c3f995c55faf71574000b5b",
        ),
        (
            tf2_msgs::TFMessage::ROS_TYPE,
            "e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087",
        ),
        (
            nuclear_ros::srv::std_srvs::Empty::ROS_TYPE,
            "5888399dedec5ccc85ea6451949fd2c9f97bfdf963f9a588821639fcd31b5d19",
        ),
    ];
    for (ros_type, hash) in hashes {
        assert_eq!(
            ros_type.hash(),
            format!("RIHS01_{hash}"),
            "{}",
            ros_type.name()
        );
    }
}

#[test]
fn a_service_names_its_parts() {
    let request: <srv::Substitute as RosService>::Request = srv::SubstituteRequest::default();
    assert_eq!(request.leaving.number, 1);
    assert_eq!(srv::Substitute::ROS_TYPE.name(), "samples/srv/Substitute");
    assert_eq!(
        srv::SubstituteResponse::ROS_TYPE.name(),
        "samples/srv/Substitute_Response"
    );
    assert_eq!(
        srv::SubstituteResponse::ROS_TYPE.source(),
        "uint8 REFUSED=2\nuint8 outcome\n"
    );
}

#[test]
fn the_full_definition_holds_each_referenced_message_once() {
    let rule = "=".repeat(80);
    let expected = format!(
        "std_msgs/Header header\nPoint point\n\
         \n{rule}\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n\
         \n{rule}\nMSG: geometry_msgs/Point\nfloat64 x\nfloat64 y\nfloat64 z\n\
         \n{rule}\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n"
    );
    assert_eq!(
        geometry_msgs::PointStamped::ROS_TYPE.full_definition(),
        expected
    );
    let twist = geometry_msgs::Twist::ROS_TYPE.full_definition();
    assert_eq!(twist.matches("MSG: geometry_msgs/Vector3").count(), 1);
}
