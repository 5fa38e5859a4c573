//! Edits while running, made as real editors and tools make them.

use crate::rig::{Folder, Rig, eventually, start};
use nuclear_ros::config::Layers;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::symlink;
use std::sync::Mutex;
use std::thread::sleep;
use std::time::Duration;

/// Starts a plant, and proves by one edit that it is watching.
fn watching(folder: &Folder, file: &str, layers: Layers) -> Rig {
    folder.write(file, "steps: 0");
    let mut rig = start(layers);
    folder.write(file, "steps: 1");
    assert_eq!(rig.next().steps, 1);
    rig
}

#[test]
fn write_and_rename_is_followed_again_and_again() {
    let folder = Folder::new();
    let mut rig = watching(&folder, "walk.yaml", folder.layers());
    for steps in 10..13 {
        folder.write(".walk.yaml.tmp", format!("steps: {steps}"));
        fs::rename(folder.path(".walk.yaml.tmp"), folder.path("walk.yaml")).unwrap();
        assert_eq!(rig.next().steps, steps);
    }
}

#[test]
fn a_slow_writer_is_never_read_half_way() {
    let folder = Folder::new();
    let mut rig = watching(&folder, "walk.yaml", folder.layers());
    let mut file = File::create(folder.path("walk.yaml")).unwrap();
    for part in ["steps: 2", "5\n"] {
        // Longer than any pause that is waited out for a closed file.
        sleep(Duration::from_millis(700));
        file.write_all(part.as_bytes()).unwrap();
    }
    drop(file);
    assert_eq!(rig.next().steps, 25);
}

#[test]
fn moving_the_old_file_away_first_does_not_bring_the_defaults_back() {
    let folder = Folder::new();
    let mut rig = watching(&folder, "walk.yaml", folder.layers());
    fs::rename(folder.path("walk.yaml"), folder.path("walk.yaml~")).unwrap();
    sleep(Duration::from_millis(100));
    folder.write("walk.yaml", "steps: 2");
    assert_eq!(rig.next().steps, 2);
}

#[test]
fn a_layer_can_come_go_and_come_again() {
    let folder = Folder::new();
    let layers = Layers::empty()
        .folder(folder.path("a"))
        .folder(folder.path("b/c"));
    let mut rig = watching(&folder, "a/walk.yaml", layers.role("r"));
    for steps in [2, 3] {
        folder.write("b/c/role/r/walk.yaml", format!("steps: {steps}"));
        assert_eq!(rig.next().steps, steps);
        fs::remove_dir_all(folder.path("b")).unwrap();
        assert_eq!(rig.next().steps, 1);
    }
    fs::rename(folder.path("a"), folder.path("elsewhere")).unwrap();
    assert_eq!(rig.next().steps, 4);
}

#[test]
fn links_are_followed_to_their_targets_and_when_they_are_turned() {
    let folder = Folder::new();
    fs::create_dir(folder.path("config")).unwrap();
    symlink("../current/gait.yaml", folder.path("config/walk.yaml")).unwrap();
    symlink(folder.path("v1"), folder.path("current")).unwrap();
    let layers = Layers::empty().folder(folder.path("config"));
    let mut rig = watching(&folder, "v1/gait.yaml", layers);

    folder.write("v2/gait.yaml", "steps: 2");
    symlink("v2", folder.path("next")).unwrap();
    fs::rename(folder.path("next"), folder.path("current")).unwrap();
    assert_eq!(rig.next().steps, 2);

    fs::hard_link(folder.path("v2/gait.yaml"), folder.path("twin")).unwrap();
    folder.write("twin", "steps: 3");
    assert_eq!(rig.next().steps, 3);
}

static LOG: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct Log;

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        LOG.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_bad_edit_is_logged_once_and_the_last_good_values_stay() {
    tracing_subscriber::fmt().with_writer(|| Log).init();
    let folder = Folder::new();
    let mut rig = watching(&folder, "walk.yaml", folder.layers());
    let line = format!(
        "{} line 2: period must be positive, found -0.6; the last good values stay",
        folder.path("walk.yaml").display()
    );
    let logged = || {
        String::from_utf8_lossy(&LOG.lock().unwrap())
            .matches(&line)
            .count()
    };

    folder.write("walk.yaml", "steps: 2\nperiod: -0.6");
    eventually(|| (logged() > 0).then_some(()));
    assert!(rig.settings.reload().is_err());
    assert_eq!((logged(), rig.delivered()), (1, vec![]));

    rig.settings
        .set("a test", [("walk.balance", true.into())])
        .unwrap();
    assert_eq!(rig.next().steps, 1);
    folder.write("walk.yaml", "steps: 2\nperiod: 0.6");
    assert_eq!(rig.next().steps, 2);
}

#[test]
fn an_edit_that_changes_no_value_triggers_nothing_and_moves_the_origin() {
    let folder = Folder::new();
    let mut rig = watching(&folder, "walk.yaml", folder.layers());
    folder.write("walk.yaml", "# A comment\nsteps: 1");
    eventually(|| {
        rig.settings
            .get("walk.steps")?
            .origin
            .line()
            .filter(|&line| line == 2)
    });
    assert_eq!(rig.delivered(), []);
}
