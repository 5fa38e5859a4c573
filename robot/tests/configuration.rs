//! The robot's settings: their layers, their checks, and edits while it runs.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use darwin::camera::FRAME_PERIOD;
use darwin::roles::{Options, Role, Vision};
use darwin::vision::Balls;
use nuclear_ros::Probe;

use crate::folders::folder_of;
use crate::printing::printed;

fn write(home: &Path, file: &str, yaml: &str) {
    fs::create_dir_all(home.join(file).parent().unwrap()).unwrap();
    fs::write(home.join(file), yaml).unwrap();
}

#[test]
fn each_layer_wins_in_turn_and_is_named_as_the_origin() {
    let home = folder_of(&[]);
    write(
        home.path(),
        "extra/platform/sim/ball_detector.yaml",
        "most_balls: 99",
    );
    let arguments = "config vision --config extra --platform hardware --host darwin3";
    let most_balls = || {
        let text = printed(home.path(), arguments).unwrap();
        let line = text
            .lines()
            .find_map(|line| line.strip_prefix("ball_detector.most_balls: "));
        line.unwrap()
            .replace(&format!("{}/", home.path().display()), "")
    };
    assert!(most_balls().starts_with("8  # compiled-in ball_detector.yaml line"));

    let folders = [
        "darwin",
        "extra",
        "darwin/platform/hardware",
        "darwin/host/darwin3",
        "darwin/role/vision",
    ];
    for (count, folder) in (1..).zip(folders) {
        let file = format!("{folder}/ball_detector.yaml");
        write(home.path(), &file, &format!("most_balls: {count}"));
        assert_eq!(most_balls(), format!("{count}  # {file} line 1"));
    }
}

#[test]
fn a_program_installed_as_a_link_reads_its_installed_folder() {
    let prefix = folder_of(&[]);
    let file = "share/nuclear_ros/config/ball_detector.yaml";
    write(prefix.path(), file, "most_balls: 3");
    let program = prefix.path().join("lib/nuclear_ros/darwin");
    fs::create_dir_all(program.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_darwin"), &program).unwrap();

    let mut command = Command::new(program);
    let output = command
        .args(["config", "vision"])
        .env("XDG_CONFIG_HOME", prefix.path())
        .output();
    let text = String::from_utf8(output.unwrap().stdout).unwrap();
    let line = format!(
        "most_balls: 3  # {} line 1",
        prefix.path().join(file).display()
    );
    assert!(text.contains(&line), "{text}");
}

#[test]
fn a_bad_file_stops_the_start_with_its_line_and_cause() {
    let faults = [
        (
            "ball_detector",
            "least_confidence: 40",
            "least_confidence must be from 0 to 1",
        ),
        (
            "ball_detector",
            "most_ball: 1",
            "unknown key `most_ball`; the nearest known one is `most_balls`",
        ),
        (
            "classifier",
            "ball_hue: [0, 70, 40, 120]",
            "ball_hue must rise",
        ),
        (
            "classifier",
            "ball_hue: [0, 40, 70]",
            "ball_hue must be a list of 4",
        ),
        ("classifier", "field_hue: {end: 80}", "field_hue must rise"),
        (
            "walk",
            "sway: {up: .nan}",
            "sway.up must be a finite number",
        ),
    ];
    for (file, yaml, cause) in faults {
        let home = folder_of(&[]);
        write(
            home.path(),
            &format!("darwin/{file}.yaml"),
            &format!("# Tuned\n{yaml}"),
        );
        let log = printed(home.path(), "--transport none --fast --duration 0.1").unwrap_err();
        assert!(
            log.contains(&format!("darwin/{file}.yaml line 2: {cause}")),
            "{log}"
        );
    }
    let log = printed(folder_of(&[]).path(), "config --config nowhere").unwrap_err();
    assert!(log.contains("expected a folder"), "{log}");
}

#[test]
fn an_edit_to_either_file_takes_effect_while_running() {
    let home = folder_of(&["a.png"]);
    let mut options = Options::default();
    options.layers.folder = Some(home.path().into());
    let role = Role::Vision(Vision {
        folder: Some(home.path().into()),
        looping: true,
        ..Vision::default()
    });
    let found = Probe::<Balls>::new();
    let mut plant = role
        .plant(&options)
        .unwrap()
        .install(found.clone())
        .stepped()
        .unwrap();

    let edits = [
        ("ball_detector.yaml", "", 1),
        ("ball_detector.yaml", "largest_radius: 0.001", 0),
        ("ball_detector.yaml", "largest_radius: 0.3", 1),
        ("classifier.yaml", "ball_hue: [200, 220, 240, 260]", 0),
    ];
    for (file, yaml, balls) in edits {
        write(home.path(), file, yaml);
        let deadline = Instant::now() + Duration::from_secs(30);
        // The edit is noticed by another thread, in real time.
        while found
            .take()
            .last()
            .is_none_or(|found| found.balls.len() != balls)
        {
            assert!(Instant::now() < deadline, "{yaml} had no effect");
            plant.advance(FRAME_PERIOD);
        }
    }
}
