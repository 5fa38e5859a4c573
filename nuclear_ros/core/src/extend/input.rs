//! A reaction's parameters.

use super::{Cause, Declaration, Value};
use crate::DropReason;

/// Something that a reaction can take as a parameter.
#[diagnostic::on_unimplemented(
    message = "a reaction cannot take `{Self}` as a parameter",
    label = "this reaction has a parameter of type `{Self}`",
    note = "wrap a message: `Trigger<T>` runs the reaction on each `T`, `With<T>` passes the newest, and `Emit<T>` sends them",
    note = "inputs are taken by value, and `Option<With<T>>` makes one optional"
)]
pub trait Input: Sized + Send + 'static {
    /// What [`bind`](Self::bind) prepares for [`fetch`](Self::fetch).
    type State: Send + Sync + 'static;

    /// Declares what the parameter needs. Called once, when the reaction is bound.
    fn bind(declaration: &mut Declaration) -> Self::State;

    /// Gets the value for one task, or says why the task must be dropped.
    ///
    /// This runs on the emitter's thread, when the task is created. It must not block.
    fn fetch(state: &Self::State, cause: &mut Cause) -> Result<Self, DropReason>;

    /// Gives `keep` whatever is needed to make the parameter again, for a crash capture.
    ///
    /// It is asked before each task runs, but only in a plant that
    /// [keeps a failure's arguments](crate::PlantHandle::keep_failed_arguments). Share, and do not copy.
    fn values(&self, keep: &mut dyn FnMut(Value)) {
        _ = keep;
    }
}
