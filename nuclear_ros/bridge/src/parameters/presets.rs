//! Hands the command line's values to the plant's configuration, before its files are read.
//!
//! They go as they were written, so that the struct decides their type. Only what rcl reads
//! differently from a configuration file is spelled anew.

use std::collections::BTreeMap;

use nuclear_ros_config::__private::written::{self, Content, Node};
use nuclear_ros_config::{ConfigError, Setting, Settings, Value};
use parking_lot::Mutex;

use super::{scalar, values};

pub(super) fn preset(
    settings: &Settings,
    values: BTreeMap<String, Node>,
) -> Result<(), ConfigError> {
    let mut originals = BTreeMap::new();
    let mut presets = Vec::new();
    for (name, original) in values {
        let mut node = nested_list(&original).unwrap_or_else(|| original.clone());
        if respell_numbers(&mut node) {
            originals.insert(name.clone(), original);
        }
        presets.push((name, node));
    }

    // `007` is the number 7, unless the field turns out to hold text.
    let (own_settings, originals) = (settings.clone(), Mutex::new(originals));
    settings.on_change(move |changed, _| {
        let original = |setting: &Setting| {
            let original = originals.lock().remove_entry(&setting.name);
            original.filter(|_| values::is_text(&setting.value))
        };
        let restored = Vec::from_iter(changed.iter().filter_map(original));
        if !restored.is_empty()
            && let Err(error) = written::preset(&own_settings, restored)
        {
            tracing::error!("{error}");
        }
    });
    written::preset(settings, presets)
}

/// Reads back the text that stands for a list which ROS has no type for.
fn nested_list(node: &Node) -> Option<Node> {
    let Content::Quoted(text) = &node.content else {
        return None;
    };
    let value = text.starts_with('[').then(|| text.parse().ok())??;
    values::is_shown_as_yaml(&value).then(|| written::parse(text, &node.origin.to_string()).ok())?
}

/// Returns whether it changed any.
fn respell_numbers(node: &mut Node) -> bool {
    match &mut node.content {
        Content::List(items) => {
            items
                .iter_mut()
                .map(respell_numbers)
                .filter(|&changed| changed)
                .count()
                > 0
        }
        Content::Plain(text) => {
            let number = scalar::resolve(text);
            let differs = match number {
                Value::Integer(_) => text.parse().ok() != Some(number.clone()),
                Value::Float(_) => matches!(text.parse(), Ok(Value::String(_))),
                _ => false,
            };
            if differs {
                *text = number.to_string();
            }
            differs
        }
        _ => false,
    }
}
