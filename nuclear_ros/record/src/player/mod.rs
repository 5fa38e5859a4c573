//! The reactor that plays a file.
//!
//! `reel` puts the file's messages on a `timeline`. The `deck` plays each when `pace` says, through
//! `routes` to a track's emitter or to the bridge's imports.

mod deck;
pub(crate) mod pace;
mod passed;
mod reel;
mod routes;
pub(crate) mod timeline;
mod tuning;

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use nuclear_ros_config::Settings;
use nuclear_ros_core::{BoxError, Message, Priority, Reactions, Reactor};

use self::deck::{Cues, Deck};
pub use self::pace::PlaybackEnded;
use self::pace::{Plan, Schedule, cue};
use self::passed::Passed;
use self::reel::Reel;
use self::routes::{Outlet, Routes};
use crate::format::{self, key, record};
use crate::mcap_file::McapFile;
use crate::{Error, Track, capture};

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
    plan: Plan,
    /// From when it is installed.
    deck: Option<Deck>,
}

type Bind = dyn FnOnce(&mut Reactions<Player>) -> Result<Outlet, String> + Send;

impl Player {
    /// Opens a file. One that was cut short is played as far as it goes, with a warning.
    ///
    /// # Errors
    /// If it is no MCAP file, is of a later format, or is so damaged that no message can be found.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let reel = load(path).map_err(|cause| Error::playing(path, cause))?;
        let ends = (reel.file.last_time()).zip(reel.timeline.time_at(Duration::ZERO));
        let seen = ends.map(|(last, first)| last - first);
        Ok(Self {
            path: path.to_owned(),
            duration: stated_duration(&reel.file).or(seen).unwrap_or_default(),
            reel,
            tracks: Vec::new(),
            plan: Plan::WHOLE,
            deck: None,
        })
    }

    /// How long the recording lasts. For a bag, or a file that was cut short, that is the time from
    /// its first message to its latest.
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
        self.plan.rate = Some(rate);
        self
    }

    /// Skips what comes earlier than this after the first message. The last skipped message of a
    /// [latched](Track::latched) track or import is still played.
    pub fn start(mut self, start: Duration) -> Self {
        self.plan.start = start;
        self
    }

    /// Ends this long after the first message.
    pub fn end(mut self, end: Duration) -> Self {
        self.plan.end = end;
        self
    }

    /// Checks the plan and the tracks against the file, and passes what comes before the start.
    fn wind(&mut self, routes: &Routes) -> Result<Passed, String> {
        let (plan, reel) = (self.plan, &mut self.reel);
        plan.check()?;
        let stated = stated_duration(&reel.file);
        stated.map_or(Ok(()), |length| plan.check_length(length))?;
        (reel.file.channels()).try_for_each(|channel| routes.check(channel))?;

        let passed = Passed::up_to(plan.start, reel);
        if let Some(damage) = passed.last_damage.as_ref().filter(|_| passed.is_everything) {
            let (position, start) = (reel.timeline.position(), plan.start);
            return Err(format!(
                "after {position:.3?} {damage}, so it cannot start at {start:?}"
            ));
        } else if passed.is_everything && stated.is_none() {
            plan.check_length(reel.timeline.position())?;
        }
        Ok(passed)
    }

    fn bind_cues(priorities: BTreeSet<Priority>, reactions: &mut Reactions<Self>) -> Cues {
        let mut play = |priority| {
            let name = format!("play at {priority:?}").to_lowercase();
            cue(reactions.on(Self::play).named(name), priority)
        };
        Cues {
            play: priorities.into_iter().map(|it| (it, play(it))).collect(),
            end: cue(
                reactions.on(Self::announce_end).named("end"),
                Priority::Idle,
            ),
        }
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
        if let Some(deck) = &mut self.deck {
            deck.begin(&mut self.reel);
        }
    }

    fn play(&mut self) {
        if let Some(deck) = &mut self.deck {
            deck.play(&mut self.reel);
        }
    }

    fn announce_end(&mut self) -> Option<PlaybackEnded> {
        let deck = self.deck.as_mut()?;
        let fault = deck.fault.take().or_else(|| deck.routes.nothing_taken());
        let error = fault.map(|cause| Error::playing(&self.path, cause));
        let skipped = deck.routes.skipped.iter().cloned().collect();
        Some(deck.schedule.end(error, skipped))
    }

    fn schedule(&mut self) -> Option<&mut Schedule> {
        Some(&mut self.deck.as_mut()?.schedule)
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
        let routes = Routes::new(reactions.plant(), outlets);
        let mut passed = match self.wind(&routes) {
            Ok(passed) => passed,
            Err(cause) => return pace::refuse(reactions, Error::playing(&self.path, cause)),
        };
        let settings = std::mem::take(&mut passed.settings);
        tuning::apply_on_reading(&Settings::of(reactions.plant()), settings);

        reactions.on(Self::begin).startup();
        self.deck = Some(Deck {
            schedule: Schedule::bind(self.plan, passed.time, reactions, Self::schedule),
            routes,
            cues: Self::bind_cues(priorities, reactions),
            passed,
            fault: None,
        });
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Player").field(&self.path).finish()
    }
}

fn load(path: &Path) -> Result<Reel, BoxError> {
    let file = McapFile::open(path)?;
    (file.metadata(record::RUN)).map_or(Ok(()), format::check_recording)?;
    if file.metadata(capture::format::METADATA).is_some() {
        return Err("it is a crash capture: open it with `Capture::open`".into());
    }
    Ok(Reel::new(file)?)
}

fn stated_duration(file: &McapFile) -> Option<Duration> {
    number(file, record::END, key::DURATION).map(Duration::from_nanos)
}

fn value<'a>(file: &'a McapFile, record: &str, key: &str) -> Option<&'a str> {
    file.metadata(record)?.get(key).map(String::as_str)
}

fn number<N: std::str::FromStr>(file: &McapFile, record: &str, key: &str) -> Option<N> {
    value(file, record, key)?.parse().ok()
}
