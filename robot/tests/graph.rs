//! `darwin graph`.

use serde_json::Value;

use crate::folders::folder_of;
use crate::printing::printed;

#[test]
fn every_format_shows_reactors_messages_and_topics() {
    let home = folder_of(&[]);
    let commands = [
        ("graph vision", "flowchart"),
        ("graph vision --format dot", "digraph"),
        ("graph --format json vision", "{"),
    ];
    for (arguments, start) in commands {
        let text = printed(home.path(), arguments).unwrap();
        assert!(text.starts_with(start), "{text}");
        for name in [
            "GeneratedCamera",
            "BallDetector",
            "FieldView",
            "/camera/image_raw",
            "classifier.yaml",
        ] {
            assert!(text.contains(name), "{name} is not in {text}");
        }
    }
    assert!(
        printed(home.path(), "graph vision --format svg")
            .unwrap_err()
            .contains("choose mermaid")
    );
}

#[test]
fn it_follows_the_roles_arguments_and_runs_nothing() {
    let home = folder_of(&["a.png"]);
    std::fs::write(home.path().join("out.csv"), "earlier results").unwrap();
    let arguments = "graph vision . --detections out.csv --format json --ros-args -r __ns:=/one";
    let graph: Value = serde_json::from_str(&printed(home.path(), arguments).unwrap()).unwrap();

    assert_eq!(graph["reactors"][0]["name"], "FolderCamera");
    let nodes = graph["nodes"].as_array().unwrap();
    assert!(
        nodes
            .iter()
            .any(|node| node["kind"] == "topic" && node["name"] == "/one/balls")
    );
    let reactors = graph["reactors"].as_array().unwrap().iter();
    let reactions: usize = reactors
        .map(|each| each["reactions"].as_array().unwrap().len())
        .sum();
    assert_eq!(graph["figures"]["callbacks"], reactions);
    assert_eq!(
        std::fs::read(home.path().join("out.csv")).unwrap(),
        b"earlier results"
    );
}
