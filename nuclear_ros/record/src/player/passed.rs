//! What still holds of the part of a file that a late start skips.

use std::collections::BTreeMap;
use std::time::Duration;

use nuclear_ros_core::Time;

use super::reel::{Content, Reel};
use crate::format::{Event, Table, record};
use crate::mcap_file::Message;

#[derive(Default)]
pub(super) struct Passed {
    /// The last of each channel.
    pub(super) messages: BTreeMap<u16, Message>,
    pub(super) settings: Table,
    /// The time of day at the start.
    pub(super) time: Option<Time>,
    pub(super) has_stopped: bool,
    /// Whether nothing is left to play.
    pub(super) is_everything: bool,
    /// The damage after which no more could be read, if there is such.
    pub(super) last_damage: Option<String>,
}

impl Passed {
    /// Winds the reel to `start`, and over any damage on the way.
    pub(super) fn up_to(start: Duration, reel: &mut Reel) -> Self {
        let settings = reel.file.metadata(record::SETTINGS).cloned();
        let mut passed = Self {
            settings: settings.unwrap_or_default(),
            time: reel.timeline.time_at(start),
            ..Self::default()
        };
        while !start.is_zero() {
            match reel.peek() {
                Ok(Some(item)) if item.position < start => passed.last_damage = None,
                Ok(next) => {
                    passed.is_everything = next.is_none();
                    break;
                }
                Err(damage) => {
                    tracing::warn!("passing over a part of the recording: {damage}");
                    passed.last_damage.get_or_insert(damage);
                }
            }
            reel.pop().into_iter().for_each(|it| passed.add(it.content));
            passed.time = reel.timeline.time_at(start);
        }
        passed
    }

    fn add(&mut self, content: Content) {
        match content {
            Content::Message(message) => _ = self.messages.insert(message.channel.id, message),
            Content::Event(Event::Settings { values }, _) => self.settings.extend(values),
            Content::Event(Event::Stopping, _) => self.has_stopped = true,
            Content::Event(..) => {}
        }
    }
}
