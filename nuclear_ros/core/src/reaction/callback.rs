//! How a plain function becomes a reaction.
//!
//! `Callback` accepts any method by its shape alone. Its parameters and its result are then checked
//! one by one, so the compiler blames the one that is wrong rather than the whole function.

use super::DropReason;
use crate::BoxError;
use crate::extend::{Cause, Declaration, Input, Kept, Outbox, Output};
use crate::scheduler::{Access, Guarded, Parcel, Permit};
use std::any::TypeId;
use std::sync::Arc;

/// A function that takes the reactor `R` by reference, and then the parameters `I`.
///
/// It is implemented for all such functions, and cannot be implemented elsewhere.
#[diagnostic::on_unimplemented(
    message = "this function cannot be a reaction of `{R}`",
    label = "not a reaction of `{R}`",
    note = "a reaction takes `&self` or `&mut self` first, and then at most 12 inputs",
    note = "a closure must give its parameters' types: `|this: &mut Self, ball: Trigger<Ball>| …`",
    note = "`&self` reactions run in parallel, so their reactor must be `Sync`",
    note = "a reaction is not `async`: with the `tokio` feature, it can return a future in `Async`"
)]
pub trait Callback<R, Receiver, I>: Send + Sync + 'static {
    /// What it returns.
    type Output;

    #[doc(hidden)]
    const ACCESS: Access;

    #[doc(hidden)]
    fn call(&self, reactor: &Guarded<R>, permit: &mut Permit, inputs: I) -> Self::Output;
}

/// The receiver of a `&self` reaction.
pub enum ByReference {}

/// The receiver of a `&mut self` reaction.
pub enum ByMutableReference {}

/// A tuple of [`Input`]s. It cannot be implemented for anything else.
pub trait Inputs: Sized + Send + 'static {
    #[doc(hidden)]
    type State: Send + Sync + 'static;

    #[doc(hidden)]
    fn bind(declaration: &mut Declaration) -> Self::State;

    #[doc(hidden)]
    fn fetch(state: &Self::State, cause: &mut Cause) -> Result<Self, DropReason>;

    #[doc(hidden)]
    fn keep(&self, kept: &mut Kept);
}

macro_rules! for_parameters {
    ($($input:ident $index:tt),*) => {
        for_parameters!(@callback ByReference, Shared, shared, &R, Sync; $($input $index),*);
        for_parameters!(@callback ByMutableReference, Exclusive, exclusive, &mut R, Send; $($input $index),*);

        #[allow(unused_variables, clippy::unused_unit)]
        impl<$($input: Input),*> Inputs for ($($input,)*) {
            type State = ($($input::State,)*);

            fn bind(declaration: &mut Declaration) -> Self::State {
                ($($input::bind(declaration),)*)
            }

            #[inline]
            fn fetch(state: &Self::State, cause: &mut Cause) -> Result<Self, DropReason> {
                Ok(($($input::fetch(&state.$index, cause)?,)*))
            }

            fn keep(&self, kept: &mut Kept) {
                $(kept.add(&self.$index);)*
            }
        }
    };
    (@callback $receiver:ty, $access:ident, $borrow:ident, $reactor:ty, $bound:path; $($input:ident $index:tt),*) => {
        #[allow(unused_variables)]
        #[diagnostic::do_not_recommend]
        impl<F, R: $bound, O, $($input),*> Callback<R, $receiver, ($($input,)*)> for F
        where
            F: Fn($reactor, $($input),*) -> O + Send + Sync + 'static,
        {
            type Output = O;
            const ACCESS: Access = Access::$access;

            #[inline]
            fn call(&self, reactor: &Guarded<R>, permit: &mut Permit, inputs: ($($input,)*)) -> O {
                self(reactor.$borrow(permit), $(inputs.$index),*)
            }
        }
    };
}

/// Calls the macro above for each prefix of the list.
macro_rules! for_each_count {
    ([$($input:ident $index:tt),*]) => {
        for_parameters!($($input $index),*);
    };
    ([$($input:ident $index:tt),*] $next:ident $next_index:tt $($rest:tt)*) => {
        for_parameters!($($input $index),*);
        for_each_count!([$($input $index,)* $next $next_index] $($rest)*);
    };
}

for_each_count!([] I0 0 I1 1 I2 2 I3 3 I4 4 I5 5 I6 6 I7 7 I8 8 I9 9 I10 10 I11 11);

/// A reaction's function, with its types erased.
pub(crate) trait Body: Send + Sync {
    fn inputs(&self) -> TypeId;

    fn gather(&self, cause: &mut Cause, inputs: &mut Parcel) -> Result<(), DropReason>;

    /// Lists what `gather` gave.
    fn keep(&self, inputs: &Parcel, kept: &mut Kept);

    /// Calls the function on what `gather` gave, and delivers its result.
    fn call(
        &self,
        inputs: &mut Parcel,
        permit: &mut Permit,
        outbox: &mut Outbox,
    ) -> Result<(), BoxError>;
}

/// A function, with its reactor and the routes that its signature names.
pub(crate) struct Bound<F, R, Receiver, I>
where
    F: Callback<R, Receiver, I, Output: Output>,
    I: Inputs,
{
    function: F,
    reactor: Arc<Guarded<R>>,
    inputs: I::State,
    outputs: <F::Output as Output>::State,
}

impl<F, R, Receiver, I> Bound<F, R, Receiver, I>
where
    F: Callback<R, Receiver, I, Output: Output>,
    I: Inputs,
{
    pub(crate) fn new(function: F, reactor: Arc<Guarded<R>>, to: &mut Declaration) -> Self {
        Self {
            function,
            reactor,
            inputs: I::bind(to),
            outputs: F::Output::bind(to),
        }
    }
}

impl<F, R: Send, Receiver, I> Body for Bound<F, R, Receiver, I>
where
    F: Callback<R, Receiver, I, Output: Output>,
    I: Inputs,
{
    fn inputs(&self) -> TypeId {
        TypeId::of::<I>()
    }

    fn gather(&self, cause: &mut Cause, inputs: &mut Parcel) -> Result<(), DropReason> {
        I::fetch(&self.inputs, cause).map(|fetched| inputs.put(fetched))
    }

    fn keep(&self, inputs: &Parcel, kept: &mut Kept) {
        inputs.get::<I>().expect("`gather` packed these").keep(kept);
    }

    fn call(
        &self,
        inputs: &mut Parcel,
        permit: &mut Permit,
        outbox: &mut Outbox,
    ) -> Result<(), BoxError> {
        let inputs = inputs.take::<I>().expect("`gather` packed these");
        let output = self.function.call(&self.reactor, permit, inputs);
        output.deliver(&self.outputs, outbox)
    }
}
