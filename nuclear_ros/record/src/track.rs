//! How one message type is kept in a recording.

use std::fmt;

use nuclear_ros_core::graph::Node;
use nuclear_ros_core::{BoxError, Codec, Layout, Message, Priority};
use nuclear_ros_interfaces::{RosMessage, RosType};

use crate::format::Envelope;

type Encode<T> = Box<dyn Fn(&T) -> Result<Vec<u8>, BoxError> + Send + Sync>;
pub(crate) type Decode<T> = Box<dyn Fn(&[u8]) -> Result<T, BoxError> + Send + Sync>;

/// How the messages `T` are kept in a file, for a [`Recorder`](crate::Recorder) and a
/// [`Player`](crate::Player). A type with a codec needs one only to change the defaults.
///
/// ```
/// use nuclear_ros::record::{self, Track};
/// use nuclear_ros::{Message, Priority};
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Message, Serialize, Deserialize)]
/// #[message(codec = record::msgpack().version(2))]
/// struct Range { metres: f32 }
///
/// #[derive(Message, Serialize, Deserialize)]
/// #[message(codec = record::msgpack())]
/// struct RangeV1 { millimetres: u16 }
///
/// let ranges = Track::new()
///     .migrate(|old: RangeV1| Range { metres: f32::from(old.millimetres) / 1000.0 })
///     .priority(Priority::High);
/// ```
#[must_use]
pub struct Track<T> {
    /// What a file knows it by.
    pub(crate) name: String,
    pub(crate) encode: Encode<T>,
    /// Today's first, and then older ones.
    pub(crate) forms: Vec<(Form, Decode<T>)>,
    pub(crate) priority: Priority,
    pub(crate) is_latched: bool,
    /// Why it cannot be used.
    pub(crate) fault: Option<String>,
}

/// What a track's payloads are.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// A codec's bytes, in an [`Envelope`].
    Enveloped(Layout),
    Ros(&'static RosType),
}

impl<T: Message> Track<T> {
    /// Keeps them as their [codec](Message::CODEC) writes them, under the type's name without its
    /// module path.
    pub fn new() -> Self {
        Self::enveloped(|message, codec, bytes| codec.encode(message, bytes), Ok)
    }

    /// Keeps them as the type `S`, under its name and with its codec. `T` then needs no codec, and
    /// can change while the files stay as they are.
    pub fn stored_as<S: Message>(
        to: impl Fn(&T) -> S + Send + Sync + 'static,
        from: impl Fn(S) -> Result<T, BoxError> + Send + Sync + 'static,
    ) -> Self {
        let encode = move |message: &T, codec: &Codec<S>, bytes: &mut Vec<u8>| {
            codec.encode(&to(message), bytes)
        };
        Self::enveloped(encode, from)
    }

    /// Keeps them as a ROS topic, which ROS's tools can show and any bag can supply. It takes the
    /// place of a bridge's export of the same name, so a large message is stored once.
    pub fn on_topic<R: RosMessage>(
        topic: impl Into<String>,
        to: impl Fn(&T) -> R + Send + Sync + 'static,
        from: impl Fn(R) -> Result<T, BoxError> + Send + Sync + 'static,
    ) -> Self {
        let encode = Box::new(move |message: &T| to_payload(&to(message)));
        let decode: Decode<T> = Box::new(move |payload| from(R::decode(payload)?));
        let mut track = Self::named(topic.into(), encode);
        track.forms.push((Form::Ros(R::ROS_TYPE), decode));
        track
    }

    /// Also plays files whose version is that of `Old`'s codec. `Old`'s name does not matter.
    pub fn migrate<Old: Message>(self, migrate: impl Fn(Old) -> T + Send + Sync + 'static) -> Self {
        self.reading(move |old| Ok(migrate(old)))
    }

    /// Plays them from a task of this priority, which places them among whatever else is due at the
    /// same instant. For an exact replay, give that of the reaction that emitted them.
    pub fn priority(self, priority: Priority) -> Self {
        Self { priority, ..self }
    }

    /// Says that each holds until the next. A replay that [starts late](crate::Player::start) then
    /// begins with the last one that it skipped.
    pub fn latched(mut self) -> Self {
        self.is_latched = true;
        self
    }

    fn named(name: String, encode: Encode<T>) -> Self {
        Self {
            name,
            encode,
            forms: Vec::new(),
            priority: Priority::Normal,
            is_latched: false,
            fault: None,
        }
    }

    fn enveloped<S: Message>(
        encode: impl Fn(&T, &Codec<S>, &mut Vec<u8>) -> Result<(), BoxError> + Send + Sync + 'static,
        from: impl Fn(S) -> Result<T, BoxError> + Send + Sync + 'static,
    ) -> Self {
        let encode = Box::new(move |message: &T| {
            let mut envelope = Envelope::default();
            encode(message, &codec::<S>()?, &mut envelope.data)?;
            to_payload(&envelope)
        });
        Self::named(Node::message::<S>().name().to_owned(), encode).reading(from)
    }

    fn reading<S: Message>(
        mut self,
        from: impl Fn(S) -> Result<T, BoxError> + Send + Sync + 'static,
    ) -> Self {
        match codec::<S>() {
            Ok(codec) => self.forms.push((
                Form::Enveloped(codec.layout()),
                Box::new(move |payload| from(codec.decode(&Envelope::decode(payload)?.data)?)),
            )),
            Err(fault) => self.fault = Some(fault),
        }
        self
    }
}

impl<T: Message> Default for Track<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Track<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Track").field(&self.name).finish()
    }
}

fn codec<S: Message>() -> Result<Codec<S>, String> {
    S::CODEC.ok_or_else(|| crate::codec::missing(Node::message::<S>().name()))
}

fn to_payload(message: &impl RosMessage) -> Result<Vec<u8>, BoxError> {
    let mut payload = Vec::new();
    message.encode(&mut payload)?;
    Ok(payload)
}
