//! `once`: run one time.

use crate::Binding;
use crate::extend::Outcome;

impl Binding<'_> {
    /// Runs the reaction one task at a time until one returns normally, and then unbinds it. After a
    /// panic or an error it stays bound, and the next trigger tries again.
    pub fn once(self) -> Self {
        self.single().declare(|declaration| {
            let handle = declaration.handle();
            declaration.on_outcome(move |outcome| {
                if matches!(outcome, Outcome::Completed) {
                    handle.unbind();
                }
            });
        })
    }
}
