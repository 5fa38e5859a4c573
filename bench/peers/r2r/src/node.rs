//! An r2r node, whose streams are polled by the thread that spins it, so that nothing is woken.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use client_cases::{Format, Publisher, Result};
use futures::StreamExt;
use futures::executor::LocalPool;
use futures::task::LocalSpawnExt;
use r2r::sensor_msgs::msg::Image;
use r2r::std_msgs::msg::{UInt8MultiArray, UInt64};
use r2r::{NativeMsg, QosProfile, WrappedTypesupport};

use crate::publisher::Reusing;

/// r2r cannot wake a spin, so one that another thread stops ends only after this long.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

pub struct Node {
    node: r2r::Node,
    tasks: LocalPool,
    is_stopped: Arc<AtomicBool>,
}

impl Node {
    fn publisher<M: WrappedTypesupport + 'static>(
        &mut self,
        topic: &str,
        depth: u32,
        message: M,
        prepare: fn(&mut M::CStruct, u64),
    ) -> Result<Reusing<M>> {
        let publisher = self.node.create_publisher(topic, qos(depth))?;
        Ok(Reusing::new(publisher, &message, prepare))
    }

    /// A native message is the C struct that rcl filled, without a copy into a Rust one.
    fn subscribe_native<M: WrappedTypesupport + 'static>(
        &mut self,
        topic: &str,
        depth: u32,
        mut callback: impl FnMut(NativeMsg<M>) + 'static,
    ) -> Result {
        let mut messages = self.node.subscribe_native(topic, qos(depth))?;
        Ok(self.tasks.spawner().spawn_local(async move {
            while let Some(message) = messages.next().await {
                callback(message);
            }
        })?)
    }
}

impl client_cases::Node for Node {
    fn create() -> Result<Self> {
        Ok(Self {
            node: r2r::Node::create(r2r::Context::create()?, "r2r_peer", "")?,
            tasks: LocalPool::new(),
            is_stopped: Arc::default(),
        })
    }

    fn advertise(&mut self, topic: &str, depth: u32) -> Result<impl Publisher + use<>> {
        self.publisher(topic, depth, UInt64::default(), |count, number| {
            count.data = number
        })
    }

    fn advertise_payload(
        &mut self,
        topic: &str,
        depth: u32,
        bytes: usize,
    ) -> Result<impl Publisher + use<>> {
        let payload = UInt8MultiArray {
            data: vec![1; bytes],
            ..Default::default()
        };
        self.publisher(topic, depth, payload, |payload, number| {
            payload.layout.data_offset = number as u32;
        })
    }

    fn advertise_image(
        &mut self,
        topic: &str,
        depth: u32,
        format: Format,
    ) -> Result<impl Publisher + use<>> {
        let image = Image {
            width: format.width,
            height: format.height,
            step: format.step,
            encoding: format.encoding.into(),
            data: format.pixels(),
            ..Default::default()
        };
        self.publisher(topic, depth, image, |image, number| {
            image.header.frame_id.assign(&number.to_string());
            let now = Duration::from_nanos(stopwatch::now_ns());
            image.header.stamp.sec = now.as_secs() as i32;
            image.header.stamp.nanosec = now.subsec_nanos();
        })
    }

    fn subscribe(
        &mut self,
        topic: &str,
        depth: u32,
        mut callback: impl FnMut(u64) + Send + 'static,
    ) -> Result {
        self.subscribe_native::<UInt64>(topic, depth, move |count| callback(count.data))
    }

    fn subscribe_payload(
        &mut self,
        topic: &str,
        depth: u32,
        mut callback: impl FnMut(u64, &[u8]) + Send + 'static,
    ) -> Result {
        self.subscribe_native::<UInt8MultiArray>(topic, depth, move |payload| {
            let bytes = match payload.data.size {
                0 => &[],
                // SAFETY: a sequence that is not empty points to `size` bytes, which `payload` owns.
                size => unsafe { std::slice::from_raw_parts(payload.data.data, size) },
            };
            callback(payload.layout.data_offset.into(), bytes);
        })
    }

    fn every(&mut self, period: Duration, mut callback: impl FnMut() + Send + 'static) -> Result {
        let mut timer = self.node.create_wall_timer(period)?;
        Ok(self.tasks.spawner().spawn_local(async move {
            while timer.tick().await.is_ok() {
                callback();
            }
        })?)
    }

    fn stopper(&self) -> impl Fn() + Clone + Send + 'static + use<> {
        let is_stopped = Arc::clone(&self.is_stopped);
        move || is_stopped.store(true, Relaxed)
    }

    fn spin(&mut self) -> Result {
        while !self.is_stopped.load(Relaxed) {
            self.node.spin_once(LONGEST_WAIT);
            self.tasks.run_until_stalled();
        }
        Ok(())
    }
}

fn qos(depth: u32) -> QosProfile {
    QosProfile::default()
        .reliable()
        .volatile()
        .keep_last(depth as usize)
}
