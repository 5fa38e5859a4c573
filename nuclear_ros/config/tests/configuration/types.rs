//! serde's attributes, across layers and in the list of values.

use crate::rig::{Folder, Gains, Rig, Values, read};
use nuclear_ros::config::Value;
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

fn layered<T: Values>(lower: &str, higher: &str) -> Rig<T> {
    let folder = Folder::new();
    folder.write("walk.yaml", lower);
    folder.write("role/r/walk.yaml", higher);
    Rig::try_start(folder.layers().role("r").unwatched()).unwrap()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Control {
    Off,
    Pid { p: f32 },
    Range(i8, i8),
}

#[test]
fn a_higher_layer_can_choose_another_variant() {
    let chosen = |higher| layered::<Control>("pid: {p: 1}", higher).first;
    assert_eq!(chosen("range: [-1, 1]"), Control::Range(-1, 1));
    assert_eq!(chosen("off"), Control::Off);
    assert_eq!(chosen("pid: {p: 2}"), Control::Pid { p: 2.0 });
    let cause = "unknown choice `of`; the nearest known one is `off` (of off, pid, range)";
    assert!(read::<Control>("of").unwrap_err().ends_with(cause));
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Filter {
    Mean { window: u32 },
    Kalman { noise: f32 },
}

#[test]
fn a_tagged_enum_drops_the_keys_of_a_replaced_variant_and_refuses_others() {
    let rig = layered::<Filter>("kind: mean\nwindow: 3", "kind: kalman\nnoise: 1");
    assert_eq!(rig.first, Filter::Kalman { noise: 1.0 });
    let cause = "walk.yaml line 3: unknown key `noise`; the nearest known one is `kind`";
    assert_eq!(
        read::<Filter>("kind: mean\nwindow: 3\nnoise: 1").unwrap_err(),
        cause
    );
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Flat {
    #[serde(default, alias = "label")]
    name: String,
    #[serde(flatten)]
    gains: Gains,
}

#[test]
fn a_flattened_struct_takes_aliases_and_refuses_unknown_keys() {
    assert_eq!(read::<Flat>("p: 1\nd: 2\nlabel: x").unwrap().name, "x");
    let cause = "walk.yaml line 3: unknown key `nmae`; the nearest known one is `name`";
    assert_eq!(read::<Flat>("p: 1\nd: 2\nnmae: x").unwrap_err(), cause);
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Renamed {
    #[serde(alias = "old")]
    new: u8,
}

#[test]
fn an_alias_does_not_clash_with_the_default() {
    assert_eq!(read::<Renamed>("old: 3").unwrap().new, 3);
}

fn degrees<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    f64::deserialize(deserializer).map(f64::to_radians)
}

fn seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    f64::deserialize(deserializer).map(Duration::from_secs_f64)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
struct Converted {
    #[serde(deserialize_with = "degrees")]
    tilt: f64,
}

impl Default for Converted {
    fn default() -> Self {
        Self { tilt: 0.5 }
    }
}

#[test]
fn a_converted_field_is_converted_once_and_listed_as_written() {
    assert_eq!(read::<Converted>("").unwrap().tilt, 0.5);
    let rig = layered::<Converted>("tilt: 180", "");
    assert_eq!(rig.first.tilt, std::f64::consts::PI);
    assert_eq!(
        rig.settings.get("walk.tilt").unwrap().value,
        Value::Float(180.0)
    );
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Timed {
    #[serde(deserialize_with = "seconds")]
    wait: Duration,
}

#[test]
fn a_panic_in_a_conversion_is_a_refusal() {
    let rig = layered::<Timed>("wait: 1.5", "");
    let error = rig
        .settings
        .set("a test", [("walk.wait", Value::Float(-1.0))])
        .unwrap_err();
    assert!(
        error.cause().starts_with("reading it panicked: "),
        "{error}"
    );
    assert_eq!(
        rig.settings.get("walk.wait").unwrap().value,
        Value::Float(1.5)
    );
}

#[test]
fn anchors_merge_keys_and_number_keys_work() {
    let servos = read::<BTreeMap<u8, Gains>>("1: &leg {p: 1, d: 2}\n2: {d: 3, <<: *leg}").unwrap();
    assert_eq!(servos[&2], Gains { p: 1.0, d: 3.0 });
}

#[test]
fn a_key_with_dots_can_be_set_by_its_listed_name() {
    let mut rig = layered::<BTreeMap<String, Gains>>("left.hip: {p: 1, d: 2}", "");
    let name = rig.settings.list().remove(0).name;
    rig.settings.set("a test", [(name, 7.into())]).unwrap();
    assert_eq!(rig.delivered()[0]["left.hip"], Gains { p: 7.0, d: 2.0 });
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Team {
    roster: Roster,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Roster {
    captain: u8,
    players: std::collections::HashSet<u8>,
}

impl Default for Team {
    fn default() -> Self {
        let (captain, players) = (1, (1..=20).collect());
        let roster = Roster { captain, players };
        Self { roster }
    }
}

#[test]
fn a_default_with_a_set_fills_in_what_a_file_leaves_out() {
    let roster = read::<Team>("roster: {captain: 7}").unwrap().roster;
    assert_eq!((roster.captain, roster.players.len()), (7, 20));
}
