//! Lists the final values: the struct knows their keys and types, and the tree their origins.

use crate::tree::{Content, Node, scalar};
use crate::{Origin, Setting, Value};

/// Adds each leaf under `name`. One that no layer wrote has the origin `default`.
pub(super) fn list(
    name: String,
    typed: Value,
    written: Option<&Node>,
    default: &Origin,
    settings: &mut Vec<Setting>,
) {
    match typed {
        Value::Map(entries) if written.is_none_or(|node| node.text().is_none()) => {
            for (key, value) in entries {
                let node = written.and_then(|node| node.entries()?.get(&key));
                list(format!("{name}.{key}"), value, node, default, settings);
            }
        }
        typed => {
            let origin = written.map_or(default, |node| &node.origin).clone();
            let value = match written {
                Some(node) => as_written(node, typed),
                None => typed,
            };
            settings.push(Setting {
                name,
                value,
                origin,
            });
        }
    }
}

/// The value in the file's terms and the struct's type. A field that is read in degrees and kept in
/// radians is listed in degrees, so that setting a listed value changes nothing.
fn as_written(node: &Node, typed: Value) -> Value {
    let text = node.text();
    let value = match (&node.content, typed) {
        (_, Value::Bool(_)) => text.and_then(scalar::boolean).map(Value::Bool),
        (_, Value::Integer(_)) => text.and_then(scalar::whole_number).map(Value::Integer),
        (_, Value::Float(_)) => text.and_then(scalar::number).map(Value::Float),
        (_, Value::String(_)) => text.map(Value::from),
        (Content::Blank, typed) => Some(typed),
        (Content::List(items), Value::List(typed)) if items.len() == typed.len() => {
            let pairs = items.iter().zip(typed);
            Some(pairs.map(|(item, typed)| as_written(item, typed)).collect())
        }
        _ => None,
    };
    value.unwrap_or_else(|| node.value())
}
