//! Sending the ball towards the opponents' goal.

use nuclear_ros::director::{Pack, Provide, Providers, Start};
use nuclear_ros::{ConfigWords, Configuration, Reactions, Reactor, With};

use crate::behaviour::Situation;
use crate::behaviour::geometry::aim::AimSettings;
use crate::behaviour::geometry::bearing;
use crate::behaviour::planning::{KickTo, WatchBall};

/// The task of kicking the ball into the goal, or to the best place for the next kick.
pub(crate) struct AttackBall;

/// Provides [`AttackBall`].
#[derive(Default)]
pub(crate) struct Attacker {
    settings: Configuration<AimSettings>,
    /// The last choice, which is the easiest to go on with.
    direction: Option<f32>,
}

impl Reactor for Attacker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<AimSettings>();
        reactions.on(Self::start);
        reactions.provide(Self::attack);
    }
}

impl Attacker {
    fn configure(&mut self, settings: Configuration<AimSettings>) {
        self.settings = settings;
    }

    fn start(&mut self, _: Start<AttackBall>) {
        self.direction = None;
    }

    fn attack(
        &mut self,
        _: Provide<AttackBall>,
        situation: With<Situation>,
    ) -> Pack<(KickTo, WatchBall)> {
        let pack = Pack::new().task(WatchBall);
        let Some(ball) = situation.ball.map(|ball| ball.resting_place) else {
            return pack;
        };
        let easiest = (self.direction).unwrap_or(bearing(ball - situation.robot.position()));
        let aim = (self.settings).aim(ball, easiest, &situation.obstacles, &situation.field);
        self.direction = Some(aim.direction);
        pack.task(KickTo(aim))
    }
}
