//! Follows the states that providers wait for, and matches them to those that providers cause.

use crate::machine::{ConditionId, Machine, ProviderId};
use crate::runtime::{Director, Event};
use nuclear_ros_core::extend::{Declaration, Outbox};
use nuclear_ros_core::graph::Node;
use nuclear_ros_core::{Message, Source};
use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

/// How [`when`](crate::Provider::when) compares the state with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Is {
    /// `=`
    Equal,
    /// `≠`
    Not,
    /// `<`
    Below,
    /// `≤`
    AtMost,
    /// `>`
    Above,
    /// `≥`
    AtLeast,
}

impl Is {
    fn holds<S: PartialOrd>(self, state: &S, value: &S) -> bool {
        match self {
            Self::Equal => state == value,
            Self::Not => state != value,
            Self::Below => state < value,
            Self::AtMost => state <= value,
            Self::Above => state > value,
            Self::AtLeast => state >= value,
        }
    }

    fn symbol(self) -> char {
        match self {
            Self::Equal => '=',
            Self::Not => '≠',
            Self::Below => '<',
            Self::AtMost => '≤',
            Self::Above => '>',
            Self::AtLeast => '≥',
        }
    }
}

type Test = Arc<dyn Fn(&dyn Any) -> bool + Send + Sync>;

pub(super) struct When {
    pub(super) id: ConditionId,
    /// False for a state of another type.
    accepts: Test,
}

pub(super) struct Causing(Box<dyn Any + Send + Sync>);

impl Causing {
    pub(super) fn new(state: impl Message) -> Self {
        Self(Box::new(state))
    }
}

impl When {
    pub(super) fn declare<S: Message + PartialOrd + Debug>(
        declaration: &mut Declaration,
        comparison: Is,
        value: S,
    ) -> Self {
        let director = Director::of(declaration);
        let text = format!(
            "{} {} {value:?}",
            Node::message::<S>().name(),
            comparison.symbol()
        );
        let id = director.books().machine.add_condition(text);
        let accepts: Test = Arc::new(move |state| {
            state
                .downcast_ref()
                .is_some_and(|state| comparison.holds(state, &value))
        });

        let (history, test) = (declaration.read::<S>(1), accepts.clone());
        let update = move |outbox: Option<&mut Outbox>| {
            // Read from the store and under the lock, so that of two emits the newer always counts.
            let mut books = director.books();
            let holds = history
                .newest(Source::NONE)
                .is_ok_and(|state| test(&*state));
            let flipped = books.machine.set_condition(id, holds);
            drop(books);
            if flipped {
                director.post(Event::Reconsider, outbox);
            }
        };
        let first_update = update.clone();
        declaration.watch(move |_: &S, outbox| update(Some(outbox)));
        // After the watch has begun, for the states that were emitted before it.
        declaration.finally(|declaration| declaration.on_start(move || first_update(None)));
        Self { id, accepts }
    }
}

/// All the conditions and promises of a plant.
#[derive(Default)]
pub(crate) struct Conditions {
    when: Vec<When>,
    causing: Vec<(ProviderId, Causing)>,
}

impl Conditions {
    /// Adds one provider's, and tells the machine which promise would meet which condition.
    pub(super) fn add(
        &mut self,
        machine: &mut Machine,
        provider: ProviderId,
        when: Vec<When>,
        causing: Vec<Causing>,
    ) {
        let (old_when, old_causing) = (self.when.len(), self.causing.len());
        self.when.extend(when);
        self.causing
            .extend(causing.into_iter().map(|state| (provider, state)));
        for (index, when) in self.when.iter().enumerate() {
            let unmatched = if index < old_when { old_causing } else { 0 };
            for (provider, state) in &self.causing[unmatched..] {
                if (when.accepts)(&*state.0) {
                    machine.add_cause(when.id, *provider);
                }
            }
        }
    }
}
