//! The reactor that plays NBS files.

use super::reel::{Item, Reel};
use super::routes::{Outlet, Routes};
use super::{Error, Reader, type_hash};
use crate::PlaybackEnded;
use crate::player::pace::{self, Plan, Schedule};
use nuclear_ros_core::extend::TriggerHandle;
use nuclear_ros_core::{Codec, Message, Priority, Reactions, Reactor, Source};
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
    plan: Plan,
    /// From when it is installed, with what triggers `play`.
    schedule: Option<(Schedule, TriggerHandle)>,
    error: Option<crate::Error>,
}

type Bind = dyn FnOnce(&mut Reactions<Player>) -> Outlet + Send;

impl Player {
    /// Opens the files, to be played together as a [`Reader`] merges them.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        Ok(Self {
            reel: Reel::new(Reader::open(paths)?),
            next: None,
            messages: Vec::new(),
            routes: Routes::default(),
            plan: Plan::WHOLE,
            schedule: None,
            error: None,
        })
    }

    /// Emits a `T` for each packet of the type called `name`. A payload that `codec` cannot decode
    /// is logged and skipped.
    pub fn message<T: Message>(mut self, name: &str, codec: Codec<T>) -> Self {
        let name = name.to_owned();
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
        self.plan.rate = Some(rate);
        self
    }

    /// Skips what comes earlier than this after the first packet.
    pub fn start(mut self, start: Duration) -> Self {
        self.plan.start = start;
        self
    }

    /// Ends this long after the first packet.
    pub fn end(mut self, end: Duration) -> Self {
        self.plan.end = end;
        self
    }

    fn wind(&mut self) -> Result<(), crate::Error> {
        self.plan.check().map_err(|cause| self.error(cause))?;
        self.next = (self.reel.next_from(self.plan.start)).map_err(Error::in_playback)?;
        let length = self.reel.timeline.position();
        (self.plan.check_length(length)).map_err(|cause| self.error(cause))
    }

    fn error(&self, cause: impl fmt::Display) -> crate::Error {
        crate::Error::playing(self.reel.reader.first_path(), cause)
    }

    fn schedule(&mut self) -> Option<&mut Schedule> {
        Some(&mut self.schedule.as_mut()?.0)
    }

    fn begin(&mut self) {
        if !self.routes.sources.is_empty() {
            for path in self.reel.reader.unindexed() {
                tracing::warn!("{} has no index, so all its subtypes are 0", path.display());
            }
        }
        if let Some((schedule, play)) = &mut self.schedule {
            schedule.begin();
            schedule.fire_at(play, self.reel.timeline.position());
        }
    }

    fn play(&mut self) -> Option<PlaybackEnded> {
        let Some(item) = self.next.take().filter(|it| it.position <= self.plan.end) else {
            let nothing_taken = self.routes.nothing_taken().map(|cause| self.error(cause));
            let (error, skipped) = (self.error.take().or(nothing_taken), self.routes.end());
            return Some(self.schedule()?.end(error, skipped));
        };
        let (schedule, play) = self.schedule.as_ref()?;
        if item.follows_jump {
            schedule.jump(item.packet.time);
        }
        self.routes.play(&item.packet);
        match self.reel.next_from(Duration::ZERO) {
            Ok(next) => self.next = next,
            Err(error) => self.error = Some(error.in_playback()),
        }
        schedule.fire_at(play, self.reel.timeline.position());
        None
    }
}

impl Reactor for Player {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let messages = std::mem::take(&mut self.messages).into_iter();
        self.routes.outlets = messages.map(|bind| bind(reactions)).collect();
        if let Err(error) = self.wind() {
            return pace::refuse(reactions, error);
        }
        reactions.on(Self::begin).startup();
        let time = self.reel.timeline.time_at(self.plan.start);
        self.schedule = Some((
            Schedule::bind(self.plan, time, reactions, Self::schedule),
            pace::cue(reactions.on(Self::play), Priority::Idle),
        ));
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Player").field(&self.reel.reader).finish()
    }
}
