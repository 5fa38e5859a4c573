//! `Configuration` and `configuration`: the parameter and the word that names its file.

use crate::origin::Rank;
use crate::store::{FileName, Reader};
use crate::typed::{self, Check, Erased, Schema, Type};
use crate::{ConfigError, ConfigFile, Origin, Settings, tree};
use nuclear_ros_core::extend::{Cause, Declaration, Input, Stage, Value};
use nuclear_ros_core::graph::Node;
use nuclear_ros_core::{Binding, Codec, DropReason, Message};
use serde::{Serialize, de::DeserializeOwned};
use std::any::{TypeId, type_name};
use std::fmt::Display;
use std::ops::Deref;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

/// How many changes may wait for a busy reactor. Past that the oldest goes, never the newest.
const BACKLOG: usize = 16;

/// The values of the file that [`configuration`](ConfigWords::configuration) names. It dereferences
/// to `T`, and is cheap to clone and keep.
///
/// `T` is `Serialize` so that its values can be listed, those that no file sets included.
#[derive(Debug, Default)]
pub struct Configuration<T>(Arc<T>);

impl<T> Configuration<T> {
    /// Wraps values, to call a reaction from a test.
    pub fn new(values: T) -> Self {
        Self(Arc::new(values))
    }
}

impl<T: DeserializeOwned> Configuration<T> {
    pub(crate) fn read(yaml: &str) -> Result<T, ConfigError> {
        let origin = Origin::new(Rank::CompiledIn, "the text");
        typed::read_alone(&tree::parse(yaml.as_bytes(), &origin)?)
    }
}

/// Reads YAML text by itself, with no layers and no plant.
impl<T: DeserializeOwned> FromStr for Configuration<T> {
    type Err = ConfigError;

    fn from_str(yaml: &str) -> Result<Self, ConfigError> {
        Self::read(yaml).map(Self::new)
    }
}

impl<T> Clone for Configuration<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Configuration<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Leads the parameter to its values, once the binding line is complete.
#[derive(Clone, Default)]
pub struct Link(Arc<OnceLock<Arc<Reader>>>);

impl<T: Serialize + DeserializeOwned + Send + Sync + 'static> Input for Configuration<T> {
    type State = Link;

    fn bind(declaration: &mut Declaration) -> Link {
        let request = Request::of(declaration);
        request
            .parameters
            .push((TypeId::of::<T>(), Type::of::<T>()));
        request.link.clone()
    }

    fn fetch(link: &Link, _: &mut Cause) -> Result<Self, DropReason> {
        let values = link
            .0
            .get()
            .and_then(|reader| reader.fetch()?.downcast().ok());
        values
            .map(Self)
            .ok_or(DropReason::Missing(type_name::<Self>()))
    }

    fn values(&self, keep: &mut dyn FnMut(Value)) {
        keep(Arc::new(AsMessage(self.clone())).into());
    }
}

/// How a crash capture sees a configuration.
struct AsMessage<T>(Configuration<T>);

impl<T: Serialize + DeserializeOwned + Send + Sync + 'static> Message for AsMessage<T> {
    const CODEC: Option<Codec<Self>> = Some(
        Codec::<Self>::new(
            |values, buffer| {
                buffer.extend(typed::write_alone(&*values.0)?.bytes());
                Ok(())
            },
            |yaml| Ok(Self(str::from_utf8(yaml)?.parse()?)),
        )
        .encoding("yaml"),
    );

    fn name() -> &'static str {
        type_name::<T>()
    }
}

/// The words for a reaction that takes a [`Configuration`].
pub trait ConfigWords: Sized + sealed::Sealed {
    /// Runs the reaction with the values of `file` before anything else in the plant, and again
    /// whenever they change, even while its reactor is switched off.
    ///
    /// `file` is a path inside the [`Layers`](crate::Layers), such as `walk.yaml` or
    /// `motion/walk.yaml`. A fault in it fails the plant's build. Later it is logged, and the last
    /// good values stay.
    fn configuration(self, file: impl Into<String>) -> Self;

