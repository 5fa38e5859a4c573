//! What a failed task was called with.

use super::{AnyMessage, Input};
use crate::{Message, Source, Time};
use smallvec::SmallVec;
use std::sync::Arc;
use std::time::Duration;

/// What one parameter of a failed task held.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    /// The parameter's type, as the compiler names it.
    pub parameter: &'static str,
    /// Its [`Input::values`].
    pub values: Vec<Value>,
}

/// One thing that a parameter holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// A message. Data of any other shape goes into one.
    Message(AnyMessage),
    /// An instant.
    Time(Time),
    /// A length of time.
    Duration(Duration),
    /// A source.
    Source(Source),
    /// Nothing, where there might have been something.
    Absent,
}

impl<T: Message> From<Arc<T>> for Value {
    fn from(message: Arc<T>) -> Self {
        Self::Message(AnyMessage::new(message))
    }
}

/// A running task's arguments. Nearly every task succeeds, so they stay on the stack until one fails.
#[derive(Default)]
pub struct Kept(SmallVec<[Entry; 16]>);

enum Entry {
    Parameter(&'static str),
    Value(Value),
}

impl Kept {
    pub(crate) fn add<I: Input>(&mut self, input: &I) {
        input.values(&mut self.begin(std::any::type_name::<I>()));
    }

    fn begin(&mut self, parameter: &'static str) -> impl FnMut(Value) {
        self.0.push(Entry::Parameter(parameter));
        |value| self.0.push(Entry::Value(value))
    }

    pub(crate) fn arguments(&self) -> Vec<Argument> {
        let mut arguments = Vec::new();
        for entry in &self.0 {
            match (entry, arguments.last_mut()) {
                (Entry::Parameter(parameter), _) => arguments.push(Argument {
                    parameter,
                    values: Vec::new(),
                }),
                (Entry::Value(value), Some(argument)) => argument.values.push(value.clone()),
                (Entry::Value(_), None) => unreachable!("`begin` names the parameter first"),
            }
        }
        arguments
    }
}
