//! A file's messages and events on one time line, which starts at zero and never goes back.

use std::time::Duration;

use nuclear_ros_core::Time;

use super::file::{McapFile, Message};
use crate::format::{Event, record};

/// In a bag, a longer step is no pause: the clock of the machine that recorded it was set.
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);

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
    head: Option<Item>,
    /// The time of day at position zero, as if it had always run as it does for the head.
    origin: Option<Time>,
    /// That of the last item that was read.
    position: Duration,
}

impl Reel {
    pub(super) fn new(file: McapFile) -> Self {
        Self {
            file,
            head: None,
            origin: None,
            position: Duration::ZERO,
        }
    }

    pub(super) fn peek(&mut self) -> Result<Option<&Item>, String> {
        if self.head.is_none() {
            let message = self.file.next()?;
            self.head = message.map(|message| self.place(message)).transpose()?;
        }
        Ok(self.head.as_ref())
    }

    /// Takes what [`peek`](Self::peek) showed.
    pub(super) fn pop(&mut self) -> Option<Item> {
        self.head.take()
    }

    pub(super) fn position(&self) -> Duration {
        self.position
    }

    pub(super) fn origin(&self) -> Time {
        self.origin.unwrap_or_default()
    }

    fn place(&mut self, message: Message) -> Result<Item, String> {
        let (time, origin) = (message.time, *self.origin.get_or_insert(message.time));
        let is_recording = self.file.metadata(record::RUN).is_some();
        let is_event = is_recording && message.channel.topic == Event::TOPIC;
        let content = match is_event.then(|| Event::decode(&message.payload)) {
            None => Content::Message(message),
            Some(Ok(event)) => Content::Event(event, time),
            Some(Err(cause)) => return Err(format!("an event cannot be read: {cause}")),
        };
        if let Content::Event(Event::Jump { from_ns }, _) = content {
            self.position = self.position.max(Time::from_nanos(from_ns) - origin);
            self.origin = Some(time - self.position);
        }
        let last = self.origin() + self.position;
        if !is_recording && time - last > LONGEST_PAUSE {
            tracing::warn!("the bag's time jumps from {last} s to {time} s: playing on at once");
            self.origin = Some(time - self.position);
        }
        self.position = self.position.max(time - self.origin());
        let position = self.position;
        Ok(Item { position, content })
    }
}
