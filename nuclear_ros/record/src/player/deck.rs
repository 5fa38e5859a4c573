//! Plays a reel, one task after another.
//!
//! Each task plays what is due and then cues the next, so the file's order is kept and nothing is
//! read far ahead. What one reaction emitted together is emitted together again.

use std::collections::BTreeMap;
use std::time::Duration;

use nuclear_ros_config::Settings;
use nuclear_ros_core::extend::TriggerHandle;
use nuclear_ros_core::{Priority, Time};

use super::pace::Schedule;
use super::passed::Passed;
use super::reel::{Content, Reel};
use super::routes::Routes;
use super::tuning;
use crate::format::Event;

/// After this many messages of one instant, the plant deals with them before it gets more.
const MAX_BATCH: usize = 16;
/// How far it reads ahead through messages that it skips.
const LOOKAHEAD: Duration = Duration::from_secs(1);

/// The reactions that a deck triggers.
pub(super) struct Cues {
    /// It has `Idle`, and each track's priority.
    pub(super) play: BTreeMap<Priority, TriggerHandle>,
    pub(super) end: TriggerHandle,
}

pub(super) struct Deck {
    pub(super) schedule: Schedule,
    pub(super) routes: Routes,
    pub(super) cues: Cues,
    pub(super) passed: Passed,
    pub(super) fault: Option<String>,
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
    pub(super) fn begin(&mut self, reel: &mut Reel) {
        self.schedule.begin();
        let result = self.play_prologue(reel);
        self.cue(reel, result.map(|()| false));
    }

    pub(super) fn play(&mut self, reel: &mut Reel) {
        let result = self.play_batch(reel);
        self.cue(reel, result);
    }

    fn play_prologue(&mut self, reel: &mut Reel) -> Result<(), String> {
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
            self.schedule.stop_as_recorded();
        }
        while reel.is_recording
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
            Event::Stopping => self.schedule.stop_as_recorded(),
            Event::Jump { .. } => self.schedule.jump(time),
            Event::Settings { values } => {
                tuning::apply(&Settings::of(&self.schedule.plant), values);
            }
            Event::Started | Event::Unknown => {}
        }
    }

    /// Finds the next item of the plan that needs a task.
    fn next(&mut self, reel: &mut Reel) -> Result<Option<Next>, String> {
        let plan = self.schedule.plan;
        let horizon = plan.start + self.schedule.played() + LOOKAHEAD;
        while let Some(item) = reel.peek()?.filter(|it| it.position <= plan.end) {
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
            Ok((None, _)) => (&self.cues.end, reel.timeline.position()),
            Err(fault) => {
                self.fault = Some(fault);
                (&self.cues.end, Duration::ZERO)
            }
        };
        self.schedule.fire_at(cue, position);
    }
}
