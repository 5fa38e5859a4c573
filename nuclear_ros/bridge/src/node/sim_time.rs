//! `use_sim_time`: makes the plant's clock follow `/clock`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use nuclear_ros_core::{BoxError, Clock, Reactions, Time, TimeTravel};
use nuclear_ros_interfaces::msg::rosgraph_msgs;
use parking_lot::Mutex;

use super::Inlet;
use crate::host::Host;
use crate::parameters::Parameters;
use crate::{Bridge, Error, Qos};

/// rclcpp's `ClockQoS`.
const QOS: Qos = Qos::best_effort(1);

impl Bridge {
    /// Sets the default of the parameter `use_sim_time`, which is otherwise `false`.
    ///
    /// While it is true, the plant's clock stands at the last time on `/clock`, or at zero before
    /// the first, and timers count that time.
    pub fn use_sim_time(mut self, by_default: bool) -> Self {
        self.built_in.sim_time.by_default = by_default;
        self
    }

    /// Refuses to have `use_sim_time` true, at the start and later, with an error that ends in `reason`.
    ///
    /// A plant that drives hardware needs this, since its timers would stand still whenever
    /// `/clock` did.
    pub fn refuse_sim_time(mut self, reason: impl Into<String>) -> Self {
        self.built_in.sim_time.refusal = Some(reason.into());
        self
    }
}

#[derive(Default)]
pub(super) struct Options {
    by_default: bool,
    refusal: Option<String>,
}

pub(super) fn install(
    host: &Arc<Host>,
    parameters: &Parameters,
    options: &Options,
    reactions: &Reactions<Bridge>,
) -> Result<(), BoxError> {
    let sim_time = Arc::new(SimTime {
        host: host.clone(),
        clock: reactions.plant().clock().clone(),
        refusal: options.refusal.clone(),
        following: Mutex::new(None),
    });
    let switched = sim_time.clone();
    let on_change = Box::new(move |enabled| switched.set(enabled));
    let description = "Whether the node's clock and timers follow /clock";
    let enabled = parameters.declare(
        "use_sim_time",
        description,
        options.by_default,
        Some(on_change),
    )?;
    Ok(sim_time.set(enabled)?)
}

struct SimTime {
    host: Arc<Host>,
    clock: Clock,
    refusal: Option<String>,
    following: Mutex<Option<Following>>,
}

struct Following {
    _inlet: Inlet,
    follower: Arc<Follower>,
}

/// Moves the clock. It has none after it is released, since a message may still be on its way.
struct Follower {
    clock: Mutex<Option<Clock>>,
    has_heard: AtomicBool,
    /// The time when it took over, and the real moment of that.
    before: (Time, Instant),
}

impl SimTime {
    fn set(&self, enabled: bool) -> Result<(), Error> {
        let mut following = self.following.lock();
        if !enabled {
            *following = None;
        } else if let Some(reason) = &self.refusal {
            return Err(Error::Parameter(format!(
                "use_sim_time must be false: {reason}"
            )));
        } else if following.is_none() {
            *following = Some(self.follow()?);
        }
        Ok(())
    }

    fn follow(&self) -> Result<Following, Error> {
        let follower = Arc::new(Follower {
            clock: Mutex::new(None),
            has_heard: AtomicBool::new(false),
            before: (self.clock.now(), Instant::now()),
        });
        let hearing = follower.clone();
        let hear = move |tick: rosgraph_msgs::Clock, _: &_| hearing.hear(tick.clock.into());
        // First, so that a failure leaves the clock as it was.
        let inlet = self.host.inlet("/clock", QOS, hear)?;
        self.clock.set_rate(0.0);
        self.clock.travel(Time::ZERO, TimeTravel::Relative);
        *follower.clock.lock() = Some(self.clock.clone());
        tracing::info!("use_sim_time is on: time stands still until it comes on /clock");
        Ok(Following {
            _inlet: inlet,
            follower,
        })
    }
}

impl Follower {
    fn hear(&self, time: Time) {
        let Some(clock) = &*self.clock.lock() else {
            return;
        };
        let (now, is_first) = (clock.now(), !self.has_heard.swap(true, Relaxed));
        // No time has passed in a jump to another time line, so timers keep what they had left.
        if is_first || time < now {
            clock.travel(time, TimeTravel::Relative);
        } else if time > now {
            clock.travel(time, TimeTravel::Absolute);
        }
    }
}

impl Drop for Following {
    fn drop(&mut self) {
        if let Some(clock) = self.follower.clock.lock().take() {
            let (then, since) = &self.follower.before;
            let now = match clock.is_simulated() {
                true => *then,
                false => *then + since.elapsed(),
            };
            clock.travel(now, TimeTravel::Relative);
            clock.set_rate(1.0);
        }
    }
}
