//! Views of a user's own.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use nuclear_ros_core::graph::Node;
use nuclear_ros_core::{Message, Time};
use serde::Serialize;

use crate::watch::Inboxes;

type Answer = dyn Fn(&Messages) -> serde_json::Result<Vec<u8>> + Send + Sync;

/// A view of your own on the page: a JavaScript module, and the functions that feed it.
///
/// ```
/// use nuclear_ros::Message;
/// use nuclear_ros::inspector::{Inspector, Panel};
///
/// #[derive(Message)]
/// struct Battery { volts: f32 }
///
/// const SCRIPT: &str = r#"
///     export default function (element, feeds) {
///         feeds.json("volts", 500, (volts) => { element.textContent = `${volts ?? "?"} V`; });
///     }"#;
///
/// let panel = Panel::new("Battery", SCRIPT)
///     .json("volts", |messages| Some(messages.newest::<Battery>()?.volts));
/// let inspector = Inspector::new().panel(panel);
/// ```
///
/// A feed runs only when a browser asks, on a low-priority thread that is none of the plant's.
pub struct Panel {
    pub(crate) title: String,
    pub(crate) needs: Vec<Node>,
    pub(crate) files: HashMap<String, &'static [u8]>,
    pub(crate) feeds: HashMap<String, Feed>,
}

#[derive(Clone)]
pub(crate) struct Feed {
    pub(crate) media_type: &'static str,
    pub(crate) answer: Arc<Answer>,
}

impl Panel {
    /// The page calls the default export of `script` once, with the panel's element and its feeds.
    pub fn new(title: impl Into<String>, script: &'static str) -> Self {
        let panel = Self {
            title: title.into(),
            needs: Vec::new(),
            files: HashMap::new(),
            feeds: HashMap::new(),
        };
        panel.file("panel.js", script)
    }

    /// Serves a file beside the script, which can import or fetch it as `./NAME`. The page links one
    /// whose name ends in `.css`.
    #[must_use]
    pub fn file(mut self, name: &str, contents: &'static (impl AsRef<[u8]> + ?Sized)) -> Self {
        self.files.insert(name.to_owned(), contents.as_ref());
        self
    }

    /// Adds a feed that the script reads with `feeds.json(name, milliseconds, show)`.
    #[must_use]
    pub fn json<T: Serialize>(
        self,
        name: &str,
        feed: impl Fn(&Messages) -> T + Send + Sync + 'static,
    ) -> Self {
        let answer = move |messages: &Messages| serde_json::to_vec(&feed(messages));
        self.feed(name, "application/json", Arc::new(answer))
    }

    /// Adds a feed that the script reads with `feeds.bytes(name, milliseconds, show)`.
    #[must_use]
    pub fn bytes(
        self,
        name: &str,
        feed: impl Fn(&Messages) -> Vec<u8> + Send + Sync + 'static,
    ) -> Self {
        let answer = move |messages: &Messages| Ok(feed(messages));
        self.feed(name, "application/octet-stream", Arc::new(answer))
    }

    /// Leaves the panel out of a plant whose graph has no `T`.
    #[must_use]
    pub fn needs<T: Message>(mut self) -> Self {
        self.needs.push(Node::message::<T>());
        self
    }

    fn feed(mut self, name: &str, media_type: &'static str, answer: Arc<Answer>) -> Self {
        let feed = Feed { media_type, answer };
        self.feeds.insert(name.to_owned(), feed);
        self
    }
}

/// What a [`Panel`]'s feed reads: the messages that have come since a browser opened the page, and
/// from before that, those which the plant keeps as co-messages.
pub struct Messages {
    pub(crate) inboxes: Inboxes,
    pub(crate) now: Time,
}

impl Messages {
    /// The newest `T`, from any source.
    pub fn newest<T: Message>(&self) -> Option<Arc<T>> {
        self.recent().next()
    }

    /// The last few `T`, newest first, for pairing messages that were made from the same input.
    pub fn recent<T: Message>(&self) -> impl Iterator<Item = Arc<T>> + use<T> {
        let inbox = self.inboxes.of(&Node::message::<T>());
        let heard = inbox.map(|inbox| inbox.read()).unwrap_or_default();
        (0..heard.len())
            .rev()
            .filter_map(move |index| heard[index].message.downcast())
    }

    /// The time on the plant's clock.
    pub fn now(&self) -> Time {
        self.now
    }
}

impl fmt::Debug for Panel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut panel = f.debug_struct("Panel");
        panel.field("title", &self.title).finish_non_exhaustive()
    }
}

impl fmt::Debug for Messages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Messages").finish_non_exhaustive()
    }
}
