//! What the soccer role shows rviz and takes from it, seen by another plant with no ROS.

use std::time::Duration;

use darwin::behaviour::GoalPose;
use darwin::localisation::{Relocate, RobotPose};
use darwin::roles::{Options, Role};
use nuclear_ros::bridge::{Bridge, MemoryBus, Transport};
use nuclear_ros::msg::geometry_msgs::{Pose, PoseStamped, PoseWithCovarianceStamped};
use nuclear_ros::msg::visualization_msgs::MarkerArray;
use nuclear_ros::{Failure, Message, PowerPlant, Probe};

#[derive(Message)]
struct Heard(MarkerArray);

/// A pose that is sent with both of rviz's tools.
#[derive(Message)]
struct Click(PoseStamped);

impl Click {
    fn new(frame: &str, change: fn(&mut Pose)) -> Self {
        let mut click = PoseStamped::default();
        click.header.frame_id = frame.into();
        click.pose.position.x = 1.5;
        // A quarter turn to the left, as a person would type it.
        (click.pose.orientation.z, click.pose.orientation.w) = (0.7, 0.7);
        change(&mut click.pose);
        Self(click)
    }

    fn with_covariance(&self) -> PoseWithCovarianceStamped {
        let mut initial = PoseWithCovarianceStamped::default();
        (initial.header, initial.pose.pose) = (self.0.header.clone(), self.0.pose);
        initial
    }
}

#[test]
fn the_field_is_drawn_good_poses_are_taken_and_bad_ones_are_refused_with_their_cause() {
    let mut options = Options::default();
    options.node.transport = Transport::Memory(MemoryBus::new());
    let node = Bridge::new("rviz")
        .transport(options.node.transport.clone())
        .import_with("markers", Heard)
        .export_with("goal_pose", |click: &Click| click.0.clone())
        .export_with("initialpose", Click::with_covariance);
    let heard = Probe::<Heard>::new();
    let rviz = PowerPlant::builder().install(node).install(heard.clone());
    let clicks = rviz.emitter::<Click>();
    let mut rviz = rviz.stepped().unwrap();

    let (goals, relocations) = (Probe::<GoalPose>::new(), Probe::<Relocate>::new());
    let (poses, failures) = (Probe::<RobotPose>::new(), Probe::<Failure>::new());
    let robot = Role::Soccer(Default::default()).plant(&options).unwrap();
    let robot = robot.install(goals.clone()).install(relocations.clone());
    let robot = robot.install(poses.clone()).install(failures.clone());
    let mut robot = robot.stepped().unwrap();
    robot.advance(Duration::from_millis(600));
    let mut send = |click| {
        clicks.send(click);
        rviz.settle();
        robot.advance(Duration::from_millis(40));
    };

    let refused = [
        (Click::new("odom", |_| ()), "in the frame `odom`"),
        (Click::new("map", |it| it.position.y = f64::NAN), "finite"),
        (Click::new("map", |it| it.position.y = 1e300), "finite"),
        (
            Click::new("map", |it| {
                (it.orientation.z, it.orientation.w) = (0.0, 0.0);
            }),
            "all zeros",
        ),
    ];
    for (click, cause) in refused {
        send(click);
        let failures = failures.take();
        assert_eq!(failures.len(), 2);
        assert!(
            failures.iter().all(|it| it.cause.contains(cause)),
            "{failures:?}"
        );
    }
    assert!(goals.take().is_empty() && relocations.take().is_empty());

    send(Click::new("/map", |_| ()));
    for pose in [goals.take()[0].0, relocations.take()[0].places[0].pose] {
        assert!((pose.position().x - 1.5).abs() < 1e-3, "{pose:?}");
        assert!(
            (pose.heading().to_degrees() - 90.0).abs() < 1e-3,
            "{pose:?}"
        );
    }
    // It was in its own half, and has since fitted a frame to where it was told that it is.
    assert!(poses.take().pop().unwrap().ground_to_field.position().x > 0.5);

    let markers = &heard.take()[0].0.markers;
    let field: Vec<_> = markers.iter().filter(|it| it.ns == "field").collect();
    assert!(field.iter().map(|it| it.id).eq(0..8));
    let furthest = (field[1].points.iter().map(|it| it.x)).fold(0.0, f64::max);
    assert!(
        (furthest - 3.025).abs() < 1e-5,
        "the far edge of the goal line"
    );
}
