//! RIHS01 type hashes (REP 2011): the SHA-256 of a type's description, as one line of JSON.

use std::borrow::Cow;
use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use crate::catalogue::Catalogue;
use crate::definition::{Definition, Element, Field, Primitive, Shape};

/// A field's type in the terms of `type_description_interfaces/msg/FieldType`.
pub(crate) struct FieldType {
    pub(crate) type_id: u8,
    pub(crate) capacity: u32,
    pub(crate) string_capacity: u32,
}

impl FieldType {
    pub(crate) fn of(field: &Field) -> Self {
        let (element_id, string_capacity) = match field.element {
            Element::Nested(_) => (1, 0),
            Element::Primitive(primitive) => (primitive.type_id, 0),
            Element::String { wide, bound: None } => (17 + u8::from(wide), 0),
            Element::String {
                wide,
                bound: Some(bound),
            } => (21 + u8::from(wide), bound),
        };
        let (offset, capacity) = match field.shape {
            Shape::Single => (0, 0),
            Shape::Array(length) => (48, length),
            Shape::Sequence { bound: Some(bound) } => (96, bound),
            Shape::Sequence { bound: None } => (144, 0),
        };
        Self {
            type_id: element_id + offset,
            capacity,
            string_capacity,
        }
    }
}

/// The fields as ROS describes them: it gives an empty message one.
pub(crate) fn described_fields(definition: &Definition) -> Cow<'_, [Field]> {
    if definition.fields.is_empty() {
        let element = Element::Primitive(&Primitive::UINT8);
        vec![Field::implied(
            "structure_needs_at_least_one_member",
            element,
            Shape::Single,
            1,
        )]
        .into()
    } else {
        definition.fields.as_slice().into()
    }
}

pub(crate) fn type_hash(definition: &Definition, catalogue: &Catalogue) -> String {
    let mut referenced = BTreeMap::new();
    let mut unvisited = vec![definition];
    while let Some(outer) = unvisited.pop() {
        for name in outer.fields.iter().filter_map(Field::nested) {
            let nested = catalogue.definition(name);
            if referenced.insert(name.to_string(), nested).is_none() {
                unvisited.push(nested);
            }
        }
    }
    let referenced: Vec<String> = referenced.into_values().map(describe).collect();
    let json = format!(
        r#"{{"type_description": {}, "referenced_type_descriptions": [{}]}}"#,
        describe(definition),
        referenced.join(", ")
    );
    format!("RIHS01_{:x}", Sha256::digest(json))
}

// The spacing is part of the hash, and no valid name needs escaping.
fn describe(definition: &Definition) -> String {
    let fields: Vec<String> = described_fields(definition)
        .iter()
        .map(describe_field)
        .collect();
    format!(
        r#"{{"type_name": "{}", "fields": [{}]}}"#,
        definition.name,
        fields.join(", ")
    )
}

fn describe_field(field: &Field) -> String {
    let FieldType {
        type_id,
        capacity,
        string_capacity,
    } = FieldType::of(field);
    let nested = field.nested().map(ToString::to_string).unwrap_or_default();
    let sizes = format!(r#""capacity": {capacity}, "string_capacity": {string_capacity}"#);
    let field_type =
        format!(r#"{{"type_id": {type_id}, {sizes}, "nested_type_name": "{nested}"}}"#);
    format!(r#"{{"name": "{}", "type": {field_type}}}"#, field.name)
}
