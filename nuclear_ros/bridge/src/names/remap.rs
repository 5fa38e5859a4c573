//! One remapping rule: `[node:]from:=to`.

use super::node_name::check_token;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Remap {
    /// The only node that the rule is for, if it names one.
    node: Option<String>,
    pub(super) subject: Subject,
    pub(super) replacement: String,
}

/// What a rule replaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    NodeName,
    Namespace,
    /// A name of this kind, or of either if the rule has no scheme.
    Name(Option<Kind>, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Topic,
    Service,
}

impl Remap {
    pub(super) fn parse(rule: &str) -> Result<Self, &'static str> {
        let (left, replacement) = rule
            .split_once(":=")
            .ok_or("a remapping has the form `from:=to`")?;
        let (node, from) = match left.split_once(':') {
            Some(("rostopic" | "rosservice", rest)) if rest.starts_with("//") => (None, left),
            Some((node, from)) => (Some(node), from),
            None => (None, left),
        };
        node.map(check_rule_token).transpose()?;

        let subject = match from {
            "__node" | "__name" => {
                check_rule_token(replacement)?;
                Subject::NodeName
            }
            "__ns" => {
                check_namespace(replacement)?;
                Subject::Namespace
            }
            _ => {
                check_name(replacement)?;
                let (kind, name) = match from.split_once("://") {
                    Some(("rostopic", name)) => (Some(Kind::Topic), name),
                    Some(("rosservice", name)) => (Some(Kind::Service), name),
                    _ => (None, from),
                };
                check_name(name)?;
                Subject::Name(kind, name.to_owned())
            }
        };
        Ok(Self {
            node: node.map(str::to_owned),
            subject,
            replacement: replacement.to_owned(),
        })
    }

    /// The rule `__ns:=namespace`, unchecked. As in rclcpp, the first `/` may be left out.
    pub(super) fn namespace(namespace: &str) -> Self {
        Self {
            node: None,
            subject: Subject::Namespace,
            replacement: format!("/{}", namespace.strip_prefix('/').unwrap_or(namespace)),
        }
    }

    pub(super) fn is_for(&self, node: &str) -> bool {
        self.node.as_deref().is_none_or(|only| only == node)
    }
}

fn check_namespace(namespace: &str) -> Result<(), &'static str> {
    match namespace {
        "/" => Ok(()),
        _ if namespace.starts_with('/') => check_name(namespace),
        _ => Err("a namespace must start with `/`"),
    }
}

fn check_name(name: &str) -> Result<(), &'static str> {
    let relative = name.strip_prefix("~/").or(name.strip_prefix('/'));
    relative
        .unwrap_or(name)
        .split('/')
        .try_for_each(check_rule_token)
}

/// rcl's lexer for rules is stricter than its check of names.
fn check_rule_token(token: &str) -> Result<(), &'static str> {
    if token.contains(['*', '\\']) {
        Err("ROS 2 implements neither wildcards nor back-references in remappings")
    } else if token.contains("__") {
        Err("`__` may only start `__node:=`, `__name:=` or `__ns:=`")
    } else {
        check_token(token)
    }
}
