//! One parameter's values, as they are read back.

use super::Capture;
use super::format::Stored;
use super::read::Encoded;
use crate::{codec, format};
use nuclear_ros_core::extend::short_type_name;
use nuclear_ros_core::{BoxError, Emit, Message, Source, Time};
use std::fmt;
use std::time::Duration;

/// The values that one parameter [gave](nuclear_ros_core::extend::Input::values), to be taken in the
/// same order. Each method fails if the next value is of another kind.
pub struct Saved<'a> {
    capture: &'a Capture,
    values: &'a [Stored],
}

impl<'a> Saved<'a> {
    pub(super) fn new(capture: &'a Capture, values: &'a [Stored]) -> Self {
        Self { capture, values }
    }

    /// Whether all values have been taken.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Takes the next value only if it is [`Absent`](nuclear_ros_core::extend::Value::Absent), and
    /// returns whether it was.
    pub fn absent(&mut self) -> bool {
        let is_absent = matches!(self.values, [Stored::Absent, ..]);
        self.values = &self.values[usize::from(is_absent)..];
        is_absent
    }

    /// Takes a message. Its name, encoding and version must be those of `T` today.
    pub fn message<T: Message>(&mut self) -> Result<T, BoxError> {
        let name = short_type_name(T::name());
        let saved = self.encoded(&name)?;
        let codec = T::CODEC.ok_or_else(|| codec::missing(&name))?;
        let layout = codec.layout();
        let then = saved.layout();
        let now = (layout.encoding, &*layout.version.to_string());
        if then != now {
            let [then, now] = [then, now].map(|(it, version)| format!("{it} version {version}"));
            let (then, now) = (then.trim_start(), now.trim_start());
            return Err(format!("{name} was saved as {then}, and is now {now}").into());
        }
        let message = codec.decode(saved.bytes());
        Ok(message.map_err(|error| format!("{name} no longer decodes: {error}"))?)
    }

    /// Takes an instant.
    pub fn time(&mut self) -> Result<Time, BoxError> {
        match self.values.split_off_first() {
            Some(Stored::Time(nanos)) => Ok(Time::from_nanos(*nanos)),
            other => Err(self.unexpected("a time", other)),
        }
    }

    /// Takes a length of time.
    pub fn duration(&mut self) -> Result<Duration, BoxError> {
        match self.values.split_off_first() {
            Some(Stored::Duration(nanos)) => Ok(Duration::from_nanos(*nanos)),
            other => Err(self.unexpected("a duration", other)),
        }
    }

    /// Takes a source.
    pub fn source(&mut self) -> Result<Source, BoxError> {
        match self.values.split_off_first() {
            Some(Stored::Source(None)) => Ok(Source::NONE),
            Some(Stored::Source(Some(name))) => Ok(format::source(name)?),
            other => Err(self.unexpected("a source", other)),
        }
    }

    /// An emitter whose messages go to [`Capture::emitted`].
    pub fn emitter<T: Message>(&self) -> Emit<T> {
        self.capture.probe().emitter()
    }

    /// Takes the bytes of a message that must be called `name`.
    pub(super) fn encoded(&mut self, name: &str) -> Result<&'a Encoded, BoxError> {
        let value = self.values.split_off_first();
        let message = self.message_of(value).filter(|it| it.name() == name);
        message.ok_or_else(|| self.unexpected(name, value))
    }

    pub(super) fn discard(&mut self) {
        self.values = &[];
    }

    /// Fails if any value is left.
    pub(super) fn finish(self) -> Result<(), BoxError> {
        match self.values.first() {
            None => Ok(()),
            left => Err(self.unexpected("nothing more", left)),
        }
    }

    fn message_of(&self, value: Option<&Stored>) -> Option<&'a Encoded> {
        match value? {
            Stored::Message(index) => self.capture.contents.messages.get(*index as usize),
            _ => None,
        }
    }

    fn unexpected(&self, expected: &str, found: Option<&Stored>) -> BoxError {
        let found = match found {
            Some(Stored::Unsaved(why)) => return format!("it was not saved, as {why}").into(),
            Some(Stored::Message(_)) => self
                .message_of(found)
                .map_or("a lost message", Encoded::name),
            Some(Stored::Time(_)) => "a time",
            Some(Stored::Duration(_)) => "a duration",
            Some(Stored::Source(_)) => "a source",
            Some(Stored::Absent) => "`None`",
            None => "nothing more",
        };
        format!("expected {expected}, found {found}").into()
    }
}

impl fmt::Debug for Saved<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Saved").field(&self.values).finish()
    }
}
