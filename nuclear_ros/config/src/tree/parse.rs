//! Builds the tree from the parser's events, within the limits.

use super::{Content, Entries, MAX_DEPTH, MAX_SIZE, Node, text, too_deep};
use crate::error::excerpt;
use crate::{ConfigError, Origin};
use saphyr_parser::{Event, Parser, ScalarStyle, Span, StrInput, Tag};
use std::collections::HashMap;

/// What to do with a second document, or a key that its map has already.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Repeats {
    Refuse,
    Merge,
}

pub(crate) fn parse(bytes: &[u8], origin: &Origin) -> Result<Node, ConfigError> {
    parse_with(bytes, origin, Repeats::Refuse)
}

pub(crate) fn parse_with(
    bytes: &[u8],
    origin: &Origin,
    repeats: Repeats,
) -> Result<Node, ConfigError> {
    let text = text::decode(bytes, origin)?;
    let mut builder = Builder {
        events: Parser::new_from_str(text.trim_start_matches('\u{feff}')),
        origin,
        repeats,
        anchors: HashMap::new(),
        aliased: 0,
    };
    let mut root = Node::new(Content::Blank, origin);
    loop {
        match builder.next()? {
            (Event::StreamEnd, _) => return Ok(root),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, span) => match builder.node(event, span, 0)? {
                node if node.is_null() => {}
                node if root.is_null() => root = node,
                node if repeats == Repeats::Merge => root.merge(&node),
                node => {
                    let cause = "a second document starts here: remove the `---` above it";
                    return Err(ConfigError::new(&node.origin, cause));
                }
            },
        }
    }
}

struct Builder<'a> {
    events: Parser<'a, StrInput<'a>>,
    origin: &'a Origin,
    repeats: Repeats,
    anchors: HashMap<usize, Node>,
    /// How much text the aliases so far stand for.
    aliased: usize,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Span), ConfigError> {
        let end = || Ok((Event::StreamEnd, Span::default()));
        self.events.next().unwrap_or_else(end).map_err(|error| {
            let origin = self.origin.at(error.marker().line());
            match error.info() {
                // The parser looks ahead through brackets, and so meets its own limit before ours.
                "recursion limit exceeded" => too_deep(&origin),
                cause => ConfigError::new(&origin, format_args!("this is not YAML: {cause}")),
            }
        })
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node, ConfigError> {
        let origin = self.origin.at(span.start.line());
        if depth > MAX_DEPTH {
            return Err(too_deep(&origin));
        }
        let (content, anchor, tag) = match event {
            Event::Alias(anchor) => return self.alias(anchor, &origin, depth),
            Event::Scalar(text, ..) if text.contains(char::REPLACEMENT_CHARACTER) => {
                let cause = "this text is in an unknown encoding: save the file as UTF-8";
                return Err(ConfigError::new(&origin, cause));
            }
            Event::Scalar(text, style, anchor, tag) => {
                let is_text = tag.as_ref().is_some_and(|tag| tag.suffix == "str");
                let content = match style == ScalarStyle::Plain && !is_text {
                    true if text.is_empty() => Content::Blank,
                    true => Content::Plain(text.into_owned()),
                    false => Content::Quoted(text.into_owned()),
                };
                (content, anchor, tag)
            }
            Event::SequenceStart(anchor, tag) => (self.list(depth + 1)?, anchor, tag),
            Event::MappingStart(anchor, tag) => (self.map(depth + 1)?, anchor, tag),
            _ => return Err(ConfigError::new(&origin, "a value is missing")),
        };
        if let Some(tag) = tag.filter(|tag| !is_harmless(tag)) {
            let tag = excerpt(&tag.suffix);
            let cause = format_args!("the tag `!{tag}` is not supported: write the value itself");
            return Err(ConfigError::new(&origin, cause));
        }
        let node = Node { content, origin };
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, origin: &Origin, depth: usize) -> Result<Node, ConfigError> {
        let Some(node) = self.anchors.get(&anchor) else {
            return Err(ConfigError::new(
                origin,
                "this alias is inside what it stands for",
            ));
        };
        let (size, height) = measure(node);
        self.aliased += size;
        if self.aliased > MAX_SIZE {
            let limit = MAX_SIZE >> 20;
            let cause = format_args!("aliases stand for more than the limit of {limit} MiB");
            return Err(ConfigError::new(origin, cause));
        }
        match depth + height > MAX_DEPTH {
            true => Err(too_deep(origin)),
            false => Ok(node.clone()),
        }
    }

    fn list(&mut self, depth: usize) -> Result<Content, ConfigError> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(Content::List(items)),
                (event, span) => items.push(self.node(event, span, depth)?),
            }
        }
    }

    fn map(&mut self, depth: usize) -> Result<Content, ConfigError> {
        let mut entries = Entries::new();
        let mut inherited = Vec::new();
        loop {
            let key = match self.next()? {
                (Event::MappingEnd, _) => break,
                (event, span) => self.node(event, span, depth)?,
            };
            let (event, span) = self.next()?;
            let mut value = self.node(event, span, depth)?;
            value.origin = key.origin.clone();
            match key.content {
                Content::Plain(name) if name == "<<" => match value.content {
                    Content::List(maps) => inherited.extend(maps),
                    _ => inherited.push(value),
                },
                Content::Plain(name) | Content::Quoted(name) => {
                    if let Some(first) = entries.get_mut(&name) {
                        if self.repeats == Repeats::Merge {
                            first.merge(&value);
                            continue;
                        }
                        let (name, line) = (excerpt(&name), first.origin.line().unwrap_or(1));
                        let cause = format_args!("`{name}` is set on line {line} already");
                        return Err(ConfigError::new(&key.origin, cause));
                    }
                    entries.insert(name, value);
                }
                _ => {
                    let cause = format_args!("a key must be a name, found {key}");
                    return Err(ConfigError::new(&key.origin, cause));
                }
            }
        }
        for map in inherited {
            let Content::Map(others) = map.content else {
                let cause = format_args!("`<<` takes a map, found {map}");
                return Err(ConfigError::new(&map.origin, cause));
            };
            for (key, node) in *others {
                entries.entry(key).or_insert(node);
            }
        }
        Ok(Content::Map(Box::new(entries)))
    }
}

/// Tags such as `!!float`, and Python's `!!python/tuple`, say nothing that the struct does not.
fn is_harmless(tag: &Tag) -> bool {
    let known = [
        "str",
        "int",
        "float",
        "bool",
        "null",
        "seq",
        "map",
        "python/tuple",
    ];
    tag.is_yaml_core_schema() && known.contains(&tag.suffix.as_str())
}

/// About how many bytes the node would take to write out, and how many levels are below it.
fn measure(node: &Node) -> (usize, usize) {
    let add = |(size, height): (usize, usize), key: &str, child| {
        let (child_size, child_height) = measure(child);
        (size + key.len() + child_size, height.max(child_height + 1))
    };
    match &node.content {
        Content::Blank => (2, 0),
        Content::Plain(text) | Content::Quoted(text) => (text.len() + 2, 0),
        Content::List(items) => items.iter().fold((2, 0), |sum, item| add(sum, "", item)),
        Content::Map(entries) => entries
            .iter()
            .fold((2, 0), |sum, (key, node)| add(sum, key, node)),
    }
}
