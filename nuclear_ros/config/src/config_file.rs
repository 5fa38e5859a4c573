//! `ConfigFile`: a struct of settings that knows its own file.

use crate::Configuration;
use serde::{Serialize, de::DeserializeOwned};

/// A struct of settings that carries its file's name, its defaults and its check, so that each
/// reaction that takes it says only [`configuration_of`](crate::ConfigWords::configuration_of).
///
/// ```
/// use nuclear_ros::config::{ConfigFile, Configuration, ConfigWords};
/// use nuclear_ros::{Reactions, Reactor};
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Serialize, Deserialize)]
/// struct Field {
///     length: f32,
///     width: f32,
/// }
///
/// impl ConfigFile for Field {
///     const FILE: &str = "field.yaml";
///     const DEFAULTS: &str = "{length: 6, width: 4}";
///
///     fn check(&self) -> Result<(), String> {
///         match self.width < self.length {
///             true => Ok(()),
///             false => Err("width must be less than length".into()),
///         }
///     }
/// }
///
/// struct Localiser(Configuration<Field>);
///
/// impl Reactor for Localiser {
///     fn install(&mut self, reactions: &mut Reactions<Self>) {
///         reactions.on(Self::set_field).configuration_of::<Field>();
///     }
/// }
/// # impl Localiser { fn set_field(&mut self, field: Configuration<Field>) { self.0 = field } }
///
/// assert_eq!(Field::compiled_in().length, 6.0);
/// ```
pub trait ConfigFile: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The file's path inside the [`Layers`](crate::Layers), such as `walk.yaml`.
    const FILE: &str;

    /// The YAML of the lowest layer, usually from `include_str!`. There is none unless it is given.
    const DEFAULTS: &str = "";

    /// Refuses values that are wrong together, as [`checked_by`](crate::ConfigWords::checked_by) does.
    ///
    /// # Errors
    /// The cause, which should name the keys. The default refuses nothing.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// The values of [`DEFAULTS`](Self::DEFAULTS) alone, for a test or an `impl Default`.
    /// A struct with `#[serde(default)]` must not define its `Default` by this, which would call it.
    ///
    /// # Panics
    /// If they lack a key, or are refused.
    fn compiled_in() -> Self {
        let values = Configuration::read(Self::DEFAULTS).map_err(|error| error.to_string());
        let checked = values.and_then(|values: Self| values.check().map(|()| values));
        checked.unwrap_or_else(|cause| panic!("the defaults of {}: {cause}", Self::FILE))
    }
}
