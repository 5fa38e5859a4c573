//! What a reaction is to the Director. Its parameters, result and words each add a part.

use super::conditions::{Causing, When};
use crate::machine::{self, GroupId};
use crate::runtime::{Callee, Director, Event, Run};
use nuclear_ros_core::extend::{Cause, Declaration, Outcome, Verdict};
use nuclear_ros_core::graph::{Node, Relation};
use nuclear_ros_core::{CurrentTask, Group, Inline};
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Start,
    Provide,
    Stop,
}

#[derive(Default)]
pub(super) struct Role {
    pub(super) kind: Option<Kind>,
    /// The reaction's own group, for parameters that are bound before that is known.
    pub(super) group: Arc<OnceLock<GroupId>>,
    pub(super) needs: Vec<GroupId>,
    pub(super) when: Vec<When>,
    pub(super) causing: Vec<Causing>,
}

/// Names the `sync` group of the reactions for the task type `T`.
struct ProvidersOf<T>(PhantomData<T>);

/// Makes the reaction a Start, Provide or Stop of `T`.
pub(super) fn take_on<T: 'static>(declaration: &mut Declaration, kind: Kind) {
    let director = Director::of(declaration);
    let (group, node) = director.group::<T>();
    let role = declaration.shared::<Role>();
    role.group.get_or_init(|| group);
    if role.kind.replace(kind).is_some() {
        return declaration.refuse("a reaction takes only one `Provide`, `Start` or `Stop`");
    }

    let trigger = declaration.trigger_handle(node);
    declaration.join(Group::new(std::any::type_name::<ProvidersOf<T>>()));
    declaration.on_end(|outcome, outbox| {
        // A task that was dropped from the queue is not the current one. Its memo ends it.
        if !matches!(outcome, Outcome::Dropped(_)) {
            CurrentTask::with_memo(|run: &Run| run.end(Some(outcome), Some(outbox)));
        }
    });
    declaration.finally(move |declaration| {
        declaration.set_inline(Inline::Never);
        let (handle, priority) = (declaration.handle(), declaration.priority());
        let callee = Callee {
            trigger,
            handle,
            priority,
        };
        match kind {
            Kind::Provide => add_provider(declaration, director, group, callee),
            Kind::Start | Kind::Stop => add_transition(declaration, director, group, kind, callee),
        }
    });
}

/// Moves the Director's run from the cause to the task. Returns whether there was one.
fn adopt_run(cause: &mut Cause) -> bool {
    cause
        .take::<Arc<Run>>()
        .map(|run| cause.set_memo(run))
        .is_some()
}

fn add_provider(
    declaration: &mut Declaration,
    director: Arc<Director>,
    group: GroupId,
    callee: Callee,
) {
    let Role {
        needs,
        when,
        causing,
        ..
    } = std::mem::take(declaration.shared::<Role>());
    let mut books = director.books();
    let declared = machine::Provider {
        group,
        name: declaration.name(),
        needs,
        when: when.iter().map(|when| when.id).collect(),
        enabled: true,
    };
    let provider = books.add_provider(declared, callee);
    let crate::runtime::Books {
        machine,
        conditions,
        ..
    } = &mut *books;
    conditions.add(machine, provider, when, causing);
    drop(books);

    let (triggered, started) = (director.clone(), director.clone());
    declaration.precondition(move |cause: &mut Cause| {
        if !adopt_run(cause)
            && let Some(run) = Run::triggered(&triggered, provider)
        {
            cause.set_memo(run);
        }
        Verdict::Admit
    });
    // One that is bound while the plant runs may be just what a task was waiting for.
    declaration.on_start(move || {
        if !started.books().machine.is_idle() {
            started.post(Event::Reconsider, None);
        }
    });
    declaration.on_unbind(move || {
        director.books().machine.remove_provider(provider);
        director.post(Event::Reconsider, None);
    });
}

fn add_transition(
    declaration: &mut Declaration,
    director: Arc<Director>,
    group: GroupId,
    kind: Kind,
    callee: Callee,
) {
    if declaration.trigger_count() > 1 {
        declaration.refuse(
            "only the Director triggers a `Start` or a `Stop`: read messages through `With`",
        );
    }
    declaration.precondition(|cause: &mut Cause| {
        adopt_run(cause);
        Verdict::Admit
    });
    let callee = Arc::new(callee);
    let change = move |change: &dyn Fn(&mut Vec<Arc<Callee>>)| {
        let mut books = director.books();
        let line = books.line(group);
        change(if kind == Kind::Start {
            &mut line.starts
        } else {
            &mut line.stops
        });
    };
    change(&|callees| callees.push(callee.clone()));
    declaration
        .on_unbind(move || change(&|callees| callees.retain(|other| !Arc::ptr_eq(other, &callee))));
}

/// Declares that the reaction requests or needs `T`, so that a plant with no provider of it fails
/// to build.
pub(super) fn depend_on<T: 'static>(declaration: &mut Declaration, relation: Relation) -> GroupId {
    let director = Director::of(declaration);
    let (group, node): (_, Node) = director.group::<T>();
    let missing = format!(
        "nothing provides the task {0}: install a reactor that takes `Provide<{0}>`",
        node.name()
    );
    declaration.edge(relation, node);
    declaration.check(move || {
        director
            .books()
            .machine
            .has_provider(group)
            .then_some(())
            .ok_or_else(|| missing.clone())
    });
    group
}
