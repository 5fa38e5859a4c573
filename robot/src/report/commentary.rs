//! A running account of what vision sees, in the log.

use std::time::Duration;

use nuclear_ros::{Reactions, Reactor, Time, Trigger};

use crate::vision::{Ball, Balls};

/// How much a [`Commentary`] says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Detail {
    /// A line for each frame, by name: for pictures that have nothing to do with each other.
    EveryFrame,
    /// A line each second: for a stream.
    #[default]
    EverySecond,
}

/// Logs the [`Balls`] that are found, and a total at the end.
#[derive(Default)]
pub(crate) struct Commentary {
    detail: Detail,
    started: Time,
    next_line: Duration,
    frames: u64,
    frames_with_a_ball: u64,
}

impl Reactor for Commentary {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::start).startup();
        reactions.on(Self::comment);
        reactions.on(Self::sum_up).shutdown();
    }
}

impl Commentary {
    /// A commentary in this much detail.
    pub(crate) fn new(detail: Detail) -> Self {
        Self {
            detail,
            ..Self::default()
        }
    }

    fn start(&mut self, now: Time) {
        self.started = now;
    }

    fn comment(&mut self, found: Trigger<Balls>) {
        self.frames += 1;
        self.frames_with_a_ball += u64::from(!found.balls.is_empty());
        let elapsed = found.frame.taken - self.started;
        match self.detail {
            Detail::EveryFrame => {
                tracing::info!("{}  {}", found.frame.name, describe(&found.balls));
            }
            Detail::EverySecond if elapsed >= self.next_line => {
                self.next_line = Duration::from_secs(elapsed.as_secs() + 1);
                tracing::info!("{:4} s  {}", elapsed.as_secs(), describe(&found.balls));
            }
            Detail::EverySecond => {}
        }
    }

    fn sum_up(&self) {
        tracing::info!(
            "saw a ball in {} of {} frames",
            self.frames_with_a_ball,
            self.frames
        );
    }
}

fn describe(balls: &[Ball]) -> String {
    let [
        Ball {
            seen, confidence, ..
        },
        others @ ..,
    ] = balls
    else {
        return "no ball in sight".to_owned();
    };
    let (x, y, radius) = (seen.centre.x, seen.centre.y, seen.radius);
    let best =
        format!("ball at ({x:3.0}, {y:3.0}), radius {radius:2.0} px, confidence {confidence:.2}");
    match others.len() {
        0 => best,
        more => format!("{best}, and {more} more"),
    }
}
