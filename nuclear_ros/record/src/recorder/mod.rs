//! The reactor that writes a recording.
//!
//! Emitters encode their messages, and put them in the `queue` under their `channel`. The `writer`
//! lays them out as a `bag` for the `destination`. The recorder makes no task for a message, so it
//! does not change the order of a run on the virtual clock.

mod bag;
mod channel;
mod counters;
mod destination;
mod queue;
mod rosbag2;
mod writer;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::{fmt, thread};

use nuclear_ros_bridge::__private::{Line, Listener, Wiretap};
use nuclear_ros_bridge::Direction;
use nuclear_ros_config::{Setting, Settings};
use nuclear_ros_core::extend::{AnyMessage, Declaration, Tap};
use nuclear_ros_core::graph::Node;
use nuclear_ros_core::{Message, Reactions, Reactor, Source, Stopping};
use parking_lot::Mutex;

use self::channel::Channel;
pub use self::counters::{RecorderCounters, RecorderCounts};
use self::destination::Destination;
use self::queue::Queue;
use self::writer::Writer;
use crate::format::{Event, Table};
use crate::track::Form;
use crate::{Error, Track, codec};

/// The reactor that records a run to an MCAP file: every topic of the plant's
/// [`Bridge`](nuclear_ros_bridge::Bridge), as rosbag2 would, and the messages that it is told of.
///
/// ```no_run
/// use nuclear_ros::record::{self, Recorder};
/// use nuclear_ros::{Message, PowerPlant};
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Message, Serialize, Deserialize)]
/// #[message(codec = record::msgpack())]
/// struct Range { metres: f32 }
///
/// let recorder = Recorder::new("run.mcap").message::<Range>();
/// let counters = recorder.counters();
/// PowerPlant::builder().install(recorder).run()?; // with the robot's own reactors
/// counters.check()?;
/// # Ok::<(), nuclear_ros::BoxError>(())
/// ```
///
/// An emitter encodes its message and queues it, and a thread writes the queue four times a second.
/// Once 64 MiB wait, messages are lost and [counted](Self::counters). On the virtual clock the plant
/// waits instead, so that none is. If the disk fills or takes nothing for five seconds of such a
/// wait, the recording ends there and the plant runs on: [`RecorderCounters::check`] tells.
///
/// The plant fails to build if the file exists or cannot be made. The file is complete when the
/// plant has been dropped.
#[must_use = "a recorder does nothing until it is installed"]
pub struct Recorder {
    path: PathBuf,
    may_overwrite: bool,
    keeps_settings: bool,
    notes: Table,
    is_wanted: Arc<dyn Fn(&str) -> bool + Send + Sync>,
    tracks: Vec<Recorded>,
    counters: RecorderCounters,
    taps: Vec<Tap>,
    /// From the start of the plant.
    running: Arc<OnceLock<Arc<Queue>>>,
}

/// A track, whatever its type.
struct Recorded {
    name: String,
    form: Result<Form, String>,
    tap: Box<Attach>,
}

type Attach = dyn FnOnce(&mut Declaration, Arc<Queue>) -> Option<Tap> + Send + Sync;

impl Recorder {
    /// Records to a new file, a pipe or a character device.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            may_overwrite: false,
            keeps_settings: false,
            notes: Table::new(),
            is_wanted: Arc::new(|_| true),
            tracks: Vec::new(),
            counters: RecorderCounters::new(),
            taps: Vec::new(),
            running: Arc::default(),
        }
    }

    /// Replaces a file that exists, when the plant starts.
    pub fn overwrite(mut self) -> Self {
        self.may_overwrite = true;
        self
    }

    /// Also records each `T`, with its codec's version and its source.
    pub fn message<T: Message>(self) -> Self {
        self.track(Track::<T>::new())
    }

    /// Also records each `T`, as `track` says.
    pub fn track<T: Message>(mut self, track: Track<T>) -> Self {
        self.tracks.push(Recorded {
            name: track.name.clone(),
            form: (track.fault.clone()).map_or_else(|| Ok(track.forms[0].0), Err),
            tap: Box::new(|declaration, queue| tap_track(track, declaration, queue)),
        });
        self
    }

    /// Records only those of the bridge's topics whose full name `is_wanted` accepts.
    pub fn topics(mut self, is_wanted: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        self.is_wanted = Arc::new(is_wanted);
        self
    }

    /// Also records the [settings](Settings) that come from files or overrides, and each later
    /// change, for a [`Player`](crate::Player) to apply.
    pub fn settings(mut self) -> Self {
        self.keeps_settings = true;
        self
    }

    /// Keeps a fact about the run, for [`Player::note`](crate::Player::note).
    pub fn note(mut self, key: impl Into<String>, value: impl ToString) -> Self {
        self.notes.insert(key.into(), value.to_string());
        self
    }

    /// A reader of its counts, which stays valid after the recorder is installed.
    pub fn counters(&self) -> RecorderCounters {
        self.counters.clone()
    }

    fn faults(&self) -> Vec<String> {
        let fault = |(index, track): (usize, &Recorded)| {
            let is_repeat = self.tracks[..index].iter().any(|it| it.name == track.name);
            let repeat = || format!("two of its messages are called {}", track.name);
            track.form.clone().err().or_else(|| is_repeat.then(repeat))
        };
        self.tracks.iter().enumerate().filter_map(fault).collect()
    }

    fn tap_topics(&self, wiretap: &Wiretap, queue: Arc<Queue>) {
        let is_topic = |track: &&Recorded| matches!(track.form, Ok(Form::Ros(_)));
        let replaced = self.tracks.iter().filter(is_topic);
        let replaced = Vec::from_iter(replaced.map(|track| track.name.clone()));
        let is_wanted = self.is_wanted.clone();
        let known = Mutex::<Vec<Arc<Channel>>>::default();
        wiretap.listen(move |line: &Line| -> Option<Listener> {
            let is_replaced = line.direction() == Direction::Export
                && (replaced.iter()).any(|name| line.declared() == Some(name));
            if is_replaced || !is_wanted(line.topic()) {
                return None;
            }
            // A topic that is bound anew, as when its rate is set, goes on in its old channel.
            let (queue, new, mut known) = (queue.clone(), Channel::of_line(line), known.lock());
            let old = known.iter().find(|old| old.is_same_as(&new)).cloned();
            let channel = old.unwrap_or_else(|| known.push_mut(new).clone());
            Some(Box::new(move |payload| {
                queue.push(&channel, payload.to_vec());
            }))
        });
    }

    /// What starts the writer, once the plant has run its startup reactions.
    fn starter(
        &mut self,
        declaration: &Declaration,
        queue: Arc<Queue>,
        destination: Destination,
    ) -> impl FnOnce() + Send + use<> {
        let plant = declaration.plant();
        let file_name = self.path.file_name().unwrap_or_default();
        let mut writer = Writer {
            queue: queue.clone(),
            counters: self.counters.clone(),
            clock: plant.clock().clone(),
            file_name: file_name.to_string_lossy().into_owned(),
            notes: std::mem::take(&mut self.notes),
            settings: Table::new(),
        };
        let settings = self.keeps_settings.then(|| Settings::of(plant));
        let running = self.running.clone();
        move || {
            let start = queue.start();
            running.get_or_init(|| queue.clone());
            if let Some(settings) = settings {
                writer.settings = follow_settings(&settings, queue.clone());
            }
            let thread = thread::Builder::new().name("recorder".into());
            if let Err(error) = thread.spawn(move || writer.run(destination, start)) {
                queue.end(Err(error.to_string()));
            }
        }
    }
}

