//! The line that binds a reaction.

use super::Batch;
use crate::ReactionHandle;
use crate::extend::Declaration;
use crate::reaction::Body;
use std::fmt;

/// A reaction that is being bound. Its methods are the words that say when and how it runs. The
/// binding is complete at the end of the statement.
pub struct Binding<'a> {
    /// Taken when the binding is dropped.
    reaction: Option<(Declaration, Box<dyn Body>)>,
    batch: &'a mut Batch,
}

impl<'a> Binding<'a> {
    pub(super) fn new(declaration: Declaration, body: Box<dyn Body>, batch: &'a mut Batch) -> Self {
        let reaction = Some((declaration, body));
        Self { reaction, batch }
    }

    /// Applies a word. Every word is a method that calls this; see [`extend`](crate::extend).
    pub fn declare(mut self, word: impl FnOnce(&mut Declaration)) -> Self {
        word(self.declaration());
        self
    }

    /// Names the reaction in logs and graphs, in place of its function's name.
    pub fn named(self, name: impl Into<String>) -> Self {
        self.declare(|declaration| declaration.0.name = name.into())
    }

    /// Binds the reaction disabled, until its [`handle`](Self::handle) enables it.
    pub fn disabled(self) -> Self {
        self.declare(Declaration::start_disabled)
    }

    /// Completes the binding, and returns the reaction's handle.
    pub fn handle(mut self) -> ReactionHandle {
        self.declaration().handle()
    }

    fn declaration(&mut self) -> &mut Declaration {
        &mut self.reaction.as_mut().expect("it is there until dropped").0
    }
}

impl Drop for Binding<'_> {
    fn drop(&mut self) {
        if let Some((declaration, body)) = self.reaction.take() {
            match declaration.commit(body) {
                Ok(committed) => self.batch.committed.push(committed),
                Err(problems) => self.batch.problems.extend(problems),
            }
        }
    }
}

impl fmt::Debug for Binding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Binding").finish_non_exhaustive()
    }
}
