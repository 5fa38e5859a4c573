//! What an interface file says, once parsed.

use std::fmt;
use std::path::PathBuf;

/// The two kinds of interface file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Msg,
    Srv,
}

impl Kind {
    pub(crate) const ALL: [Self; 2] = [Self::Msg, Self::Srv];

    /// The word used for the folder, the file extension and the middle of a type's name.
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Msg => "msg",
            Self::Srv => "srv",
        }
    }
}

/// A full type name, such as `geometry_msgs/msg/Twist`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TypeName {
    pub(crate) package: String,
    pub(crate) kind: Kind,
    pub(crate) name: String,
}

impl TypeName {
    pub(crate) fn message(package: &str, name: &str) -> Self {
        Self {
            package: package.to_owned(),
            kind: Kind::Msg,
            name: name.to_owned(),
        }
    }

    /// The name of a service's `Request`, `Response` or `Event`.
    pub(crate) fn part(&self, part: &str) -> Self {
        Self {
            name: format!("{}_{part}", self.name),
            ..self.clone()
        }
    }
}

impl fmt::Display for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.package, self.kind.as_str(), self.name)
    }
}

/// One type. A `.msg` file defines one, and a `.srv` file four.
#[derive(Debug)]
pub(crate) struct Definition {
    pub(crate) name: TypeName,
    pub(crate) role: Role,
    pub(crate) file: PathBuf,
    pub(crate) text: String,
    pub(crate) comment: Vec<String>,
    pub(crate) fields: Vec<Field>,
    pub(crate) constants: Vec<Constant>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// A message, a request or a response: something that is sent.
    Message,
    Service,
    /// What ROS publishes when it introspects a service. It counts towards the service's hash.
    ServiceEvent,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) element: Element,
    pub(crate) shape: Shape,
    pub(crate) default: Option<Value>,
    pub(crate) comment: Vec<String>,
    pub(crate) line: usize,
}

impl Field {
    /// A field that ROS adds by itself.
    pub(crate) fn implied(name: &str, element: Element, shape: Shape, line: usize) -> Self {
        Self {
            name: name.to_owned(),
            element,
            shape,
            default: None,
            comment: Vec::new(),
            line,
        }
    }

    pub(crate) fn nested(&self) -> Option<&TypeName> {
        match &self.element {
            Element::Nested(name) => Some(name),
            _ => None,
        }
    }
}

/// The declaration as a `.msg` file has it, less the default.
impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.element {
            Element::Primitive(primitive) => f.write_str(primitive.ros)?,
            Element::Nested(nested) => write!(f, "{}/{}", nested.package, nested.name)?,
            Element::String { wide, bound } => {
                f.write_str(if *wide { "wstring" } else { "string" })?;
                if let Some(bound) = bound {
                    write!(f, "<={bound}")?;
                }
            }
        }
        match self.shape {
            Shape::Single => {}
            Shape::Array(length) => write!(f, "[{length}]")?,
            Shape::Sequence { bound: Some(bound) } => write!(f, "[<={bound}]")?,
            Shape::Sequence { bound: None } => f.write_str("[]")?,
        }
        write!(f, " {}", self.name)
    }
}

#[derive(Debug)]
pub(crate) struct Constant {
    pub(crate) name: String,
    pub(crate) element: Element,
    pub(crate) value: Value,
    pub(crate) comment: Vec<String>,
}

/// A field's type, less any brackets.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Element {
    Primitive(&'static Primitive),
    String { wide: bool, bound: Option<u32> },
    Nested(TypeName),
}

/// What a field's brackets say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Single,
    Array(u32),
    Sequence { bound: Option<u32> },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Bool(bool),
    Integer(i128),
    Float(f64),
    String(String),
    List(Vec<Value>),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Primitive {
    pub(crate) ros: &'static str,
    pub(crate) rust: &'static str,
    /// Its number in `type_description_interfaces/msg/FieldType`.
    pub(crate) type_id: u8,
    pub(crate) bytes: u8,
    pub(crate) class: Class,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
}

impl Primitive {
    pub(crate) const UINT8: Self = Self::new("uint8", "u8", 3, 1, Class::Unsigned);

    const ALL: &[Self] = &[
        Self::new("bool", "bool", 15, 1, Class::Bool),
        Self::new("byte", "u8", 16, 1, Class::Unsigned),
        // ROS turns a `.msg` file's `char` into `uint8` before it hashes.
        Self::new("char", "u8", 3, 1, Class::Unsigned),
        Self::new("int8", "i8", 2, 1, Class::Signed),
        Self::UINT8,
        Self::new("int16", "i16", 4, 2, Class::Signed),
        Self::new("uint16", "u16", 5, 2, Class::Unsigned),
        Self::new("int32", "i32", 6, 4, Class::Signed),
        Self::new("uint32", "u32", 7, 4, Class::Unsigned),
        Self::new("int64", "i64", 8, 8, Class::Signed),
        Self::new("uint64", "u64", 9, 8, Class::Unsigned),
        Self::new("float32", "f32", 10, 4, Class::Float),
        Self::new("float64", "f64", 11, 8, Class::Float),
    ];

    const fn new(
        ros: &'static str,
        rust: &'static str,
        type_id: u8,
        bytes: u8,
        class: Class,
    ) -> Self {
        Self {
            ros,
            rust,
            type_id,
            bytes,
            class,
        }
    }

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|primitive| primitive.ros == name)
    }
}
