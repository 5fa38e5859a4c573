//! How much is logged, and by whom.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use nuclear_ros_core::CurrentTask;
use tracing::level_filters::LevelFilter;

use crate::Error;

/// How severe a line is, or the least severe line to keep. `Off` is the smallest.
///
/// It parses from its name in either case. ROS's `fatal` gives `Off`, since no line is that severe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LogLevel {
    /// Nothing.
    Off,
    /// Something failed.
    Error,
    /// Something may be wrong.
    Warn,
    /// What an operator wants to know.
    #[default]
    Info,
    /// What a developer wants to know.
    Debug,
    /// Every step.
    Trace,
}

impl LogLevel {
    pub(super) fn of(level: tracing::Level) -> Self {
        match level {
            tracing::Level::ERROR => Self::Error,
            tracing::Level::WARN => Self::Warn,
            tracing::Level::INFO => Self::Info,
            tracing::Level::DEBUG => Self::Debug,
            tracing::Level::TRACE => Self::Trace,
        }
    }

    pub(super) fn filter(self) -> LevelFilter {
        match self {
            Self::Off => LevelFilter::OFF,
            Self::Error => LevelFilter::ERROR,
            Self::Warn => LevelFilter::WARN,
            Self::Info => LevelFilter::INFO,
            Self::Debug => LevelFilter::DEBUG,
            Self::Trace => LevelFilter::TRACE,
        }
    }
}

impl FromStr for LogLevel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_ascii_lowercase().as_str() {
            "off" | "fatal" => Ok(Self::Off),
            "error" => Ok(Self::Error),
            "warn" => Ok(Self::Warn),
            "info" => Ok(Self::Info),
            "debug" => Ok(Self::Debug),
            "trace" => Ok(Self::Trace),
            _ => Err(Error::UnknownLevel(name.to_owned())),
        }
    }
}

impl fmt::Display for LogLevel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Off => "OFF",
            Self::Error => "ERROR",
            Self::Warn => "WARN",
            Self::Info => "INFO",
            Self::Debug => "DEBUG",
            Self::Trace => "TRACE",
        })
    }
}

/// Zenoh's crates narrate their routine work at `Info`.
const TALKATIVE: &str = "zenoh";

#[derive(Clone, Debug, Default)]
pub(super) struct Levels {
    pub(super) default: LogLevel,
    pub(super) reactors: BTreeMap<String, LogLevel>,
    /// By the start of a module's path.
    pub(super) modules: BTreeMap<String, LogLevel>,
}

impl Levels {
    /// The level for code in `module`, on this thread, now.
    pub(super) fn here(&self, module: &str) -> LogLevel {
        // Of two prefixes that both match, the longer sorts last.
        let mut rules = self.modules.iter().rev();
        if let Some((_, level)) = rules.find(|(prefix, _)| module.starts_with(*prefix)) {
            return *level;
        }
        let level = self.of_current_reactor().unwrap_or(self.default);
        match module.starts_with(TALKATIVE) {
            true => level.min(LogLevel::Warn),
            false => level,
        }
    }

    fn of_current_reactor(&self) -> Option<LogLevel> {
        if self.reactors.is_empty() {
            return None;
        }
        self.reactors.get(CurrentTask::get()?.reactor()).copied()
    }

    pub(super) fn most_verbose(&self) -> LogLevel {
        let rules = self.reactors.values().chain(self.modules.values());
        rules.copied().fold(self.default, LogLevel::max)
    }
}
