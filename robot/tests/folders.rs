//! Folders of frames for other tests to play.

use darwin::vision::{Circle, Scene};
use tempfile::TempDir;

/// The ball that every frame shows.
pub(crate) const BALL: Circle = Circle::new(50.0, 45.0, 10.0);

/// A folder with a frame for each name, in the format that the name's extension says.
pub(crate) fn folder_of(names: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let frame = Scene::field(97, 71, 15)
        .ball(BALL, Scene::ORANGE)
        .into_image();
    for name in names {
        let rgb = frame.bytes();
        image::save_buffer(
            folder.path().join(name),
            rgb,
            97,
            71,
            image::ColorType::Rgb8,
        )
        .unwrap();
    }
    folder
}
