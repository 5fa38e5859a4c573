//! The whole of motion in the [`Rig`], taking orders from a test.

use std::ops::{Deref, DerefMut};

use darwin::motion::Stability;
use darwin::motion::actuation::Actuation;
use darwin::motion::planning::Recovery;
use darwin::motion::skill::{Kick, Kicker, Velocity, Walk, Walker};
use darwin::platform::{CYCLE, Drive};
use darwin::sensing::Sensing;
use darwin_body::Side;
use darwin_simulator::Truth;
use nalgebra::{Isometry2, Point2};
use nuclear_ros::director::{Root, Task};
use nuclear_ros::{Emit, Message, Probe, Reactions, Reactor, Trigger};

use crate::rig::{Plan, Rig};

#[derive(Message)]
struct WalkOrder(Option<Walk>);

#[derive(Message)]
struct KickOrder(Option<Kick>);

struct Coach;

impl Reactor for Coach {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(|_: &Self, order: Trigger<WalkOrder>| {
            order.0.map_or(Root::withdraw(), Root::request)
        });
        reactions.on(|_: &Self, order: Trigger<KickOrder>| match order.0 {
            Some(kick) => Root::with(Task::new(kick).priority(1)),
            None => Root::withdraw(),
        });
    }
}

pub(crate) struct Athlete {
    rig: Rig,
    walks: Emit<WalkOrder>,
    kicks: Emit<KickOrder>,
    stability: Probe<Stability>,
    drives: Probe<Drive>,
    history: Vec<Stability>,
}

impl Athlete {
    pub(crate) fn start(plan: Plan) -> Self {
        let (stability, drives) = (Probe::new(), Probe::new());
        let (walks, kicks) = (plan.builder().emitter(), plan.builder().emitter());
        let rig = plan
            .with_safety()
            .with(Recovery::install_with_skills)
            .install(Sensing::default())
            .install(Actuation)
            .install(Walker::default())
            .install(Kicker::default())
            .install(Coach)
            .install(stability.clone())
            .install(drives.clone())
            .start();
        Self {
            rig,
            walks,
            kicks,
            stability,
            drives,
            history: Vec::new(),
        }
    }

    /// Starts, and waits for it to stand.
    pub(crate) fn standing(plan: Plan) -> Self {
        let mut athlete = Self::start(plan);
        (athlete.wait_for(Stability::Standing, 3.0)).expect("it should rise");
        athlete
    }

    /// Asks for a speed straight ahead, or withdraws the walk.
    pub(crate) fn walk(&self, speed: Option<f32>) {
        let ahead = |forward| Velocity {
            forward,
            ..Velocity::ZERO
        };
        self.walks.send(WalkOrder(speed.map(ahead).map(Walk)));
    }

    pub(crate) fn kick(&self, foot: Option<Side>) {
        self.kicks.send(KickOrder(foot.map(|foot| Kick { foot })));
    }

    /// Each change of stability so far.
    pub(crate) fn history(&mut self) -> &[Stability] {
        let news = self.stability.take();
        self.history.extend(news.iter().map(|state| **state));
        self.history.dedup();
        &self.history
    }

    /// Runs until the stability next changes to `state`, and gives the seconds taken.
    pub(crate) fn wait_for(&mut self, state: Stability, limit: f32) -> Option<f32> {
        let known = self.history().len();
        let cycle = CYCLE.as_secs_f32();
        let times = (1..=(limit / cycle) as u32).map(|count| count as f32 * cycle);
        times.into_iter().find(|_| {
            self.rig.advance(cycle);
            self.history()[known..].contains(&state)
        })
    }

    /// Whether the platform has parked since this was last asked.
    pub(crate) fn has_parked(&self) -> bool {
        let drives = self.drives.take();
        drives.iter().any(|drive| **drive == Drive::Parking)
    }

    /// Whether it is truly on its feet, at the height and lean of the stance.
    pub(crate) fn is_up(&self) -> bool {
        let torso = self.truth().torso;
        torso.height() > 0.29 && torso.tilt() < 25f32.to_radians()
    }
}

/// From the point between the ankles, facing as the torso does, to the field.
pub(crate) fn feet_to_field(truth: &Truth) -> Isometry2<f32> {
    let [left, right] = Side::BOTH.map(|side| truth.links[side.leg()[5]].position());
    Isometry2::new((left + right) / 2.0, truth.torso.heading())
}

/// Puts the ball this far `ahead` of the ankles and to the `left`, and gives its place.
pub(crate) fn tee_up(rig: &Rig, ahead: f32, left: f32) -> Point2<f32> {
    let place = feet_to_field(&rig.truth()) * Point2::new(ahead, left);
    rig.place_ball(place.coords);
    place
}

impl Deref for Athlete {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        &self.rig
    }
}

impl DerefMut for Athlete {
    fn deref_mut(&mut self) -> &mut Rig {
        &mut self.rig
    }
}
