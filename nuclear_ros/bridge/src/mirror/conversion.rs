//! The function that makes an export's ROS message.

use std::any::Any;
use std::marker::PhantomData;

use nuclear_ros_core::DropReason;
use nuclear_ros_core::extend::{Cause, Declaration, Input};

/// A function from `&M` and up to 11 more reaction parameters `I`, such as co-messages, to `R`.
/// See [`Bridge::export_with`](crate::Bridge::export_with). It cannot be implemented by hand.
#[diagnostic::on_unimplemented(
    message = "this function cannot convert a message for an export",
    note = "it takes the message by reference, and then at most 11 inputs such as `With<Pose>`",
    note = "a closure must give its parameters' types: `|ball: &Ball, pose: With<Pose>| …`"
)]
pub trait Conversion<M, I, R>: sealed::Sealed<M, I, R> + Send + Sync + 'static {
    #[doc(hidden)]
    type State: Send + Sync + 'static;

    #[doc(hidden)]
    fn bind(declaration: &mut Declaration) -> Self::State;

    #[doc(hidden)]
    fn fetch(state: &Self::State, cause: &mut Cause) -> Result<I, DropReason>;

    #[doc(hidden)]
    fn convert(&self, message: &M, inputs: I) -> R;

    /// The message itself, if converting would only copy it.
    #[doc(hidden)]
    fn unchanged(_: &M) -> Option<&R> {
        None
    }
}

mod sealed {
    pub trait Sealed<M, I, R> {}
}

/// The conversion that `From` gives.
pub(crate) struct ByFrom;

impl<M, R> sealed::Sealed<M, (), R> for ByFrom {}

impl<M: Any, R: Any + for<'a> From<&'a M>> Conversion<M, (), R> for ByFrom {
    type State = ();

    fn bind(_: &mut Declaration) {}

    fn fetch((): &(), _: &mut Cause) -> Result<(), DropReason> {
        Ok(())
    }

    fn convert(&self, message: &M, (): ()) -> R {
        message.into()
    }

    fn unchanged(message: &M) -> Option<&R> {
        <dyn Any>::downcast_ref(message)
    }
}

/// All the inputs of the conversion `C`, as one parameter of a reaction.
pub(crate) struct Inputs<C, M, I, R>(pub(crate) I, PhantomData<fn(C, M, R)>);

impl<C, M: 'static, I: Send + 'static, R: 'static> Input for Inputs<C, M, I, R>
where
    C: Conversion<M, I, R>,
{
    type State = C::State;

    fn bind(declaration: &mut Declaration) -> C::State {
        C::bind(declaration)
    }

    fn fetch(state: &C::State, cause: &mut Cause) -> Result<Self, DropReason> {
        Ok(Self(C::fetch(state, cause)?, PhantomData))
    }
}

macro_rules! for_inputs {
    ($(($($input:ident $index:tt),*))*) => {$(
        impl<F: Fn(&M, $($input),*) -> R, M, R, $($input),*> sealed::Sealed<M, ($($input,)*), R> for F {}

        #[allow(unused_variables, clippy::unused_unit)]
        impl<F, M, R, $($input: Input),*> Conversion<M, ($($input,)*), R> for F
        where
            F: Fn(&M, $($input),*) -> R + Send + Sync + 'static,
        {
            type State = ($($input::State,)*);

            fn bind(declaration: &mut Declaration) -> Self::State {
                ($($input::bind(declaration),)*)
            }

            fn fetch(state: &Self::State, cause: &mut Cause) -> Result<($($input,)*), DropReason> {
                Ok(($($input::fetch(&state.$index, cause)?,)*))
            }

            fn convert(&self, message: &M, inputs: ($($input,)*)) -> R {
                self(message, $(inputs.$index),*)
            }
        }
    )*};
}

for_inputs! {
    ()
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, G 5)
    (A 0, B 1, C 2, D 3, E 4, G 5, H 6)
    (A 0, B 1, C 2, D 3, E 4, G 5, H 6, J 7)
    (A 0, B 1, C 2, D 3, E 4, G 5, H 6, J 7, K 8)
    (A 0, B 1, C 2, D 3, E 4, G 5, H 6, J 7, K 8, L 9)
    (A 0, B 1, C 2, D 3, E 4, G 5, H 6, J 7, K 8, L 9, N 10)
}
