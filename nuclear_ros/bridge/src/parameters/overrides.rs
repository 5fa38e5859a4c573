//! The values of `-p` and `--params-file`, and which of them are for one node.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use nuclear_ros_config::__private::written::{self, Content, Node, error};
use nuclear_ros_config::{ConfigError, Origin};

use crate::names::{NodeName, check_token};

const PARAMETERS_KEY: &str = "ros__parameters";
const EVERY_NODE: &str = "/**";

/// The limits of a parameter's or a node's name in a file, which is repeated for each key below it.
const MAX_NAME_BYTES: usize = 1024;
const MAX_NAME_PARTS: usize = 32;

/// All that a command line says of parameters, in its order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Overrides(Vec<Section>);

/// Values are kept as text, so there is no NaN.
impl Eq for Overrides {}

#[derive(Clone, Debug, PartialEq)]
struct Section {
    /// A node's full name, in which `*` is any one part and `**` any number.
    nodes: String,
    values: Vec<(String, Node)>,
}

impl Overrides {
    /// Adds `[node:]name:=value`. An error is its cause alone.
    pub(crate) fn add_rule(&mut self, rule: &str) -> Result<(), String> {
        let (left, yaml) = rule
            .split_once(":=")
            .ok_or("it must have the form `name:=value`")?;
        let (nodes, name) = match left.split_once(':') {
            Some((node, name)) => check_token(node).map(|()| (format!("/{node}"), name))?,
            None => (EVERY_NODE.to_owned(), left),
        };
        let mut values = Vec::new();
        let added = written::parse(yaml, &format!("-p {left}")).and_then(|node| {
            if let Content::Map(_) = node.content {
                let cause =
                    "the value is a map: quote it if it is text, or give each key its own `-p`";
                return Err(error(&node.origin, cause));
            }
            flatten(join("", '.', name, &node.origin)?, node, &mut values)
        });
        added.map_err(|fault| fault.cause().to_owned())?;
        self.0.push(Section { nodes, values });
        Ok(())
    }

    pub(crate) fn add_file(&mut self, path: &Path) -> Result<(), ConfigError> {
        self.add_sections("", written::read(path)?)
    }

    /// Keys above `ros__parameters` are the parts of a node's name.
    fn add_sections(&mut self, nodes: &str, node: Node) -> Result<(), ConfigError> {
        let entries = match node.content {
            Content::Map(entries) => *entries,
            Content::Blank => return Ok(()),
            _ => {
                let cause = format_args!(
                    "a value must stand under a node's name, or `{EVERY_NODE}`, and then `{PARAMETERS_KEY}`"
                );
                return Err(error(&node.origin, cause));
            }
        };
        for (key, child) in entries {
            if key == PARAMETERS_KEY {
                self.add_section(nodes, child)?;
            } else {
                let nodes = join(nodes, '/', key.trim_matches('/'), &child.origin);
                // A lone `/` is the root namespace.
                let nodes = if key == "/" { Ok(String::new()) } else { nodes };
                self.add_sections(&nodes?, child)?;
            }
        }
        Ok(())
    }

    fn add_section(&mut self, nodes: &str, node: Node) -> Result<(), ConfigError> {
        if nodes.is_empty() {
            let cause = format_args!(
                "a node's name, or `{EVERY_NODE}`, must stand above `{PARAMETERS_KEY}`"
            );
            return Err(error(&node.origin, cause));
        }
        let mut names = nodes.split('/').filter(|part| !matches!(*part, "*" | "**"));
        if let Err(rule) = names.try_for_each(check_token) {
            let cause = format_args!("`{}` is not a node's name: {rule}", nodes.escape_debug());
            return Err(error(&node.origin, cause));
        }
        let mut values = Vec::new();
        match node.content {
            Content::Map(_) => flatten(String::new(), node, &mut values)?,
            Content::Blank => {}
            _ => {
                let cause = format_args!(
                    "`{PARAMETERS_KEY}` must hold lines of `name: value`, found {node}"
                );
                return Err(error(&node.origin, cause));
            }
        }
        let nodes = format!("/{nodes}");
        self.0.push(Section { nodes, values });
        Ok(())
    }

    /// The values for `node`. Later ones win, in rcl's order: it gathers all that is said under one
    /// key where that key first appears.
    pub(super) fn of(&self, node: &NodeName) -> BTreeMap<String, Node> {
        let node = node.to_string();
        let mut sections = Vec::from_iter(
            self.0
                .iter()
                .filter(|section| matches(&section.nodes, &node)),
        );
        let mut first_seen = HashMap::new();
        for (index, section) in sections.iter().enumerate() {
            first_seen.entry(&section.nodes).or_insert(index);
        }
        sections.sort_by_key(|section| first_seen[&section.nodes]);
        let mut values = BTreeMap::new();
        values.extend(sections.iter().flat_map(|section| section.values.clone()));
        values
    }

    /// Whether anything is said, and none of it is for `node`.
    pub(super) fn all_miss(&self, node: &NodeName) -> bool {
        let node = node.to_string();
        !self.0.is_empty() && !self.0.iter().any(|section| matches(&section.nodes, &node))
    }
}

/// Nested maps become dotted names.
fn flatten(name: String, node: Node, values: &mut Vec<(String, Node)>) -> Result<(), ConfigError> {
    match node.content {
        Content::Map(entries) => entries.into_iter().try_for_each(|(key, child)| {
            flatten(join(&name, '.', &key, &child.origin)?, child, values)
        }),
        Content::Blank => {
            let name = name.escape_debug();
            let cause = format_args!("`{name}` has no value: write `''` for empty text");
            Err(error(&node.origin, cause))
        }
        _ => {
            values.push((name, node));
            Ok(())
        }
    }
}

fn join(outer: &str, separator: char, key: &str, origin: &Origin) -> Result<String, ConfigError> {
    let name = match outer {
        "" => key.to_owned(),
        _ => format!("{outer}{separator}{key}"),
    };
    if key.is_empty() {
        Err(error(origin, "a name must not be empty"))
    } else if name.len() > MAX_NAME_BYTES || name.split(separator).count() > MAX_NAME_PARTS {
        let cause = format_args!(
            "a name may have at most {MAX_NAME_BYTES} bytes and {MAX_NAME_PARTS} parts"
        );
        Err(error(origin, cause))
    } else {
        Ok(name)
    }
}

fn matches(pattern: &str, node: &str) -> bool {
    let parts = Vec::from_iter(node.split('/'));
    // Whether the pattern so far can stand for the first so many parts.
    let mut reached = vec![false; parts.len() + 1];
    reached[0] = true;
    for wanted in pattern.split('/') {
        if wanted == "**" {
            (1..reached.len()).for_each(|count| reached[count] |= reached[count - 1]);
        } else {
            for (count, &part) in parts.iter().enumerate().rev() {
                reached[count + 1] = reached[count] && (wanted == "*" || wanted == part);
            }
            reached[0] = false;
        }
    }
    reached[parts.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_is_one_part_and_two_are_any_number() {
        for (pattern, expected) in [
            ("/**", [true, true, true]),
            ("/*", [true, false, false]),
            ("/n", [true, false, false]),
            ("/**/n", [true, true, true]),
            ("/*/n", [false, true, false]),
            ("/a/*", [false, true, false]),
            ("/a/**", [false, true, true]),
            ("/**/b/*", [false, false, true]),
            ("/a", [false, false, false]),
        ] {
            let found = ["/n", "/a/n", "/a/b/n"].map(|node| matches(pattern, node));
            assert_eq!(found, expected, "{pattern}");
        }
    }
}