impl Reactor for Recorder {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let faults = self.faults();
        if !faults.is_empty() {
            return faults.into_iter().for_each(|fault| reactions.refuse(fault));
        }
        let path = self.path.clone();
        let destination = match Destination::claim(&path, self.may_overwrite) {
            Ok(destination) => destination,
            Err(cause) => return reactions.refuse(Error::recording(&path, cause)),
        };
        let plant = reactions.plant().clone();
        let queue = Arc::new(Queue::new(path, plant.clock().clone(), self.counters()));
        self.tap_topics(&plant.service::<Wiretap>(), queue.clone());

        // The reaction stands for the recording in the graph. Its words do the work.
        let record = reactions.on(|_: &mut Self| {}).named("record").startup();
        record.declare(|declaration| {
            for track in std::mem::take(&mut self.tracks) {
                self.taps.extend((track.tap)(declaration, queue.clone()));
            }
            let events = queue.clone();
            let stopping = move |_| events.push_event(&Event::Stopping);
            self.taps.extend(tap::<Stopping>(declaration, stopping));
            let start = self.starter(declaration, queue, destination);
            declaration.on_start(start);
        });
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        let Some(queue) = self.running.get() else {
            return;
        };
        let (is_whole, counts) = (queue.close(), self.counters.read());
        let (path, megabytes) = (self.path.display(), counts.bytes as f64 / 1e6);
        let (written, lost) = (counts.written, counts.lost);
        match is_whole && lost == 0 {
            true => tracing::info!("recorded {written} messages to {path}, {megabytes:.1} MB"),
            false => tracing::warn!(
                "recorded {written} messages to {path}, {megabytes:.1} MB, and lost {lost}"
            ),
        }
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Recorder").field(&self.path).finish()
    }
}

/// Listens from now on, so that what startup reactions emit is heard too.
fn tap<T: Message>(
    declaration: &mut Declaration,
    listener: impl Fn(AnyMessage) + Send + Sync + 'static,
) -> Option<Tap> {
    declaration.optionally(|declaration| declaration.read::<T>(0));
    declaration.plant().tap(&Node::message::<T>(), listener)
}

fn tap_track<T: Message>(
    track: Track<T>,
    declaration: &mut Declaration,
    queue: Arc<Queue>,
) -> Option<Tap> {
    let plant = declaration.plant().clone();
    let channels = Mutex::new(Vec::<(Source, Arc<Channel>)>::new());
    tap::<T>(declaration, move |message| {
        let (source, mut channels) = (message.source(), channels.lock());
        let channel = match channels.iter().find(|(known, _)| *known == source) {
            Some((_, channel)) => channel.clone(),
            None => {
                let channel = Channel::of_track(&track.name, track.forms[0].0, source, &plant);
                channels.push((source, channel.clone()));
                channel
            }
        };
        drop(channels);
        let message = message.downcast().expect("it taps its type's route");
        match codec::guarded(|| (track.encode)(&message)) {
            Ok(payload) => queue.push(&channel, payload),
            Err(cause) => queue.lose(&channel, &cause),
        }
    })
}

/// Records each change from now on, and returns the values that are not compiled in.
fn follow_settings(settings: &Settings, queue: Arc<Queue>) -> Table {
    let as_yaml = |setting: &Setting| (setting.name.clone(), setting.value.to_string());
    settings.on_change(move |changed, _| {
        if !changed.is_empty() {
            let values = changed.iter().map(as_yaml).collect();
            queue.push_event(&Event::Settings { values });
        }
    });
    let is_chosen = |it: &&Setting| it.origin.is_override() || it.origin.path().is_some();
    let all = settings.list();
    all.iter().filter(is_chosen).map(as_yaml).collect()
}
