//! `Pack`: what a provider answers.

use super::role::{Kind, Role, depend_on};
use crate::Task;
use crate::machine::{Answer, GroupId, Request};
use crate::runtime::Run;
use nuclear_ros_core::extend::{Declaration, Outbox, Output};
use nuclear_ros_core::graph::Relation;
use nuclear_ros_core::{BoxError, Clock, CurrentTask, Time};
use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

/// A provider's answer: the complete set of subtasks that it wants now. Whatever it asked for before
/// and leaves out is removed, and a provider that returns no pack asks for nothing.
///
/// `S` is a tuple of the task types that it may hold, which puts them in the plant's graph.
///
/// ```
/// # use nuclear_ros::director::{Pack, Provide, RunReason, Task};
/// # struct Walk; struct Legs; struct Arms; struct Walker;
/// impl Walker {
///     fn walk(&self, _: Provide<Walk>, reason: RunReason) -> Pack<(Legs, Arms)> {
///         match reason {
///             RunReason::SubtaskDone => Pack::unchanged(),
///             _ => Pack::new().task(Legs).with(Task::new(Arms).optional()),
///         }
///     }
/// }
///
/// assert!(Walker.walk(Provide::new(Walk), RunReason::NewTask).get::<Legs, _>().is_some());
/// ```
///
/// Required tasks run all together or not at all. Optional ones are then tried one by one.
#[must_use = "it takes effect when the provider returns it"]
pub struct Pack<S = ()> {
    kind: PackKind,
    /// Until the pack is delivered, each has the index of its type in `S` for a group.
    tasks: Vec<Request>,
    wait: Option<Wait>,
    types: PhantomData<fn() -> S>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PackKind {
    Tasks,
    Done,
    Unchanged,
}

#[derive(Clone, Copy, Debug)]
enum Wait {
    For(Duration),
    Until(Time),
}

impl<S> Pack<S> {
    /// A pack that asks for nothing yet.
    pub fn new() -> Self {
        Self::of_kind(PackKind::Tasks)
    }

    /// Says that the task is finished. Its requester runs with
    /// [`SubtaskDone`](crate::RunReason::SubtaskDone), and the task and its subtasks stay until that
    /// leaves it out. A root task is withdrawn.
    pub fn done() -> Self {
        Self::of_kind(PackKind::Done)
    }

    /// Keeps everything as it is: no subtask runs again, and a wait goes on. NUClear calls this
    /// `Continue`.
    pub fn unchanged() -> Self {
        Self::of_kind(PackKind::Unchanged)
    }

    /// Adds a required subtask of priority 0.
    pub fn task<T: Send + Sync + 'static, Position>(self, task: T) -> Self
    where
        S: Lists<T, Position>,
    {
        self.with(Task::new(task))
    }

    /// Adds a subtask that has settings.
    pub fn with<T: Send + Sync + 'static, Position>(mut self, task: Task<T>) -> Self
    where
        S: Lists<T, Position>,
    {
        self.tasks
            .reserve(S::COUNT.saturating_sub(self.tasks.len()));
        self.tasks.push(task.into_request(S::INDEX));
        self
    }

    /// Runs the provider again after `duration`, with [`SubtaskDone`](crate::RunReason::SubtaskDone).
    /// Its next pack cancels that, unless it is [`unchanged`](Self::unchanged).
    pub fn wait(mut self, duration: Duration) -> Self {
        self.wait = Some(Wait::For(duration));
        self
    }

    /// Like [`wait`](Self::wait), until a time on the plant's clock.
    pub fn wait_until(mut self, time: Time) -> Self {
        self.wait = Some(Wait::Until(time));
        self
    }

    /// The subtask of type `T`, for a test that calls the provider.
    pub fn get<T: 'static, Position>(&self) -> Option<&T>
    where
        S: Lists<T, Position>,
    {
        self.tasks
            .iter()
            .find_map(|request| request.task.data.downcast_ref())
    }

    /// Whether it is [`done`](Self::done).
    pub fn is_done(&self) -> bool {
        self.kind == PackKind::Done
    }

    /// Whether it is [`unchanged`](Self::unchanged).
    pub fn is_unchanged(&self) -> bool {
        self.kind == PackKind::Unchanged
    }

