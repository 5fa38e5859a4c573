//! Every known type, with the references between them checked.

use std::collections::BTreeMap;

use crate::definition::{Definition, Field, Kind, Role, TypeName};
use crate::error::quoted;
use crate::layout::{self, Layout};
use crate::source::Source;
use crate::{Error, parse};

/// Types whose fields all resolve, without recursion and within the limits.
pub(crate) struct Catalogue {
    definitions: BTreeMap<TypeName, Definition>,
    layouts: BTreeMap<TypeName, Layout>,
}

impl Catalogue {
    /// Parses all `sources`, and resolves the types of the `wanted` packages and all they use.
    pub(crate) fn new(sources: &[Source], wanted: impl Fn(&str) -> bool) -> Result<Self, Error> {
        let mut definitions = BTreeMap::new();
        for source in sources {
            for definition in parse::file(source)? {
                if let Some(other) = definitions.insert(definition.name.clone(), definition) {
                    let cause =
                        format!("{} is also defined by {}", other.name, other.file.display());
                    return Err(Error::in_file(&source.file, cause));
                }
            }
        }
        check_rust_names(&definitions)?;
        let mut resolver = Resolver {
            definitions: &definitions,
            layouts: BTreeMap::new(),
            trail: Vec::new(),
        };
        for definition in definitions
            .values()
            .filter(|definition| wanted(&definition.name.package))
        {
            resolver.resolve(definition)?;
        }
        let layouts = resolver.layouts;
        Ok(Self {
            definitions,
            layouts,
        })
    }

    pub(crate) fn types_in(&self, package: &str, kind: Kind) -> impl Iterator<Item = &Definition> {
        self.definitions
            .values()
            .filter(move |Definition { name, .. }| name.package == package && name.kind == kind)
    }

    pub(crate) fn definition(&self, name: &TypeName) -> &Definition {
        &self.definitions[name]
    }

    pub(crate) fn layout(&self, name: &TypeName) -> Layout {
        self.layouts[name]
    }

    pub(crate) fn is_boxed(&self, field: &Field) -> bool {
        Layout::is_boxed(field, field.nested().map(|name| self.layout(name)))
    }
}

/// The request of `Kick.srv` is `KickRequest` in Rust, and so would be `KickRequest.srv`.
fn check_rust_names(definitions: &BTreeMap<TypeName, Definition>) -> Result<(), Error> {
    for Definition {
        name: part, role, ..
    } in definitions.values()
    {
        let joined = TypeName {
            name: part.name.replace('_', ""),
            ..part.clone()
        };
        if *role == Role::Message
            && joined != *part
            && let Some(service) = definitions.get(&joined)
        {
            let cause = format!("{joined} and {part} would have the same name in Rust: rename one");
            return Err(Error::in_file(&service.file, cause));
        }
    }
    Ok(())
}

struct Resolver<'a> {
    definitions: &'a BTreeMap<TypeName, Definition>,
    layouts: BTreeMap<TypeName, Layout>,
    /// The types being resolved, outermost first.
    trail: Vec<&'a TypeName>,
}

impl<'a> Resolver<'a> {
    fn resolve(&mut self, definition: &'a Definition) -> Result<Layout, Error> {
        if let Some(&layout) = self.layouts.get(&definition.name) {
            return Ok(layout);
        }
        self.trail.push(&definition.name);
        let mut layout = Layout::default();
        for field in &definition.fields {
            let fault = |cause| Error::at_line(&definition.file, field.line, cause);
            let nested = field
                .nested()
                .map(|name| self.look_up(name))
                .transpose()
                .map_err(fault)?;
            let nested = nested.map(|nested| self.resolve(nested)).transpose()?;
            layout.add(Layout::of_field(field, nested)).map_err(fault)?;
        }
        self.trail.pop();
        self.layouts.insert(definition.name.clone(), layout);
        Ok(layout)
    }

    fn look_up(&self, name: &TypeName) -> Result<&'a Definition, String> {
        if let Some(start) = self.trail.iter().position(|&outer| outer == name) {
            let cycle: String = self.trail[start..]
                .iter()
                .map(|outer| format!("{outer} -> "))
                .collect();
            return Err(format!("a message cannot contain itself: {cycle}{name}"));
        }
        if self.trail.len() > layout::MAX_DEPTH {
            return Err(layout::too_deep());
        }
        self.definitions.get(name).ok_or_else(|| self.unknown(name))
    }

    fn unknown(&self, name: &TypeName) -> String {
        let known = || {
            self.definitions
                .keys()
                .filter(|known| known.kind == Kind::Msg)
        };
        let spelled = |name: &TypeName| quoted(&format!("{}/{}", name.package, name.name));
        let namesakes = known().filter(|known| known.name.eq_ignore_ascii_case(&name.name));
        let advice = if !self
            .definitions
            .keys()
            .any(|known| known.package == name.package)
        {
            format!(
                "{} is not a standard package, so name it with `Package::uses` in build.rs",
                quoted(&name.package)
            )
        } else if let Some(namesake) = namesakes.min_by_key(|known| known.package != name.package) {
            format!("did you mean {}?", spelled(namesake))
        } else {
            "the package has no such message".to_owned()
        };
        format!("unknown type {}: {advice}", spelled(name))
    }
}
