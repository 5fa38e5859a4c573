//! A field's type: `float64`, `string<=8[3]`, `geometry_msgs/Point[<=5]`.

use super::names;
use crate::definition::{Element, Primitive, Shape, TypeName};
use crate::error::quoted;

pub(super) fn parse(text: &str, package: &str) -> Result<(Element, Shape), String> {
    let Some((element_text, brackets)) = text.split_once('[') else {
        return Ok((element(text, package)?, Shape::Single));
    };
    let inside = brackets.strip_suffix(']').ok_or_else(|| {
        format!(
            "{} must end with `]`, with no space between the brackets",
            quoted(text)
        )
    })?;
    if inside.contains('[') {
        return Err(format!(
            "{} is an array of arrays: make the inner one a message",
            quoted(text)
        ));
    }
    let shape = match inside.strip_prefix("<=") {
        Some(bound) => Shape::Sequence {
            bound: Some(size(bound)?),
        },
        None if inside.is_empty() => Shape::Sequence { bound: None },
        None => Shape::Array(size(inside)?),
    };
    Ok((element(element_text, package)?, shape))
}

fn element(text: &str, package: &str) -> Result<Element, String> {
    if let Some(primitive) = Primitive::named(text) {
        return Ok(Element::Primitive(primitive));
    }
    let (base, bound) = text
        .split_once("<=")
        .map_or((text, None), |(base, bound)| (base, Some(bound)));
    if let "string" | "wstring" = base {
        return Ok(Element::String {
            wide: base == "wstring",
            bound: bound.map(size).transpose()?,
        });
    }
    let (package, name) = match *text.split('/').collect::<Vec<_>>() {
        [name] if name.starts_with(char::is_uppercase) => (package, name),
        [package, name] => (package, name),
        [package, "msg", name] => return Err(unknown(text, &format!("{package}/{name}"))),
        _ => return Err(unknown(text, meant_by(text))),
    };
    names::check_package(package)?;
    names::check_type(name)?;
    Ok(Element::Nested(TypeName::message(package, name)))
}

/// The ROS 2 spelling of what ROS 1, C or Rust would call `text`.
fn meant_by(text: &str) -> &'static str {
    match text {
        "time" => "builtin_interfaces/Time",
        "duration" => "builtin_interfaces/Duration",
        "float" | "f32" => "float32",
        "double" | "f64" => "float64",
        "int" | "i32" => "int32",
        "boolean" => "bool",
        _ => "package/Name",
    }
}

fn unknown(text: &str, meant: &str) -> String {
    format!(
        "unknown type {}: did you mean {}?",
        quoted(text),
        quoted(meant)
    )
}

fn size(text: &str) -> Result<u32, String> {
    let size = text.parse().ok().filter(|&size| size > 0);
    size.ok_or_else(|| {
        format!(
            "a size must be a whole number from 1 to {}, found {}",
            u32::MAX,
            quoted(text)
        )
    })
}
