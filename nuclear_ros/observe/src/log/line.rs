//! One line of the log.

use std::fmt::{self, Write};
use std::time::SystemTime;

use nuclear_ros_core::CurrentTask;
use tracing::field::Field;

use super::LogLevel;

const MAX_MESSAGE_BYTES: usize = 16 << 10;

/// What one `tracing` macro logged. It displays as ROS prints its logs:
/// `[WARN] [1766649936.250000000] [BallDetector]: no field in sight`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LogLine {
    /// How severe it is.
    pub level: LogLevel,
    /// When it was written, by the system's clock.
    pub time: SystemTime,
    /// The reactor whose task wrote it, if any did.
    pub reactor: Option<String>,
    /// That task's reaction, as in `BallDetector::detect`.
    pub reaction: Option<String>,
    /// The module that wrote it, or the macro's `target`.
    pub module: &'static str,
    /// The source file, if known.
    pub file: Option<&'static str>,
    /// The line in that file.
    pub line: Option<u32>,
    /// The message, then any other fields as `name=value`. Past 16 KiB it is cut, and ends in `…`.
    pub message: String,
}

impl LogLine {
    pub(super) fn of(event: &tracing::Event<'_>) -> Self {
        let (metadata, task) = (event.metadata(), CurrentTask::get());
        Self {
            level: LogLevel::of(*metadata.level()),
            time: SystemTime::now(),
            reactor: task.as_ref().map(|task| task.reactor().to_owned()),
            reaction: task.as_ref().map(|task| task.reaction().to_owned()),
            module: metadata.target(),
            file: metadata.file(),
            line: metadata.line(),
            message: message_of(event),
        }
    }

    /// Who wrote it: the reactor, or outside a task the crate.
    pub fn author(&self) -> &str {
        let of_crate = self.module.split("::").next().unwrap_or_default();
        self.reactor.as_deref().unwrap_or(of_crate)
    }
}

fn message_of(event: &tracing::Event<'_>) -> String {
    let (mut message, mut fields) = (String::new(), String::new());
    event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
        _ = match field.name() {
            "message" => write!(message, "{value:?}"),
            name => write!(fields, " {name}={value:?}"),
        };
    });
    message += match message.is_empty() {
        true => fields.trim_start(),
        false => &fields,
    };
    if message.len() > MAX_MESSAGE_BYTES {
        let end = message.floor_char_boundary(MAX_MESSAGE_BYTES - '…'.len_utf8());
        message = format!("{}…", &message[..end]);
    }
    message
}

/// Text in a message can neither drive a terminal nor pass for a line of its own.
impl fmt::Display for LogLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = self.time.duration_since(SystemTime::UNIX_EPOCH);
        let time = time.unwrap_or_default();
        let (seconds, nanos) = (time.as_secs(), time.subsec_nanos());
        write!(formatter, "[{}] [{seconds}.{nanos:09}] [", self.level)?;
        [self.author(), "]: ", &self.message]
            .into_iter()
            .flat_map(str::chars)
            .try_for_each(|character| match character {
                '\n' => formatter.write_str("\n  "),
                '\t' => formatter.write_char('\t'),
                _ if character.is_control() => write!(formatter, "{}", character.escape_default()),
                _ => formatter.write_char(character),
            })
    }
}
