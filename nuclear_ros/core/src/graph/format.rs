//! The forms that a graph can be written in.

use super::diagram::Diagram;
use super::{Graph, dot, json, mermaid};
use std::fmt;
use std::str::FromStr;

/// A form for [`Graph::render`]. It parses from its name, so it can be a command-line option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A Mermaid flowchart, for a Markdown page.
    #[default]
    Mermaid,
    /// Graphviz's language.
    Dot,
    /// JSON, for programs. It alone has the pools, and each reactor's figures.
    Json,
}

impl Graph {
    /// The graph and its [figures](Self::figures) as text. Names stay text, whatever they hold, and
    /// the same plant always gives the same result.
    pub fn render(&self, format: Format) -> String {
        let text = fmt::from_fn(|f| match format {
            Format::Mermaid => mermaid::write(&Diagram::of(self), f),
            Format::Dot => dot::write(&Diagram::of(self), f),
            Format::Json => json::write(self, f),
        });
        text.to_string()
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Mermaid => "mermaid",
            Self::Dot => "dot",
            Self::Json => "json",
        })
    }
}

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        let mut formats = [Self::Mermaid, Self::Dot, Self::Json].into_iter();
        let format = formats.find(|format| format.to_string().eq_ignore_ascii_case(name));
        format.ok_or_else(|| UnknownFormat(name.to_owned()))
    }
}

/// A name that is no [`Format`]'s.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no graph format {0:?}: choose mermaid, dot or json")]
pub struct UnknownFormat(String);
