//! Writes Chrome's Trace Event Format: a JSON array, whose closing bracket readers do not need.

use std::collections::HashMap;
use std::fmt;
use std::io::{self, Write};
use std::thread::{Thread, ThreadId};
use std::time::{Duration, Instant};

use nuclear_ros_core::extend::Outcome;
use nuclear_ros_core::statistics::TaskRecord;

use super::arrows::{Arrows, Effect};
use super::{Logged, TraceSummary};

/// How every trace starts, whatever its format.
pub(super) const OPENING: &str =
    r#"[{"ph":"M","pid":1,"name":"process_name","args":{"name":"power plant""#;

/// Raised when an event is renamed or changes its meaning, since users keep queries on them.
const FORMAT: u32 = 1;

pub(super) struct Timeline<W> {
    output: W,
    origin: Instant,
    threads: HashMap<ThreadId, u32>,
    arrows: Arrows,
    arrows_drawn: u64,
    summary: TraceSummary,
}

impl<W: Write> Timeline<W> {
    pub(super) fn begin(mut output: W, origin: Instant) -> io::Result<Self> {
        write!(output, r#"{OPENING},"nuclear_ros_format":{FORMAT}}}}}"#)?;
        Ok(Self {
            output,
            origin,
            threads: HashMap::new(),
            arrows: Arrows::default(),
            arrows_drawn: 0,
            summary: TraceSummary { tasks: 0, lost: 0 },
        })
    }

    pub(super) fn task(&mut self, task: &TaskRecord) -> io::Result<()> {
        self.summary.tasks += 1;
        let (thread, started) = (self.thread(&task.thread)?, task.created + task.waiting);
        if let Outcome::Dropped(reason) = &task.outcome {
            let name = format!("{} dropped", task.reaction);
            return self.mark("drop", &name, thread, started, &reason.to_string());
        }

        let (id, name) = (task.id, Text(&task.reaction));
        let cause = task.cause.map_or("null".to_owned(), |id| id.to_string());
        let (running, waiting, cpu) =
            (Micros(task.running), Micros(task.waiting), Micros(task.cpu));
        let slice = format_args!(
            r#""cat":"task","name":{name},"dur":{running},"args":{{"task":{id},"cause":{cause},"waiting_us":{waiting},"cpu_us":{cpu}}}"#
        );
        self.event('X', thread, started, slice)?;

        let wait = format!(
            r#""cat":"waiting","name":{},"id2":{{"local":"{id}"}}"#,
            Text(&format!("{} waiting", task.reaction))
        );
        self.event('b', thread, task.created, &wait)?;
        self.event('e', thread, started, &wait)?;

        if let Outcome::Failed(failure) = &task.outcome {
            let (name, end) = (format!("{} failed", task.reaction), started + task.running);
            self.mark("failure", &name, thread, end, &failure.cause)?;
        }
        let effect = Effect {
            created: task.created,
            started,
            thread,
        };
        let mut arrows = self.arrows.complete(id, task.cause, effect).into_iter();
        arrows.try_for_each(|(from, effect)| self.arrow(from, effect))
    }

    pub(super) fn log(&mut self, Logged { line, thread, at }: &Logged) -> io::Result<()> {
        let (thread, name) = (self.thread(thread)?, format!("{} log", line.level));
        let text = format!("{}: {}", line.author(), line.message);
        self.mark("log", &name, thread, *at, &text)
    }

    /// Shows any new losses, and passes on all that is written so far.
    pub(super) fn flush(&mut self, lost_in_queues: u64) -> io::Result<()> {
        let lost = lost_in_queues + self.arrows.lost;
        if std::mem::replace(&mut self.summary.lost, lost) != lost {
            let counter = format_args!(r#""name":"lost","args":{{"events":{lost}}}"#);
            self.event('C', 1, Instant::now(), counter)?;
        }
        self.output.flush()
    }

    pub(super) fn end(mut self) -> io::Result<TraceSummary> {
        self.output.write_all(b"\n]\n")?;
        self.output.flush()?;
        Ok(self.summary)
    }

    /// Perfetto binds each end to the slice that began last on its thread, even one that has ended.
    /// So an arrow starts from a mark of its own, inside the cause.
    fn arrow(&mut self, from: u32, effect: Effect) -> io::Result<()> {
        self.arrows_drawn += 1;
        let id = self.arrows_drawn;
        let flow = format_args!(r#""cat":"cause","name":"cause","id":{id},"bp":"e""#);
        let mark = r#""s":"t","cat":"cause","name":"emit""#;
        self.event('i', from, effect.created, mark)?;
        self.event('s', from, effect.created, flow)?;
        self.event('f', effect.thread, effect.started, flow)
    }

    fn mark(
        &mut self,
        category: &str,
        name: &str,
        thread: u32,
        at: Instant,
        text: &str,
    ) -> io::Result<()> {
        let (name, text) = (Text(name), Text(text));
        let mark =
            format_args!(r#""s":"t","cat":"{category}","name":{name},"args":{{"text":{text}}}"#);
        self.event('i', thread, at, mark)
    }

    /// The thread's number, from 2: Perfetto takes the one that equals the process's for `main`.
    fn thread(&mut self, thread: &Thread) -> io::Result<u32> {
        let next = self.threads.len() as u32 + 2;
        let number = *self.threads.entry(thread.id()).or_insert(next);
        if number == next {
            let name = Text(thread.name().unwrap_or("unnamed"));
            let naming = format_args!(r#""name":"thread_name","args":{{"name":{name}}}"#);
            self.event('M', number, self.origin, naming)?;
        }
        Ok(number)
    }

    fn event(
        &mut self,
        phase: char,
        thread: u32,
        at: Instant,
        fields: impl fmt::Display,
    ) -> io::Result<()> {
        let time = Micros(at.saturating_duration_since(self.origin));
        write!(
            self.output,
            ",\n{{\"ph\":\"{phase}\",\"pid\":1,\"tid\":{thread},\"ts\":{time},{fields}}}"
        )
    }
}

/// Displays as a JSON string.
struct Text<'a>(&'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        serde_json::Value::from(self.0).fmt(formatter)
    }
}

/// Displays in the format's unit, to the nanosecond.
struct Micros(Duration);

impl fmt::Display for Micros {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (micros, nanos) = (self.0.as_micros(), self.0.subsec_nanos() % 1000);
        write!(formatter, "{micros}.{nanos:03}")
    }
}
