//! The reactor that writes an NBS file.

use super::{Error, Packet, Writer, type_hash};
use nuclear_ros_core::{Binding, Source, Time, Trigger};
use nuclear_ros_core::{BoxError, Codec, Inline, Message, Pool, Priority, Reactions, Reactor};
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::time::Duration;

/// How many messages of one type may wait for the disk.
const BACKLOG: usize = 1000;

const FLUSH_PERIOD: Duration = Duration::from_secs(1);

/// The reactor that records chosen messages for NUClear's tools.
///
/// It encodes and writes on a niced thread of its own, and flushes each second. Once 1,000 messages
/// of a type wait for a slow disk, further ones are dropped and counted like any task. A write that
/// fails is a [`Failure`](nuclear_ros_core::Failure), and ends the recording but not the run.
#[must_use = "a recorder does nothing until it is installed"]
pub struct Recorder {
    /// Until the recording ends.
    writer: Option<Writer>,
    messages: Vec<Box<Bind>>,
    subtypes: BTreeMap<(u64, Source), u32>,
}

type Bind = dyn FnOnce(&mut Reactions<Recorder>) + Send;

impl Recorder {
    /// Creates the file and its index, as a [`Writer`] does.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self {
            writer: Some(Writer::create(path)?),
            messages: Vec::new(),
            subtypes: BTreeMap::new(),
        })
    }

    /// Records each `T` as a packet of the type called `name`, with its stamp in the index.
    pub fn message<T: Message>(mut self, name: &str, codec: Codec<T>) -> Self {
        let (type_hash, name) = (type_hash(name), format!("record {name}"));
        let record = move |this: &mut Self, message: Trigger<T>, source: Source, time: Time| {
            let mut packet = Packet::new(type_hash, time, []);
            packet.subtype = this.subtypes.get(&(type_hash, source)).map_or(0, |it| *it);
            packet.stamp = message.stamp().unwrap_or(time);
            if this.writer.is_some() {
                codec.encode(&message, &mut packet.payload)?;
            }
            Ok::<_, BoxError>(this.with_writer(|writer| writer.write(&packet))?)
        };
        self.messages.push(Box::new(move |reactions| {
            on_own_thread(reactions.on(record).named(name)).buffer(BACKLOG);
        }));
        self
    }

    /// Gives the messages of the type called `name` that come from `source` a
    /// [subtype](Packet::subtype). All others have 0.
    pub fn subtype(mut self, name: &str, subtype: u32, source: impl Into<Source>) -> Self {
        (self.subtypes).insert((type_hash(name), source.into()), subtype);
        self
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.with_writer(Writer::flush)
    }

    fn finish(&mut self) -> Result<(), Error> {
        self.writer.take().map_or(Ok(()), Writer::finish)
    }

    fn with_writer(
        &mut self,
        write: impl FnOnce(&mut Writer) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let result = self.writer.as_mut().map_or(Ok(()), write);
        if let Err(Error::Write { .. }) = result {
            self.writer = None;
        }
        result
    }
}

impl Reactor for Recorder {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        for bind in std::mem::take(&mut self.messages) {
            bind(reactions);
        }
        on_own_thread(reactions.on(Self::flush).every(FLUSH_PERIOD)).single();
        // Last, so that what other shutdown reactions emit is in the file.
        on_own_thread(reactions.on(Self::finish).shutdown()).priority(Priority::Idle);
    }
}

/// A plant that fails to build must not leave a file in the way of the next attempt.
impl Drop for Recorder {
    fn drop(&mut self) {
        if let Some(writer) = self.writer.take() {
            writer.discard_if_empty();
        }
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Recorder").field(&self.writer).finish()
    }
}

fn on_own_thread(binding: Binding<'_>) -> Binding<'_> {
    let pool = Pool::new("nbs").nice(10).ignored_by_idle();
    binding.pool(pool).inline(Inline::Never)
}
