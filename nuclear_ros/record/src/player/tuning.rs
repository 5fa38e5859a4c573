//! Gives a plant the settings that a recorded run had.

use std::sync::Arc;

use nuclear_ros_config::{Setting, Settings, Value};
use parking_lot::Mutex;

use crate::format::Table;

/// The origin of the values that are set here.
const BY: &str = "the recording";

/// Applies each value as its file is read, which is before any reaction sees that file.
pub(super) fn apply_on_reading(settings: &Settings, values: Table) {
    if values.is_empty() {
        return;
    }
    let (own, waiting) = (settings.clone(), Arc::new(Mutex::new(values)));
    settings.on_change(move |read, _| {
        let is_read = |name: &String, _: &mut String| read.iter().any(|it| is_beside(name, it));
        let due = waiting.lock().extract_if(.., is_read).collect();
        apply(&own, due);
    });
}

/// Sets those values that today's files and overrides leave alone.
pub(super) fn apply(settings: &Settings, values: Table) {
    let is_chosen_today = |name: &str| {
        settings.get(name).is_some_and(|Setting { origin, .. }| {
            origin.path().is_some() || origin.is_override() && origin.to_string() != BY
        })
    };
    let values = values
        .into_iter()
        .filter(|(name, _)| !is_chosen_today(name));
    let parse = |(name, yaml): (String, String)| Some((name, yaml.parse::<Value>().ok()?));
    let mut values = Vec::from_iter(values.filter_map(parse));
    if values.is_empty() || settings.set(BY, values.clone()).is_ok() {
        return;
    }
    // The run had modules or keys that this plant lacks.
    values.retain(|(name, _)| settings.get(name).is_some());
    if let Err(error) = settings.set(BY, values) {
        tracing::warn!("playing without some of the recorded settings: {error}");
    }
}

/// Whether `name` is that of `setting`, or of another key of its map, or of something in it.
fn is_beside(name: &str, setting: &Setting) -> bool {
    let map = setting.name.rsplit_once('.').map_or("", |(map, _)| map);
    name.strip_prefix(map)
        .is_some_and(|rest| rest.starts_with('.'))
}