    /// Compiles YAML in as the lowest layer, usually with `include_str!`. The struct's own
    /// `#[serde(default)]` does as well.
    fn defaults(self, yaml: &'static str) -> Self;

    /// Refuses values that `check` finds wrong together. If its error names a key, as in
    /// `lift must be below height`, that key's line is blamed.
    fn checked_by<T: 'static, E: Display>(
        self,
        check: impl Fn(&T) -> Result<(), E> + Send + Sync + 'static,
    ) -> Self;

    /// All three words at once, for a struct that carries its file, its defaults and its check.
    fn configuration_of<T: ConfigFile>(self) -> Self {
        self.configuration(T::FILE)
            .defaults(T::DEFAULTS)
            .checked_by(T::check)
    }
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for nuclear_ros_core::Binding<'_> {}
}

impl ConfigWords for Binding<'_> {
    fn configuration(self, file: impl Into<String>) -> Self {
        self.declare(|declaration| {
            if declaration.trigger_count() == 0 {
                declaration.keep_newest(BACKLOG);
                declaration.run_one_at_a_time();
            }
            Request::of(declaration).files.push(file.into());
        })
    }

    fn defaults(self, yaml: &'static str) -> Self {
        self.declare(|declaration| Request::of(declaration).defaults = Some(yaml))
    }

    fn checked_by<T: 'static, E: Display>(
        self,
        check: impl Fn(&T) -> Result<(), E> + Send + Sync + 'static,
    ) -> Self {
        let check = move |values: &Erased| {
            let values = values
                .downcast_ref()
                .expect("its type was compared on binding");
            check(values).map_err(|cause| cause.to_string())
        };
        self.declare(|declaration| {
            let checks = &mut Request::of(declaration).checks;
            checks.push((TypeId::of::<T>(), Box::new(check)));
        })
    }
}

/// What the parameter and the words of one binding have said.
#[derive(Default)]
struct Request {
    is_open: bool,
    link: Link,
    parameters: Vec<(TypeId, Type)>,
    files: Vec<String>,
    defaults: Option<&'static str>,
    checks: Vec<(TypeId, Check)>,
}

impl Request {
    fn of(declaration: &mut Declaration) -> &mut Self {
        if !std::mem::replace(&mut declaration.shared::<Self>().is_open, true) {
            declaration.finally(|declaration| {
                let request = std::mem::take(declaration.shared::<Self>());
                if let Err(cause) = request.bind(declaration) {
                    declaration.refuse(cause);
                }
            });
        }
        declaration.shared()
    }

    fn bind(self, declaration: &mut Declaration) -> Result<(), String> {
        let (file, (id, of)) = match (&self.files[..], &self.parameters[..]) {
            ([file], [parameter]) => (FileName::new(file)?, *parameter),
            ([], _) => Err("it names no file: bind it with `.configuration(\"file.yaml\")`")?,
            (_, []) => Err("it is bound to a file, so it needs a `Configuration<T>` parameter")?,
            _ => Err("a reaction takes one configuration file: bind another for the second")?,
        };
        if self.checks.iter().any(|(checked, _)| *checked != id) {
            Err("`checked_by` and `configuration_of` must take the `T` of its `Configuration<T>`")?;
        }
        let origin = Origin::new(Rank::CompiledIn, format!("compiled-in {}", file.path));
        let defaults = self
            .defaults
            .map(|yaml| tree::parse(yaml.as_bytes(), &origin));
        let defaults = defaults.transpose().map_err(|error| error.to_string())?;
        let checks = self.checks.into_iter().map(|(_, check)| check).collect();
        let schema = Schema::new(of, &file.path, defaults, checks);

        declaration.trigger_at(Stage::Setup);
        let trigger = declaration.trigger_handle(Node::new("configuration", &file.path));
        let reader = Arc::new(Reader::new(file, schema, trigger));
        self.link.0.get_or_init(|| reader.clone());

        let bound = (Settings::of(declaration.plant()).store, reader);
        let (store, reader) = bound.clone();
        declaration.check(move || store.add(&reader));
        let (store, reader) = bound.clone();
        declaration.on_start(move || store.start(&reader));
        let (store, reader) = bound;
        declaration.on_unbind(move || store.remove(&reader));
        Ok(())
    }
}
