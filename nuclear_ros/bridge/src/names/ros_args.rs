//! The `--ros-args` sections of a command line.

use std::ffi::OsString;
use std::path::Path;

use super::node_name::check_enclave;
use super::remap::{Kind, Remap, Subject};
use super::{LogArgs, NodeName};
use crate::parameters::Overrides;
use crate::{ArgumentError, Error};

/// The ROS part of a command line: what `ros2 run` and `ros2 launch` pass after `--ros-args`.
///
/// ```
/// use nuclear_ros::bridge::RosArgs;
///
/// let line = ["darwin", "--loop", "--ros-args", "-r", "__ns:=/robot1", "--", "frames"];
/// let (ros_args, own_args) = RosArgs::split(line)?;
/// assert_eq!(own_args, ["darwin", "--loop", "frames"]);
/// # Ok::<(), nuclear_ros::bridge::ArgumentError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RosArgs {
    remaps: Vec<Remap>,
    enclave: Option<String>,
    overrides: Overrides,
    pub(crate) logging: LogArgs,
}

impl RosArgs {
    /// Splits a command line into its ROS arguments and the rest, for the program's own parser.
    ///
    /// # Errors
    /// If a ROS argument is unknown, lacks its value or is malformed, or there is a fault in a
    /// parameter file, which is read now.
    pub fn split(
        command_line: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<(Self, Vec<OsString>), ArgumentError> {
        let mut ros_args = Self::default();
        let mut own_args = Vec::new();
        let mut in_section = false;
        let mut words = command_line.into_iter().map(Into::<OsString>::into);
        while let Some(word) = words.next() {
            if word == "--ros-args" {
                in_section = true;
            } else if in_section && word == "--" {
                in_section = false;
            } else if in_section {
                let read = ros_args.read_flag(&word.to_string_lossy(), &mut words);
                read.map_err(ArgumentError)?;
            } else if let Ok(remap) = Remap::parse(&word.to_string_lossy()) {
                // Deprecated, but rcl still takes a bare `from:=to`.
                ros_args.remaps.push(remap);
            } else {
                own_args.push(word);
            }
        }
        Ok((ros_args, own_args))
    }

    fn read_flag(
        &mut self,
        flag: &str,
        rest: &mut impl Iterator<Item = OsString>,
    ) -> Result<(), Error> {
        let refuse = |argument: String, reason| Error::Argument { argument, reason };
        let mut word = || {
            rest.next()
                .ok_or_else(|| refuse(flag.to_owned(), "a value must follow it"))
        };
        let mut value = || word().map(|word| word.to_string_lossy().into_owned());
        match flag {
            "-r" | "--remap" => {
                let rule = value()?;
                let remap =
                    Remap::parse(&rule).map_err(|why| refuse(format!("{flag} {rule}"), why))?;
                self.remaps.push(remap);
            }
            "-e" | "--enclave" => {
                let enclave = value()?;
                check_enclave(&enclave).map_err(|why| refuse(format!("{flag} {enclave}"), why))?;
                self.enclave = Some(enclave);
            }
            "-p" | "--param" => {
                let rule = value()?;
                let refuse = |why| format!("cannot use the ROS argument `{flag} {rule}`: {why}");
                self.overrides
                    .add_rule(&rule)
                    .map_err(|why| Error::Parameter(refuse(why)))?;
            }
            "--params-file" => {
                let added = self.overrides.add_file(Path::new(&word()?));
                added.map_err(|fault| Error::Parameter(fault.to_string()))?;
            }
            "--log-level" => {
                let rule = value()?;
                let added = self.logging.add_level(&rule);
                added.map_err(|why| refuse(format!("{flag} {rule}"), why))?;
            }
            "--log-file-name" => self.logging.file_name = Some(value()?),
            "--log-config-file" => self.logging.config_file = Some(value()?),
            _ if self.logging.take_switch(flag) => {}
            _ if flag.contains(":=") => {
                let advice = "put `-r` before a remapping, or `-p` before a parameter";
                return Err(refuse(flag.to_owned(), advice));
            }
            _ => {
                let advice = "ROS has no such flag; put the program's own arguments before \
                              `--ros-args`, or after `--`";
                return Err(refuse(flag.to_owned(), advice));
            }
        }
        Ok(())
    }

    /// Puts the node in `namespace`, unless an earlier rule moves it.
    pub(crate) fn fall_back_to(&mut self, namespace: &str) {
        self.remaps.push(Remap::namespace(namespace));
    }

    /// The name of the node that the program calls `default`.
    pub(crate) fn node_name(&self, default: &str) -> Result<NodeName, Error> {
        // A rule for one node sees the old name when it renames, and the new one otherwise.
        let name = self
            .replacement(default, |subject| *subject == Subject::NodeName)
            .unwrap_or(default);
        let namespace = self.replacement(name, |subject| *subject == Subject::Namespace);
        NodeName::new(namespace.unwrap_or("/"), name)
    }

    /// The fully qualified name of the topic that `node` calls `topic`.
    pub(crate) fn topic_name(&self, node: &NodeName, topic: &str) -> Result<String, Error> {
        self.resolve(node, Kind::Topic, topic)
    }

    /// The fully qualified name of the service that `node` calls `service`.
    pub(crate) fn service_name(&self, node: &NodeName, service: &str) -> Result<String, Error> {
        let name = self.resolve(node, Kind::Service, service);
        name.map_err(|mut error| {
            if let Error::Name { kind, .. } = &mut error {
                *kind = "service name";
            }
            error
        })
    }

    fn resolve(&self, node: &NodeName, kind: Kind, name: &str) -> Result<String, Error> {
        let expanded = node.expand(name)?;
        let replacement = self.replacement(node.name(), |subject| {
            matches!(subject, Subject::Name(only, from)
                if only.is_none_or(|only| only == kind) && node.expand(from).as_ref() == Ok(&expanded))
        });
        replacement.map_or(Ok(expanded), |to| node.expand(to))
    }

    pub(crate) fn overrides(&self) -> &Overrides {
        &self.overrides
    }

    pub(crate) fn enclave(&self) -> Option<&str> {
        self.enclave.as_deref()
    }

    /// The first rule that matches wins, and its result is not remapped again.
    fn replacement(&self, node: &str, matches: impl Fn(&Subject) -> bool) -> Option<&str> {
        self.remaps
            .iter()
            .find(|remap| remap.is_for(node) && matches(&remap.subject))
            .map(|remap| remap.replacement.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(line: &str) -> Result<(RosArgs, Vec<OsString>), ArgumentError> {
        RosArgs::split(line.split_whitespace())
    }

    /// What the node `darwin` and its topic `balls` are called under these rules.
    fn names(rules: &str) -> String {
        let flags = rules.split_whitespace().flat_map(|rule| ["-r", rule]);
        let (args, _) = RosArgs::split(["--ros-args"].into_iter().chain(flags)).unwrap();
        let node = args.node_name("darwin").unwrap();
        format!("{node} {}", args.topic_name(&node, "balls").unwrap())
    }

    #[test]
    fn sections_may_be_empty_repeat_and_close() {
        let line = "darwin a --ros-args -- b --ros-args --ros-args -r x:=y -- -- c --ros-args";
        let (args, own) = split(line).unwrap();
        assert_eq!(own, ["darwin", "a", "b", "--", "c"]);
        assert_eq!(args.remaps.len(), 1);
    }

    #[test]
    fn everything_that_launch_passes_is_accepted() {
        let (args, own) = split(
            "darwin --ros-args --log-level debug --disable-rosout-logs -e /secure --ros-args \
             -r __node:=n -r __ns:=/ns -p k:=v -r a:=b",
        )
        .unwrap();
        assert_eq!(own, ["darwin"]);
        assert_eq!(args.enclave(), Some("/secure"));
        assert_eq!(
            (args.logging.levels.len(), args.logging.rosout),
            (1, Some(false))
        );
    }

    #[test]
    fn rules_rename_the_node_and_its_topics() {
        for (rules, expected) in [
            ("", "/darwin /balls"),
            ("__ns:=/a/b __node:=n", "/a/b/n /a/b/balls"),
            ("__ns:=/a balls:=~/seen", "/a/darwin /a/darwin/seen"),
            ("__ns:=/a /a/balls:=/seen", "/a/darwin /seen"),
            ("__ns:=/a /balls:=/seen", "/a/darwin /a/balls"),
            ("balls:=first balls:=second first:=third", "/darwin /first"),
            ("other:balls:=no darwin:balls:=yes", "/darwin /yes"),
            (
                "darwin:__name:=n darwin:__ns:=/no n:__ns:=/a",
                "/a/n /a/balls",
            ),
            (
                "rosservice://balls:=no rostopic://balls:=yes",
                "/darwin /yes",
            ),
        ] {
            assert_eq!(names(rules), expected, "{rules}");
        }
    }

    #[test]
    fn a_bare_rule_outside_a_section_is_a_remapping() {
        let (args, own) = split("darwin __ns:=/old --name=a:=b").unwrap();
        assert_eq!(own, ["darwin", "--name=a:=b"]);
        assert_eq!(args.node_name("n").unwrap().to_string(), "/old/n");
    }

    #[test]
    fn a_mistake_is_named_with_its_cause() {
        for (argument, cause) in [
            ("-r", "a value must follow"),
            ("--params-file", "a value must follow"),
            ("-p rate", "`name:=value`"),
            ("-p rate:=", "has no value"),
            ("-p :=1", "must not be empty"),
            ("-p rate:=[1", "not YAML"),
            ("-p rate:={a:}", "is a map"),
            ("-p a/b:rate:=1", "only letters"),
            ("-e secure", "must start with `/`"),
            ("-r balls", "`from:=to`"),
            ("-r __ns:=robot1", "must start with `/`"),
            ("-r __node:=a/b", "only letters"),
            ("-r __nod:=a", "`__node:=`"),
            ("-r */a:=b", "wildcards"),
            ("-r a:=", "must not be empty"),
            ("--log-level loud", "must be debug, info"),
            ("--log-level :=info", "a logger's name"),
            ("a:=b", "put `-r` before"),
            ("--loop", "before `--ros-args`"),
        ] {
            let error = split(&format!("darwin --ros-args {argument}")).unwrap_err();
            let message = error.to_string();
            assert!(message.contains(&format!("`{argument}`")), "{message}");
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    #[cfg(unix)]
    fn the_programs_own_arguments_need_not_be_unicode() {
        use std::os::unix::ffi::OsStringExt;

        let folder = OsString::from_vec(b"caf\xe9".to_vec());
        let (_, own) = RosArgs::split([folder.clone()]).unwrap();
        assert_eq!(own, [folder]);
    }
}
