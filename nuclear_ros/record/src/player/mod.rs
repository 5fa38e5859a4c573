//! The reactor that plays a file.
//!
//! `file` reads any MCAP, and `reel` puts its messages on one time line. The `deck` plays each at
//! its time, through `routes` to a track's emitter or to the bridge's imports.

mod deck;
mod error;
pub(crate) mod file;
pub(crate) mod pace;
mod reel;
mod routes;
mod tuning;

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use nuclear_ros_config::Settings;
use nuclear_ros_core::extend::{Stage, TriggerSource};
use nuclear_ros_core::graph::Node;
use nuclear_ros_core::{
    Binding, Message, PlantHandle, Priority, Reactions, Reactor, Time, TimeTravel,
};

use self::deck::{Cues, Deck, Passed};
pub use self::error::PlaybackError;
use self::file::McapFile;
use self::pace::Pace;
use self::reel::Reel;
use self::routes::{Outlet, Routes};
use crate::format::{self, key, record};
use crate::{Track, capture};

/// The reactor that plays a [`Recorder`](crate::Recorder)'s file, or any MCAP file of rosbag2, in
/// place of whatever first gave the messages. It stops the plant at the end.
///
/// ```no_run
/// # use nuclear_ros::record::{self, Player};
/// # use nuclear_ros::{Clock, Message, PowerPlant};
/// # #[derive(Message, serde::Serialize, serde::Deserialize)]
/// # #[message(codec = record::msgpack())]
/// # struct Range { metres: f32 }
/// let player = Player::open("run.mcap")?.message::<Range>();
/// PowerPlant::builder().clock(Clock::simulated()).install(player).run()?; // with today's modules
/// # Ok::<(), nuclear_ros::BoxError>(())
/// ```
///
/// - It emits the messages that it is told of, from their recorded sources.
/// - It feeds the imports of the plant's [`Bridge`](nuclear_ros_bridge::Bridge), which then hear
///   nothing else. Other topics are logged and skipped.
/// - It sets the plant's clock to the recording's time, and applies
///   [recorded settings](crate::Recorder::settings) where today's files have none.
///
/// On the virtual clock it plays as fast as it can, and the same way every time.
#[must_use = "a player does nothing until it is installed"]
pub struct Player {
    path: PathBuf,
    reel: Reel,
    duration: Duration,
    tracks: Vec<Box<Bind>>,
    rate: Option<f64>,
    window: (Duration, Duration),
    /// From when it is installed.
    deck: Option<Deck>,
    pace: Option<Pace>,
    /// From when it is announced until it has failed a task.
    error: Option<PlaybackError>,
}

type Bind = dyn FnOnce(&mut Reactions<Player>) -> Result<Outlet, String> + Send;

/// Emitted when a [`Player`] has no more to play, just before it stops the plant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlaybackEnded {
    /// What ended it early, if anything did. That is also a [`Failure`](nuclear_ros_core::Failure).
    pub error: Option<PlaybackError>,
    /// The file's topics that the plant neither takes nor gave itself.
    pub skipped: Vec<String>,
}

impl Message for PlaybackEnded {}