    fn of_kind(kind: PackKind) -> Self {
        Self {
            kind,
            tasks: Vec::new(),
            wait: None,
            types: PhantomData,
        }
    }
}

impl<S> Default for Pack<S> {
    fn default() -> Self {
        Self::new()
    }
}

/// Gives only the count of tasks, which need not be `Debug`.
impl<S> fmt::Debug for Pack<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pack")
            .field("kind", &self.kind)
            .field("tasks", &self.tasks.len())
            .field("wait", &self.wait)
            .finish()
    }
}

impl<S: TaskTypes> Output for Pack<S> {
    type State = (Vec<GroupId>, Clock);

    fn bind(declaration: &mut Declaration) -> Self::State {
        if declaration.shared::<Role>().kind != Some(Kind::Provide) {
            declaration.refuse(
                "only a reaction that takes `Provide` can return a `Pack`: others return a `Root`",
            );
        }
        (S::bind(declaration), declaration.plant().clock().clone())
    }

    fn deliver(mut self, (groups, clock): &Self::State, _: &mut Outbox) -> Result<(), BoxError> {
        if self.kind != PackKind::Tasks && (!self.tasks.is_empty() || self.wait.is_some()) {
            tracing::warn!(
                "a pack that is done or unchanged cannot also ask for anything; that part is ignored"
            );
        }
        let answer = match self.kind {
            PackKind::Done => Answer::Done,
            PackKind::Unchanged => Answer::Continue,
            PackKind::Tasks => {
                for request in &mut self.tasks {
                    request.group = groups[request.group];
                }
                let wait = self.wait.map(|wait| match wait {
                    Wait::For(duration) => clock.timer_time() + duration,
                    Wait::Until(time) => clock.timer_time() + (time - clock.now()),
                });
                Answer::Tasks(self.tasks, wait)
            }
        };
        match CurrentTask::with_memo(|run: &Run| run.answer(answer)) {
            None if CurrentTask::get().is_none() => {
                Err("a provider must return its `Pack` itself, and not from a future".into())
            }
            // With no run, an optional `Provide` was `None`, and the pack is ignored.
            None | Some(true) => Ok(()),
            Some(false) => Err("a provider returns at most one `Pack`".into()),
        }
    }
}

/// A tuple of task types.
#[diagnostic::on_unimplemented(
    note = "a pack lists its task types in a tuple, such as `Pack<(Legs,)>` or `Pack<(Legs, Arms)>`"
)]
pub trait TaskTypes: 'static {
    fn bind(declaration: &mut Declaration) -> Vec<GroupId>;
}

/// A tuple that has the type `T`, at a position that the compiler infers.
#[diagnostic::on_unimplemented(
    message = "this provider's `Pack<{Self}>` does not list `{T}`",
    label = "not one of the pack's task types",
    note = "add it to the tuple in the return type. A tuple of one needs its comma: `Pack<(Legs,)>`"
)]
pub trait Lists<T, Position> {
    const INDEX: usize;
    /// How many types the tuple has.
    const COUNT: usize;
}

/// The position of a type in a tuple.
pub struct At<const INDEX: usize>;

macro_rules! for_each_count {
    ($all:tt [$($task:ident $index:tt)*] $($rest:tt)*) => {
        #[allow(unused_variables)]
        impl<$($task: Send + Sync + 'static),*> TaskTypes for ($($task,)*) {
            fn bind(declaration: &mut Declaration) -> Vec<GroupId> {
                vec![$(depend_on::<$task>(declaration, Relation::Emit)),*]
            }
        }
        $(for_each_count!(@lists $all $task $index);)*
        for_each_count!(@more $all [$($task $index)*] $($rest)*);
    };
    (@lists ($($each:ident)*) $task:ident $index:tt) => {
        #[diagnostic::do_not_recommend]
        impl<$($each),*> Lists<$task, At<$index>> for ($($each,)*) {
            const INDEX: usize = $index;
            const COUNT: usize = [$(stringify!($each)),*].len();
        }
    };
    (@more $all:tt $indexed:tt) => {};
    (@more ($($each:ident)*) [$($indexed:tt)*] $next:ident $index:tt $($rest:tt)*) => {
        for_each_count!(($($each)* $next) [$($indexed)* $next $index] $($rest)*);
    };
}

for_each_count!(() [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
