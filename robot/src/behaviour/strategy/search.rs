//! Looking for the ball, or for the landmarks that say where the robot is.

use darwin_body::Point;
use darwin_field::Pose;
use darwin_field::frame::Field;
use nuclear_ros::director::{Pack, Provide, Providers};
use nuclear_ros::{ConfigWords, Configuration, Reactions, Reactor, Time, With, config};
use serde::{Deserialize, Serialize};

use crate::behaviour::Situation;
use crate::behaviour::geometry::places::facing;
use crate::behaviour::planning::{LookAround, WalkTo};
use crate::motion::skill::{Velocity, Walk};

/// From this near, in metres, the view is as good as from the lookout itself.
const NEAR_ENOUGH: f32 = 0.4;
/// A robot that is unsure of its pose walks no nearer to the ball than this, in metres.
const SAFE_FROM_BALL: f32 = 0.7;
/// After this many seconds of anything else, a search begins afresh.
const BREAK: f32 = 0.5;

/// The task of searching the whole field: look, turn round, walk to the next lookout, and so on.
pub(crate) struct FindBall;

/// The task of looking and turning round, and if that is not enough, walking towards the ball for a new view.
pub(crate) struct FindSelf;

/// The values of `behaviour/search.yaml`, which explains them.
#[derive(Default, Serialize, Deserialize)]
struct SearchSettings {
    #[serde(deserialize_with = "config::non_negative")]
    stand_for: f32,
    #[serde(deserialize_with = "config::positive")]
    turn_for: f32,
    #[serde(deserialize_with = "config::positive")]
    turn_rate: f32,
    #[serde(deserialize_with = "config::non_negative")]
    walk_for: f32,
    lookouts: Vec<[f32; 2]>,
}

impl SearchSettings {
    fn check(&self) -> Result<(), &'static str> {
        let is_on_field = |lookout: &[f32; 2]| lookout.iter().all(|share| share.abs() <= 1.0);
        match !self.lookouts.is_empty() && self.lookouts.iter().all(is_on_field) {
            true => Ok(()),
            false => Err("lookouts must be one or more pairs of numbers from -1 to 1"),
        }
    }

    /// Stands, and then turns.
    fn on_the_spot(&self, seconds: f32) -> Walk {
        let turn = self.turn_rate * f32::from(seconds >= self.stand_for);
        Walk(Velocity {
            turn,
            ..Velocity::ZERO
        })
    }
}

/// Provides [`FindBall`] and [`FindSelf`].
#[derive(Default)]
pub(crate) struct Searcher {
    settings: Configuration<SearchSettings>,
    /// When it came to the spot that it is searching from.
    began: Time,
    last_searched: Time,
    lookouts_visited: usize,
}

impl Reactor for Searcher {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("behaviour/search.yaml")
            .defaults(include_str!("../../../config/behaviour/search.yaml"))
            .checked_by(SearchSettings::check);
        reactions.provide(Self::find_ball);
        reactions.provide(Self::find_self);
    }
}

impl Searcher {
    fn configure(&mut self, settings: Configuration<SearchSettings>) {
        self.settings = settings;
    }

    /// How long it has searched from this spot. A change between its two tasks does not start that
    /// again, or a pose that is doubted once in each sweep would keep the robot from ever turning.
    fn seconds_here(&mut self, situation: &Situation) -> f32 {
        let last_searched = std::mem::replace(&mut self.last_searched, situation.time);
        if situation.seconds_since(last_searched) > BREAK {
            self.began = situation.time;
        }
        situation.seconds_since(self.began)
    }

    fn find_ball(
        &mut self,
        _: Provide<FindBall>,
        situation: With<Situation>,
    ) -> Pack<(LookAround, Walk, WalkTo)> {
        let seconds = self.seconds_here(&situation);
        let (settings, pack) = (&self.settings, Pack::new().task(LookAround));
        let walked_for = seconds - settings.stand_for - settings.turn_for;
        if walked_for < 0.0 {
            return pack.task(settings.on_the_spot(seconds));
        }
        let lookout = self.lookout(&situation);
        if walked_for > settings.walk_for || situation.distance_to(lookout) < NEAR_ENOUGH {
            self.began = situation.time;
            self.lookouts_visited += 1;
        }
        pack.task(WalkTo::near(facing(lookout, Point::default())))
    }

    fn find_self(
        &mut self,
        _: Provide<FindSelf>,
        situation: With<Situation>,
    ) -> Pack<(LookAround, Walk, WalkTo)> {
        let seconds = self.seconds_here(&situation);
        let (settings, pack) = (&self.settings, Pack::new().task(LookAround));
        let round = settings.stand_for + settings.turn_for;
        let ball = situation.ball.map(|ball| ball.position);
        match ball.filter(|&ball| situation.distance_to(ball) > SAFE_FROM_BALL) {
            // This spot has shown all that it can, and the ball is the one place known to be on the field.
            Some(ball) if seconds > round => pack.task(WalkTo::near(Pose::at(ball, 0.0))),
            _ => pack.task(settings.on_the_spot(seconds % round)),
        }
    }

    fn lookout(&self, situation: &Situation) -> Point<Field> {
        let (lookouts, field) = (&self.settings.lookouts, &situation.field);
        let [x, y] = lookouts[self.lookouts_visited % lookouts.len()];
        Point::new(x * field.length / 2.0, y * field.width / 2.0, 0.0)
    }
}
