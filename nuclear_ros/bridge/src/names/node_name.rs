//! A node's name, and the expansion of topic names relative to it.

use std::fmt;

use crate::Error;

// The limits of rmw's `validate_*.h`.
const MAX_NODE_NAME: usize = 255;
const MAX_TOPIC_NAME: usize = 247;
const MAX_NAMESPACE: usize = MAX_TOPIC_NAME - 2;

/// A valid node name in a valid, absolute namespace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NodeName {
    namespace: String,
    name: String,
}

impl NodeName {
    pub(super) fn new(namespace: &str, name: &str) -> Result<Self, Error> {
        check_token(name)
            .and(check_length(name, MAX_NODE_NAME))
            .map_err(invalid(name, "node name"))?;
        if namespace != "/" {
            check_absolute(namespace, MAX_NAMESPACE).map_err(invalid(namespace, "namespace"))?;
        }
        Ok(Self {
            namespace: namespace.to_owned(),
            name: name.to_owned(),
        })
    }

    pub(crate) fn namespace(&self) -> &str {
        &self.namespace
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Makes a relative or private (`~/`) name absolute, and fills in `{node}` and `{ns}`.
    pub(super) fn expand(&self, topic: &str) -> Result<String, Error> {
        let substituted = topic
            .replace("{node}", &self.name)
            .replace("{ns}", &self.namespace)
            .replace("{namespace}", &self.namespace);
        let expanded = match substituted.strip_prefix('~') {
            Some(private) if topic == "~" || topic.starts_with("~/") => format!("{self}{private}"),
            _ if substituted.starts_with('/') => substituted,
            _ => self.within_namespace(&substituted),
        };
        check_absolute(&expanded, MAX_TOPIC_NAME).map_err(invalid(topic, "topic name"))?;
        Ok(expanded)
    }

    fn within_namespace(&self, relative: &str) -> String {
        format!("{}/{relative}", self.namespace.trim_end_matches('/'))
    }
}

impl fmt::Display for NodeName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.within_namespace(&self.name))
    }
}

/// Checks a node name, or one part of a name between slashes.
pub(crate) fn check_token(token: &str) -> Result<(), &'static str> {
    if token.is_empty() {
        Err("a name must not be empty, end in `/` or contain `//`")
    } else if token.starts_with(|c: char| c.is_ascii_digit()) {
        Err("no part of a name may start with a digit")
    } else if !token.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        Err("each part of a name may hold only letters, digits and `_`")
    } else {
        Ok(())
    }
}

pub(super) fn check_enclave(enclave: &str) -> Result<(), &'static str> {
    match enclave {
        "/" => Ok(()),
        _ => check_absolute(enclave, MAX_NODE_NAME),
    }
}

fn check_absolute(name: &str, limit: usize) -> Result<(), &'static str> {
    let relative = name.strip_prefix('/').ok_or("it must start with `/`")?;
    relative.split('/').try_for_each(check_token)?;
    check_length(name, limit)
}

fn check_length(name: &str, limit: usize) -> Result<(), &'static str> {
    if name.len() > limit {
        return Err("ROS allows 255 characters for a node, and 247 for a topic with its namespace");
    }
    Ok(())
}

fn invalid(name: &str, kind: &'static str) -> impl FnOnce(&'static str) -> Error {
    move |reason| Error::Name {
        name: name.to_owned(),
        kind,
        reason,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_expand_against_the_node() {
        for (namespace, topic, expanded) in [
            ("/", "balls", "/balls"),
            ("/team/one", "camera/raw", "/team/one/camera/raw"),
            ("/team", "/tf", "/tf"),
            ("/", "~", "/darwin"),
            ("/team", "~/state", "/team/darwin/state"),
            ("/team", "{node}/state", "/team/darwin/state"),
            ("/team", "{ns}/state", "/team/state"),
            ("/team", "/all{namespace}", "/all/team"),
        ] {
            let node = NodeName::new(namespace, "darwin").unwrap();
            assert_eq!(node.expand(topic).unwrap(), expanded);
        }
    }

    #[test]
    fn a_bad_topic_name_is_refused_by_name() {
        let node = NodeName::new("/", "darwin").unwrap();
        let long = "a".repeat(MAX_TOPIC_NAME);
        for topic in [
            "", "/", "a/", "a//b", "1a", "a/1", "a-b", "a b", "a/~", "~a", "{what}", "é", &long,
        ] {
            let message = node.expand(topic).unwrap_err().to_string();
            assert!(
                message.starts_with(&format!("`{topic}` is not a valid topic name")),
                "{message}"
            );
        }
        assert!(node.expand(&long[1..]).is_ok());
    }
}
