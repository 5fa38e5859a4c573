//! An MCAP file's messages and events, each with its position.

use std::time::Duration;

use nuclear_ros_core::Time;

use super::timeline::Timeline;
use crate::format::{Event, record};
use crate::mcap_file::{McapFile, Message};

pub(super) struct Item {
    /// The time since the start.
    pub(super) position: Duration,
    pub(super) content: Content,
}

pub(super) enum Content {
    Message(Message),
    /// With the time of day that follows it.
    Event(Event, Time),
}

pub(super) struct Reel {
    pub(super) file: McapFile,
    pub(super) timeline: Timeline,
    /// Whether a `Recorder` wrote it, and not another program.
    pub(super) is_recording: bool,
    head: Option<Item>,
    /// The message that follows the head, if that is a jump that the file does not state.
    after_jump: Option<Message>,
    /// Damage at the very start, until it has been reported.
    first_damage: Option<String>,
    /// A recording states its jumps, but damage may have hidden one.
    follows_damage: bool,
}

impl Reel {
    /// Reads the first message. Damage there is an error only if nothing can be found after it.
    pub(super) fn new(file: McapFile) -> Result<Self, String> {
        let first_time = file.first_time();
        let mut reel = Self {
            is_recording: file.metadata(record::RUN).is_some(),
            file,
            timeline: Timeline::default(),
            head: None,
            after_jump: None,
            first_damage: None,
            follows_damage: false,
        };
        match reel.peek().map(|head| head.is_some()) {
            Ok(false) if reel.file.is_cut_short() => {
                return Err("it was cut short before its first message".to_owned());
            }
            Ok(_) => {}
            Err(damage) => match first_time.filter(|_| reel.file.last_time().is_some()) {
                Some(time) => {
                    reel.timeline.jump(time);
                    reel.first_damage = Some(damage);
                }
                None => return Err(damage),
            },
        }
        Ok(reel)
    }

    /// After an error it goes on past the damage.
    pub(super) fn peek(&mut self) -> Result<Option<&Item>, String> {
        if self.head.is_none() {
            self.head = self.read().inspect_err(|_| self.follows_damage = true)?;
        }
        Ok(self.head.as_ref())
    }

    /// Takes what [`peek`](Self::peek) showed.
    pub(super) fn pop(&mut self) -> Option<Item> {
        self.head.take()
    }

    fn read(&mut self) -> Result<Option<Item>, String> {
        let next = match (self.first_damage.take(), self.after_jump.take()) {
            (Some(damage), _) => return Err(damage),
            (None, None) => self.file.next()?,
            (None, held) => held,
        };
        next.map(|message| self.place(message)).transpose()
    }

    fn place(&mut self, message: Message) -> Result<Item, String> {
        let (time, timeline) = (message.time, &mut self.timeline);
        let may_have_jumped = std::mem::take(&mut self.follows_damage) || !self.is_recording;
        let content = if may_have_jumped && timeline.jump_if_far(time) {
            self.after_jump = Some(message);
            let from_ns = time.as_nanos();
            Content::Event(Event::Jump { from_ns }, time)
        } else if self.is_recording && message.channel.topic == Event::TOPIC {
            let event = Event::decode(&message.payload);
            let event = event.map_err(|cause| format!("an event cannot be read: {cause}"))?;
            if let Event::Jump { from_ns } = event {
                timeline.advance(Time::from_nanos(from_ns));
                timeline.jump(time);
            }
            Content::Event(event, time)
        } else {
            Content::Message(message)
        };
        let position = timeline.advance(time);
        Ok(Item { position, content })
    }
}
