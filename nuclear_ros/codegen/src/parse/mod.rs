//! The grammar of `.msg` and `.srv` files, as ROS 2's `rosidl_adapter` defines it.

mod message;
pub(crate) mod names;
mod types;
mod values;

use crate::Error;
use crate::definition::{Definition, Element, Field, Kind, Role, Shape, TypeName};
use crate::source::Source;

/// Every type that a file defines.
pub(crate) fn file(source: &Source) -> Result<Vec<Definition>, Error> {
    names::check_type(&source.name.name).map_err(|cause| Error::in_file(&source.file, cause))?;
    let lines: Vec<&str> = source.text.lines().collect();
    match source.name.kind {
        Kind::Msg => Ok(vec![message::parse(
            source.name.clone(),
            &source.file,
            &lines,
            1,
        )?]),
        Kind::Srv => service(source, &lines),
    }
}

fn service(source: &Source, lines: &[&str]) -> Result<Vec<Definition>, Error> {
    let Source { name, file, text } = source;
    let mut separators =
        (0..lines.len()).filter(|&index| message::split_comment(lines[index]).0.trim() == "---");
    let separator = separators.next().ok_or_else(|| {
        Error::in_file(
            file,
            "a service needs a line `---` between its request and its response",
        )
    })?;
    if let Some(second) = separators.next() {
        return Err(Error::at_line(
            file,
            second + 1,
            "a service has only one `---` line",
        ));
    }
    let line = separator + 1;
    let request = message::parse(name.part("Request"), file, &lines[..separator], 1)?;
    let response = message::parse(name.part("Response"), file, &lines[line..], line + 1)?;

    let field =
        |name, of: &TypeName, shape| Field::implied(name, Element::Nested(of.clone()), shape, line);
    let implied = |name, role, fields| Definition {
        name,
        role,
        file: file.clone(),
        text: String::new(),
        comment: Vec::new(),
        fields,
        constants: Vec::new(),
    };
    let optional = Shape::Sequence { bound: Some(1) };
    let event_fields = vec![
        field(
            "info",
            &TypeName::message("service_msgs", "ServiceEventInfo"),
            Shape::Single,
        ),
        field("request", &request.name, optional),
        field("response", &response.name, optional),
    ];
    let event = implied(name.part("Event"), Role::ServiceEvent, event_fields);
    let service_fields = vec![
        field("request_message", &request.name, Shape::Single),
        field("response_message", &response.name, Shape::Single),
        field("event_message", &event.name, Shape::Single),
    ];
    let service = Definition {
        text: text.clone(),
        comment: request.comment.clone(),
        ..implied(name.clone(), Role::Service, service_fields)
    };
    Ok(vec![request, response, event, service])
}
