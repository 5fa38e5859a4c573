//! What the legs and arms do when no other skill wants them.

use darwin_body::{Joints, STANCE};
use nuclear_ros::director::{Is, Provide, Providers, Root, RunReason, Task};
use nuclear_ros::{Priority, Reactions, Reactor, Trigger, With};

use crate::motion::Stability;
use crate::motion::actuation::{Limbs, NeedsLimbs, legs_and_arms};
use crate::motion::script::{Keyframe, Player, Script};
use crate::platform::Goal;
use crate::sensing::Sensors;

/// The task of doing nothing. It is always requested, as the weakest of all, since the platform
/// takes a cycle without goals for a stall.
pub(crate) struct Idle;

/// Holds the stance while the robot is up and has nothing to do.
pub(crate) struct Stander {
    to_stance: Script,
    player: Option<Player>,
}

impl Default for Stander {
    fn default() -> Self {
        let frame = Keyframe {
            angles: Joints(STANCE.0.map(Some)),
            seconds: 0.3,
            pause: 0.3,
            ..Keyframe::default()
        };
        Self {
            to_stance: Script::new(vec![frame]).expect("one short frame is within the limits"),
            player: None,
        }
    }
}

impl Reactor for Stander {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::request).startup();
        reactions
            .provide(Self::stand)
            .needs_legs_and_arms()
            .when(Is::AtLeast, Stability::Walking)
            .and()
            .priority(Priority::High);
    }
}

impl Stander {
    fn request(&self) -> Root<Idle> {
        Root::with(Task::new(Idle).optional().priority(i32::MIN))
    }

    fn stand(
        &mut self,
        _: Provide<Idle>,
        reason: RunReason,
        sensors: Trigger<Sensors>,
        stability: With<Stability>,
    ) -> (Limbs, Option<Stability>) {
        if reason == RunReason::NewTask {
            // A walk that is withdrawn leaves the robot in mid-step.
            self.player = (*stability == Stability::Walking)
                .then(|| Player::new(self.to_stance.clone(), sensors.time, &sensors.angles));
        }
        let goals = match &mut self.player {
            Some(player) => player.goals(sensors.time, &sensors.angles),
            None => Joints(STANCE.0.map(Goal::at)),
        };
        let arrived = self.player.take_if(|it| it.is_finished(sensors.time));
        (legs_and_arms(&goals), arrived.map(|_| Stability::Standing))
    }
}
