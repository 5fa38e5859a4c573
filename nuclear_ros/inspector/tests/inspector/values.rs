//! Messages of any type, as trees and charts.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use nuclear_ros::{Emit, Message, PowerPlant, Reactions, Reactor};
use serde_json::{Value, json};

use crate::rig::{Rig, items};

/// Puts a `T` in the graph.
pub(crate) struct Emitter<T>(PhantomData<T>);

impl<T> Default for Emitter<T> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T: Message> Reactor for Emitter<T> {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.will_emit::<T>();
    }
}

/// A plant that is being watched, an emitter into it, and the path at which its messages are shown.
fn watched<T: Message>() -> (Rig, Emit<T>, String) {
    let plant = PowerPlant::builder().install(Emitter::<T>::default());
    let emit = plant.emitter();
    let rig = Rig::new(plant);
    let id = rig.id_of(T::name().rsplit("::").next().unwrap());
    (rig, emit, format!("/api/messages/{id}"))
}

fn shown<T: Message>(message: T) -> Value {
    let (rig, emit, path) = watched();
    emit.send(message);
    rig.json(&path)["newest"]["value"].clone()
}

/// Each leaf as `path = text`, with `→ number` if it can be charted.
fn leaves(value: &Value, path: &str) -> Vec<String> {
    let Some(fields) = value["fields"].as_array() else {
        let number = value.get("number").map(|it| format!(" → {it}"));
        let text = value["text"].as_str().unwrap();
        return vec![format!("{path} = {text}{}", number.unwrap_or_default())];
    };
    let inner =
        |field: &Value| leaves(&field[1], &format!("{path}.{}", field[0].as_str().unwrap()));
    fields.iter().flat_map(inner).collect()
}

/// Has this as its `Debug` text.
#[derive(Message)]
struct Printed(String);

impl fmt::Debug for Printed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        assert!(self.0 != "panic", "a Debug with a bug");
        f.write_str(&self.0)
    }
}

#[test]
#[expect(dead_code, reason = "Debug reads the fields")]
fn a_derived_debug_becomes_a_tree_of_numbers_and_text() {
    #[derive(Debug)]
    enum Mode {
        Idle,
        Walk { speed: f32 },
    }
    #[derive(Debug, Message)]
    struct Everything {
        name: &'static str,
        marks: (char, char),
        modes: [Mode; 2],
        load: Option<f64>,
        period: Duration,
        is_up: bool,
        map: BTreeMap<&'static str, i8>,
        marker: PhantomData<fn(u8, u8) -> u8>,
        broken: f32,
    }
    let value = shown(Everything {
        name: "a \"b\", {c: [\\",
        marks: ('\'', ']'),
        modes: [Mode::Idle, Mode::Walk { speed: -0.25 }],
        load: Some(1e-7),
        period: Duration::from_millis(8),
        is_up: true,
        map: [("x: y", -3)].into(),
        marker: PhantomData,
        broken: f32::NAN,
    });
    let expected = [
        r#".name = "a \"b\", {c: [\\""#,
        r".marks.0 = '\''",
        ".marks.1 = ']'",
        ".modes.0 = Idle",
        ".modes.1.speed = -0.25 → -0.25",
        ".load = Some(1e-7) → 1e-7",
        ".period = 8ms → 0.008",
        ".is_up = true → 1.0",
        r#".map."x: y" = -3 → -3.0"#,
        ".marker = PhantomData<fn(u8, u8) -> u8>",
        ".broken = NaN",
    ];
    assert_eq!(leaves(&value, ""), expected);
}

