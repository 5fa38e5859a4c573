//! Binds reactions while the plant runs.

use super::{Instance, Reactions, Reactor};
use crate::plant::Problem;
use crate::scheduler::Guarded;
use crate::{BuildError, PlantHandle};
use std::fmt;
use std::sync::{Arc, Weak};

/// Binds more reactions of the reactor `R` while the plant runs, from any thread. Get it from
/// [`Reactions::binder`].
///
/// Declare in `install` what such reactions [will emit](Reactions::will_emit) and
/// [will read](Reactions::will_read), so that the plant can be checked before it starts.
pub struct Binder<R> {
    plant: PlantHandle,
    instance: Arc<Instance>,
    /// Weak, since a reactor usually keeps its own binder.
    reactor: Weak<Guarded<R>>,
}

impl<R: Reactor> Binder<R> {
    pub(super) fn new(
        plant: PlantHandle,
        instance: Arc<Instance>,
        reactor: &Arc<Guarded<R>>,
    ) -> Self {
        let reactor = Arc::downgrade(reactor);
        Self {
            plant,
            instance,
            reactor,
        }
    }

    /// Binds the reactions that `bind` declares, and returns its result, usually a handle.
    ///
    /// # Errors
    /// If any of them would have failed the plant's build, or the plant is gone. None is bound then.
    pub fn bind<T>(&self, bind: impl FnOnce(&mut Reactions<R>) -> T) -> Result<T, BuildError> {
        let gone = || Problem::plant_is_gone(&self.instance.name);
        let reactor = self.reactor.upgrade().ok_or_else(gone)?;
        let mut reactions = Reactions::new(self.plant.clone(), self.instance.clone(), reactor);
        let result = bind(&mut reactions);
        self.plant.0.bind(reactions.batch)?;
        Ok(result)
    }
}

impl<R> Clone for Binder<R> {
    fn clone(&self) -> Self {
        Self {
            plant: self.plant.clone(),
            instance: self.instance.clone(),
            reactor: self.reactor.clone(),
        }
    }
}

impl<R> fmt::Debug for Binder<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Binder").field(&self.instance.name).finish()
    }
}
