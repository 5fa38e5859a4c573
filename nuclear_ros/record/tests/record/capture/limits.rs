//! How much is saved, and what happens when nothing can be.

use super::*;
use crate::logs::logged;
use crate::rover::{child, path_as_child};
use nuclear_ros::DropReason;
use std::fs;

fn run(capture: CrashCapture, orders: &[&str]) -> Vec<String> {
    let plant = PowerPlant::builder().install(Divider).install(capture);
    logged(|| run_orders(plant, orders)).1
}

fn says(log: &[String], words: &str) -> bool {
    log.iter().any(|line| line.contains(words))
}

#[test]
fn a_flood_of_failures_saves_the_first_three_and_queues_no_more() {
    let (plant, folder) = capturing(Divider);
    let emit = plant.emitter();
    let mut plant = plant.stepped().unwrap();
    (0..1000).for_each(|number| emit.send(order(&format!("no. {number}"))));
    plant.settle();
    let saved = names(&folder)
        .into_iter()
        .map(|name| order_in(folder.path().join(name)));
    assert_eq!(Vec::from_iter(saved), ["no. 0", "no. 1", "no. 2"]);
    let statistics = plant.handle().statistics();
    let save = statistics
        .iter()
        .find(|it| &*it.name == "CrashCapture::save");
    let refused = DropReason::Refused("past the limit on captures");
    assert_eq!(save.unwrap().drops, [(refused, 997)]);
}

#[test]
fn restarts_share_the_limit_of_a_reaction_and_overwrite_nothing() {
    let folder = tempdir().unwrap();
    let capture = CrashCapture::new(folder.path()).max_per_reaction(2);
    run(capture.clone(), &["first"]);
    let log = run(capture.clone(), &["second", "third"]);
    assert!(says(&log, "may hold only 2 captures of it"), "{log:?}");
    let [first, second] = [1, 2].map(|it| {
        folder
            .path()
            .join(format!("Divider.divide-{it}.capture.mcap"))
    });
    assert_eq!([&first, &second].map(order_in), ["first", "second"]);

    fs::remove_file(&first).unwrap();
    run(capture, &["fourth"]);
    assert_eq!([&first, &second].map(order_in), ["fourth", "second"]);
}

#[test]
fn the_limit_in_all_counts_other_reactions_captures_and_no_other_file() {
    let folder = tempdir().unwrap();
    for name in ["Other.react-1.capture.mcap", "game.mcap", "notes.txt"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    let log = run(
        CrashCapture::new(folder.path()).max_captures(2),
        &["a", "b"],
    );
    assert!(says(&log, "may hold only 2 captures."), "{log:?}");
    assert_eq!(names(&folder).len(), 4);
}

#[test]
fn a_capture_that_would_pass_the_limit_on_bytes_is_left_out_and_a_smaller_one_is_saved() {
    let folder = tempdir().unwrap();
    let capture = CrashCapture::new(folder.path()).max_bytes(10_000);
    let large = "x".repeat(5000);
    run(capture.clone(), &[&large]);
    let log = run(capture, &[&large, "small"]);
    assert!(says(&log, "may hold only 10000 bytes"), "{log:?}");
    let files = names(&folder)
        .into_iter()
        .map(|name| folder.path().join(name));
    assert_eq!(Vec::from_iter(files.map(order_in)), [&large, "small"]);
}

#[test]
fn a_reactions_name_cannot_lead_out_of_the_folder_or_be_too_long_for_it() {
    let (plant, folder) = capturing(Rig(|reactions| {
        let binding = reactions.on(|_: &Rig, _: Trigger<Order>| Err::<(), _>("no"));
        binding.named(format!("/../é\n{}", "x".repeat(300)));
    }));
    run_orders(plant, &["here"]);
    assert!(names(&folder)[0].starts_with("Rig.______xxx"));
    assert_eq!(order_in(only_file(&folder)), "here");
}

#[test]
fn a_folder_that_cannot_be_made_fails_the_build() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let plant = PowerPlant::builder().install(CrashCapture::new(file.path().join("crashes")));
    let error = plant.stepped().unwrap_err().to_string();
    assert!(error.contains("cannot create") && error.contains("crashes: Not a directory"));
}

/// A limit on the size of files stands for a full disk.
#[test]
fn a_full_disk_is_reported_and_leaves_no_half_capture() {
    if let Some(folder) = path_as_child() {
        let log = run(CrashCapture::new(folder), &[&"x".repeat(20_000), "small"]);
        assert!(says(
            &log,
            "CrashCapture::save failed: cannot capture Divider::divide in"
        ));
        return assert!(says(&log, "File too large"), "{log:?}");
    }
    let folder = tempdir().unwrap();
    let status = child("trap '' XFSZ; ulimit -f 8", folder.path()).output();
    assert!(status.unwrap().status.success());
    assert_eq!(order_in(only_file(&folder)), "small");
}
