//! The Rust type, default and bounds of one field or constant.

use super::Generator;
use crate::definition::{Element, Field, Shape, Value};

const DEFAULT: &str = "::core::default::Default::default";

/// The standard library and serde implement their traits for arrays up to this length.
const MAX_SHORT_ARRAY: u32 = 32;

impl Generator<'_> {
    pub(super) fn field_type(&self, field: &Field) -> String {
        let element = match &field.element {
            Element::Primitive(primitive) => primitive.rust.to_owned(),
            Element::String { wide: false, .. } => "::std::string::String".to_owned(),
            Element::String { wide: true, .. } => format!("{}::WString", self.runtime),
            Element::Nested(name) => self.path_of(name),
        };
        match field.shape {
            Shape::Single => element,
            Shape::Sequence { .. } => format!("::std::vec::Vec<{element}>"),
            Shape::Array(length) if self.catalogue.is_boxed(field) => {
                format!("::std::boxed::Box<[{element}; {length}]>")
            }
            Shape::Array(length) => format!("[{element}; {length}]"),
        }
    }

    /// Whether the field is an array that `Default` and serde cannot handle by themselves.
    pub(super) fn is_long_array(&self, field: &Field) -> bool {
        matches!(field.shape, Shape::Array(length) if length > MAX_SHORT_ARRAY)
            || self.catalogue.is_boxed(field)
    }

    pub(super) fn default_value(&self, field: &Field) -> String {
        let boxed = self.catalogue.is_boxed(field);
        let Some(value) = &field.default else {
            return match field.shape {
                _ if boxed => format!("{}::__private::boxed_default()", self.runtime),
                Shape::Array(_) => format!("::core::array::from_fn(|_| {DEFAULT}())"),
                _ => format!("{DEFAULT}()"),
            };
        };
        let value = literal(value, &field.element, ".into()");
        match field.shape {
            Shape::Sequence { .. } => format!("::std::vec!{value}"),
            _ if boxed => format!("::std::boxed::Box::new({value})"),
            _ => value,
        }
    }

    /// An expression of type `Bounds`, if the field has any.
    pub(super) fn bounds(&self, field: &Field) -> Option<String> {
        let elements = if let Shape::Sequence { bound } = field.shape {
            bound
        } else {
            None
        };
        let string = if let Element::String { bound, .. } = field.element {
            bound
        } else {
            None
        };
        let runtime = self.runtime;
        elements.or(string).map(|_| {
            format!("{runtime}::__private::Bounds {{ elements: {elements:?}, string: {string:?} }}")
        })
    }
}

pub(super) fn constant_type(element: &Element) -> &'static str {
    match element {
        Element::Primitive(primitive) => primitive.rust,
        _ => "&'static str",
    }
}

/// `after_string` is written after each string literal.
pub(super) fn literal(value: &Value, element: &Element, after_string: &str) -> String {
    let rust = constant_type(element);
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Integer(value) => value.to_string(),
        Value::Float(value) if value.is_nan() => format!("{rust}::NAN"),
        Value::Float(f64::INFINITY) => format!("{rust}::INFINITY"),
        Value::Float(f64::NEG_INFINITY) => format!("{rust}::NEG_INFINITY"),
        Value::Float(value) => format!("{value:?}"),
        Value::String(value) => format!("{value:?}{after_string}"),
        Value::List(values) => {
            let values: Vec<String> = values
                .iter()
                .map(|value| literal(value, element, after_string))
                .collect();
            format!("[{}]", values.join(", "))
        }
    }
}
