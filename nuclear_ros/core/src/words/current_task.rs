//! `scope` and `CurrentTask`: let called code ask which task it is in.

use crate::Binding;
use crate::reaction::Reaction;
use crate::scheduler::current;
use std::any::Any;
use std::fmt;
use std::sync::Arc;

impl Binding<'_> {
    /// Marks the reaction's tasks with `marker`, which the code that they call can ask for through
    /// [`CurrentTask::scope`]. Tasks that they cause do not inherit it, even inline ones.
    pub fn scope(self, marker: impl Any + Send + Sync) -> Self {
        self.declare(|declaration| declaration.add_scope(marker))
    }
}

/// The task that this thread is running.
///
/// ```
/// # use nuclear_ros::CurrentTask;
/// struct ControlLoop;
///
/// fn load_calibration() {
///     let in_loop = CurrentTask::get().is_some_and(|task| task.scope::<ControlLoop>().is_some());
///     assert!(!in_loop, "the control loop must not read files");
/// }
/// # load_calibration();
/// ```
pub struct CurrentTask(Arc<Reaction>);

impl CurrentTask {
    /// The innermost task on this thread, if there is any.
    pub fn get() -> Option<Self> {
        current::with(|call| Self(call.reaction.clone()))
    }

    /// Shows `look` the [memo](crate::extend::Cause::set_memo) of the innermost task on this thread,
    /// if that is an `M`.
    pub fn with_memo<M: Any, T>(look: impl FnOnce(&M) -> T) -> Option<T> {
        current::with(|call| call.memo.as_ref()?.downcast_ref().map(look))?
    }

    /// Its reaction's name, as in `BallDetector::detect`.
    pub fn reaction(&self) -> &str {
        &self.0.name
    }

    /// Its reactor's name, as in `BallDetector`.
    pub fn reactor(&self) -> &str {
        &self.0.reactor.name
    }

    /// The marker of type `M` that its reaction was bound with.
    pub fn scope<M: Any>(&self) -> Option<&M> {
        self.0
            .attachments
            .iter()
            .find_map(|value| value.downcast_ref())
    }
}

impl fmt::Debug for CurrentTask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CurrentTask")
            .field(&self.reaction())
            .finish()
    }
}
