//! Two against two, each robot in a plant of its own.

use std::fs;
use std::time::Duration;

use darwin::platform::SimulatorTruth;
use darwin::roles::{Match, Options};
use darwin_field::Dimensions;
use darwin_simulator::RobotId;
use nalgebra::Vector2;
use nuclear_ros::config::{Settings, Value};
use nuclear_ros::{Probe, SteppedPlant};

use crate::folders::folder_of;
use crate::printing::printed;

#[test]
fn each_team_starts_in_its_own_half_and_a_goal_counts_for_one_and_against_the_other() {
    let folder = folder_of(&[]);
    let path = folder.path().join("match.json");
    let options = Options {
        fast: true,
        report: Some(path.clone()),
        ..Options::default()
    };
    let game = Match { goalkeepers: true }.plants(&options).unwrap();
    let truths = [(); 4].map(|()| Probe::<SimulatorTruth>::new());
    let mut plants = vec![game.field.stepped().unwrap()];
    for (player, truth) in game.players.into_iter().zip(&truths) {
        plants.push(player.install(truth.clone()).stepped().unwrap());
    }
    let into_the_blue_goal = (Vector2::new(-2.98, 0.5), Vector2::new(-2.0, 0.0));
    (game.simulation).with_world(|it| it.roll_ball(into_the_blue_goal.0, into_the_blue_goal.1));
    let mut all: Vec<_> = plants.iter_mut().collect();
    SteppedPlant::advance_together(&mut all, Duration::from_millis(120));

    let field = Dimensions::default();
    let expected = [
        (1, 1, field.kick_off_place()),
        (1, 2, field.keeper_place()),
        (2, 1, field.support_places()[0]),
        (2, 2, field.keeper_place()),
    ];
    for (robot, (index, (team, number, start))) in RobotId::in_order().zip((0..).zip(expected)) {
        let setting = |key| {
            Settings::of(plants[index + 1].handle())
                .get(key)
                .unwrap()
                .value
        };
        let shirt = ["player.team", "player.number"].map(setting);
        assert_eq!(shirt, [team, number].map(Value::Integer));

        let own = truths[index].take().pop().unwrap().truth.clone();
        let start = start.position().xy().coords;
        assert!((own.torso.position() - start).norm() < 0.05);
        assert!(own.torso.heading().abs() < 0.1);
        let (sign, score) = [(1.0, (0, 1)), (-1.0, (1, 0))][index / 2];
        assert_eq!((own.score.goals, own.score.own_goals), score);
        let shared = game.simulation.with_world(|world| world.truth(robot));
        assert!((shared.torso.position() - sign * start).norm() < 0.05);
    }

    plants.swap_remove(0).shutdown().unwrap();
    game.report.finish().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert_eq!(report["score"], serde_json::json!({"blue": 0, "red": 1}));
}

#[test]
fn a_fast_match_is_the_same_each_time_and_reports_every_player() {
    let home = folder_of(&[]);
    fs::create_dir(home.path().join("darwin")).unwrap();
    let standing = "start: {posture: standing}";
    fs::write(home.path().join("darwin/simulator.yaml"), standing).unwrap();
    let [first, second] = [(); 2].map(|()| {
        let arguments = "match --transport none --fast --duration 0.8 --report match.json";
        printed(home.path(), arguments).unwrap();
        fs::read_to_string(home.path().join("match.json")).unwrap()
    });
    assert_eq!(first, second);
    let report: serde_json::Value = serde_json::from_str(&first).unwrap();
    assert_eq!(report["simulated_s"], 0.8);
    let players = report["players"].as_object().unwrap();
    assert!(players.keys().eq(["blue_1", "blue_2", "red_1", "red_2"]));
    assert_ne!(players["blue_2"]["digest"], players["red_2"]["digest"]);
}

#[test]
fn a_match_refuses_what_it_cannot_do() {
    let home = folder_of(&[]);
    for (arguments, advice) in [
        (
            "--platform hardware",
            "run `darwin soccer` on each real robot",
        ),
        ("--ros-args -r __ns:=/one", "leave out --ros-args"),
        ("--team-network", "leave out --team-network"),
        ("--trace trace.json", "leave out --trace"),
        ("--report no/such.json", "cannot write the report"),
    ] {
        let arguments = format!("match --transport none --fast --duration 0.1 {arguments}");
        let log = printed(home.path(), &arguments).unwrap_err();
        assert!(log.contains(advice), "{log}");
    }
}
