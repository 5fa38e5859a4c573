//! Kicking the ball straight ahead.

use std::ops::RangeInclusive;

use darwin_body::Side;
use nalgebra::Point2;
use nuclear_ros::director::{Is, Pack, Provide, Providers, Start};
use nuclear_ros::{ConfigWords, Configuration, Priority, Reactions, Reactor, Trigger, With};
use serde::{Deserialize, Serialize};

use super::stand::Idle;
use crate::motion::Stability;
use crate::motion::actuation::{Limbs, NeedsLimbs, legs_and_arms};
use crate::motion::script::{Player, Script, Source, Twin};
use crate::sensing::Sensors;

/// The task of kicking once. It brings a walk to a stand first, and is done back in the stance.
///
/// A kick that has begun runs to its end, even if the task is withdrawn or names the other foot.
/// To kick again, leave the task out once it is done, and then request it anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kick {
    /// The foot that swings.
    pub foot: Side,
}

impl Kick {
    /// How far the centre of a 0.1 m ball may be ahead of the ankles, in metres.
    pub const AHEAD: RangeInclusive<f32> = 0.115..=0.17;
    /// How far it may be from the middle between the feet, towards the kicking foot's side.
    pub const ASIDE: RangeInclusive<f32> = 0.025..=0.07;

    /// The kick that reaches a ball which is x ahead and y to the left of the point between the
    /// ankles, if there is one.
    pub fn reaching(ball: Point2<f32>) -> Option<Self> {
        let reaches = |foot: &Side| Self::ASIDE.contains(&(ball.y * foot.sign()));
        let foot = Side::BOTH.into_iter().find(reaches)?;
        Self::AHEAD.contains(&ball.x).then_some(Self { foot })
    }
}

/// Provides [`Kick`], from `scripts/kick.yaml`.
#[derive(Default)]
pub struct Kicker {
    right: Script,
    left: Script,
    swing: Option<Swing>,
}

#[derive(Serialize, Deserialize)]
struct Scripts {
    right: Source,
    left: Twin,
}

impl Reactor for Kicker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("scripts/kick.yaml")
            .defaults(include_str!("../../../config/scripts/kick.yaml"));
        reactions.on(Self::start).priority(Priority::High);
        reactions
            .provide(Self::kick)
            .needs_legs_and_arms()
            // That leaves Standing, and the Committed that it emits, which must not unseat it.
            .when(Is::AtLeast, Stability::Committed)
            .when(Is::Not, Stability::Walking)
            .and()
            .priority(Priority::High);
        reactions
            .provide(Self::follow_through)
            .needs_legs_and_arms()
            .when(Is::Equal, Stability::Committed)
            .and()
            .priority(Priority::High);
    }
}

impl Kicker {
    fn configure(&mut self, scripts: Configuration<Scripts>) {
        self.right = scripts.right.script();
        self.left = scripts.left.script(&scripts.right);
    }

    /// A swing that is still being followed through serves the new task too.
    fn start(&mut self, _: Start<Kick>, stability: With<Stability>) {
        if *stability != Stability::Committed {
            self.swing = None;
        }
    }

    fn kick(
        &mut self,
        kick: Provide<Kick>,
        sensors: Trigger<Sensors>,
    ) -> (Limbs, Option<Stability>) {
        let Some(swing) = &mut self.swing else {
            let script = match kick.foot {
                Side::Left => self.left.clone(),
                Side::Right => self.right.clone(),
            };
            let swing = self.swing.insert(Swing {
                player: Player::new(script, sensors.time, &sensors.angles),
                is_over: false,
            });
            return (swing.go_on(&sensors).0, Some(Stability::Committed));
        };
        // Done is said once. A requester that answers it by asking again would never let time pass.
        match swing.go_on(&sensors) {
            (_, Some(standing)) => (Pack::done(), Some(standing)),
            going_on => going_on,
        }
    }

    /// Ends a kick that nobody wants any more, since the robot is on one leg.
    fn follow_through(
        &mut self,
        _: Provide<Idle>,
        sensors: Trigger<Sensors>,
    ) -> Option<(Limbs, Option<Stability>)> {
        Some(self.swing.as_mut()?.go_on(&sensors))
    }
}

struct Swing {
    player: Player,
    is_over: bool,
}

impl Swing {
    /// This cycle's goals, and `Standing` in the cycle in which it ends.
    fn go_on(&mut self, sensors: &Sensors) -> (Limbs, Option<Stability>) {
        let goals = self.player.goals(sensors.time, &sensors.angles);
        let ends = !self.is_over && self.player.is_finished(sensors.time);
        self.is_over |= ends;
        (legs_and_arms(&goals), ends.then_some(Stability::Standing))
    }
}
