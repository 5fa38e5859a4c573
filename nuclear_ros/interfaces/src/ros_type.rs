//! What is known of a type at run time.

use std::collections::BTreeMap;

/// The name, hash and definition of a message or service type.
///
/// ```
/// # use nuclear_ros_interfaces::{RosMessage, msg::std_msgs::Header};
/// let header = Header::ROS_TYPE;
/// assert_eq!((header.package(), header.kind(), header.short_name()), ("std_msgs", "msg", "Header"));
/// assert!(header.hash().starts_with("RIHS01_f49fb3ae"));
/// assert_eq!(header.referenced_types()[0].name(), "builtin_interfaces/msg/Time");
/// ```
#[derive(Debug)]
pub struct RosType {
    name: &'static str,
    hash: &'static str,
    source: &'static str,
    fields: &'static [RosField],
}

/// One field of a [`RosType`], in the terms of `type_description_interfaces/msg/Field`.
#[derive(Debug)]
pub struct RosField {
    name: &'static str,
    type_id: u8,
    capacity: u32,
    string_capacity: u32,
    nested: Option<&'static RosType>,
    default_value: &'static str,
}

/// Describes a generated type.
pub const fn ros_type(
    name: &'static str,
    hash: &'static str,
    source: &'static str,
    fields: &'static [RosField],
) -> RosType {
    RosType {
        name,
        hash,
        source,
        fields,
    }
}

/// Describes a field of a generated type.
pub const fn ros_field(
    name: &'static str,
    type_id: u8,
    capacity: u32,
    string_capacity: u32,
    nested: Option<&'static RosType>,
    default_value: &'static str,
) -> RosField {
    RosField {
        name,
        type_id,
        capacity,
        string_capacity,
        nested,
        default_value,
    }
}

impl RosType {
    /// The full name, such as `geometry_msgs/msg/Twist` or `std_srvs/srv/SetBool_Request`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The first part of the name, such as `geometry_msgs`.
    pub fn package(&self) -> &'static str {
        self.name_part(0)
    }

    /// The middle of the name: `msg` or `srv`.
    pub fn kind(&self) -> &'static str {
        self.name_part(1)
    }

    /// The last part of the name, such as `Twist`.
    pub fn short_name(&self) -> &'static str {
        self.name_part(2)
    }

    fn name_part(&self, index: usize) -> &'static str {
        self.name.split('/').nth(index).unwrap_or_default()
    }

    /// The type hash: `RIHS01_` and 64 hexadecimal digits.
    pub const fn hash(&self) -> &'static str {
        self.hash
    }

    /// The text of the `.msg` or `.srv` file. A request or response has its half of the file.
    pub const fn source(&self) -> &'static str {
        self.source
    }

    /// The fields that the hash covers, so an empty message has ROS's one placeholder.
    pub const fn fields(&self) -> &'static [RosField] {
        self.fields
    }

    /// Every type reachable through the fields, once each, in order of name.
    pub fn referenced_types(&self) -> Vec<&'static RosType> {
        let mut found = BTreeMap::new();
        let mut unvisited = vec![self];
        while let Some(outer) = unvisited.pop() {
            for nested in outer.fields.iter().filter_map(RosField::nested) {
                if found.insert(nested.name, nested).is_none() {
                    unvisited.push(nested);
                }
            }
        }
        found.into_values().collect()
    }

    /// The [source](Self::source), followed by that of each referenced message: the `ros2msg`
    /// schema of an MCAP file.
    pub fn full_definition(&self) -> String {
        let rule = "=".repeat(80);
        let mut text = self.source.to_owned();
        for nested in self
            .referenced_types()
            .into_iter()
            .filter(|nested| nested.kind() == "msg")
        {
            text += &format!(
                "\n{rule}\nMSG: {}/{}\n{}",
                nested.package(),
                nested.short_name(),
                nested.source
            );
        }
        text
    }
}

impl RosField {
    /// The name as ROS spells it.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// One of the constants of [`FieldType`](crate::msg::type_description_interfaces::FieldType).
    pub const fn type_id(&self) -> u8 {
        self.type_id
    }

    /// An array's length or a sequence's bound, and otherwise 0.
    pub const fn capacity(&self) -> u32 {
        self.capacity
    }

    /// A bounded string's bound, and otherwise 0.
    pub const fn string_capacity(&self) -> u32 {
        self.string_capacity
    }

    /// The type of the field or of its elements, if that is a message.
    pub const fn nested(&self) -> Option<&'static RosType> {
        self.nested
    }

    /// The default that the definition gives, as ROS's type descriptions spell it: `1.0`, `True` or
    /// `(1, 2)`. It is empty if there is none.
    pub const fn default_value(&self) -> &'static str {
        self.default_value
    }
}
