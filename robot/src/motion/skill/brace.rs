//! Softening a fall: the arms go out, and then the motors give way.

use darwin_body::{Joints, Side};
use nuclear_ros::director::{Provide, Providers, Start};
use nuclear_ros::{ConfigWords, Configuration, Priority, Reactions, Reactor, Trigger};
use serde::{Deserialize, Serialize};

use crate::motion::Direction;
use crate::motion::actuation::{Limbs, NeedsLimbs, whole_body};
use crate::motion::script::{Player, Script, Source, Twin};
use crate::platform::Goal;
use crate::sensing::Sensors;

/// The task of meeting the ground gently. It takes every limb, and is never done.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Brace {
    /// Which way the robot falls.
    pub(crate) towards: Direction,
}

/// The task of keeping every limb, with its motors off.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Relax;

/// Provides [`Brace`], from `scripts/brace.yaml`, and [`Relax`].
#[derive(Default)]
pub(crate) struct Bracer {
    scripts: Option<Configuration<Scripts>>,
    player: Option<Player>,
}

#[derive(Serialize, Deserialize)]
struct Scripts {
    front: Source,
    back: Source,
    right: Source,
    left: Twin,
}

impl Reactor for Bracer {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("scripts/brace.yaml")
            .defaults(include_str!("../../../config/scripts/brace.yaml"));
        reactions.on(Self::start).priority(Priority::Realtime);
        reactions
            .provide(Self::brace)
            .needs_whole_body()
            .and()
            .priority(Priority::Realtime);
        reactions
            .provide(Self::relax)
            .and()
            .priority(Priority::High);
    }
}

impl Bracer {
    fn configure(&mut self, scripts: Configuration<Scripts>) {
        self.scripts = Some(scripts);
    }

    fn start(&mut self, _: Start<Brace>) {
        self.player = None;
    }

    fn brace(&mut self, brace: Provide<Brace>, sensors: Trigger<Sensors>) -> Limbs {
        let player = self.player.get_or_insert_with(|| {
            let script = self.scripts.as_ref().map(|all| all.of(brace.towards));
            Player::new(script.unwrap_or_default(), sensors.time, &sensors.angles)
        });
        whole_body(&player.goals(sensors.time, &sensors.angles))
    }

    fn relax(&self, _: Provide<Relax>, _: Trigger<Sensors>) -> Limbs {
        whole_body(&Joints([Goal::Relax; 20]))
    }
}

impl Scripts {
    fn of(&self, direction: Direction) -> Script {
        match direction {
            Direction::Front => self.front.script(),
            Direction::Back => self.back.script(),
            Direction::Side(Side::Right) => self.right.script(),
            Direction::Side(Side::Left) => self.left.script(&self.right),
        }
    }
}
