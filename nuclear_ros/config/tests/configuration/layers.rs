//! Which layer wins, and how that is shown.

use crate::rig::{Folder, Gains, start};
use nuclear_ros::config::Layers;

#[test]
fn each_layer_wins_over_those_below_it() {
    let folder = Folder::new();
    let layers = Layers::empty()
        .role("soccer")
        .host("darwin3")
        .platform("sim")
        .unwatched();
    let layers = layers
        .folder(folder.path("installed"))
        .folder(folder.path("user"));
    folder.write("user/role/other/walk.yaml", "steps: 99");
    let lowest_first = ["", "/platform/sim", "/host/darwin3", "/role/soccer"]
        .into_iter()
        .flat_map(|kind| ["installed", "user"].map(|root| format!("{root}{kind}/walk.yaml")));
    for (steps, file) in (10..).zip(lowest_first) {
        folder.write(&file, format!("steps: {steps}"));
        let rig = start(layers.clone());
        assert_eq!(rig.first.steps, steps);
        let origin = rig.settings.get("walk.steps").unwrap().origin;
        assert_eq!(origin.path(), Some(&*folder.path(&file)));
    }
}

#[test]
fn maps_merge_and_lists_and_nulls_replace() {
    let folder = Folder::new();
    folder.write(
        "walk.yaml",
        "gains: {p: 1, d: 2}\noffsets: [1, 2, 3]\nlimit: 5",
    );
    folder.write("host/a/walk.yaml", "");
    folder.write(
        "role/b/walk.yaml",
        "gains: {d: 3}\noffsets: [9]\nlimit: null",
    );
    let gait = start(folder.layers().host("a").role("b")).first;
    assert_eq!(gait.gains, Gains { p: 1.0, d: 3.0 });
    assert_eq!((gait.offsets, gait.limit), (vec![9.0], None));
}

#[test]
fn every_final_value_is_printed_with_its_origin() {
    let folder = Folder::new();
    folder.write(
        "walk.yaml",
        "# Tuned\nperiod: 0.1\ngains:\n  p: 1\noffsets:\n  - 1\n  - 2.5\n",
    );
    folder.write("role/fast/walk.yaml", "balance: on");
    let rig = start(folder.layers().role("fast"));
    rig.settings
        .set("the coach", [("walk.name", "a \"b\"\n".into())])
        .unwrap();
    let expected = r#"walk.period: 0.1  # walk.yaml line 2
walk.steps: 4  # default for walk.yaml
walk.name: "a \"b\"\n"  # the coach
walk.balance: true  # role/fast/walk.yaml line 1
walk.gains.p: 1.0  # walk.yaml line 4
walk.gains.d: 0.5  # default for walk.yaml
walk.offsets: [1.0, 2.5]  # walk.yaml line 5
walk.limit: null  # default for walk.yaml
"#;
    assert_eq!(folder.tidy(&rig.settings), expected);
}
