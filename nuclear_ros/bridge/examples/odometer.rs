//! A small ROS node with logs, diagnostics, simulated time and transforms. It drives along x at one
//! metre a second, and logs where its camera is on the map, once another node has placed `odom`.
//!
//! ```sh
//! cargo run -p nuclear_ros_bridge --features ros --example odometer -- --ros-args --log-level debug
//! ```

use std::time::Duration;

use nuclear_ros::bridge::{Bridge, Transforms};
use nuclear_ros::msg::geometry_msgs::TransformStamped;
use nuclear_ros::observe::Logger;
use nuclear_ros::{BoxError, Message, PowerPlant, Reactions, Reactor, Time};

const PERIOD: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Default, Message)]
struct Odometry {
    at: Time,
    metres: f64,
}

#[derive(Default)]
struct Odometer(Odometry);

impl Reactor for Odometer {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::drive).every(PERIOD);
        reactions.on(Self::locate).every(PERIOD);
    }
}

impl Odometer {
    fn drive(&mut self, now: Time) -> Odometry {
        self.0.at = now;
        self.0.metres += PERIOD.as_secs_f64();
        self.0
    }

    fn locate(&self, frames: Transforms) {
        match frames.latest("map", "camera") {
            Ok(camera) => tracing::info!("camera height {}", camera.transform.translation.z),
            Err(error) => tracing::debug!("{error}"),
        }
    }
}

fn shift(parent: &str, child: &str, at: Time, [x, z]: [f64; 2]) -> TransformStamped {
    let mut shift = TransformStamped::default();
    shift.header.stamp = at.into();
    shift.header.frame_id = parent.to_owned();
    shift.child_frame_id = child.to_owned();
    shift.transform.translation.x = x;
    shift.transform.translation.z = z;
    shift
}

fn main() -> Result<(), BoxError> {
    Logger::install()?;
    let bridge = Bridge::from_args()?
        .diagnostics()
        .static_transforms([
            shift("base", "head", Time::ZERO, [0.0, 0.25]),
            shift("head", "camera", Time::ZERO, [0.0, 0.25]),
        ])
        .export_transforms(|it: &Odometry| [shift("odom", "base", it.at, [it.metres, 0.0])])
        .import_transforms();
    let plant = PowerPlant::builder().install(bridge);
    Ok(plant.install(Odometer::default()).run()?)
}
