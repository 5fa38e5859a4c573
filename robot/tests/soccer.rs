//! The whole `soccer` role, from pixels to a goal.

use std::time::Duration;

use darwin::platform::SimulatorTruth;
use darwin::roles::{Options, Role};
use nuclear_ros::Probe;

use crate::seeds::seeds;

#[test]
fn the_robot_scores_from_its_own_camera() {
    for seed in seeds(0..1) {
        let options = Options {
            seed,
            fast: true,
            ..Options::default()
        };
        let truths = Probe::<SimulatorTruth>::new();
        let plant = Role::default().plant(&options).unwrap();
        let mut plant = plant.install(truths.clone()).stepped().unwrap();

        let mut each_second = (0..180).map(|_| {
            plant.advance(Duration::from_secs(1));
            truths.take().pop().unwrap()
        });
        let end = each_second.find(|it| it.truth.score != Default::default());
        let end = end.unwrap_or_else(|| panic!("no goal with seed {seed}"));
        println!("seed {seed}: scored within {:?}", end.simulated);
        let (score, falls) = (end.truth.score, end.truth.falls);
        assert_eq!((score.goals, score.own_goals, falls), (1, 0, 0));
    }
}
