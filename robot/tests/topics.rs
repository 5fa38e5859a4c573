//! What the vision role publishes, heard by another plant with no ROS.

use std::time::Duration;

use darwin::roles::{Options, Role};
use darwin::ros::msg;
use darwin::sensing::{Freshness, Sensors};
use darwin::vision::{Balls, Image};
use darwin_body::Joint;
use nuclear_ros::bridge::{Bridge, MemoryBus, Transport};
use nuclear_ros::msg::sensor_msgs;
use nuclear_ros::{Message, PowerPlant, Probe};

#[derive(Message)]
struct HeardImage(sensor_msgs::Image);

#[derive(Message)]
struct HeardJpeg(sensor_msgs::CompressedImage);

#[derive(Message)]
struct HeardInfo(sensor_msgs::CameraInfo);

#[derive(Message)]
struct HeardBalls(msg::Balls);

#[test]
fn an_image_its_calibration_and_its_balls_are_published_under_one_header() {
    let mut options = Options::default();
    options.node.transport = Transport::Memory(MemoryBus::new());

    let (heard_images, heard_balls) = (Probe::<HeardImage>::new(), Probe::<HeardBalls>::new());
    let (jpegs, infos) = (Probe::<HeardJpeg>::new(), Probe::<HeardInfo>::new());
    let rviz = Bridge::new("rviz")
        .transport(options.node.transport.clone())
        .import_with("camera/image_raw", HeardImage)
        .import_with("camera/image_raw/compressed", HeardJpeg)
        .import_with("camera/camera_info", HeardInfo)
        .import_with("balls", HeardBalls);
    let listener = PowerPlant::builder()
        .install(rviz)
        .install(jpegs.clone())
        .install(infos.clone())
        .install(heard_images.clone());
    let mut listener = listener.install(heard_balls.clone()).stepped().unwrap();

    let (images, balls) = (Probe::<Image>::new(), Probe::<Balls>::new());
    let robot = Role::Vision(Default::default())
        .plant(&options)
        .unwrap()
        .install(images.clone());
    let mut robot = robot.install(balls.clone()).stepped().unwrap();
    robot.advance(Duration::from_millis(50));
    listener.settle();

    let (image, heard_image) = (&images.take()[0], &heard_images.take()[0].0);
    assert_eq!(heard_image.width as usize, image.width());
    assert_eq!(heard_image.height as usize, image.height());
    assert!(heard_image.data == image.pixels().as_flattened());

    let (jpeg, info) = (&jpegs.take()[0].0, &infos.take()[0].0);
    assert_eq!([&jpeg.header, &info.header], [&heard_image.header; 2]);
    assert_eq!((info.width, info.k[2], info.p[6]), (640, 319.5, 239.5));
    let decoded = darwin::vision::decode_rgb(&jpeg.data).unwrap();
    let errors = decoded
        .iter()
        .zip(image.bytes())
        .map(|(a, b)| usize::from(a.abs_diff(*b)));
    assert!(errors.sum::<usize>() < 6 * decoded.len() && 10 * jpeg.data.len() < decoded.len());

    let (ball, heard_balls) = (balls.take()[0].balls[0], &heard_balls.take()[0].0);
    assert_eq!(heard_balls.header, heard_image.header);
    let expected = msg::Ball {
        x: ball.seen.centre.x,
        y: ball.seen.centre.y,
        radius: ball.seen.radius,
        confidence: ball.confidence,
    };
    assert_eq!(heard_balls.balls, [expected]);
}

#[test]
fn a_joint_that_was_not_read_is_left_out_of_the_joint_states() {
    let mut sensors = Sensors::default();
    sensors.freshness[Joint::LeftKnee] = Freshness::Held;
    let state = sensor_msgs::JointState::from(&sensors);
    assert!(!state.name.iter().any(|name| name == "left_knee"));
    assert_eq!((state.name.len(), state.position.len()), (19, 19));
}