#[test]
#[expect(dead_code, reason = "Debug reads the fields")]
fn long_lists_and_strings_are_cut_and_the_fields_after_them_still_show() {
    #[derive(Debug, Message)]
    struct Image {
        pixels: Vec<u8>,
        rows: Vec<Vec<u16>>,
        comment: String,
        exposure: u8,
    }
    let value = shown(Image {
        pixels: vec![7; 600_000],
        rows: vec![vec![1000; 200]; 200],
        comment: "\"é,".repeat(10_000),
        exposure: 42,
    });
    let field = |index: usize| &value["fields"][index][1];
    let length =
        |list: &Value| items(&list["fields"]).len() as u64 + list["more"].as_u64().unwrap();
    assert_eq!((length(field(0)), length(field(1))), (600_000, 200));
    assert!(field(2)["text"].as_str().unwrap().ends_with("…\""));
    assert_eq!(
        value["fields"][3],
        json!(["exposure", { "text": "42", "number": 42.0 }])
    );
    assert!(value.to_string().len() < 200_000);
}

#[test]
fn a_hand_written_debug_is_read_as_far_as_it_can_be_and_is_otherwise_text() {
    let (rig, emit, path) = watched();
    let read = |text: &str| {
        emit.send(Printed(text.to_owned()));
        leaves(&rig.json(&path)["newest"]["value"], "")
    };
    assert_eq!(
        read("(1.5 m, 90.0°)"),
        [".0 = 1.5 m → 1.5", ".1 = 90.0° → 90.0"]
    );
    for text in [
        "it's 3, or so",
        "640 x 480",
        "0xff",
        "Open { a: 1",
        "]",
        "\"",
        "[…x]",
        "",
    ] {
        assert_eq!(read(text), [format!(" = {text}")]);
    }
    for endless in ["(", "x", "A { a: "] {
        let cut = read(&endless.repeat(200_000)).remove(0);
        assert!(cut.ends_with('…') && cut.len() < 140_000);
    }
}

#[test]
fn a_debug_that_panics_is_an_error_for_that_message_only() {
    let (rig, emit, path) = watched();
    emit.send(Printed("panic".to_owned()));
    let response = rig.get(&path);
    assert_eq!(
        (response.status, &*response.body),
        (500, "The message's Debug panicked.")
    );
    emit.send(Printed("well".to_owned()));
    assert_eq!(rig.json(&path)["newest"]["value"]["text"], "well");
}

#[test]
fn a_type_that_is_not_debug_has_no_value() {
    #[derive(Message)]
    struct Opaque;
    let (rig, emit, path) = watched();
    assert_eq!(rig.json(&path)["newest"], Value::Null);
    emit.send(Opaque);
    let newest = &rig.json(&path)["newest"];
    assert_eq!(
        (&newest["number"], &newest["value"]),
        (&json!(1), &Value::Null)
    );
}

#[derive(Debug, Message)]
#[expect(dead_code, reason = "Debug reads the fields")]
struct Reading {
    level: Option<u8>,
    levels: [u8; 1],
}

fn reading(level: u8) -> Reading {
    Reading {
        level: (level != 2).then_some(level),
        levels: [level * 10],
    }
}

#[test]
fn a_chart_gets_each_message_once_with_its_time() {
    let (mut rig, emit, path) = watched();
    for level in 1..=3 {
        rig.plant.advance(Duration::from_millis(250));
        emit.send(reading(level));
    }
    let chart = |after| {
        rig.json(&format!(
            "{path}?field=.level&field=.levels.0&after={after}"
        ))
    };
    let expected = json!([
        { "time": 0.5, "values": [null, 20.0] },
        { "time": 0.75, "values": [3.0, 30.0] },
    ]);
    // An answer that is held up for long leaves the older ones out.
    crate::rig::wait_until("both are charted", || chart(1)["samples"] == expected);
    assert_eq!(chart(3)["samples"], json!([]));
}

#[test]
fn a_busy_source_does_not_hide_a_quiet_one() {
    let (rig, emit, path) = watched();
    emit.in_source("left").send(reading(1));
    (0..20).for_each(|_| emit.in_source("right").send(reading(5)));
    for (source, level) in [("left", 1.0), ("right", 5.0)] {
        let answer = rig.json(&format!("{path}?source={source}"));
        assert_eq!(answer["sources"], json!(["left", "right"]));
        assert_eq!(answer["newest"]["value"]["fields"][0][1]["number"], level);
    }
}
