//! Applies ROS's logging arguments to the program's [`Logger`].

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;
use std::{env, fs, process};

use nuclear_ros_core::BoxError;
use nuclear_ros_observe::Logger;

use super::rosout::Rosout;
use crate::host::Host;
use crate::names::LogArgs;

/// Returns the publisher of `/rosout`, if there is to be one.
pub(super) fn start(host: &Arc<Host>) -> Result<Option<Rosout>, BoxError> {
    let args = &host.args.logging;
    let Some(logger) = Logger::current() else {
        if *args != LogArgs::default() {
            tracing::warn!("ROS's logging arguments are ignored: the program installs no `Logger`");
        }
        return Ok(None);
    };
    // ROS names a node's logger as it does the node, with dots.
    let node = host.name.to_string()[1..].replace('/', ".");
    set_levels(&logger, args, &node);
    if let Some(enabled) = args.console {
        logger.set_console(enabled);
    }
    if let (Some(name), None | Some(true)) = (&args.file_name, args.file) {
        logger.set_file(log_file(name)?)?;
    }
    if let Some(file) = &args.config_file {
        tracing::warn!(
            "ignoring `--log-config-file {file}`: there is no logging library to read it"
        );
    }
    match args.rosout {
        Some(false) => Ok(None),
        None | Some(true) => Rosout::start(host, &logger, node),
    }
}

/// A logger is below those whose names come before a dot in its own, and the nearest one decides.
fn set_levels(logger: &Logger, args: &LogArgs, node: &str) {
    let below = |name, ancestor| str::strip_prefix(name, ancestor)?.strip_prefix('.');
    let mut rules = Vec::from_iter(&args.levels);
    rules.sort_by_key(|(name, _)| name.len());
    for (name, level) in rules {
        let name = name.as_str();
        if name.is_empty() || name == node || below(node, name).is_some() {
            level.inspect(|level| logger.set_level(*level));
        } else if let Some(reactor) = below(name, node) {
            logger.set_reactor_level(reactor, *level);
        } else {
            logger.set_reactor_level(name, *level);
            logger.set_module_level(name, *level);
        }
    }
}

/// The path that rcl_logging_spdlog would choose, in a folder that exists.
fn log_file(name: &str) -> Result<PathBuf, BoxError> {
    let variable = |name| {
        let path = PathBuf::from(env::var_os(name).filter(|value| !value.is_empty())?);
        match path.strip_prefix("~") {
            Ok(rest) => Some(env::home_dir()?.join(rest)),
            Err(_) => Some(path),
        }
    };
    let folder = variable("ROS_LOG_DIR")
        .or_else(|| Some(variable("ROS_HOME")?.join("log")))
        .or_else(|| Some(env::home_dir()?.join(".ros/log")))
        .ok_or("there is no folder for the log: set ROS_LOG_DIR")?;
    fs::create_dir_all(&folder)
        .map_err(|cause| format!("cannot make the log folder {}: {cause}", folder.display()))?;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Ok(folder.join(format!("{name}_{}_{}.log", process::id(), now.as_millis())))
}
