//! The bridge imports images. A sample is the age of one on entry to a reactor.

use nuclear_ros::bridge::{Bridge, Topic};
use nuclear_ros::msg::sensor_msgs::Image;
use nuclear_ros::{BoxError, PlantHandle, Reactions, Reactor, Trigger};
use nuclear_ros_bench::paced::{Log, Logbook};
use nuclear_ros_bench::{Arrivals, trial};
use std::time::Duration;
use stopwatch::{Plan, now_ns};

const SILENCE_BEFORE_THE_FIRST: Duration = Duration::from_secs(15);
const SILENCE: Duration = Duration::from_secs(2);

pub(crate) fn run(plan: Plan, topic: Topic) -> Arrivals {
    let logbook = Logbook::new(plan);
    let viewer = Viewer {
        plan,
        log: logbook.log(),
        give_up_ns: now_ns() + SILENCE_BEFORE_THE_FIRST.as_nanos() as u64,
    };
    let bridge = Bridge::new("bench_subscriber").import::<Image, Image>(topic);
    trial::plant().install(bridge).install(viewer).run()?;
    Ok(logbook.arrivals())
}

struct Viewer {
    plan: Plan,
    log: Log,
    give_up_ns: u64,
}

impl Reactor for Viewer {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::view);
        reactions.on(Self::give_up).every(SILENCE / 2);
    }
}

impl Viewer {
    fn view(&mut self, image: Trigger<Image>, plant: PlantHandle) -> Result<(), BoxError> {
        let now_ns = now_ns();
        let (number, stamp) = (image.header.frame_id.parse()?, &image.header.stamp);
        let sent = Duration::new(stamp.sec.try_into()?, stamp.nanosec);
        self.log.note(number, now_ns - sent.as_nanos() as u64);
        self.give_up_ns = now_ns + SILENCE.as_nanos() as u64;
        if number + 1 == self.plan.messages() {
            plant.shutdown();
        }
        Ok(())
    }

    fn give_up(&mut self, plant: PlantHandle) {
        if now_ns() > self.give_up_ns {
            plant.shutdown();
        }
    }
}
