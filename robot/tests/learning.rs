//! `darwin learn`, judged by the simulator's truth.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::printing::printed;

/// A short lesson: one round, on one knob.
const LESSON: &str =
    "{rounds: 1, knobs: [{name: top_speed.forward, step: 0.03, least: 0.1, most: 0.5}]}";

fn home_with(learning: &str) -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("darwin")).unwrap();
    fs::write(home.path().join("darwin/learning.yaml"), learning).unwrap();
    home
}

fn learn(home: &Path, arguments: &str) -> Result<String, String> {
    printed(home, &format!("learn --fast --transport none {arguments}"))
}

/// The distance of a walk with no fall, from a seed that the lesson never saw.
fn walk(home: &Path, arguments: &str) -> f64 {
    let walk = "walk --fast --transport none --seed 7 --duration 10 --report walk.json";
    printed(home, &format!("{walk} {arguments}")).unwrap();
    let report: Value = serde_json::from_slice(&fs::read(home.join("walk.json")).unwrap()).unwrap();
    assert_eq!(report["falls"], 0);
    report["distance_m"].as_f64().unwrap()
}

#[test]
fn the_layer_that_it_writes_makes_the_robot_truly_faster() {
    let home = home_with(LESSON);
    let layer = home.path().join("learnt/walk.yaml");
    fs::create_dir(home.path().join("learnt")).unwrap();
    fs::write(&layer, "not: wanted").unwrap();
    learn(home.path(), "--overwrite").unwrap();
    let (before, after) = (walk(home.path(), ""), walk(home.path(), "--config learnt"));
    assert!(after > 1.03 * before, "{before} m, and then {after} m");
}

#[test]
fn what_would_spoil_the_lesson_is_refused_before_it_begins() {
    let home = home_with(LESSON);
    let layer = home.path().join("walk.yaml");
    fs::write(&layer, "# mine").unwrap();
    for (arguments, expected) in [(".", "pass --overwrite"), ("walk.yaml", "cannot write")] {
        let log = learn(home.path(), arguments).unwrap_err();
        assert!(log.contains(expected) && !log.contains("trial"), "{log}");
    }
    assert_eq!(fs::read_to_string(&layer).unwrap(), "# mine");

    let home = home_with(&LESSON.replace("top_speed.forward", "stride"));
    let log = learn(home.path(), "").unwrap_err();
    assert!(log.contains("stride, which is no number"), "{log}");
}

#[test]
fn a_lesson_that_is_cut_short_writes_nothing() {
    let home = home_with(LESSON);
    learn(home.path(), "--duration 1").unwrap();
    assert_eq!(fs::read_dir(home.path().join("learnt")).unwrap().count(), 0);
}
