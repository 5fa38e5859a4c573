//! Localisation in the whole robot, from rendered pixels, while it plays.

use darwin::localisation::Relocate;
use darwin_field::{Dimensions, Pose};

use crate::oracle::true_pose;
use crate::player::Player;
use crate::seeds::seeds;
use crate::sightings::median;

#[test]
fn it_knows_its_pose_and_the_ball_in_play_after_being_carried_and_after_a_fall() {
    let mut player = Player::start(Player::plan(1));
    player.find_itself(10.0).expect("it should find its start");
    player.carry(-2.0, 1.3, -2.2);
    player.find_itself(20.0).expect("it should notice the move");

    let errors: Vec<_> = (0..60).map(|_| player.glance()).collect();
    assert!(median(errors.iter().map(|it| it.metres)) < 0.15);
    assert!(median(errors.iter().map(|it| it.degrees)) < 5.0);
    assert!(median(errors.iter().filter_map(|it| it.ball_metres)) < 0.3);

    player.fall();
    player.find_itself(25.0).expect("it should recover");
}

#[test]
fn put_down_unfelt_and_facing_out_it_stays_on_the_carpet_and_finds_itself() {
    let field = Dimensions::default();
    // From the first of these, the touch line looks like the halfway line that it was about to cross.
    let places = [
        (-0.5, -1.7, -1.2),
        (-1.5, 2.0, 1.57),
        (-2.9, -1.6, 3.0),
        (-2.8, 1.9, 2.4),
        (-2.0, -2.0, -2.0),
        (-2.5, 0.0, 3.1),
    ];
    for seed in seeds(0..1) {
        let mut player = Player::start(Player::plan(seed).lined_up([-0.8, 0.0, 0.0], [2.0, 0.0]));
        player.find_itself(10.0).expect("it should find its start");
        player.rig.advance(2.0);
        let (x, y, heading) = places[seed as usize % places.len()];
        player.carry(x, y, heading);
        let taken = player.find_itself(25.0).expect("it should find itself");
        let place = true_pose(&player.rig.truth()).position();
        println!("seed {seed}: localised after {taken} s, at {place:?}");
        assert!(field.contains(place, field.border / 2.0), "seed {seed}");
    }
}

#[test]
fn carried_into_the_opponents_half_it_takes_a_rough_initial_pose() {
    let mut player = Player::start(Player::plan(2));
    player.find_itself(10.0).expect("it should find its start");
    player.carry(1.2, 0.8, -0.4);
    player.rig.advance(0.2);
    (player.relocations).send(Relocate::to_any_of([Pose::new(1.4, 0.6, -0.2)]));
    player.find_itself(5.0).expect("it should refine the pose");
}
