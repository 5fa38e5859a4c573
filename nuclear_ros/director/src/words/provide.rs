//! `Provide`, `Start` and `Stop`: the parameters that make a reaction serve a task type.

use super::role::{Kind, take_on};
use crate::runtime::Run;
use nuclear_ros_core::DropReason;
use nuclear_ros_core::extend::{Cause, Declaration, Input};
use std::ops::Deref;
use std::sync::Arc;

macro_rules! serves_a_task {
    ($(#[$documentation:meta])* $word:ident) => {
        $(#[$documentation])*
        #[derive(Debug)]
        pub struct $word<T>(Arc<T>);

        impl<T> $word<T> {
            /// Wraps a task, to call the reaction from a test.
            pub fn new(task: T) -> Self {
                Self(Arc::new(task))
            }
        }

        impl<T> Deref for $word<T> {
            type Target = T;

            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T: Send + Sync + 'static> Input for $word<T> {
            type State = ();

            fn bind(declaration: &mut Declaration) {
                take_on::<T>(declaration, Kind::$word);
            }

            fn fetch((): &(), cause: &mut Cause) -> Result<Self, DropReason> {
                task_of(cause).map(Self)
            }
        }
    };
}

fn task_of<T: Send + Sync + 'static>(cause: &Cause) -> Result<Arc<T>, DropReason> {
    let task = cause
        .memo::<Run>()
        .and_then(|run| run.ticket.task.data.clone().downcast().ok());
    task.ok_or(DropReason::Refused("not the active provider"))
}

serves_a_task! {
    /// Makes the reaction a provider of the task `T`, and dereferences to that task.
    ///
    /// It runs for each new request, and on its other triggers while it is the active provider of
    /// `T`. With `Option<Provide<T>>` those run it at other times too, and its pack is then ignored.
    ///
    /// The providers, Starts and Stops of one type never overlap, whatever their reactors.
    Provide
}

serves_a_task! {
    /// Runs the reaction when `T` goes from having no task to having one, before its provider.
    /// Passing from one task or provider to another does not count.
    Start
}

serves_a_task! {
    /// Runs the reaction, with the last task, when `T` loses its task and no other takes over. That
    /// includes the plant's shutdown.
    Stop
}
