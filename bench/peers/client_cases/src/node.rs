//! What the cases ask of a client library.

use std::thread;
use std::time::{Duration, Instant};

use crate::{Format, Result};

/// A node with its executor. Topics are reliable and volatile, and keep their last `depth`.
pub trait Node: Sized + 'static {
    /// Makes a node with as few services and publishers of its own as the library allows.
    fn create() -> Result<Self>;

    /// Publishes `std_msgs/UInt64`.
    fn advertise(&mut self, topic: &str, depth: u32) -> Result<impl Publisher + use<Self>>;

    /// Publishes `std_msgs/UInt8MultiArray` of `bytes` bytes, with the number as its offset.
    fn advertise_payload(
        &mut self,
        topic: &str,
        depth: u32,
        bytes: usize,
    ) -> Result<impl Publisher + use<Self>>;

    /// Publishes `sensor_msgs/Image`, with the number as its frame, and stamped at the last moment.
    fn advertise_image(
        &mut self,
        topic: &str,
        depth: u32,
        format: Format,
    ) -> Result<impl Publisher + use<Self>>;

    /// Receives what [`Node::advertise`] publishes.
    fn subscribe(
        &mut self,
        topic: &str,
        depth: u32,
        callback: impl FnMut(u64) + Send + 'static,
    ) -> Result;

    /// Receives what [`Node::advertise_payload`] publishes.
    fn subscribe_payload(
        &mut self,
        topic: &str,
        depth: u32,
        callback: impl FnMut(u64, &[u8]) + Send + 'static,
    ) -> Result;

    /// Starts a timer on the steady clock.
    fn every(&mut self, period: Duration, callback: impl FnMut() + Send + 'static) -> Result;

    /// A function that ends [`Node::spin`], from a callback or another thread.
    fn stopper(&self) -> impl Fn() + Clone + Send + 'static + use<Self>;

    /// Runs the callbacks, all on one thread, until stopped.
    fn spin(&mut self) -> Result;
}

/// Sends one message again and again, with a new number in it.
pub trait Publisher: Send + 'static {
    /// Sends it.
    fn publish(&mut self, number: u64) -> Result;

    /// How many subscriptions are matched.
    fn subscribers(&self) -> Result<usize>;

    /// Waits until `count` subscriptions are matched. What is sent sooner does not reach them.
    fn wait_for_subscribers(&self, count: usize) -> Result {
        let is_matched = || Ok(self.subscribers()? >= count);
        if !becomes_true(Duration::from_secs(10), is_matched)? {
            return Err("no subscriber was matched in 10 s".into());
        }
        Ok(())
    }
}

pub(crate) fn becomes_true(
    patience: Duration,
    condition: impl Fn() -> Result<bool>,
) -> Result<bool> {
    let deadline = Instant::now() + patience;
    while !condition()? {
        if Instant::now() > deadline {
            return Ok(false);
        }
        thread::sleep(Duration::from_millis(10));
    }
    Ok(true)
}
