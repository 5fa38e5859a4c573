//! Publishes the log on `/rosout`.
//!
//! It has a thread, not a reaction: lines are written before the plant starts and after it drains,
//! and by code that holds the locks which making a task would need.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use nuclear_ros_core::{BoxError, Time};
use nuclear_ros_interfaces::msg::rcl_interfaces::Log;
use nuclear_ros_observe::{LogLevel, LogLine, LogListener, Logger};

use super::{Outlet, optional};
use crate::Qos;
use crate::host::Host;

const TOPIC: &str = "/rosout";
const DEPTH: usize = 1000;

/// rcl's `rcl_qos_profile_rosout_default`.
const QOS: Qos = Qos::reliable(DEPTH)
    .latched()
    .lifespan(Duration::from_secs(10));

/// Crates that carry messages, and may log about each one from threads of their own.
const CARRIERS: [&str; 4] = ["zenoh", "rustls", "tokio", "mio"];

/// Dropping it publishes the lines that are left.
pub(super) struct Rosout {
    listener: Option<LogListener>,
    publisher: Option<JoinHandle<()>>,
}

impl Rosout {
    pub(super) fn start(
        host: &Arc<Host>,
        logger: &Logger,
        node: String,
    ) -> Result<Option<Self>, BoxError> {
        let Some(outlet) = optional(TOPIC, host.outlet::<Log>(TOPIC, QOS, Box::new(drop)))? else {
            return Ok(None);
        };
        let ((lines, queued), lost) = (sync_channel(DEPTH), Arc::new(AtomicU64::new(0)));
        let publisher = thread::Builder::new().name("rosout".into()).spawn({
            let lost = lost.clone();
            move || publish(&queued, &lost, &outlet, &node)
        })?;
        let own_thread = publisher.thread().id();
        let listener = logger.listen(move |line| {
            let may_be_an_echo = thread::current().id() == own_thread || is_about_traffic(line);
            if !may_be_an_echo && lines.try_send(line.clone()).is_err() {
                lost.fetch_add(1, Relaxed);
            }
        });
        Ok(Some(Self {
            listener: Some(listener),
            publisher: Some(publisher),
        }))
    }
}

impl Drop for Rosout {
    fn drop(&mut self) {
        // The listener holds the queue's only sender, so this ends the thread.
        self.listener = None;
        if let Some(publisher) = self.publisher.take() {
            _ = publisher.join();
        }
    }
}

/// Our own transports warn only once, or ever more rarely, so their warnings cannot feed a loop.
fn is_about_traffic(line: &LogLine) -> bool {
    let is_ours = line.module.starts_with("nuclear_ros_bridge::transport");
    let mut carriers = CARRIERS.iter();
    (is_ours && line.level > LogLevel::Warn) || carriers.any(|name| line.module.starts_with(name))
}

fn publish(lines: &Receiver<LogLine>, lost: &AtomicU64, outlet: &Outlet, node: &str) {
    let mut is_failing = false;
    let mut send = |log: Log| {
        let sent = outlet.send(&log);
        if let (Err(error), false) = (&sent, is_failing) {
            tracing::warn!("cannot publish on {TOPIC}: {error}");
        }
        is_failing = sent.is_err();
    };
    let mut next = lines.recv().ok();
    while let Some(line) = next {
        send(to_ros(&line, node));
        next = lines.try_recv().ok().or_else(|| {
            // Once it has caught up, so that the report does not add to the flood.
            if let lost @ 1.. = lost.swap(0, Relaxed) {
                send(Log {
                    stamp: stamp(SystemTime::now()).into(),
                    level: Log::WARN,
                    name: node.to_owned(),
                    msg: format!("{lost} lines were logged too fast for {TOPIC}"),
                    ..Log::default()
                });
            }
            lines.recv().ok()
        });
    }
}

fn to_ros(line: &LogLine, node: &str) -> Log {
    Log {
        stamp: stamp(line.time).into(),
        level: match line.level {
            LogLevel::Off | LogLevel::Error => Log::ERROR,
            LogLevel::Warn => Log::WARN,
            LogLevel::Info => Log::INFO,
            LogLevel::Debug | LogLevel::Trace => Log::DEBUG,
        },
        name: match &line.reactor {
            Some(reactor) => format!("{node}.{reactor}"),
            None => node.to_owned(),
        },
        // A ROS string ends at a NUL.
        msg: line.message.replace('\0', "\\0"),
        file: line.file.unwrap_or_default().to_owned(),
        function: line.reaction.as_deref().unwrap_or(line.module).to_owned(),
        line: line.line.unwrap_or_default(),
    }
}

fn stamp(time: SystemTime) -> Time {
    let since_epoch = time.duration_since(SystemTime::UNIX_EPOCH);
    Time::ZERO + since_epoch.unwrap_or_default()
}
