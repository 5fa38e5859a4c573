//! A small ROS node with parameters, which serves one service by calling another.
//!
//! ```sh
//! cargo run -p nuclear_ros_bridge --features ros --example heater -- --ros-args -p heater.watts:=800
//! ros2 service call /heater/switch std_srvs/srv/SetBool '{data: true}'
//! ```

use std::time::Duration;

use nuclear_ros::bridge::{Bridge, Call, Reply, Request, Response, Serves};
use nuclear_ros::srv::std_srvs::{SetBool, SetBoolResponse};
use nuclear_ros::{
    BoxError, ConfigWords, Configuration, PowerPlant, Reactions, Reactor, Trigger, config,
};
use serde::{Deserialize, Serialize};

const DEFAULTS: &str = "{watts: 500, room: hall, locked: false, hours: [7, 22]}";
const RELAY_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Default, Serialize, Deserialize)]
struct Settings {
    #[serde(deserialize_with = "config::positive")]
    watts: f64,
    room: String,
    locked: bool,
    hours: Vec<u8>,
}

#[derive(Default)]
struct Heater {
    settings: Configuration<Settings>,
    /// The request that the relay is being asked about.
    switching: Option<Request<SetBool>>,
}

impl Reactor for Heater {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("heater.yaml")
            .defaults(DEFAULTS);
        reactions.on(Self::switch).serves("~/switch");
        reactions.on(Self::confirm);
    }
}

impl Heater {
    fn configure(&mut self, settings: Configuration<Settings>) {
        println!("{} W in the {}", settings.watts, settings.room);
        self.settings = settings;
    }

    fn switch(&mut self, request: Request<SetBool>) -> Result<Call<SetBool>, &'static str> {
        if self.settings.locked {
            return Err("the heater is locked");
        }
        if self.switching.is_some() {
            return Err("the heater is being switched already");
        }
        let call = Call::new(*request);
        self.switching = Some(request);
        Ok(call)
    }

    fn confirm(&mut self, reply: Trigger<Reply<SetBool>>) -> Option<Response<SetBool>> {
        let response = reply
            .result
            .clone()
            .unwrap_or_else(|error| SetBoolResponse {
                success: false,
                message: format!("the relay: {error}"),
            });
        Some(self.switching.take()?.respond(response))
    }
}

fn main() -> Result<(), BoxError> {
    let bridge = Bridge::from_args()?.client::<SetBool, ()>("relay", RELAY_TIMEOUT);
    Ok(PowerPlant::builder()
        .install(bridge)
        .install(Heater::default())
        .run()?)
}
