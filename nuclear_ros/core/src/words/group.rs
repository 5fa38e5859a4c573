//! `sync` and `group`: limit how many tasks run at once, across reactors.

use crate::{Binding, names};

/// Tasks of which only so many run at once, whatever their reactor or pool.
///
/// A task waits for its place without holding a thread. Places go by priority and then by arrival,
/// and a task that has not started holds none against a more urgent one. A reaction may be in
/// several groups, and then needs a place in all at once.
///
/// ```
/// # use nuclear_ros::{Group, Message, Reactions, Reactor, Trigger};
/// # #[derive(Message)] struct Image;
/// const GPU: Group = Group::new("gpu").concurrency(2);
///
/// # struct Segmenter;
/// # impl Segmenter { fn segment(&self, _: Trigger<Image>) {} }
/// impl Reactor for Segmenter {
///     fn install(&mut self, reactions: &mut Reactions<Self>) {
///         reactions.on(Self::segment).group(GPU);
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    pub(crate) name: &'static str,
    pub(crate) concurrency: u32,
}

impl Group {
    /// The plant's group with this name, which runs one task at a time.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            concurrency: 1,
        }
    }

    /// Lets `tasks` run at once. Every use of the group must say the same.
    #[must_use]
    pub const fn concurrency(mut self, tasks: u32) -> Self {
        self.concurrency = tasks;
        self
    }

    pub(crate) fn display_name(&self) -> String {
        names::short_type_name(self.name)
    }
}

impl Binding<'_> {
    /// Puts the reaction in a [`Group`].
    pub fn group(self, group: Group) -> Self {
        self.declare(|declaration| declaration.join(group))
    }

    /// Runs one at a time with all other reactions that name the type `G`.
    ///
    /// A reactor's own state needs no such word: `&mut self` already excludes its other reactions.
    pub fn sync<G: ?Sized + 'static>(self) -> Self {
        self.group(Group::new(std::any::type_name::<G>()))
    }
}
