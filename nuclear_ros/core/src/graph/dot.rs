//! Writes a diagram for Graphviz.

use super::diagram::{Diagram, Kind, Shape};
use std::fmt::{self, Formatter};

pub(super) fn write(diagram: &Diagram, f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, "digraph plant {{")?;
    writeln!(
        f,
        "    graph [rankdir=LR, label=\"{}\"]",
        escape(&diagram.caption)
    )?;
    for frame in &diagram.frames {
        writeln!(f, "    subgraph cluster_{} {{", frame.id)?;
        writeln!(f, "        label=\"{}\"", escape(&frame.title))?;
        for shape in &frame.shapes {
            writeln!(f, "        {}", statement(shape))?;
        }
        writeln!(f, "    }}")?;
    }
    for shape in &diagram.shapes {
        writeln!(f, "    {}", statement(shape))?;
    }
    for arrow in &diagram.arrows {
        let style = if arrow.is_co_message {
            " [style=dashed]"
        } else {
            ""
        };
        let label = if arrow.is_optional {
            " [label=optional]"
        } else {
            ""
        };
        writeln!(f, "    {} -> {}{style}{label}", arrow.from, arrow.to)?;
    }
    writeln!(f, "}}")
}

fn statement(shape: &Shape) -> String {
    let outline = match shape.kind {
        Kind::Reaction => "box",
        Kind::Message => "ellipse",
        Kind::Other => "note",
    };
    let lines: Vec<_> = shape.lines.iter().map(|line| escape(line)).collect();
    format!(
        "{} [shape={outline}, label=\"{}\"]",
        shape.id,
        lines.join("\\n")
    )
}

/// Inside quotes, Graphviz still expands escapes such as `\N` and entities such as `&lt;`.
fn escape(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"");
    text.replace('&', "&amp;").replace(char::is_control, " ")
}
