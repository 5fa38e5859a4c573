//! The ROS arguments that concern logging, as rcl's `arguments.c` defines them.

use nuclear_ros_observe::LogLevel;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct LogArgs {
    /// In the order given. An empty name is the default, and no level is ROS's `unset`.
    pub(crate) levels: Vec<(String, Option<LogLevel>)>,
    pub(crate) file_name: Option<String>,
    pub(crate) config_file: Option<String>,
    pub(crate) console: Option<bool>,
    pub(crate) rosout: Option<bool>,
    pub(crate) file: Option<bool>,
}

impl LogArgs {
    /// Takes the value of `--log-level`.
    pub(super) fn add_level(&mut self, rule: &str) -> Result<(), &'static str> {
        let (logger, level) = match rule.split_once(":=") {
            Some(("", _)) => return Err("a logger's name must come before `:=`"),
            Some(named) => named,
            None => ("", rule),
        };
        let level = (!level.eq_ignore_ascii_case("unset")).then(|| level.parse());
        let level = level
            .transpose()
            .map_err(|_| "the level must be debug, info, warn, error or fatal")?;
        self.levels.push((logger.to_owned(), level));
        Ok(())
    }

    /// Takes `flag` if it is one of the `--enable-…-logs` and `--disable-…-logs`.
    pub(super) fn take_switch(&mut self, flag: &str) -> bool {
        let enabled = flag.strip_prefix("--enable-");
        let switch = match enabled.or(flag.strip_prefix("--disable-")) {
            Some("stdout-logs") => &mut self.console,
            Some("rosout-logs") => &mut self.rosout,
            Some("external-lib-logs") => &mut self.file,
            _ => return false,
        };
        *switch = Some(enabled.is_some());
        true
    }
}
