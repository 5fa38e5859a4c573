//! Lists, overrides and follows a plant's values by name.

use crate::origin::Rank;
use crate::store::{Store, Strangers};
use crate::tree::Node;
use crate::value::Key;
use crate::{ConfigError, Layers, Origin, Value};
use nuclear_ros_core::extend::{Cause, Declaration, Input};
use nuclear_ros_core::{DropReason, PlantHandle};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// One final value. It prints as `walk.period: 0.6  # config/walk.yaml line 7`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// The file's name and the keys, joined by dots: `motion.walk.gains.p` for `motion/walk.yaml`.
    pub name: String,
    /// A list counts as one value.
    pub value: Value,
    /// The layer that won.
    pub origin: Origin,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}  # {}", Key(&self.name), self.value, self.origin)
    }
}

/// All the values of a plant's configuration, by name. A reaction can take it as a parameter, and it
/// prints as one [`Setting`] to a line.
///
/// Files are read once every reactor is installed. So in `install` there are no values yet, and
/// only [`preset`](Self::preset) and [`on_change`](Self::on_change) are of use.
#[derive(Clone)]
pub struct Settings {
    pub(crate) store: Arc<Store>,
}

/// The plant's hold on its store, which ends the watching when the plant goes.
#[derive(Default)]
struct Service(OnceLock<Arc<Store>>);

impl Drop for Service {
    fn drop(&mut self) {
        if let Some(store) = self.0.get() {
            store.close();
        }
    }
}

impl Settings {
    /// The settings of this plant.
    pub fn of(plant: &PlantHandle) -> Self {
        let service = plant.service::<Service>();
        let new = || Arc::new(Store::new(&plant.service::<Layers>()));
        let store = service.0.get_or_init(new).clone();
        Self { store }
    }

    /// Every value, in the order of binding and then of the struct's fields.
    pub fn list(&self) -> Vec<Setting> {
        self.store.list()
    }

    /// The value with this name.
    pub fn get(&self, name: &str) -> Option<Setting> {
        self.store.get(name)
    }

    /// Lays values over all files, until they are [`unset`](Self::unset). Each reaction whose values
    /// change is triggered once. `by` becomes their [`Origin`].
    ///
    /// # Errors
    /// If a name is unknown or a struct refuses the result. Nothing changes then, in any file.
    pub fn set<N: Into<String>>(
        &self,
        by: &str,
        values: impl IntoIterator<Item = (N, Value)>,
    ) -> Result<(), ConfigError> {
        self.store.set(nodes(by, values)?, Strangers::Refuse)
    }

    /// Like [`set`](Self::set), but values for a file that has not been read are kept for when it
    /// is, and fail that binding if they are wrong. It suits a command line or a parameter file,
    /// which may also hold values for other programs.
    pub fn preset<N: Into<String>>(
        &self,
        by: &str,
        values: impl IntoIterator<Item = (N, Value)>,
    ) -> Result<(), ConfigError> {
        self.store.set(nodes(by, values)?, Strangers::Keep)
    }

    /// Removes the overrides with these names, so that the files count again.
    ///
    /// # Errors
    /// If a struct refuses the result. Nothing changes then.
    pub fn unset<N: AsRef<str>>(
        &self,
        names: impl IntoIterator<Item = N>,
    ) -> Result<(), ConfigError> {
        let names: Vec<_> = names.into_iter().collect();
        self.store.unset(names.iter().map(N::as_ref))
    }

    /// Reads all files again now, as the plant does by itself when one changes.
    ///
    /// # Errors
    /// The first fault found. That file keeps its last good values, and the others are taken.
    pub fn reload(&self) -> Result<(), ConfigError> {
        self.store.reload(|| true)
    }

    /// Calls `listener` with the values that have changed or are new, and the names of those that
    /// are gone: once for each file that is read or changed, and once for each `set`.
    ///
    /// Calls come in order, from whichever thread makes a change, and must not block. They go on
    /// for as long as the plant does.
    pub fn on_change(&self, listener: impl Fn(&[Setting], &[String]) + Send + Sync + 'static) {
        self.store.listen(Arc::new(listener));
    }
}

fn nodes<N: Into<String>>(
    by: &str,
    values: impl IntoIterator<Item = (N, Value)>,
) -> Result<Vec<(String, Node)>, ConfigError> {
    let origin = Origin::new(Rank::Override, by);
    let node = |(name, value): (N, Value)| {
        let name = name.into();
        let node = Node::of(&value, &origin, name.matches('.').count())?;
        Ok((name, node))
    };
    values.into_iter().map(node).collect()
}

impl Input for Settings {
    type State = Self;

    fn bind(declaration: &mut Declaration) -> Self {
        Self::of(declaration.plant())
    }

    fn fetch(settings: &Self, _: &mut Cause) -> Result<Self, DropReason> {
        Ok(settings.clone())
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list()
            .iter()
            .try_for_each(|setting| writeln!(f, "{setting}"))
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.list()).finish()
    }
}
