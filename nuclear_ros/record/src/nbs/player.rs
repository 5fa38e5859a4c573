//! The reactor that plays NBS files.

use super::reel::{Item, Reel};
use super::routes::{Outlet, Routes};
use super::{NbsError, Reader, type_hash};
use crate::player::pace::{self, Pace};
use crate::player::{PlaybackEnded, PlaybackError, cue};
use nuclear_ros_core::extend::{Stage, TriggerSource};
use nuclear_ros_core::{Codec, Message, PlantHandle, Priority, Reactions, Reactor};
use nuclear_ros_core::{Source, Time, TimeTravel};
use std::fmt;
use std::path::Path;
use std::time::Duration;

/// The reactor that plays NBS files, in place of whatever first gave their messages.
///
/// Like the [player of MCAP](crate::Player) it sets the plant's clock to the recording's time, and
/// at the end emits [`PlaybackEnded`] and stops the plant. On the virtual clock it plays as fast as
/// it can, and the plant has dealt with each message before the next.
#[must_use = "a player does nothing until it is installed"]
pub struct Player {
    reel: Reel,
    next: Option<Item>,
    messages: Vec<Box<Bind>>,
    routes: Routes,
    rate: Option<f64>,
    window: (Duration, Duration),
    /// From when it is installed.
    cues: Option<Cues>,
    /// The timer time at the start of the window.
    began: Time,
    pace: Option<Pace>,
    error: Option<PlaybackError>,
}

type Bind = dyn FnOnce(&mut Reactions<Player>) -> Outlet + Send;

struct Cues {
    play: TriggerSource,
    stop: TriggerSource,
}

impl Player {
    /// Opens the files, to be played together as a [`Reader`] merges them.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, NbsError> {
        Ok(Self {
            reel: Reel::new(Reader::open(paths)?),
            next: None,
            messages: Vec::new(),
            routes: Routes::default(),
            rate: None,
            window: (Duration::ZERO, Duration::MAX),
            cues: None,
            began: Time::ZERO,
            pace: None,
            error: None,
        })
    }

    /// Emits a `T` for each packet of the type called `name`. A payload that `codec` cannot decode
    /// is logged and skipped.
    pub fn message<T: Message>(mut self, name: impl Into<String>, codec: Codec<T>) -> Self {
        let name = name.into();
        let bind = |reactions: &mut Reactions<Self>| Outlet::new(name, codec, reactions.emitter());
        self.messages.push(Box::new(bind));
        self
    }

    /// Emits one [subtype](super::Packet::subtype) of the type called `name` from `source`.
    pub fn subtype(mut self, name: &str, subtype: u32, source: impl Into<Source>) -> Self {
        (self.routes.sources).insert((type_hash(name), subtype), source.into());
        self
    }

    /// Plays at `rate` times real time. The default is 1 on the real clock, and no limit on the
    /// virtual one.
    pub fn rate(mut self, rate: f64) -> Self {
        self.rate = Some(rate);
        self
    }

    /// Skips what comes earlier than this after the first packet.
    pub fn start(mut self, start: Duration) -> Self {
        self.window.0 = start;
        self
    }

    /// Ends this long after the first packet.
    pub fn end(mut self, end: Duration) -> Self {
        self.window.1 = end;
        self
    }

    fn wind_to_start(&mut self) -> Result<(), String> {
        let (start, end) = self.window;
        if let Some(rate) = self.rate.filter(|rate| !(*rate > 0.0 && rate.is_finite())) {
            return Err(format!("the rate must be positive, found {rate}"));
        } else if start > end {
            return Err(format!(
                "the end, {end:?}, comes before the start, {start:?}"
            ));
        }
        self.next = self.reel.next_from(start).map_err(|it| it.to_string())?;
        match self.reel.position() {
            last if last < start => Err(format!(
                "the recording lasts {last:.3?}, so it cannot start at {start:?}"
            )),
            _ => Ok(()),
        }
    }

    fn set_clock(&mut self, plant: PlantHandle) {
        if let Some(first) = &self.next {
            let start = first.packet.time - (first.position - self.window.0);
            plant.clock().travel(start, TimeTravel::Relative);
        }
        plant.clock().set_rate(self.rate.unwrap_or(1.0));
    }

    fn begin(&mut self, plant: PlantHandle) {
        if !self.routes.sources.is_empty() {
            for path in self.reel.reader.unindexed() {
                tracing::warn!("{} has no index, so all its subtypes are 0", path.display());
            }
        }
        self.began = plant.clock().timer_time();
        self.pace = self.rate.map(Pace::new);
        self.cue_next(&plant);
    }

    fn play(&mut self, plant: PlantHandle) -> Option<PlaybackEnded> {
        let Some(item) = self.next.take().filter(|it| it.position <= self.window.1) else {
            self.cues.as_ref()?.stop.fire();
            let (error, skipped) = (self.error.clone(), self.routes.end());
            return Some(PlaybackEnded { error, skipped });
        };
        if item.follows_jump {
            let (from, to) = (plant.clock().now(), item.packet.time);
            tracing::warn!("the recording's time jumps from {from} s to {to} s");
            plant.clock().travel(to, TimeTravel::Relative);
        }
        self.routes.play(&item.packet);
        match self.reel.next_from(Duration::ZERO) {
            Ok(next) => self.next = next,
            Err(error) => self.error = Some(error.into()),
        }
        self.cue_next(&plant);
        None
    }

    fn cue_next(&self, plant: &PlantHandle) {
        let Some(Cues { play, .. }) = &self.cues else {
            return;
        };
        let due = self.began + (self.reel.position().min(self.window.1) - self.window.0);
        pace::fire_at(play, due, plant.clock());
    }

    fn keep_pace(&mut self, plant: PlantHandle) {
        if let Some(pace) = &self.pace {
            let played = plant.clock().timer_time() - self.began;
            pace.wait(played, || plant.is_stopping());
        }
    }

    fn stop(&mut self, plant: PlantHandle) -> Result<(), PlaybackError> {
        plant.shutdown();
        self.error.take().map_or(Ok(()), Err)
    }
}

impl Reactor for Player {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let messages = std::mem::take(&mut self.messages).into_iter();
        self.routes.outlets = messages.map(|bind| bind(reactions)).collect();
        if let Err(cause) = self.wind_to_start() {
            // Or those who wait for it would be reported too.
            reactions.will_emit::<PlaybackEnded>();
            return reactions.refuse(cause);
        }
        (reactions.on(Self::set_clock)).declare(|it| it.trigger_at(Stage::Setup));
        reactions.on(Self::begin).startup();
        if self.rate.is_some() && reactions.plant().clock().is_virtual() {
            let pace = reactions.on(Self::keep_pace).every(pace::PERIOD);
            pace.priority(Priority::Realtime);
        }
        self.cues = Some(Cues {
            play: cue(reactions.on(Self::play), Priority::Idle),
            stop: cue(reactions.on(Self::stop), Priority::Idle),
        });
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Player").field(&self.reel.reader).finish()
    }
}
