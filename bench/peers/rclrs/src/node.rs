//! An rclrs node whose callbacks all belong to one worker.
//!
//! A worker's callbacks run on the thread that waits for them. A node's own would each be handed
//! to the executor's thread as a task.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use client_cases::{Format, Publisher, Result};
use rclrs::{
    Context, CreateBasicExecutor, Executor, IntoNodeOptions, IntoPrimitiveOptions, MessageIDL,
    RclrsErrorFilter, SpinOptions, Worker,
};
use ros_env::sensor_msgs::msg::rmw::Image;
use ros_env::std_msgs::msg::rmw::{UInt8MultiArray, UInt64};

use crate::publisher::Reusing;

pub struct Node {
    /// Subscriptions and timers, which end when dropped.
    entities: Vec<Box<dyn Any>>,
    worker: Worker<()>,
    node: rclrs::Node,
    executor: Executor,
}

impl Node {
    fn publisher<M: MessageIDL>(
        &self,
        topic: &str,
        depth: u32,
        message: M,
        prepare: fn(&mut M, u64),
    ) -> Result<Reusing<M>> {
        let publisher = self.node.create_publisher(topic.keep_last(depth))?;
        Ok(Reusing {
            publisher,
            message,
            prepare,
        })
    }

    fn subscription<M: MessageIDL>(
        &mut self,
        topic: &str,
        depth: u32,
        mut callback: impl FnMut(M) + Send + 'static,
    ) -> Result {
        let callback = move |(): &mut (), message: M| callback(message);
        let subscription = self
            .worker
            .create_subscription::<M, _>(topic.keep_last(depth), callback)?;
        self.entities.push(Box::new(subscription));
        Ok(())
    }
}

impl client_cases::Node for Node {
    fn create() -> Result<Self> {
        let executor = Context::default().create_basic_executor();
        let options = "rclrs_peer"
            .enable_rosout(false)
            .start_parameter_services(false);
        let node = executor.create_node(options)?;
        Ok(Self {
            entities: Vec::new(),
            worker: node.create_worker(()),
            node,
            executor,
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
            data: vec![1; bytes].as_slice().into(),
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
            data: format.pixels().as_slice().into(),
            ..Default::default()
        };
        self.publisher(topic, depth, image, |image, number| {
            image.header.frame_id = number.to_string().into();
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
        self.subscription(topic, depth, move |count: UInt64| callback(count.data))
    }

    fn subscribe_payload(
        &mut self,
        topic: &str,
        depth: u32,
        mut callback: impl FnMut(u64, &[u8]) + Send + 'static,
    ) -> Result {
        self.subscription(topic, depth, move |payload: UInt8MultiArray| {
            callback(payload.layout.data_offset.into(), &payload.data);
        })
    }

    fn every(&mut self, period: Duration, callback: impl FnMut() + Send + 'static) -> Result {
        let timer = self.worker.create_timer_repeating::<()>(period, callback)?;
        self.entities.push(Box::new(timer));
        Ok(())
    }

    fn stopper(&self) -> impl Fn() + Clone + Send + 'static + use<> {
        let commands = Arc::clone(self.executor.commands());
        move || commands.halt_spinning()
    }

    fn spin(&mut self) -> Result {
        Ok(self.executor.spin(SpinOptions::default()).first_error()?)
    }
}
