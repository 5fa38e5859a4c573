//! The `RosType` constant, which describes a type at run time.

use super::Generator;
use crate::definition::{Definition, Field, Role, TypeName, Value};
use crate::hash::{self, FieldType};

impl Generator<'_> {
    /// An expression of type `&'static RosType`.
    pub(super) fn description(&self, definition: &Definition) -> String {
        let Definition { name, text, .. } = definition;
        let hash = hash::type_hash(definition, self.catalogue);
        let fields: String = hash::described_fields(definition)
            .iter()
            .map(|field| self.field_description(field))
            .collect();
        format!(
            "&{}::__private::ros_type(\"{name}\", {hash:?}, {text:?}, &[\n{fields}    ])",
            self.runtime
        )
    }

    fn field_description(&self, field: &Field) -> String {
        let FieldType {
            type_id,
            capacity,
            string_capacity,
        } = FieldType::of(field);
        let nested = match field.nested() {
            Some(name) => format!("Some({})", self.nested_description(name)),
            None => "None".to_owned(),
        };
        let default = field
            .default
            .as_ref()
            .map(as_python_prints)
            .unwrap_or_default();
        let (runtime, name) = (self.runtime, &field.name);
        format!(
            "        {runtime}::__private::ros_field({name:?}, {type_id}, {capacity}, {string_capacity}, {nested}, {default:?}),\n"
        )
    }

    fn nested_description(&self, name: &TypeName) -> String {
        let nested = self.catalogue.definition(name);
        match nested.role {
            // It has no Rust type to carry the constant.
            Role::ServiceEvent => self.description(nested),
            _ => format!(
                "<{} as {}::RosMessage>::ROS_TYPE",
                self.path_of(name),
                self.runtime
            ),
        }
    }
}

/// ROS's generator is written in Python, and describes a default with `str`.
fn as_python_prints(value: &Value) -> String {
    let item = |item: &Value| match item {
        Value::String(text) if text.contains('\'') && !text.contains('"') => {
            format!("\"{}\"", text.replace('\\', "\\\\"))
        }
        Value::String(text) => format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'")),
        _ => as_python_prints(item),
    };
    match value {
        Value::Bool(true) => "True".to_owned(),
        Value::Bool(false) => "False".to_owned(),
        Value::Integer(value) => value.to_string(),
        Value::Float(value) => format!("{value:?}"),
        Value::String(text) => text.clone(),
        Value::List(items) if items.len() == 1 => format!("({},)", item(&items[0])),
        Value::List(items) => format!("({})", Vec::from_iter(items.iter().map(item)).join(", ")),
    }
}
