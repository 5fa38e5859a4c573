//! Either end of a topic between two processes, for `bench/run`.
//!
//! The transport is the default of the features that this is built with: `ros`, or `zenoh`.

mod publisher;
mod subscriber;

use nuclear_ros::Priority;
use nuclear_ros::bridge::Topic;
use std::error::Error;
use stopwatch::Request;

fn main() -> Result<(), Box<dyn Error>> {
    let request = Request::from_args()?;
    let (width, height) = match &*request.case {
        "mirror_small" => (0, 0),
        "mirror_image" => (640, 480),
        _ => return Err(request.unknown()),
    };
    let topic = Topic::new("/bench");
    let in_default_pool = topic.clone().priority(Priority::Normal);
    match &*request.variant {
        "bridge_pool" => publisher::run(request.plan, topic, width, height),
        "same_worker" => publisher::run(request.plan, in_default_pool, width, height),
        "subscriber" => {
            let arrivals = subscriber::run(request.plan, in_default_pool)?;
            stopwatch::report_paced(request.plan, &arrivals);
            Ok(())
        }
        _ => Err(request.unknown()),
    }
}
