//! A timer's reaction sends an image, and the bridge exports it.

use nuclear_ros::bridge::{Bridge, Topic, TopicCounters};
use nuclear_ros::msg::builtin_interfaces::Time;
use nuclear_ros::msg::sensor_msgs::Image;
use nuclear_ros_bench::paced::Ticker;
use nuclear_ros_bench::trial;
use std::error::Error;
use std::thread::sleep;
use std::time::Duration;
use stopwatch::{Plan, now_ns};

pub(crate) fn run(plan: Plan, topic: Topic, width: u32, height: u32) -> Result<(), Box<dyn Error>> {
    let bridge = Bridge::new("bench_publisher").export::<Image, Image>(topic);
    let counters = bridge.counters();
    let plant = trial::plant().install(bridge);
    let images = plant.emitter();
    let (camera, finish) = Ticker::new(plan, move |number| capture(number, width, height));

    trial::run_during(plant, move |plant| {
        wait_for_subscriber(|| images.send(capture(0, width, height)), &counters)?;
        sleep(Duration::from_millis(200));
        plant.install(camera).or(Err("the timer was refused"))?;
        finish()?;
        // For the middleware to deliver the last.
        sleep(Duration::from_millis(500));
        Ok(())
    })
}

/// An export counts nothing until it has a subscriber. The probes pass for the warm-up's first.
fn wait_for_subscriber(probe: impl Fn(), counters: &TopicCounters) -> Result<(), &'static str> {
    for _ in 0..500 {
        probe();
        sleep(Duration::from_millis(20));
        if counters.read().iter().any(|counts| counts.total > 0) {
            return Ok(());
        }
    }
    Err("nobody subscribed within 10 s")
}

fn capture(number: u64, width: u32, height: u32) -> Image {
    let mut image = Image {
        width,
        height,
        encoding: "rgb8".into(),
        step: 3 * width,
        data: vec![1; (3 * width * height) as usize],
        ..Image::default()
    };
    image.header.frame_id = number.to_string();
    let now = Duration::from_nanos(now_ns());
    image.header.stamp = Time {
        sec: now.as_secs() as i32,
        nanosec: now.subsec_nanos(),
    };
    image
}
