//! The vision role on hardware, where the camera is not what it should be.

use std::fs;

use crate::folders::folder_of;
use crate::printing::printed;

#[test]
fn a_device_that_is_no_camera_stops_the_program_with_advice() {
    let home = folder_of(&[]);
    fs::create_dir(home.path().join("darwin")).unwrap();
    fs::write(home.path().join("notes.txt"), "no camera").unwrap();
    for (device, advice) in [
        ("unplugged", "there is no such device"),
        ("notes.txt", "it is not a video capture device"),
        ("darwin", "it is not a video capture device"),
    ] {
        let settings = home.path().join("darwin/camera.yaml");
        fs::write(settings, format!("device: {device}")).unwrap();
        let arguments = "vision --platform hardware --transport none --duration 60";
        let log = printed(home.path(), arguments).unwrap_err();
        assert!(log.contains(&format!("camera {device}: {advice}")), "{log}");
    }
}
