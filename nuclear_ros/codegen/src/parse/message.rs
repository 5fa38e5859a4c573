//! The lines of a message: fields, constants and the comments that belong to them.

use std::collections::HashMap;
use std::mem;
use std::path::Path;

use super::{names, types, values};
use crate::Error;
use crate::definition::{Constant, Definition, Element, Field, Role, Shape, TypeName};
use crate::error::quoted;

/// The most fields and constants in one message. rustc's time grows faster than their number.
const MAX_MEMBERS: usize = 2000;

enum Member {
    Field(Field),
    Constant(Constant),
}

impl Member {
    fn name(&self) -> &str {
        match self {
            Self::Field(Field { name, .. }) | Self::Constant(Constant { name, .. }) => name,
        }
    }

    fn comment(&mut self) -> &mut Vec<String> {
        match self {
            Self::Field(Field { comment, .. }) | Self::Constant(Constant { comment, .. }) => {
                comment
            }
        }
    }
}

/// Parses `lines`, which start at `first_line` of `file`.
///
/// Comments at the very top describe the message. An indented comment continues the member above
/// it, and any other belongs to the member on its line or the next.
pub(super) fn parse(
    name: TypeName,
    file: &Path,
    lines: &[&str],
    first_line: usize,
) -> Result<Definition, Error> {
    let heading = lines
        .iter()
        .take_while(|line| line.starts_with('#'))
        .count();
    let mut members: Vec<Member> = Vec::new();
    let mut line_of = HashMap::new();
    let mut pending = Vec::new();

    for (line, text) in (first_line..).zip(lines).skip(heading) {
        let (statement, comment) = split_comment(text);
        if statement.trim().is_empty() {
            match members.last_mut() {
                Some(above) if !statement.is_empty() => above.comment().extend(comment),
                _ => pending.extend(comment),
            }
            continue;
        }
        let fault = |cause| Error::at_line(file, line, cause);
        let mut member = member(statement, &name.package, line).map_err(fault)?;
        if let Some(first) = line_of.insert(member.name().to_owned(), line) {
            return Err(fault(format!(
                "{} is already defined on line {first}",
                quoted(member.name())
            )));
        }
        if members.len() == MAX_MEMBERS {
            return Err(fault(format!(
                "a message can have at most {MAX_MEMBERS} fields and constants"
            )));
        }
        pending.extend(comment);
        *member.comment() = mem::take(&mut pending);
        members.push(member);
    }

    let mut definition = Definition {
        name,
        role: Role::Message,
        file: file.to_owned(),
        text: lines.iter().flat_map(|line| [line, "\n"]).collect(),
        comment: lines[..heading]
            .iter()
            .filter_map(|line| split_comment(line).1)
            .collect(),
        fields: Vec::new(),
        constants: Vec::new(),
    };
    for member in members {
        match member {
            Member::Field(field) => definition.fields.push(field),
            Member::Constant(constant) => definition.constants.push(constant),
        }
    }
    Ok(definition)
}

/// As in ROS, a `#` starts a comment even between quotes.
pub(super) fn split_comment(line: &str) -> (&str, Option<String>) {
    match line.split_once('#') {
        Some((statement, comment)) => (
            statement,
            Some(comment.trim_start_matches('#').trim().to_owned()),
        ),
        None => (line, None),
    }
}

/// Parses `type name`, `type name default` or `type NAME=value`.
fn member(statement: &str, package: &str, line: usize) -> Result<Member, String> {
    if statement.contains([char::REPLACEMENT_CHARACTER, '\0']) {
        return Err("this line is not UTF-8 text: save the file as UTF-8".to_owned());
    }
    let statement = statement.trim().replace('\t', " ");
    if statement == "---" {
        return Err("`---` belongs in a service, which is a file srv/Name.srv".to_owned());
    }
    let (type_text, rest) = statement.split_once(char::is_whitespace).ok_or_else(|| {
        format!(
            "expected a type and then a name, found only {}",
            quoted(&statement)
        )
    })?;
    let (element, shape) = types::parse(type_text, package)?;
    let rest = rest.trim_start();
    let (name, rest) = rest.split_at(
        rest.find(|c: char| c == '=' || c.is_whitespace())
            .unwrap_or(rest.len()),
    );
    let (name, rest) = (name.to_owned(), rest.trim_start());

    if let Some(value) = rest.strip_prefix('=') {
        names::check_constant(&name)?;
        let is_plain = matches!(
            element,
            Element::Primitive(_) | Element::String { bound: None, .. }
        );
        if !is_plain || shape != Shape::Single {
            return Err(format!(
                "a constant must be a number, a bool or an unbounded string, not {}",
                quoted(type_text)
            ));
        }
        let value = values::parse(value.trim_start(), &element, shape)?;
        return Ok(Member::Constant(Constant {
            name,
            element,
            value,
            comment: Vec::new(),
        }));
    }
    names::check_field(&name)?;
    let default = (!rest.is_empty())
        .then(|| values::parse(rest, &element, shape))
        .transpose()
        .map_err(|cause| format!("in the default of {}: {cause}", quoted(&name)))?;
    Ok(Member::Field(Field {
        name,
        element,
        shape,
        default,
        comment: Vec::new(),
        line,
    }))
}
