//! The `RosType` constant, which describes a type at run time.

use super::Generator;
use crate::definition::{Definition, Field, Role, TypeName};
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
        let (runtime, name) = (self.runtime, &field.name);
        format!(
            "        {runtime}::__private::ros_field({name:?}, {type_id}, {capacity}, {string_capacity}, {nested}),\n"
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
