//! Capturing the robot's failures, running them again, and `darwin info`.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use darwin::localisation::{Localiser, Relocate};
use darwin::roles::{Options, Role};
use darwin::sensing::Sensors;
use darwin::vision::{Balls, FieldLines, FieldView, GoalPosts, Lens, Obstacles, find_posts};
use darwin_field::{Dimensions, Pose};
use nuclear_ros::bridge::Transport;
use nuclear_ros::record::capture::Capture;
use nuclear_ros::record::nbs::{Packet, Writer, type_hash};
use nuclear_ros::{Builder, Reactions, Reactor, Time, Trigger, With};

fn soccer(crashes: &Path) -> Builder {
    let mut options = Options::default();
    options.node.transport = Transport::None;
    options.crashes = Some(crashes.to_owned());
    Role::default().plant(&options).unwrap()
}

/// What `darwin info` prints, or its log if it fails.
fn info(folder: &Path, arguments: &str) -> Result<String, String> {
    let mut darwin = Command::new(env!("CARGO_BIN_EXE_darwin"));
    let darwin = darwin.current_dir(folder).arg("info");
    let output = darwin.args(arguments.split(' ')).output().unwrap();
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout).unwrap()),
        false => Err(String::from_utf8(output.stderr).unwrap()),
    }
}

#[test]
fn info_names_the_types_of_an_nbs_file_and_rebuilds_its_index_when_asked() {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = Writer::create(folder.path().join("a.nbs")).unwrap();
    (writer.write(&Packet::new(type_hash("message.Ping"), Time::ZERO, "ping"))).unwrap();
    writer.finish().unwrap();
    std::fs::remove_file(folder.path().join("a.nbs.idx")).unwrap();

    let info = |arguments| info(folder.path(), arguments);
    assert!(info("a.nbs").unwrap().contains("Index     missing"));
    let text = info("a.nbs --reindex --type message.Ping").unwrap();
    assert!(
        text.contains("Index     matches") && text.contains("\nmessage.Ping "),
        "{text}"
    );
    assert!(
        info("b.nbs")
            .unwrap_err()
            .contains("cannot summarise b.nbs")
    );
}

#[test]
fn a_relocation_off_the_field_is_captured_and_fails_again() {
    let folder = tempfile::tempdir().unwrap();
    let plant = soccer(folder.path());
    let operator = plant.emitter();
    let mut plant = plant.stepped().unwrap();
    plant.settle();
    operator.send(Relocate::to_any_of([Pose::new(40.0, -2.5, 1.0)]));
    plant.settle();

    let capture = Capture::open(folder.path().join("Localiser.relocate-1.capture.mcap")).unwrap();
    let again = capture.rerun(&mut Localiser::default(), Localiser::relocate);
    assert_eq!(again.unwrap().unwrap_err().to_string(), capture.cause());
    assert!(capture.cause().contains("40.000"), "{}", capture.cause());
    let text = info(folder.path(), "Localiser.relocate-1.capture.mcap").unwrap();
    assert!(
        text.contains("Localiser::relocate(Option<Trigger<Relocate>>)"),
        "{text}"
    );
}

/// Fails once it has seen lines, with all that it was given and what it makes of the pixels.
struct Critic;

impl Reactor for Critic {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::object);
    }
}

impl Critic {
    #[allow(clippy::too_many_arguments)]
    fn object(
        &self,
        view: Trigger<FieldView>,
        sensors: With<Sensors>,
        lens: With<Lens>,
        balls: With<Balls>,
        lines: With<FieldLines>,
        posts: With<GoalPosts>,
        obstacles: With<Obstacles>,
    ) -> Result<(), String> {
        if lines.points.is_empty() {
            return Ok(());
        }
        let (image, found) = (
            view.classified.image(),
            find_posts(&view, &Dimensions::default()),
        );
        let diagonal = Vec::from_iter(
            (0..image.height()).map(|at| (image.pixel(at, at), view.classified.colour(at, at))),
        );
        let given = (sensors, lens, balls, lines, posts, obstacles);
        Err(format!(
            "{:?} {given:?} {found:?} {diagonal:?}",
            view.boundary
        ))
    }
}

#[test]
fn the_messages_of_vision_and_localisation_come_back_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("Critic.object-1.capture.mcap");
    let mut plant = soccer(folder.path()).install(Critic).stepped().unwrap();
    for _ in (0..100).take_while(|_| !file.exists()) {
        plant.advance(Duration::from_millis(100));
    }
    let capture = Capture::open(&file).unwrap();
    let again = capture.rerun(&mut Critic, Critic::object).unwrap();
    assert_eq!(again.unwrap_err(), capture.cause());
}
