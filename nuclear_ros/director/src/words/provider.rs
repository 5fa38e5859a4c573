//! `provide`, `needs`, `when` and `causing`: the line that binds a provider.

use super::conditions::{Causing, Is, When};
use super::role::{Role, depend_on};
use crate::Provide;
use nuclear_ros_core::extend::{Callback, Inputs, Output};
use nuclear_ros_core::graph::Relation;
use nuclear_ros_core::{Binding, Message, Reactions, Reactor};
use std::fmt::{self, Debug};

/// Binds providers. Starts and Stops take no conditions, and are bound with `on`.
pub trait Providers<R>: sealed::Sealed {
    /// Binds a reaction whose first parameter is a [`Provide`].
    ///
    /// Of a task's providers, the first one bound that is enabled and usable gets it.
    fn provide<F, Receiver, I>(&mut self, reaction: F) -> Provider<'_>
    where
        F: Callback<R, Receiver, I, Output: Output>,
        Receiver: 'static,
        I: Inputs + OfAProvider;
}

impl<R: Reactor> Providers<R> for Reactions<R> {
    fn provide<F, Receiver, I>(&mut self, reaction: F) -> Provider<'_>
    where
        F: Callback<R, Receiver, I, Output: Output>,
        Receiver: 'static,
        I: Inputs + OfAProvider,
    {
        Provider(self.on(reaction))
    }
}

/// Lets the extension trait grow.
mod sealed {
    pub trait Sealed {}

    impl<R> Sealed for nuclear_ros_core::Reactions<R> {}
}

/// The parameters of a provider.
#[diagnostic::on_unimplemented(
    message = "this reaction is not a provider",
    label = "its first parameter after `self` must be a `Provide<T>`",
    note = "bind a `Start` or a `Stop` with `on`: only a provider can have `needs`, `when` and `causing`"
)]
pub trait OfAProvider {}

macro_rules! for_each_count {
    ($($other:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<T, $($other),*> OfAProvider for (Provide<T>, $($other),*) {}
        #[diagnostic::do_not_recommend]
        impl<T, $($other),*> OfAProvider for (Option<Provide<T>>, $($other),*) {}
        for_each_count!(@fewer $($other)*);
    };
    (@fewer) => {};
    (@fewer $first:ident $($rest:ident)*) => {
        for_each_count!($($rest)*);
    };
}

for_each_count!(A B C D E F G H I J K);

/// A provider that is being bound.
pub struct Provider<'a>(Binding<'a>);

impl<'a> Provider<'a> {
    /// Makes the provider usable only while its task could also have the task type `T`. It stops if
    /// it loses that.
    ///
    /// `T` is reserved from when the provider is chosen until it first answers. Whoever holds `T`
    /// keeps it until the provider requests it.
    pub fn needs<T: Send + Sync + 'static>(self) -> Self {
        Self(self.0.declare(|declaration| {
            let group = depend_on::<T>(declaration, Relation::CoMessage);
            declaration.shared::<Role>().needs.push(group);
        }))
    }

    /// Makes the provider usable only while the newest message `S` compares so with `value`. A
    /// state that was never emitted fails every condition.
    pub fn when<S: Message + PartialOrd + Debug>(self, comparison: Is, value: S) -> Self {
        Self(self.0.declare(|declaration| {
            let when = When::declare(declaration, comparison, value);
            declaration.shared::<Role>().when.push(when);
        }))
    }

    /// Promises that running the provider leads to this state, which it must emit itself.
    ///
    /// A stronger task that waits for such a state *pushes* this provider's task over to it, and
    /// keeps it there for as long as the stronger task is requested.
    pub fn causing<S: Message>(self, state: S) -> Self {
        Self(self.0.declare(|declaration| {
            declaration
                .shared::<Role>()
                .causing
                .push(Causing::new(state));
        }))
    }

    /// Goes on to the words that any reaction can have, as in `.and().at_rate(100.0)`.
    pub fn and(self) -> Binding<'a> {
        self.0
    }
}

impl Debug for Provider<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Provider").finish_non_exhaustive()
    }
}
