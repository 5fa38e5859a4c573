//! The live tree, as a message.

use crate::runtime::Director;
use nuclear_ros_core::{Message, PlantHandle};
use std::fmt;

/// The tree of tasks, emitted at most once for each decision that changes it, and only if something
/// listens. It prints as an indented list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DirectorState {
    /// The root tasks, strongest first.
    pub roots: Vec<TaskState>,
}

/// A task that has been requested, whether it runs or waits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TaskState {
    /// Its type, as in `Walk`.
    pub task: String,
    /// The name that it was requested under, if any.
    pub name: Option<String>,
    /// Its priority among its siblings.
    pub priority: i32,
    /// Whether it is optional.
    pub optional: bool,
    /// The reaction that provides it, if it runs.
    pub provider: Option<String>,
    /// The task that has pushed it to that provider, if one has.
    pub pushed_by: Option<String>,
    /// Whether its provider has said that it is done.
    pub done: bool,
    /// Why it does not run, as in `Kick waits for Stability ≥ Standing; Walk is being pushed`.
    pub waiting: Option<String>,
    /// What its provider has requested, in the order of placement.
    pub subtasks: Vec<TaskState>,
}

impl DirectorState {
    /// The tree as it is now, for a tool that was not listening when it last changed.
    pub fn of(plant: &PlantHandle) -> Self {
        plant.service::<Director>().books().machine.describe()
    }
}

impl Message for DirectorState {
    fn as_debug(&self) -> Option<&dyn fmt::Debug> {
        Some(self)
    }
}

impl fmt::Display for DirectorState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.roots.iter().try_for_each(|root| root.write(f, 0))
    }
}

impl TaskState {
    fn write(&self, f: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
        write!(f, "{:indent$}", "")?;
        match (&self.provider, &self.waiting) {
            (Some(provider), _) => write!(f, "{}: {provider}", self.task)?,
            (None, waiting) => f.write_str(waiting.as_ref().unwrap_or(&self.task))?,
        }
        let notes = [
            self.name.as_ref().map(|name| format!("{name:?}")),
            (self.priority != 0).then(|| format!("priority {}", self.priority)),
            self.optional.then(|| "optional".to_owned()),
            self.pushed_by
                .as_ref()
                .map(|pusher| format!("pushed by {pusher}")),
            self.done.then(|| "done".to_owned()),
        ];
        match notes.into_iter().flatten().collect::<Vec<_>>().join(", ") {
            notes if notes.is_empty() => writeln!(f)?,
            notes => writeln!(f, " ({notes})")?,
        }
        self.subtasks
            .iter()
            .try_for_each(|subtask| subtask.write(f, indent + 2))
    }
}
