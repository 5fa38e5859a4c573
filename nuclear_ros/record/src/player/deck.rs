//! Plays a reel, one task after another.
//!
//! Each task plays what is due and then cues the next, so the file's order is kept and nothing is
//! read far ahead. What one reaction emitted together is emitted together again.

use std::collections::BTreeMap;
use std::time::Duration;

use nuclear_ros_config::Settings;
use nuclear_ros_core::extend::TriggerSource;
use nuclear_ros_core::{PlantHandle, Priority, Time, TimeTravel};

use super::file::Message;
use super::reel::{Content, Reel};
use super::routes::Routes;
use super::{pace, tuning};
use crate::format::{Event, Table};

/// After this many messages of one instant, the plant deals with them before it gets more.
const MAX_BATCH: usize = 16;
/// How far it reads ahead through messages that it skips.
const LOOKAHEAD: Duration = Duration::from_secs(1);

/// The reactions that a deck triggers.
pub(super) struct Cues {
    /// It has `Idle`, and each track's priority.
    pub(super) play: BTreeMap<Priority, TriggerSource>,
    pub(super) stop: TriggerSource,
    pub(super) end: TriggerSource,
}

pub(super) struct Deck {
    pub(super) plant: PlantHandle,
    pub(super) routes: Routes,
    pub(super) cues: Cues,
    /// The positions between which it plays.
    pub(super) window: (Duration, Duration),
    pub(super) passed: Passed,
    /// The timer time at the start of the window.
    pub(super) began: Time,
    /// Whether the recorded run was stopping by now.
    pub(super) is_stopping: bool,
    pub(super) fault: Option<String>,
}

/// What still holds of the part before the window.
#[derive(Default)]
pub(super) struct Passed {
    /// The last of each channel.
    messages: BTreeMap<u16, Message>,
    pub(super) settings: Table,
    /// The time of day at the start of the window.
    pub(super) time: Time,
    has_stopped: bool,
}

impl Passed {
    pub(super) fn up_to(start: Duration, reel: &mut Reel, settings: Table) -> Self {
        let mut passed = Self {
            settings,
            ..Self::default()
        };
        loop {
            passed.time = reel.origin() + start;
            match reel.peek() {
                Ok(Some(item)) if item.position < start => {}
                Ok(_) => return passed,
                Err(damage) => tracing::warn!("passing over a part of the recording: {damage}"),
            }
            match reel.pop().map(|item| item.content) {
                Some(Content::Message(it)) => _ = passed.messages.insert(it.channel.id, it),
                Some(Content::Event(Event::Settings { values }, _)) => {
                    passed.settings.extend(values);
                }
                Some(Content::Event(Event::Stopping, _)) => passed.has_stopped = true,
                Some(Content::Event(..)) | None => {}
            }
        }
    }
}

/// What is next on the reel.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Next {
    position: Duration,
    /// `None` if any task may take it.
    priority: Option<Priority>,
}

impl Deck {
    /// Plays what was emitted while the recorded plant started, or what is latched from before.
    pub(super) fn begin(&mut self, reel: &mut Reel, is_recording: bool) {
        self.began = self.plant.clock().timer_time();
        let result = self.play_prologue(reel, is_recording);
        self.cue(reel, result.map(|()| false));
    }

    pub(super) fn play(&mut self, reel: &mut Reel) {
        let result = self.play_batch(reel);
        self.cue(reel, result);
    }

    pub(super) fn played(&self) -> Duration {
        self.plant.clock().timer_time() - self.began
    }

    fn play_prologue(&mut self, reel: &mut Reel, is_recording: bool) -> Result<(), String> {
        for channel in reel.file.channels().filter(|it| it.topic != Event::TOPIC) {
            self.routes.priority(channel)?;
        }
        let mut passed = Vec::from_iter(std::mem::take(&mut self.passed.messages).into_values());
        passed.sort_by_key(|message| message.time);
        for message in passed {
            if self.routes.is_latched(&message.channel)? {
                self.routes.play(&message)?;
            }
        }
        if self.passed.has_stopped {
            self.apply(Event::Stopping, self.passed.time);
        }
        while is_recording
            && let Some(item) = reel.peek()?
            && item.position.is_zero()
            && matches!(item.content, Content::Message(_))
        {
            self.play_head(reel)?;
        }
        Ok(())
    }

    /// Returns whether it stopped because the batch was full.
    fn play_batch(&mut self, reel: &mut Reel) -> Result<bool, String> {
        let Some(first) = self.next(reel)? else {
            return Ok(false);
        };
        for _ in 0..MAX_BATCH {
            self.play_head(reel)?;
            let goes_along = |next: Next| {
                next.position == first.position
                    && (next.priority.is_none()
                        || next == first && first.priority > Some(Priority::Idle))
            };
            if !self.next(reel)?.is_some_and(goes_along) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn play_head(&mut self, reel: &mut Reel) -> Result<(), String> {
        match reel.pop().map(|item| item.content) {
            Some(Content::Message(message)) => self.routes.play(&message)?,
            Some(Content::Event(event, time)) => self.apply(event, time),
            None => {}
        }
        Ok(())
    }

    fn apply(&mut self, event: Event, time: Time) {
        match event {
            // In a task of its own, after all else: the plant may stop by itself, as it did then.
            Event::Stopping => self.is_stopping = self.cues.stop.fire(),
            Event::Jump { .. } => self.plant.clock().travel(time, TimeTravel::Relative),
            Event::Settings { values } => tuning::apply(&Settings::of(&self.plant), values),
            Event::Started | Event::Unknown => {}
        }
    }

    /// Finds the next item in the window that needs a task.
    fn next(&mut self, reel: &mut Reel) -> Result<Option<Next>, String> {
        let horizon = self.window.0 + self.played() + LOOKAHEAD;
        while let Some(item) = reel.peek()?.filter(|it| it.position <= self.window.1) {
            let position = item.position;
            let priority = match &item.content {
                Content::Event(..) => None,
                Content::Message(message) => match self.routes.priority(&message.channel)? {
                    None if position <= horizon => {
                        reel.pop();
                        continue;
                    }
                    priority => priority,
                },
            };
            return Ok(Some(Next { position, priority }));
        }
        Ok(None)
    }

    fn cue(&mut self, reel: &mut Reel, was_full: Result<bool, String>) {
        let next = was_full.and_then(|was_full| Ok((self.next(reel)?, was_full)));
        let (cue, position) = match next {
            Ok((Some(next), was_full)) => {
                let priority = if was_full {
                    Some(Priority::Idle)
                } else {
                    next.priority
                };
                let most_urgent = || self.cues.play.values().next_back();
                let cue = priority.map_or_else(most_urgent, |it| self.cues.play.get(&it));
                (cue.expect("each priority has its reaction"), next.position)
            }
            Ok((None, _)) => (&self.cues.end, reel.position().min(self.window.1)),
            Err(fault) => {
                self.fault = Some(fault);
                (&self.cues.end, Duration::ZERO)
            }
        };
        let due = self.began + position.saturating_sub(self.window.0);
        pace::fire_at(cue, due, self.plant.clock());
    }
}
