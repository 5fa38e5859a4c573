//! Runs one of the Director's cases, for `bench/run`. It is a binary of its own because its 500 task
//! types are slow to compile.
//!
//! A body is 50 providers: a gait, seven limbs, and six joints on each. A sample is one request,
//! made when the plant has gone idle.

use nuclear_ros::director::{Pack, Provide, Providers, Root, Task};
use nuclear_ros::statistics::{Histogram, Measuring};
use nuclear_ros::{Builder, PlantHandle, PowerPlant, Reactions, Reactor};
use std::error::Error;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Instant;
use stopwatch::Request;

const JOINTS_PER_BODY: usize = 42;

struct Gait<const BODY: usize>;
struct Reflex;
struct Limb<const BODY: usize, const LIMB: usize>;
struct Joint<const BODY: usize, const LIMB: usize, const JOINT: usize>;

/// Counts the joints that a request has reached, and notes when it reaches the last.
struct Joints {
    left: AtomicUsize,
    reached: mpsc::Sender<Instant>,
}

struct Actuator<const BODY: usize, const LIMB: usize>(Arc<Joints>);

macro_rules! actuator {
    ($($joint:literal)*) => {
        impl<const BODY: usize, const LIMB: usize> Reactor for Actuator<BODY, LIMB> {
            fn install(&mut self, reactions: &mut Reactions<Self>) {
                reactions.provide(Self::limb)$(.needs::<Joint<BODY, LIMB, $joint>>())*;
                $(reactions.provide(Self::joint::<$joint>);)*
            }
        }

        impl<const BODY: usize, const LIMB: usize> Actuator<BODY, LIMB> {
            fn limb(&mut self, _: Provide<Limb<BODY, LIMB>>) -> Pack<($(Joint<BODY, LIMB, $joint>,)*)> {
                Pack::new()$(.task(Joint::<BODY, LIMB, $joint>))*
            }

            fn joint<const JOINT: usize>(&mut self, _: Provide<Joint<BODY, LIMB, JOINT>>) {
                if self.0.left.fetch_sub(1, Relaxed) == 1 {
                    _ = self.0.reached.send(Instant::now());
                }
            }
        }
    };
}

actuator!(0 1 2 3 4 5);

struct Body<const BODY: usize>;

macro_rules! body {
    ($($limb:literal)*) => {
        impl<const BODY: usize> Body<BODY> {
            fn add_to(plant: Builder, joints: &Arc<Joints>) -> Builder {
                plant.install(Self)$(.install(Actuator::<BODY, $limb>(joints.clone())))*
            }

            fn use_limbs<T>(&mut self, _: Provide<T>) -> Pack<($(Limb<BODY, $limb>,)*)> {
                Pack::new()$(.task(Limb::<BODY, $limb>))*
            }
        }

        impl<const BODY: usize> Reactor for Body<BODY> {
            fn install(&mut self, reactions: &mut Reactions<Self>) {
                reactions.provide(Self::use_limbs::<Gait<BODY>>)$(.needs::<Limb<BODY, $limb>>())*;
                if BODY == 0 {
                    reactions.provide(Self::use_limbs::<Reflex>)$(.needs::<Limb<BODY, $limb>>())*;
                }
            }
        }
    };
}

body!(0 1 2 3 4 5 6);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Case {
    /// From asking for every gait again to the last joint.
    Steady,
    /// The running time of the Director's decisions in that.
    Decisions,
    /// From asking for the reflex to the last joint.
    TakeOver,
}

struct Driver {
    case: Case,
    bodies: usize,
    joints: Arc<Joints>,
    reached: mpsc::Receiver<Instant>,
    round: usize,
    asked: Option<Instant>,
    decisions: Histogram,
    _measuring: Option<Measuring>,
    wanted: usize,
    samples: Vec<f64>,
    results: Arc<OnceLock<Vec<f64>>>,
}

impl Reactor for Driver {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        self._measuring = (self.case == Case::Decisions).then(|| reactions.plant().measure());
        match (self.case, self.bodies) {
            (Case::TakeOver, _) => reactions.on(Self::take_over),
            (_, 1) => reactions.on(|this: &mut Self, plant: PlantHandle| {
                this.next(&plant).map(|()| Root::request(Gait::<0>))
            }),
            _ => reactions.on(Self::ask_ten),
        }
        .idle();
    }
}

