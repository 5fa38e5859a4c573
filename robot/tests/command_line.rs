//! The `darwin` program, as a process.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::folders::{BALL, folder_of};

/// A running program, which is killed if its test fails.
pub(crate) struct Darwin(pub(crate) Child);

impl Darwin {
    pub(crate) fn start(directory: &Path, arguments: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_darwin"));
        command
            .current_dir(directory)
            .env("XDG_CONFIG_HOME", env!("CARGO_TARGET_TMPDIR"))
            .args(["--transport", "none", "--inspector", "off"])
            .args(arguments.split_whitespace());
        Self(
            command
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    /// Waits for the program to end, and gives its exit code and its log.
    pub(crate) fn finish(mut self) -> (Option<i32>, String) {
        let stderr = self.0.stderr.take();
        let log = std::thread::spawn(|| stderr.map(|pipe| std::io::read_to_string(pipe).unwrap()));
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            if let Some(status) = self.0.try_wait().unwrap() {
                return (status.code(), log.join().unwrap().unwrap_or_default());
            }
            assert!(Instant::now() < deadline, "darwin did not stop");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Darwin {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
pub(crate) fn run(directory: &Path, arguments: &str, expected_code: i32) -> String {
    let (code, log) = Darwin::start(directory, arguments).finish();
    assert_eq!(code, Some(expected_code), "darwin {arguments}:\n{log}");
    log
}

type Row = (String, String, f32, f32, f32);

fn rows(directory: &Path) -> Vec<Row> {
    let mut reader = csv::Reader::from_path(directory.join("out.csv")).unwrap();
    assert_eq!(
        reader.headers().unwrap(),
        vec!["image", "label", "x", "y", "radius"]
    );
    reader.deserialize().map(Result::unwrap).collect()
}

fn images(directory: &Path) -> Vec<String> {
    rows(directory).into_iter().map(|row| row.0).collect()
}

#[test]
fn every_frame_of_a_large_folder_gives_its_row_in_name_order() {
    let names: Vec<String> = (0..300)
        .map(|i| format!("{i:03}.{}", ["png", "JPG", "jpeg"][i % 3]))
        .collect();
    let folder = folder_of(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let log = run(folder.path(), "vision . --detections out.csv", 0);
    assert!(log.contains("saw a ball in 300 of 300 frames"), "{log}");
    assert_eq!(images(folder.path()), names);
    for (_, label, x, y, radius) in rows(folder.path()) {
        assert_eq!(label, "ball");
        assert!(BALL.centre.distance([x, y].into()) < 1.5 && (radius - BALL.radius).abs() < 2.0);
    }
}

#[test]
fn unreadable_files_are_named_and_skipped() {
    let folder = folder_of(&["a.jpg", "z.png"]);
    let jpeg = fs::read(folder.path().join("a.jpg")).unwrap();
    fs::write(folder.path().join("cut.jpg"), &jpeg[..jpeg.len() - 100]).unwrap();
    fs::write(folder.path().join("empty.png"), "").unwrap();
    fs::write(folder.path().join("other.bmp"), "").unwrap();
    fs::create_dir(folder.path().join("folder.jpg")).unwrap();
    let log = run(folder.path(), "vision . --detections out.csv", 0);
    for warning in [
        "cut.jpg: it is truncated",
        "empty.png: it is neither",
        "folder.jpg: it is not",
        "other.bmp: it is not named",
    ] {
        assert!(log.contains(warning), "{log}");
    }
    assert_eq!(images(folder.path()), ["a.jpg", "z.png"]);
}

#[test]
fn file_names_stay_text_in_the_csv() {
    let folder = folder_of(&["=1+1.png", "@home.png", "a,\"b\"\nc.png", "bål 1.png"]);
    run(folder.path(), "vision . --detections out.csv", 0);
    assert_eq!(
        images(folder.path()),
        ["./=1+1.png", "./@home.png", "a,\"b\"\nc.png", "bål 1.png"]
    );
}

#[test]
fn a_folder_without_frames_is_an_error_that_leaves_old_results_alone() {
    let folder = folder_of(&[]);
    fs::write(folder.path().join("out.csv"), "old").unwrap();
    assert!(
        run(folder.path(), "vision typo --detections out.csv", 1)
            .contains("cannot read the folder typo")
    );
    assert!(
        run(folder.path(), "vision . --detections out.csv", 1)
            .contains("has no .jpg, .jpeg or .png files")
    );
    assert_eq!(
        fs::read_to_string(folder.path().join("out.csv")).unwrap(),
        "old"
    );

    fs::write(folder.path().join("a.jpg"), "broken").unwrap();
    for arguments in ["vision .", "vision . --loop"] {
        assert!(run(folder.path(), arguments, 1).contains("none of the frames in . could be read"));
    }
}

#[test]
fn detections_never_replace_a_frame() {
    let folder = folder_of(&["a.png"]);
    let before = fs::read(folder.path().join("a.png")).unwrap();
    assert!(run(folder.path(), "vision . --detections a.png", 2).contains("names an image"));
    assert_eq!(fs::read(folder.path().join("a.png")).unwrap(), before);
}

#[test]
fn a_csv_that_cannot_be_created_is_an_error() {
    let folder = folder_of(&["a.png"]);
    let log = run(folder.path(), "vision . --detections missing/out.csv", 1);
    assert!(
        log.contains("cannot write the detections to missing/out.csv"),
        "{log}"
    );
}

#[test]
fn a_node_that_cannot_open_leaves_an_earlier_csv_alone() {
    let folder = folder_of(&["a.png"]);
    fs::write(folder.path().join("out.csv"), "earlier").unwrap();
    let too_long = "n".repeat(300);
    let arguments = format!("vision . --detections out.csv --ros-args -r __node:={too_long}");
    let log = run(folder.path(), &arguments, 1);
    assert!(log.contains("not a valid node name"), "{log}");
    assert_eq!(fs::read(folder.path().join("out.csv")).unwrap(), b"earlier");
}

#[test]
fn a_csv_that_fails_halfway_is_an_error() {
    let folder = folder_of(&["a.png"]);
    let mut darwin = Darwin::start(folder.path(), "vision . --loop --detections /dev/stdout");
    darwin
        .0
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 5])
        .unwrap();
    let (code, log) = darwin.finish();
    assert_eq!(
        (code, log.matches("cannot write the detections").count()),
        (Some(1), 1),
        "{log}"
    );
}

#[test]
fn a_fast_run_depends_on_its_seed_alone() {
    let folder = folder_of(&[]);
    let [first, again, other] = [1, 1, 2].map(|seed| {
        run(
            folder.path(),
            &format!("--fast vision --duration 1.01 --seed {seed} --detections out.csv"),
            0,
        );
        rows(folder.path())
    });
    assert_eq!(first.len(), 30);
    assert_eq!(first, again);
    assert_ne!(first, other);
}

fn report_of(arguments: &str) -> serde_json::Value {
    let folder = folder_of(&[]);
    let arguments = format!("{arguments} --fast --duration 5 --report run.json");
    run(folder.path(), &arguments, 0);
    serde_json::from_slice(&fs::read(folder.path().join("run.json")).unwrap()).unwrap()
}

#[test]
fn with_no_role_it_plays_soccer_and_the_seed_decides_the_digest() {
    let [first, again, other] = ["--seed 1", "soccer --seed 1", "--seed 2"].map(report_of);
    assert_eq!(first, again);
    assert_ne!(first["digest"], other["digest"]);
    assert!(first["localisation_error_m"].is_number(), "{first}");
}

#[test]
fn the_walk_role_reports_how_far_it_went() {
    let report = report_of("walk");
    assert!(
        report["simulated_s"] == 5.0 && report["falls"] == 0,
        "{report}"
    );
    assert!(report["distance_m"].as_f64().unwrap() > 0.3, "{report}");
}

#[test]
fn vision_reports_the_ball_until_a_signal_stops_it() {
    for signal in ["-INT", "-TERM"] {
        let mut darwin = Darwin::start(Path::new("."), "vision");
        let mut line = String::new();
        BufReader::new(darwin.0.stderr.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        assert!(line.contains("ball at"), "{line}");
        let kill = format!("kill {signal} {}", darwin.0.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        let (code, log) = darwin.finish();
        assert!(
            code == Some(0) && log.contains("saw a ball in"),
            "{code:?}: {log}"
        );
    }
}

#[test]
fn a_closed_log_does_not_stop_the_run() {
    let folder = folder_of(&["a.png"]);
    let mut darwin = Darwin::start(
        folder.path(),
        "vision . --loop --duration 0.3 --detections out.csv",
    );
    darwin.0.stderr = None;
    assert_eq!(darwin.finish().0, Some(0));
    assert!(!rows(folder.path()).is_empty());
}

#[test]
fn a_bad_option_is_explained() {
    for duration in ["0", "-1", "nan", "inf", "soon"] {
        let log = run(Path::new("."), &format!("--duration {duration}"), 2);
        assert!(
            log.contains("expected a positive number of seconds"),
            "{log}"
        );
    }
    assert!(run(Path::new("."), "vision --loop", 2).contains("<FOLDER>"));
}

#[test]
fn one_file_is_refused_for_two_purposes_however_it_is_spelt() {
    let folder = folder_of(&[]);
    let folder = folder.path();
    fs::write(folder.join("old"), "kept").unwrap();
    fs::hard_link(folder.join("old"), folder.join("twin")).unwrap();
    std::os::unix::fs::symlink(".", folder.join("here")).unwrap();
    for arguments in [
        "--report new --trace new",
        "walk --record new --report here/new",
        "teleop --report old --trace twin",
        "vision --detections old --trace ./old",
        "replay old --trace old",
    ] {
        let log = run(folder, &format!("{arguments} --fast --duration 0.1"), 1);
        assert!(log.contains("both name"), "{arguments}: {log}");
    }
    assert_eq!(fs::read(folder.join("old")).unwrap(), b"kept");
    assert!(!folder.join("new").exists());
}

#[test]
fn an_option_that_would_do_nothing_is_refused() {
    let folder = folder_of(&[]);
    for (command, option) in [
        ("info a.mcap", "--report new"),
        ("table . boxes.csv", "--record new"),
        ("check", "--trace new"),
        ("match", "--trace new"),
        ("walk", "--team-network"),
    ] {
        let log = run(
            folder.path(),
            &format!("{command} {option} --duration 0.1"),
            1,
        );
        let advice = format!("leave out {}", option.trim_end_matches(" new"));
        assert!(log.contains(&advice), "{command}: {log}");
    }
}

#[test]
fn looking_at_a_role_creates_none_of_its_files() {
    let folder = folder_of(&[]);
    run(folder.path(), "config vision --detections out.csv", 0);
    assert!(!folder.path().join("out.csv").exists());
}

#[test]
fn the_shortest_time_limit_ends_the_run() {
    run(Path::new("."), "walk --fast --duration 1e-9", 0);
}

#[test]
fn a_trace_holds_the_tasks_and_the_log_names_the_reactor() {
    let folder = folder_of(&["a.png"]);
    let log = run(folder.path(), "vision . --trace run.json", 0);
    assert!(log.contains("[Commentary]: "), "{log}");
    let trace = std::fs::read_to_string(folder.path().join("run.json")).unwrap();
    assert!(trace.contains(r#""name":"BallDetector::"#), "{trace}");

    let log = run(folder.path(), "vision . --trace no/run.json", 1);
    assert!(log.contains("cannot write the trace no/run.json"), "{log}");
}

#[test]
fn plain_cargo_run_chooses_the_robot_among_the_workspaces_programs() {
    let metadata = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--format-version=1"])
        .output()
        .unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&metadata.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap().iter();
    let defaults = packages.filter_map(|package| package["default_run"].as_str());
    assert_eq!(Vec::from_iter(defaults), ["darwin"]);
}
