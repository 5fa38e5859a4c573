//! What the parameters of the three words have in common.

use crate::lock;
use nuclear_ros_core::extend::{Cause, Declaration, Verdict};
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};

/// Whether a word on the binding line provides the parameter `T`.
pub(crate) struct Provided<T>(bool, PhantomData<T>);

impl<T: 'static> Provided<T> {
    pub(crate) fn mark(&mut self) {
        self.0 = true;
    }

    /// Refuses the binding unless `word` follows, since the reaction could never run.
    pub(crate) fn require(declaration: &mut Declaration, parameter: &str, word: &str) {
        let cause = format!("it takes `{parameter}`, so its binding needs the word `{word}`");
        declaration.finally(|declaration| {
            if !declaration.shared::<Self>().0 {
                declaration.refuse(cause);
            }
        });
    }
}

impl<T> Default for Provided<T> {
    fn default() -> Self {
        Self(false, PhantomData)
    }
}

/// The last `T` that triggered a reaction, for the tasks that its other triggers cause.
// `pub` because it is an `Input::State`. It is not exported.
#[allow(unreachable_pub)]
pub struct Remembered<T>(Arc<Mutex<Option<T>>>);

impl<T: Clone + Send + 'static> Remembered<T> {
    pub(crate) fn new(declaration: &mut Declaration) -> Self {
        let last = Arc::new(Mutex::new(None));
        let kept = last.clone();
        // A precondition sees the value even if an earlier parameter then drops the task.
        declaration.precondition(move |cause: &mut Cause| {
            if let Some(value) = cause.data::<T>() {
                *lock(&kept) = Some(value.clone());
            }
            Verdict::Admit
        });
        Self(last)
    }

    pub(crate) fn get(&self) -> Option<T> {
        lock(&self.0).clone()
    }
}
