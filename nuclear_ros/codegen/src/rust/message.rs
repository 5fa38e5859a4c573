//! A message's struct and its trait implementations.

use super::{Generator, docs, fields, identifiers};
use crate::definition::{Constant, Definition, Field, Shape, TypeName};

impl Generator<'_> {
    pub(super) fn message(&self, definition: &Definition) -> String {
        let runtime = self.runtime;
        let name = identifiers::of_type(&definition.name);
        let description = self.description(definition);
        [
            self.structure(&name, definition),
            constants(&name, &definition.constants),
            self.default(&name, &definition.fields),
            from_itself(&name),
            self.cdr(&name, &definition.fields),
            self.plant_message(&name, definition),
            format!(
                "impl {runtime}::RosMessage for {name} {{
    const ROS_TYPE: &'static {runtime}::RosType = {description};
}}
"
            ),
        ]
        .concat()
    }

    fn structure(&self, name: &str, definition: &Definition) -> String {
        let private = format!("{}::__private", self.runtime);
        let docs = docs::attribute(
            &definition.comment,
            &format!("The message `{}`.", definition.name),
        );
        let copy = if self.catalogue.layout(&definition.name).owns_heap {
            ""
        } else {
            "Copy, "
        };
        let derive = format!("#[derive(Clone, {copy}Debug, PartialEq)]");
        if definition.fields.is_empty() {
            return format!(
                "{docs}\n{derive}\npub struct {name} {{}}\n{private}::empty_message!({name});\n"
            );
        }
        let fields: String = definition
            .fields
            .iter()
            .map(|field| self.field(field))
            .collect();
        format!(
            "{docs}
{derive}
#[derive({private}::serde::Serialize, {private}::serde::Deserialize)]
#[serde(crate = \"{private}::serde\")]
pub struct {name} {{
{fields}}}
"
        )
    }

    fn field(&self, field: &Field) -> String {
        let identifier = identifiers::of_field(&field.name);
        let mut attributes = docs::attribute(&field.comment, &format!("`{field}`"));
        if identifier.ends_with('_') {
            attributes += &format!(" #[serde(rename = {:?})]", field.name);
        }
        if self.is_long_array(field) {
            attributes += &format!(
                " #[serde(with = \"{}::__private::long_array\")]",
                self.runtime
            );
        }
        format!(
            "    {attributes}\n    pub {identifier}: {},\n",
            self.field_type(field)
        )
    }

    fn default(&self, name: &str, fields: &[Field]) -> String {
        let value = |field: &Field| {
            format!(
                "{}: {}, ",
                identifiers::of_field(&field.name),
                self.default_value(field)
            )
        };
        let values: String = fields.iter().map(value).collect();
        format!(
            "impl ::core::default::Default for {name} {{
    #[inline]
    fn default() -> Self {{ Self {{ {values}}} }}
}}
"
        )
    }

    /// The core's `Message`, so that a reaction can emit the type.
    fn plant_message(&self, name: &str, definition: &Definition) -> String {
        let private = format!("{}::__private", self.runtime);
        let ros_name = &definition.name;
        let stamp = if definition.fields.iter().any(is_header) {
            format!(
                "    const STAMPED: bool = true;
    fn stamp(&self) -> ::core::option::Option<{private}::Time> {{ Some(self.header.stamp.into()) }}
"
            )
        } else {
            String::new()
        };
        format!(
            "impl {private}::Message for {name} {{
    const CODEC: ::core::option::Option<{private}::Codec<Self>> = Some({private}::codec());
    fn name() -> &'static str {{ \"{ros_name}\" }}
    #[inline]
    fn as_debug(&self) -> ::core::option::Option<&dyn ::core::fmt::Debug> {{ Some(self) }}
{stamp}}}
"
        )
    }

    /// `#[inline]` leaves compiling these functions to the crates that use them.
    fn cdr(&self, name: &str, fields: &[Field]) -> String {
        if fields.is_empty() {
            return String::new();
        }
        let private = format!("{}::__private", self.runtime);
        let (mut sizes, mut writes, mut reads) = (String::new(), String::new(), String::new());
        for field in fields {
            let (ros_name, identifier) = (&field.name, identifiers::of_field(&field.name));
            let (method, bounds) = match self.bounds(field) {
                Some(bounds) => ("bounded_field", format!(", {bounds}")),
                None => ("field", String::new()),
            };
            sizes += &format!(
                "<{} as {private}::Cdr>::MIN_BYTES, ",
                self.field_type(field)
            );
            writes +=
                &format!("        encoder.{method}({ros_name:?}, &self.{identifier}{bounds})?;\n");
            reads +=
                &format!("            {identifier}: decoder.{method}({ros_name:?}{bounds})?,\n");
        }
        format!(
            "impl {private}::Cdr for {name} {{
    const MIN_BYTES: usize = {private}::sum(&[{sizes}]);
    #[inline]
    fn write_cdr(&self, encoder: &mut {private}::Encoder<'_>) -> {private}::Result<()> {{
{writes}        Ok(())
    }}
    #[inline]
    fn read_cdr(decoder: &mut {private}::Decoder<'_>) -> {private}::Result<Self> {{
        Ok(Self {{
{reads}        }})
    }}
}}
"
        )
    }
}

/// Lets a bridge export the type as it is, with `export::<T, T>`.
fn from_itself(name: &str) -> String {
    format!(
        "impl ::core::convert::From<&{name}> for {name} {{
    #[inline]
    fn from(message: &Self) -> Self {{ ::core::clone::Clone::clone(message) }}
}}
"
    )
}

fn is_header(field: &Field) -> bool {
    field.name == "header"
        && field.shape == Shape::Single
        && field.nested() == Some(&TypeName::message("std_msgs", "Header"))
}

fn constants(name: &str, constants: &[Constant]) -> String {
    if constants.is_empty() {
        return String::new();
    }
    let constant = |Constant {
                        name,
                        element,
                        value,
                        comment,
                    }: &Constant| {
        let docs = docs::attribute(comment, &format!("The constant `{name}`."));
        let (rust, value) = (
            fields::constant_type(element),
            fields::literal(value, element, ""),
        );
        format!("    {docs}\n    pub const {name}: {rust} = {value};\n")
    };
    format!(
        "impl {name} {{\n{}}}\n",
        constants.iter().map(constant).collect::<String>()
    )
}
