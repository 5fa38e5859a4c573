//! Writes a diagram as a Mermaid flowchart.

use super::diagram::{Diagram, Kind, Shape};
use std::fmt::{self, Formatter};

pub(super) fn write(diagram: &Diagram, f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, "flowchart LR")?;
    for frame in &diagram.frames {
        writeln!(f, "    subgraph {}[\"{}\"]", frame.id, escape(&frame.title))?;
        for shape in &frame.shapes {
            writeln!(f, "        {}", statement(shape))?;
        }
        writeln!(f, "    end")?;
    }
    for shape in &diagram.shapes {
        writeln!(f, "    {}", statement(shape))?;
    }
    for arrow in &diagram.arrows {
        let line = if arrow.is_co_message { "-.->" } else { "-->" };
        let label = if arrow.is_optional { "|optional|" } else { "" };
        writeln!(f, "    {} {line}{label} {}", arrow.from, arrow.to)?;
    }
    writeln!(f, "    figures[\"{}\"]", escape(&diagram.caption))?;
    writeln!(f, "    style figures fill:none,stroke:none")
}

fn statement(shape: &Shape) -> String {
    let (open, close) = match shape.kind {
        Kind::Reaction => ("[", "]"),
        Kind::Message => ("([", "])"),
        Kind::Other => ("[/", "/]"),
    };
    let lines: Vec<_> = shape.lines.iter().map(|line| escape(line)).collect();
    format!("{}{open}\"{}\"{close}", shape.id, lines.join("<br>"))
}

/// Even in quotes, Mermaid reads HTML, Markdown, formulas, icons, directives and `direction LR`. So
/// all but what is known to be harmless is written as a character code.
fn escape(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let mut escaped = String::new();
    for (index, character) in text.char_indices() {
        let (before, after) = (&text[..index], &text[index + character.len_utf8()..]);
        let follows_word = before.ends_with(char::is_alphanumeric);
        let is_in_word = follows_word && after.starts_with(char::is_alphanumeric);
        let is_harmless = match character {
            '/' | ',' => true,
            '_' | '-' => is_in_word,
            '.' => is_in_word && !before.ends_with("www"),
            ' ' => !before.is_empty() && !before.ends_with("direction"),
            other => other.is_alphanumeric(),
        };
        match is_harmless {
            true => escaped.push(character),
            false => escaped += &format!("#{};", u32::from(character)),
        }
    }
    // An empty label does not parse.
    if escaped.is_empty() {
        "#32;".to_owned()
    } else {
        escaped
    }
}