impl Player {
    /// Opens a file. One that was cut short is played as far as it goes, with a warning.
    ///
    /// # Errors
    /// If it is no MCAP file, is of a later format, or cannot be read as far as its first message.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, PlaybackError> {
        let path = path.into();
        let opened = McapFile::open(&path).map_err(|error| error.to_string());
        let (reel, duration) = match opened.and_then(wind_up) {
            Ok(wound) => wound,
            Err(cause) => return Err(PlaybackError { path, cause }),
        };
        Ok(Self {
            path,
            reel,
            duration,
            tracks: Vec::new(),
            rate: None,
            window: (Duration::ZERO, Duration::MAX),
            deck: None,
            pace: None,
            error: None,
        })
    }

    /// How long the recording lasts.
    pub fn duration(&self) -> Duration {
        self.duration
    }

    /// What [`Recorder::note`](crate::Recorder::note) kept under `key`.
    pub fn note(&self, key: &str) -> Option<&str> {
        value(&self.reel.file, record::NOTES, key)
    }

    /// Emits each recorded `T`. The plant fails to build if they are of another version.
    pub fn message<T: Message>(self) -> Self {
        self.track(Track::<T>::new())
    }

    /// Emits each recorded `T`, as `track` says.
    pub fn track<T: Message>(mut self, mut track: Track<T>) -> Self {
        self.tracks.push(Box::new(|reactions| {
            let emit = reactions.emitter();
            (track.fault.take()).map_or_else(|| Ok(Outlet::new(track, emit)), Err)
        }));
        self
    }

    /// Plays at `rate` times real time. The default is 1 on the real clock, and no limit on the
    /// virtual one.
    pub fn rate(mut self, rate: f64) -> Self {
        self.rate = Some(rate);
        self
    }

    /// Skips what comes earlier than this after the first message. The last skipped message of a
    /// [latched](Track::latched) track or import is still played.
    pub fn start(mut self, start: Duration) -> Self {
        self.window.0 = start;
        self
    }

    /// Ends this long after the first message.
    pub fn end(mut self, end: Duration) -> Self {
        self.window.1 = end;
        self
    }

    fn error(&self, cause: String) -> PlaybackError {
        let path = self.path.clone();
        PlaybackError { path, cause }
    }

    fn check(&self, routes: &Routes) -> Result<(), String> {
        let ((start, end), duration) = (self.window, self.duration);
        if let Some(rate) = self.rate.filter(|rate| !(*rate > 0.0 && rate.is_finite())) {
            return Err(format!("the rate must be positive, found {rate}"));
        } else if start > duration {
            let length = match self.reel.file.damaged_ending() {
                Some(damage) => format!("after {duration:.3?} {damage}"),
                None => format!("it lasts {duration:.3?}"),
            };
            return Err(format!("{length}, so it cannot start at {start:?}"));
        } else if start > end {
            return Err(format!(
                "the end, {end:?}, comes before the start, {start:?}"
            ));
        }
        (self.reel.file.channels()).try_for_each(|channel| routes.check(channel))
    }

    fn bind_cues(priorities: BTreeSet<Priority>, reactions: &mut Reactions<Self>) -> Cues {
        let mut play = |priority| {
            let name = format!("play at {priority:?}").to_lowercase();
            cue(reactions.on(Self::play).named(name), priority)
        };
        Cues {
            play: priorities.into_iter().map(|it| (it, play(it))).collect(),
            stop: cue(reactions.on(Self::stop), Priority::Idle),
            end: cue(
                reactions.on(Self::announce_end).named("end"),
                Priority::Idle,
            ),
        }
    }

    fn set_clock(&mut self, plant: PlantHandle) {
        let (clock, Some(deck)) = (plant.clock(), &self.deck) else {
            return;
        };
        clock.travel(deck.passed.time, TimeTravel::Relative);
        clock.set_rate(self.rate.unwrap_or(1.0));
    }

    fn begin(&mut self) {
        let (file, path) = (&self.reel.file, self.path.display());
        if file.is_cut_short() {
            tracing::warn!(
                "{path} was cut short: playing its first {:.1?}",
                self.duration
            );
        }
        if let Some(lost @ 1u64..) = number(file, record::END, key::LOST) {
            tracing::warn!("{path} lacks {lost} messages, which were lost while it was recorded");
        }
        let is_recording = file.metadata(record::RUN).is_some();
        self.pace = self.rate.map(Pace::new);
        if let Some(deck) = &mut self.deck {
            deck.begin(&mut self.reel, is_recording);
        }
    }

    fn play(&mut self) {
        if let Some(deck) = &mut self.deck {
            deck.play(&mut self.reel);
        }
    }

    fn keep_pace(&mut self) {
        if let (Some(pace), Some(deck)) = (&self.pace, &self.deck) {
            let is_interrupted = || deck.plant.is_stopping() && !deck.is_stopping;
            pace.wait(deck.played(), is_interrupted);
        }
    }

    fn announce_end(&mut self) -> Option<PlaybackEnded> {
        let deck = self.deck.as_ref()?;
        // Of the lowest priority, so what reacts to the message comes first.
        deck.cues.stop.fire();
        self.error = deck.fault.clone().map(|cause| self.error(cause));
        Some(PlaybackEnded {
            error: self.error.clone(),
            skipped: deck.routes.skipped.clone(),
        })
    }

    fn stop(&mut self, plant: PlantHandle) -> Result<(), PlaybackError> {
        plant.shutdown();
        self.error.take().map_or(Ok(()), Err)
    }
}

