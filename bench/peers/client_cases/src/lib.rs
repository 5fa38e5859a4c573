//! The benchmark's cases, for any Rust client library of ROS 2.
//!
//! Neither r2r nor rclrs delivers within a process by itself, so a case is the same topics and
//! timers for both. Each implements [`Node`] in the way that is fastest for it.

mod co_messages;
mod logbook;
mod mirror;
mod node;
mod paced;
mod rings;

use std::process;
use std::sync::{Arc, Mutex, MutexGuard};

pub use mirror::Format;
pub use node::{Node, Publisher};
use stopwatch::Request;

/// The result of anything that can fail.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs the case that the command line asks for.
pub fn run<N: Node>() -> Result {
    let request = Request::from_args()?;
    if request.variant != "single_threaded" {
        return Err(request.unknown());
    }
    let (plan, node) = (request.plan, N::create()?);
    if let Some(bytes) = request.parameter("payload_") {
        return paced::payload(plan, node, bytes);
    }
    if let Some(receivers @ 1..) = request.parameter("fan_out_") {
        return paced::fan_out(plan, node, receivers);
    }
    match request.case.as_str() {
        "chain" => rings::chain(plan, node),
        "throughput_1" => rings::throughput(plan, node),
        "co_messages" => co_messages::run(plan, node),
        "timer_to_callback" => paced::fan_out(plan, node, 1),
        "cross_thread" => paced::cross_thread(plan, node),
        "period_error" => paced::period_error(plan, node),
        "mirror_small" => mirror::publish(plan, node, Format::EMPTY),
        "mirror_image" => mirror::publish(plan, node, Format::VGA),
        _ => Err(request.unknown()),
    }
}

/// Publishes from a callback, which has nobody to return an error to.
fn send(publisher: &mut impl Publisher, number: u64) {
    if let Err(error) = publisher.publish(number) {
        eprintln!("cannot publish: {error}");
        process::exit(1);
    }
}

/// State that callbacks share. Only one thread uses it while a case is timed, so its lock is cheap.
#[derive(Default)]
struct Shared<T>(Arc<Mutex<T>>);

impl<T> Shared<T> {
    fn new(value: T) -> Self {
        Self(Arc::new(Mutex::new(value)))
    }

    fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().expect("a callback panicked")
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}
