//! Lining up behind the ball, and choosing the moment to kick.

use darwin_body::Side;
use nuclear_ros::director::{Pack, Provide, Providers, RunReason, Start, Task};
use nuclear_ros::{ConfigWords, Configuration, Reactions, Reactor, With};

use super::{Aim, WalkTo};
use crate::behaviour::Situation;
use crate::behaviour::geometry::line_up::{LineUp, shot};
use crate::motion::Stability;
use crate::motion::skill::Kick;

/// The task of kicking the ball in a direction, again and again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct KickTo(pub(crate) Aim);

/// Provides [`KickTo`].
#[derive(Default)]
pub(crate) struct KickPlanner {
    line_up: Configuration<LineUp>,
    foot: Option<Side>,
    kick: Option<Kick>,
}

impl Reactor for KickPlanner {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::configure).configuration_of::<LineUp>();
        reactions.on(Self::start);
        reactions.provide(Self::kick_to);
    }
}

impl KickPlanner {
    fn configure(&mut self, line_up: Configuration<LineUp>) {
        self.line_up = line_up;
    }

    fn start(&mut self, _: Start<KickTo>) {
        (self.foot, self.kick) = (None, None);
    }

    fn kick_to(
        &mut self,
        task: Provide<KickTo>,
        reason: RunReason,
        situation: With<Situation>,
    ) -> Pack<(WalkTo, Kick)> {
        let (KickTo(aim), line_up) = (*task, &self.line_up);
        let Some(ball) = situation.ball else {
            return Pack::new();
        };
        let shot_to_field = shot(ball.resting_place, aim.direction);
        let robot = shot_to_field.inverse() * situation.robot;
        let foot = *self.foot.insert(line_up.foot(robot, self.foot));

        let may_kick = situation.is_sure
            && ball.unseen_for < line_up.seen_within
            && ball.speed < line_up.most_ball_speed;
        self.kick = match situation.stability {
            _ if reason == RunReason::SubtaskDone => None,
            Stability::Committed => self.kick,
            _ if may_kick => line_up.kick(robot, aim.tolerance, self.kick.is_some()),
            _ => None,
        };

        // Both want the legs. The kick is the stronger, so it pushes the walk to a stand.
        let walk = WalkTo::exactly(shot_to_field * line_up.place(robot, foot));
        let pack = Pack::new().with(Task::new(walk).optional());
        match self.kick {
            Some(kick) => pack.with(Task::new(kick).optional().priority(1)),
            None => pack,
        }
    }
}
