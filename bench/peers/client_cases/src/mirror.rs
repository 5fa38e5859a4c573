//! The publisher of the mirror cases, whose subscriber is another process.

use std::thread;
use std::time::Duration;

use stopwatch::Plan;

use crate::node::becomes_true;
use crate::{Node, Publisher, Result, Shared, send};

/// The fields of a `sensor_msgs/Image` that say what its data is.
#[derive(Clone, Copy)]
pub struct Format {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// Bytes in a row.
    pub step: u32,
    /// What a pixel is.
    pub encoding: &'static str,
}

impl Format {
    pub(crate) const EMPTY: Self = Self {
        width: 0,
        height: 0,
        step: 0,
        encoding: "",
    };
    pub(crate) const VGA: Self = Self {
        width: 640,
        height: 480,
        step: 3 * 640,
        encoding: "rgb8",
    };

    /// The data of such an image.
    pub fn pixels(self) -> Vec<u8> {
        vec![1; (self.step * self.height) as usize]
    }
}

pub(crate) fn publish(plan: Plan, mut node: impl Node, format: Format) -> Result {
    let publisher = Shared::new(node.advertise_image("/bench", 10, format)?);
    publisher.lock().wait_for_subscribers(1)?;
    thread::sleep(Duration::from_millis(200));

    let (sender, stop) = (publisher.clone(), node.stopper());
    let mut numbers = 0..plan.messages();
    node.every(plan.period(), move || match numbers.next() {
        Some(number) => send(&mut *sender.lock(), number),
        None => stop(),
    })?;
    node.spin()?;

    let is_alone = || Ok(publisher.lock().subscribers()? == 0);
    becomes_true(Duration::from_secs(1), is_alone)?;
    Ok(())
}
