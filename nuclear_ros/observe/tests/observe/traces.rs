use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};

use nuclear_ros::observe::{Logger, Trace};
use nuclear_ros::{Emit, Message, PowerPlant, Reactions, Reactor, SteppedPlant, Trigger, With};
use serde_json::Value;

const ODD_NAME: &str = "\"}]\\\n<b>";

#[derive(Message)]
struct Frame;
#[derive(Message)]
struct Edges;
#[derive(Message)]
struct Ball;
#[derive(Message)]
struct Pose;

/// Each frame makes five records: `see`, an inline task, a failure, a drop and an odd name.
struct Eye;

impl Reactor for Eye {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.will_emit::<Pose>();
        reactions.on(Self::see);
        reactions
            .on(|_: &Self, _: Trigger<Edges>| ())
            .named("trace");
        reactions.on(Self::kick);
        reactions.on(Self::place);
        reactions
            .on(|_: &Self, _: Trigger<Ball>| ())
            .named(ODD_NAME);
    }
}

impl Eye {
    fn see(&self, _: Trigger<Frame>, edges: Emit<Edges>) -> Ball {
        tracing::info!("looking");
        edges.inline(Edges);
        Ball
    }

    fn kick(&self, _: Trigger<Ball>) -> io::Result<()> {
        Err(io::Error::other("missed"))
    }

    fn place(&self, _: Trigger<Ball>, _: With<Pose>) {}
}

struct Rig(SteppedPlant, Emit<Frame>);

impl Rig {
    fn new() -> Self {
        let builder = PowerPlant::builder().install(Eye);
        let frames = builder.emitter();
        Self(builder.stepped().unwrap(), frames)
    }

    fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.1.send(Frame);
            self.0.settle();
        }
    }
}

/// The events of the second of three frames.
fn one_frame() -> Vec<Value> {
    let (file, logger) = (tempfile::NamedTempFile::new().unwrap(), Logger::new());
    logger.set_console(false);
    logger.during(|| {
        let mut rig = Rig::new();
        rig.frames(1);
        let trace = Trace::start(rig.0.handle(), file.path()).unwrap();
        let trace = trace.with_logs(&logger);
        rig.frames(1);
        let summary = trace.finish().unwrap();
        rig.frames(1);
        assert_eq!((summary.tasks, summary.lost), (5, 0));
    });
    if !Path::new(FIXTURE).exists() {
        fs::copy(&file, FIXTURE).unwrap();
    } // ONCE
    serde_json::from_reader(file).unwrap()
}

fn with<'a>(events: &'a [Value], key: &'a str, value: &'a str) -> impl Iterator<Item = &'a Value> {
    events.iter().filter(move |event| event[key] == value)
}

#[test]
fn tasks_drops_failures_and_logs_are_recorded_while_the_trace_is_on() {
    let events = one_frame();
    let names = Vec::from_iter(with(&events, "cat", "task").map(|task| task["name"].clone()));
    let odd = format!("Eye::{ODD_NAME}");
    assert_eq!(names, ["Eye::trace", "Eye::see", "Eye::kick", &odd]);
    assert_eq!(with(&events, "cat", "waiting").count(), 2 * 4);
    let text = |category| &with(&events, "cat", category).next().unwrap()["args"]["text"];
    assert_eq!(text("drop"), "no Pose");
    assert_eq!(text("failure"), "missed");
    assert_eq!(text("log"), "Eye: looking");
}

#[test]
fn arrows_lead_from_inside_the_cause_to_the_start_of_each_effect() {
    let events = one_frame();
    let time = |event: &Value| event["ts"].as_f64().unwrap();
    let see = with(&events, "name", "Eye::see").next().unwrap();
    let during_see = time(see)..time(see) + see["dur"].as_f64().unwrap();
    let starts = Vec::from_iter(with(&events, "ph", "s").map(time));
    assert!(starts.len() == 3 && starts.iter().all(|start| during_see.contains(start)));

    let effects = with(&events, "cat", "task").filter(|task| *task != see);
    let ends = Vec::from_iter(with(&events, "ph", "f").map(time));
    assert_eq!(ends, Vec::from_iter(effects.map(time)));
}

/// What [`one_frame`] wrote in the first release.
const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1.json");

#[test]
fn todays_trace_has_the_events_of_the_first_release_and_may_replace_its_file() {
    let fields = |events: &[Value]| {
        let of_event = |event: &Value| {
            let objects = [event, &event["args"]].map(Value::as_object);
            let keys = objects.into_iter().flatten().flat_map(|it| it.keys());
            let kind = format!("{} {}", event["ph"], event["cat"]);
            Vec::from_iter(keys.map(|key| format!("{kind} {key}")))
        };
        BTreeSet::from_iter(events.iter().flat_map(of_event))
    };
    let today = one_frame();
    let first: Vec<Value> = serde_json::from_slice(&fs::read(FIXTURE).unwrap()).unwrap();
    assert_eq!(today[0]["args"]["nuclear_ros_format"], 1);
    assert!(fields(&today).is_superset(&fields(&first)));

    let file = tempfile::NamedTempFile::new().unwrap();
    fs::copy(FIXTURE, &file).unwrap();
    assert!(Trace::start(Rig::new().0.handle(), &file).is_ok());
}

/// Stalls until its sender is dropped, and then has room for so many bytes.
struct Disk(Receiver<()>, usize);

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        _ = self.0.recv();
        let room = self.1.checked_sub(bytes.len());
        self.1 = room.ok_or(io::ErrorKind::StorageFull)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_stalled_disk_blocks_no_task_and_what_does_not_fit_is_counted() {
    let (mut rig, (stall, stalled)) = (Rig::new(), mpsc::channel());
    let trace = Trace::start_into(rig.0.handle(), Disk(stalled, usize::MAX)).unwrap();
    let frames = 32_768 / 4;
    rig.frames(frames);
    drop(stall);
    let summary = trace.finish().unwrap();
    assert!(summary.lost > 0);
    assert_eq!(summary.tasks + summary.lost, 5 * frames as u64);
}

#[test]
fn a_full_disk_and_a_bad_path_are_reported() {
    let mut rig = Rig::new();
    let trace = Trace::start_into(rig.0.handle(), Disk(mpsc::channel().1, 1000)).unwrap();
    rig.frames(10);
    let error = trace.finish().unwrap_err().to_string();
    assert_eq!(error, "cannot write the trace: no storage space");

    let error = Trace::start(rig.0.handle(), Path::new("no/such/folder.json")).unwrap_err();
    assert!(error.to_string().contains("no/such/folder.json: No such"));
}

#[test]
fn an_earlier_trace_is_replaced_and_no_other_file_is() {
    let (mut rig, folder) = (Rig::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("run.json");
    let mut length_after = |frames| {
        let trace = Trace::start(rig.0.handle(), &path).unwrap();
        rig.frames(frames);
        trace.finish().unwrap();
        fs::metadata(&path).unwrap().len()
    };
    assert!(length_after(3) > length_after(1));

    fs::write(&path, "[]").unwrap();
    let error = Trace::start(rig.0.handle(), &path).unwrap_err().to_string();
    assert!(
        error.contains("run.json: that file exists and is not a trace"),
        "{error}"
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), "[]");
}
