//! Writes Rust source.
//!
//! A message may be called `String`, `Result` or `Default`, so the code names everything that is
//! not its own by a full path.

mod description;
mod docs;
mod fields;
mod identifiers;
mod message;

use std::collections::BTreeMap;

use crate::catalogue::Catalogue;
use crate::definition::{Definition, Kind, Role, TypeName};

pub(crate) struct Generator<'a> {
    pub(crate) catalogue: &'a Catalogue,
    /// The path of `nuclear_ros_interfaces`.
    pub(crate) runtime: &'a str,
    /// The module of each package that is not a standard one.
    pub(crate) modules: &'a BTreeMap<&'a str, &'a str>,
}

/// Wraps a package's `items` in a module.
pub(crate) fn module(name: &str, package: &str, kind: Kind, items: &str) -> String {
    let contents = match kind {
        Kind::Msg => "messages",
        Kind::Srv => "services",
    };
    format!(
        "/// The {contents} of the ROS 2 package `{package}`.
#[allow(dead_code, unreachable_pub, unused_qualifications, non_camel_case_types)]
#[allow(clippy::all, clippy::pedantic, clippy::nursery)]
pub mod {name} {{
{items}}}
"
    )
}

impl Generator<'_> {
    /// The code of all a package's messages, or of all its services.
    pub(crate) fn items(&self, package: &str, kind: Kind) -> String {
        let item = |definition: &Definition| match definition.role {
            Role::Message => self.message(definition),
            Role::Service => self.service(definition),
            Role::ServiceEvent => String::new(),
        };
        self.catalogue.types_in(package, kind).map(item).collect()
    }

    fn service(&self, definition: &Definition) -> String {
        let runtime = self.runtime;
        let name = identifiers::of_type(&definition.name);
        let request = identifiers::of_type(&definition.name.part("Request"));
        let response = identifiers::of_type(&definition.name.part("Response"));
        let docs = docs::attribute(
            &definition.comment,
            &format!("The service `{}`.", definition.name),
        );
        let description = self.description(definition);
        format!(
            "{docs}
#[derive(Clone, Copy, Debug)]
pub struct {name} {{}}
impl {runtime}::__private::GeneratedService for {name} {{}}
impl {runtime}::RosService for {name} {{
    type Request = {request};
    type Response = {response};
    const ROS_TYPE: &'static {runtime}::RosType = {description};
}}
"
        )
    }

    fn path_of(&self, name: &TypeName) -> String {
        let (kind, identifier) = (name.kind.as_str(), identifiers::of_type(name));
        match self.modules.get(name.package.as_str()) {
            Some(module) => format!("{module}::{kind}::{identifier}"),
            None => format!("{}::{kind}::{}::{identifier}", self.runtime, name.package),
        }
    }
}
