//! What a reaction may return.

use super::deferral::Offer;
use super::{Declaration, Outbox, ReactorId, Sender};
use crate::route::Route;
use crate::{BoxError, Message};
use std::fmt;
use std::sync::Arc;

/// Something that a reaction can return: nothing, a message or an `Arc` of one, or any `Option`,
/// `Vec`, tuple or `Result` of those.
#[diagnostic::on_unimplemented(
    message = "a reaction cannot return `{Self}`",
    label = "this reaction's result holds `{Self}`",
    note = "to emit a type of your own, put `#[derive(Message)]` on it",
    note = "a reaction returns nothing, a message, or an `Option`, `Vec`, tuple or `Result` of messages"
)]
pub trait Output: Sized + 'static {
    /// What [`bind`](Self::bind) prepares for [`deliver`](Self::deliver).
    type State: Send + Sync + 'static;

    /// Declares what may be emitted. Called once, when the reaction is bound.
    fn bind(declaration: &mut Declaration) -> Self::State;

    /// Acts on the returned value, while the task still holds its reactor. An error fails the task.
    fn deliver(self, state: &Self::State, outbox: &mut Outbox) -> Result<(), BoxError>;

    /// Serves [`Deferral::offer`](super::Deferral::offer).
    #[doc(hidden)]
    fn defer(
        _: &Self::State,
        _: Offer<'_>,
        _: impl FnOnce() -> Result<Option<Self>, BoxError> + Send + 'static,
    ) -> bool {
        false
    }
}

/// Emits messages into an [`Outbox`]. Get one from [`Declaration::outlet`].
pub struct Outlet<T> {
    pub(super) route: Arc<Route<T>>,
    pub(super) reactor: ReactorId,
}

impl<T: Message> Outlet<T> {
    /// Emits the message, from the source of the task that `outbox` belongs to.
    #[inline]
    pub fn emit(&self, message: impl Into<Arc<T>> + 'static, outbox: &mut Outbox) {
        let sender = Sender {
            reactor: Some(self.reactor),
            source: outbox.source,
        };
        self.route.deliver(message, sender, outbox);
    }
}

impl<T: Message> fmt::Debug for Outlet<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Outlet<{}>", T::name())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Message> Output for T {
    type State = Outlet<T>;

    fn bind(declaration: &mut Declaration) -> Outlet<T> {
        declaration.outlet()
    }

    #[inline]
    fn deliver(self, outlet: &Outlet<T>, outbox: &mut Outbox) -> Result<(), BoxError> {
        outlet.emit(self, outbox);
        Ok(())
    }

    fn defer(
        outlet: &Outlet<T>,
        offer: Offer<'_>,
        make: impl FnOnce() -> Result<Option<Self>, BoxError> + Send + 'static,
    ) -> bool {
        offer.shelve(&outlet.route, make)
    }
}

impl<T: Message> Output for Arc<T> {
    type State = Outlet<T>;

    fn bind(declaration: &mut Declaration) -> Outlet<T> {
        declaration.outlet()
    }

    #[inline]
    fn deliver(self, outlet: &Outlet<T>, outbox: &mut Outbox) -> Result<(), BoxError> {
        outlet.emit(self, outbox);
        Ok(())
    }

    fn defer(
        outlet: &Outlet<T>,
        offer: Offer<'_>,
        make: impl FnOnce() -> Result<Option<Self>, BoxError> + Send + 'static,
    ) -> bool {
        offer.shelve(&outlet.route, make)
    }
}

impl<O: Output, E: Into<BoxError> + 'static> Output for Result<O, E> {
    type State = O::State;

    fn bind(declaration: &mut Declaration) -> O::State {
        O::bind(declaration)
    }

    #[inline]
    fn deliver(self, state: &O::State, outbox: &mut Outbox) -> Result<(), BoxError> {
        self.map_err(Into::into)?.deliver(state, outbox)
    }

    fn defer(
        state: &O::State,
        offer: Offer<'_>,
        make: impl FnOnce() -> Result<Option<Self>, BoxError> + Send + 'static,
    ) -> bool {
        O::defer(state, offer, || make()?.transpose().map_err(Into::into))
    }
}

impl<O: Output> Output for Option<O> {
    type State = O::State;

    fn bind(declaration: &mut Declaration) -> O::State {
        O::bind(declaration)
    }

    #[inline]
    fn deliver(self, state: &O::State, outbox: &mut Outbox) -> Result<(), BoxError> {
        self.map_or(Ok(()), |output| output.deliver(state, outbox))
    }

    fn defer(
        state: &O::State,
        offer: Offer<'_>,
        make: impl FnOnce() -> Result<Option<Self>, BoxError> + Send + 'static,
    ) -> bool {
        O::defer(state, offer, || Ok(make()?.flatten()))
    }
}

impl<O: Output> Output for Vec<O> {
    type State = O::State;

    fn bind(declaration: &mut Declaration) -> O::State {
        O::bind(declaration)
    }

    #[inline]
    fn deliver(self, state: &O::State, outbox: &mut Outbox) -> Result<(), BoxError> {
        self.into_iter()
            .try_for_each(|output| output.deliver(state, outbox))
    }
}

macro_rules! for_tuples {
    ($(($($output:ident $index:tt),*))*) => {$(
        #[allow(unused_variables, clippy::unused_unit)]
        impl<$($output: Output),*> Output for ($($output,)*) {
            type State = ($($output::State,)*);

            fn bind(declaration: &mut Declaration) -> Self::State {
                ($($output::bind(declaration),)*)
            }

            #[inline]
            fn deliver(self, state: &Self::State, outbox: &mut Outbox) -> Result<(), BoxError> {
                $(self.$index.deliver(&state.$index, outbox)?;)*
                Ok(())
            }
        }
    )*};
}

for_tuples! {
    ()
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
