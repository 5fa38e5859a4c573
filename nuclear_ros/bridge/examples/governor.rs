//! A small ROS node that limits a robot's speed, reports its status and answers pings.
//!
//! ```sh
//! cargo run -p nuclear_ros_bridge --features ros --example governor -- --ros-args -r cmd_vel:=joystick
//! ```
//!
//! With `--features zenoh` instead, it needs no ROS.

use nuclear_ros::bridge::{Bridge, Qos, Topic};
use nuclear_ros::msg::{geometry_msgs::Twist, std_msgs};
use nuclear_ros::{BoxError, Message, PowerPlant, Reactions, Reactor, Trigger};

/// In metres a second.
const TOP_SPEED: f64 = 0.25;

#[derive(Message)]
struct Requested {
    speed: f64,
}

#[derive(Message)]
struct Allowed {
    speed: f64,
}

#[derive(Message)]
struct Status(&'static str);

#[derive(Message)]
struct Chat(String);

struct Governor;

impl Reactor for Governor {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::limit);
        reactions.on(Self::answer);
        reactions.on(|_: &Self| Status("running")).startup();
        reactions.on(|_: &Self| Status("stopped")).shutdown();
    }
}

impl Governor {
    fn limit(&mut self, requested: Trigger<Requested>) -> Allowed {
        let speed = requested.speed.clamp(-TOP_SPEED, TOP_SPEED);
        Allowed { speed }
    }

    fn answer(&mut self, chat: Trigger<Chat>) -> Option<Chat> {
        println!("chat: {}", chat.0);
        let rest = chat.0.strip_prefix("ping")?;
        Some(Chat(format!("pong{rest}")))
    }
}

impl TryFrom<Twist> for Requested {
    type Error = &'static str;

    fn try_from(twist: Twist) -> Result<Self, Self::Error> {
        match twist.linear.x {
            speed if speed.is_finite() => Ok(Self { speed }),
            _ => Err("the speed must be a finite number"),
        }
    }
}

impl From<&Allowed> for Twist {
    fn from(allowed: &Allowed) -> Self {
        let mut twist = Self::default();
        twist.linear.x = allowed.speed;
        twist
    }
}

fn text(data: &str) -> std_msgs::String {
    let data = data.to_owned();
    std_msgs::String { data }
}

fn main() -> Result<(), BoxError> {
    let status = Topic::new("~/status").qos(Qos::reliable(1).latched());
    let bridge = Bridge::from_args()?
        .import::<Twist, Requested>("cmd_vel")
        .export::<Allowed, Twist>("cmd_vel_safe")
        .export_with(status, |status: &Status| text(status.0))
        .import_with("chat", |chat: std_msgs::String| Chat(chat.data))
        .export_with("chat", |chat: &Chat| text(&chat.0));
    let counters = bridge.counters();

    PowerPlant::builder()
        .install(Governor)
        .install(bridge)
        .run()?;
    for counts in counters.read() {
        println!("{counts}");
    }
    Ok(())
}
