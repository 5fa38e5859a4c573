//! A ROS 2 node that adds up the speed commanded on `cmd_vel`, and publishes the `trip`.
//! The service `~/reset` starts a new one, and the parameter `odometer.scale` calibrates it.

use std::time::Duration;

use nuclear_ros::bridge::{Bridge, Request, Response, Serves};
use nuclear_ros::config::{self, ConfigWords, Configuration};
use nuclear_ros::msg::geometry_msgs::Twist;
use nuclear_ros::observe::Logger;
use nuclear_ros::srv::std_srvs::{Trigger, TriggerResponse};
use nuclear_ros::{BoxError, Message, PowerPlant, Reactions, Reactor, Time, With};
use serde::{Deserialize, Serialize};

// msg/Trip.msg is now `msg::Trip`.
nuclear_ros::interfaces::include_package!("odometer");

const PERIOD: Duration = Duration::from_millis(100);

/// In metres a second, in any direction.
#[derive(Message)]
struct Speed(f64);

impl TryFrom<Twist> for Speed {
    type Error = &'static str;

    fn try_from(twist: Twist) -> Result<Self, Self::Error> {
        match twist.linear.x.hypot(twist.linear.y) {
            speed if speed.is_finite() => Ok(Self(speed)),
            _ => Err("the speed must be a finite number"),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Calibration {
    #[serde(deserialize_with = "config::positive")]
    scale: f64,
}

#[derive(Default)]
struct Odometer {
    scale: f64,
    distance: f64,
}

impl Reactor for Odometer {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("odometer.yaml")
            .defaults(include_str!("../config/odometer.yaml"));
        reactions.on(Self::advance).every(PERIOD);
        reactions.on(Self::reset).serves("~/reset");
        reactions.on(Self::sum_up).shutdown();
    }
}

impl Odometer {
    fn configure(&mut self, calibration: Configuration<Calibration>) {
        self.scale = calibration.scale;
        tracing::info!("the scale is {}", self.scale);
    }

    fn advance(&mut self, commanded: Option<With<Speed>>, now: Time) -> msg::Trip {
        let speed = commanded.map_or(0.0, |speed| speed.0 * self.scale);
        self.distance += speed * PERIOD.as_secs_f64();
        msg::Trip {
            stamp: now.into(),
            distance: self.distance,
            speed,
        }
    }

    fn reset(&mut self, request: Request<Trigger>) -> Response<Trigger> {
        let distance = std::mem::take(&mut self.distance);
        request.respond(TriggerResponse {
            success: true,
            message: format!("the last trip was {distance:.2} m"),
        })
    }

    fn sum_up(&self) {
        tracing::info!("drove {:.2} m", self.distance);
    }
}

fn main() -> Result<(), BoxError> {
    Logger::install()?;
    let bridge = Bridge::from_args()?
        .import::<Twist, Speed>("cmd_vel")
        .export_with("trip", |trip: &msg::Trip| *trip);
    PowerPlant::builder()
        .install(Odometer::default())
        .install(bridge)
        .run()?;
    Ok(())
}