impl Reactor for Player {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let mut outlets = Vec::new();
        for bind in std::mem::take(&mut self.tracks) {
            match bind(reactions) {
                Ok(outlet) => outlets.push(outlet),
                Err(fault) => reactions.refuse(fault),
            }
        }
        let priorities = outlets.iter().map(|outlet| outlet.priority);
        let priorities = priorities.chain([Priority::Idle]).collect();
        let plant = reactions.plant().clone();
        let routes = Routes::new(&plant, outlets);
        if let Err(cause) = self.check(&routes) {
            // Or those who wait for it would be reported too.
            reactions.will_emit::<PlaybackEnded>();
            return reactions.refuse(self.error(cause));
        }

        let settings = self.reel.file.metadata(record::SETTINGS).cloned();
        let mut passed = Passed::up_to(self.window.0, &mut self.reel, settings.unwrap_or_default());
        tuning::apply_on_reading(&Settings::of(&plant), std::mem::take(&mut passed.settings));

        (reactions.on(Self::set_clock)).declare(|it| it.trigger_at(Stage::Setup));
        reactions.on(Self::begin).startup();
        if self.rate.is_some() && plant.clock().is_virtual() {
            let pace = reactions.on(Self::keep_pace).every(pace::PERIOD);
            pace.priority(Priority::Realtime);
        }
        self.deck = Some(Deck {
            plant,
            routes,
            cues: Self::bind_cues(priorities, reactions),
            window: self.window,
            passed,
            began: Time::ZERO,
            is_stopping: false,
            fault: None,
        });
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Player").field(&self.path).finish()
    }
}

/// Checks the format and reads the first message. Returns the reel with its duration.
fn wind_up(file: McapFile) -> Result<(Reel, Duration), String> {
    let version = number::<u32>(&file, record::RUN, key::FORMAT);
    if file.metadata(record::RUN).is_some() && version != Some(format::VERSION) {
        return Err(format!(
            "its format is {}, and this release reads format {}: use a newer one",
            version.map_or("unknown".to_owned(), |version| version.to_string()),
            format::VERSION
        ));
    }
    if file.metadata(capture::format::METADATA).is_some() {
        return Err("it is a crash capture: open it with `Capture::open`".to_owned());
    }
    let mut reel = Reel::new(file);
    if reel.peek()?.is_none() && reel.file.is_cut_short() {
        return Err("it was cut short before its first message".to_owned());
    }
    let stated = number(&reel.file, record::END, key::DURATION).map(Duration::from_nanos);
    let seen = reel.file.last_time().map(|last| last - reel.origin());
    Ok((reel, stated.or(seen).unwrap_or_default()))
}

fn value<'a>(file: &'a McapFile, record: &str, key: &str) -> Option<&'a str> {
    file.metadata(record)?.get(key).map(String::as_str)
}

fn number<N: std::str::FromStr>(file: &McapFile, record: &str, key: &str) -> Option<N> {
    value(file, record, key)?.parse().ok()
}

/// Completes a binding that the deck triggers.
pub(crate) fn cue(binding: Binding<'_>, priority: Priority) -> TriggerSource {
    let mut source = None;
    binding.priority(priority).declare(|declaration| {
        source = Some(declaration.trigger_source(Node::event("recording")));
    });
    source.expect("a word is applied at once")
}
