//! The function that makes an export's ROS message.

use nuclear_ros_core::DropReason;
use nuclear_ros_core::extend::{Cause, Declaration, Input};

/// A function from `&M` and up to six more reaction parameters `I`, such as co-messages, to the ROS
/// message `R`. See [`Bridge::export_with`](crate::Bridge::export_with).
#[diagnostic::on_unimplemented(
    message = "this function cannot convert a message for an export",
    note = "it takes the message by reference, and then at most 6 inputs such as `With<Pose>`",
    note = "a closure must give its parameters' types: `|ball: &Ball, pose: With<Pose>| …`"
)]
pub trait Conversion<M, I, R>: Send + Sync + 'static {
    #[doc(hidden)]
    type State: Send + Sync + 'static;

    #[doc(hidden)]
    fn bind(declaration: &mut Declaration) -> Self::State;

    #[doc(hidden)]
    fn fetch(state: &Self::State, cause: &mut Cause) -> Result<I, DropReason>;

    #[doc(hidden)]
    fn convert(&self, message: &M, inputs: I) -> R;
}

macro_rules! for_inputs {
    ($(($($input:ident $index:tt),*))*) => {$(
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
}
