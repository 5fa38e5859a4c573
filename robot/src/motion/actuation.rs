//! The limbs, as the Director's resources. Only they command the servos.

use darwin_body::{Joint, Joints, Limb, Side};
use nuclear_ros::director::{Pack, Provide, Provider, Providers};
use nuclear_ros::{Priority, Reactions, Reactor};

use crate::platform::{Goal, ServoGoals};

macro_rules! limb_task {
    ($(#[$doc:meta])* $name:ident, $joints:literal, $limb:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name(pub(crate) [Goal; $joints]);

        impl $name {
            /// Asks for the goal of each of the limb's joints.
            pub(crate) fn from_fn(mut goal: impl FnMut(Joint) -> Goal) -> Self {
                Self(std::array::from_fn(|index| goal($limb.joints()[index])))
            }

            fn servo_goals(&self) -> ServoGoals {
                let mut goals = ServoGoals::default();
                for (&joint, goal) in $limb.joints().iter().zip(self.0) {
                    goals.0[joint] = Some(goal);
                }
                goals
            }
        }
    };
}

limb_task!(
    /// The task of moving the left leg: goals in the order of [`Side::leg`].
    LeftLeg, 6, Limb::Leg(Side::Left)
);
limb_task!(
    /// The task of moving the right leg: goals in the order of [`Side::leg`].
    RightLeg, 6, Limb::Leg(Side::Right)
);
limb_task!(
    /// The task of moving the left arm: goals in the order of [`Side::arm`].
    LeftArm, 3, Limb::Arm(Side::Left)
);
limb_task!(
    /// The task of moving the right arm: goals in the order of [`Side::arm`].
    RightArm, 3, Limb::Arm(Side::Right)
);
limb_task!(
    /// The task of moving the head: pan, then tilt.
    Head, 2, Limb::Head
);

/// What a skill that moves limbs returns.
pub(crate) type Limbs = Pack<(LeftLeg, RightLeg, LeftArm, RightArm, Head)>;

/// Requests both legs and both arms, and leaves the head to others.
pub(crate) fn legs_and_arms(goals: &Joints<Goal>) -> Limbs {
    let goal = |joint| goals[joint];
    Pack::new()
        .task(LeftLeg::from_fn(goal))
        .task(RightLeg::from_fn(goal))
        .task(LeftArm::from_fn(goal))
        .task(RightArm::from_fn(goal))
}

/// Requests every limb.
pub(crate) fn whole_body(goals: &Joints<Goal>) -> Limbs {
    legs_and_arms(goals).task(Head::from_fn(|joint| goals[joint]))
}

/// What a provider that returns [`legs_and_arms`] or [`whole_body`] needs.
pub(crate) trait NeedsLimbs {
    /// Needs both legs and both arms.
    fn needs_legs_and_arms(self) -> Self;
    /// Needs the head too.
    fn needs_whole_body(self) -> Self;
}

impl NeedsLimbs for Provider<'_> {
    fn needs_legs_and_arms(self) -> Self {
        let legs = self.needs::<LeftLeg>().needs::<RightLeg>();
        legs.needs::<LeftArm>().needs::<RightArm>()
    }

    fn needs_whole_body(self) -> Self {
        self.needs_legs_and_arms().needs::<Head>()
    }
}

/// Provides the limbs, by passing their goals to the platform.
pub struct Actuation;

impl Reactor for Actuation {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        macro_rules! provide {
            ($($limb:ident as $name:literal),*) => {$(
                reactions
                    .provide(|_: &Self, limb: Provide<$limb>| limb.servo_goals())
                    .and()
                    .named($name)
                    .priority(Priority::High);
            )*};
        }
        provide!(
            LeftLeg as "left_leg",
            RightLeg as "right_leg",
            LeftArm as "left_arm",
            RightArm as "right_arm",
            Head as "head"
        );
    }
}