/// Asks for the gaits of these bodies.
macro_rules! gaits {
    ($($body:literal)*) => { ($(Root::request(Gait::<$body>),)*) };
}

impl Driver {
    fn ask_ten(&mut self, plant: PlantHandle) -> impl nuclear_ros::extend::Output + use<> {
        self.next(&plant)
            .map(|()| (gaits!(0 1 2 3 4), gaits!(5 6 7 8 9)))
    }

    /// Asks for the reflex on even rounds, and gives the limbs back to the gait on odd ones.
    fn take_over(&mut self, plant: PlantHandle) -> Option<(Option<Root<Gait<0>>>, Root<Reflex>)> {
        self.next(&plant)?;
        if self.round.is_multiple_of(2) {
            return Some((None, Root::with(Task::new(Reflex).priority(1))));
        }
        self.asked = None;
        Some((
            (self.round == 1).then(|| Root::request(Gait)),
            Root::withdraw(),
        ))
    }

    /// Takes the sample of the round that has ended, and begins the next unless there are enough.
    fn next(&mut self, plant: &PlantHandle) -> Option<()> {
        if self.round > 0 {
            let reached = self
                .reached
                .try_recv()
                .expect("each request reaches every joint");
            assert_eq!(self.joints.left.load(Relaxed), 0, "and reaches it once");
            let time = self.asked.map(|asked| match self.case {
                Case::Decisions => self.time_in_decisions(plant),
                Case::Steady | Case::TakeOver => (reached - asked).as_nanos() as f64,
            });
            self.samples.extend(time);
        }
        if self.samples.len() == self.wanted {
            self.results.get_or_init(|| self.samples.clone());
            plant.shutdown();
            return None;
        }
        self.round += 1;
        self.joints
            .left
            .store(self.bodies * JOINTS_PER_BODY, Relaxed);
        self.asked = Some(Instant::now());
        Some(())
    }

    fn time_in_decisions(&mut self, plant: &PlantHandle) -> f64 {
        let mut reactions = plant.statistics().into_iter();
        let all = reactions
            .find(|it| it.name == "Director::decide")
            .expect("there is a Director")
            .running;
        let added = all.since(&std::mem::replace(&mut self.decisions, all.clone()));
        added.mean().as_nanos() as f64 * added.count() as f64
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let request = Request::from_args()?;
    let (case, bodies) = match (&*request.case, &*request.variant) {
        ("director_steady_50", "two_workers") => (Case::Steady, 1),
        ("director_steady_500", "two_workers") => (Case::Steady, 10),
        ("director_decisions_50", "two_workers") => (Case::Decisions, 1),
        ("director_decisions_500", "two_workers") => (Case::Decisions, 10),
        ("director_take_over", "two_workers") => (Case::TakeOver, 1),
        _ => return Err(request.unknown()),
    };
    let (reach, reached) = mpsc::channel();
    let joints = Arc::new(Joints {
        left: AtomicUsize::new(0),
        reached: reach,
    });
    let adders = [
        Body::<0>::add_to,
        Body::<1>::add_to,
        Body::<2>::add_to,
        Body::<3>::add_to,
        Body::<4>::add_to,
        Body::<5>::add_to,
        Body::<6>::add_to,
        Body::<7>::add_to,
        Body::<8>::add_to,
        Body::<9>::add_to,
    ];
    let plant = PowerPlant::builder().workers(2).stop_on_failure();
    let plant = adders[..bodies]
        .iter()
        .fold(plant, |plant, add| add(plant, &joints));

    let results = Arc::<OnceLock<_>>::default();
    let driver = Driver {
        case,
        bodies,
        joints,
        reached,
        round: 0,
        asked: None,
        decisions: Histogram::default(),
        _measuring: None,
        wanted: request.plan.warm_up + request.plan.samples,
        samples: Vec::new(),
        results: results.clone(),
    };
    plant.install(driver).run()?;
    let samples = results
        .get()
        .ok_or("the plant was stopped before the last sample")?;
    stopwatch::report(samples[request.plan.warm_up..].iter().copied());
    Ok(())
}
