//! A stepped plant with the simulated robot behind the real driver, for a test to add reactors to.
//!
//! ```ignore
//! let mut rig = Rig::plan(Posture::Standing).seed(3).set("walk.period", "0.5").install(Walk).start();
//! rig.push(0.0, 2.0);
//! rig.advance_until(2.0, |truth| truth.is_fallen).expect("it should fall");
//! ```
//!
//! Times are in seconds. The robot starts at (0, −2) facing +x, and the ball on the centre spot.

#![allow(dead_code, reason = "it offers more than any one test needs")]

use std::time::Duration;

use darwin::platform::{CYCLE, Park, Resume, ServoBus, ServoGoals, Simulator};
use darwin::safety;
use darwin_bus::emulator::Emulator;
use darwin_simulator::{Placement, Posture, RobotId, Simulation, Truth, World};
use nalgebra::{Vector2, Vector3};
use nuclear_ros::config::{Layers, Settings, Value};
use nuclear_ros::{Builder, PlantHandle, PowerPlant, Reactions, Reactor, SteppedPlant};

const ROBOT: RobotId = RobotId::FIRST;

/// A [`Rig`] that is still being put together.
pub(crate) struct Plan {
    plant: Builder,
    seed: u64,
    overrides: Overrides,
    has_safety: bool,
    has_camera: bool,
    is_game: bool,
}

struct Overrides(Vec<(String, Value)>);

impl Reactor for Overrides {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let settings = Settings::of(reactions.plant());
        settings.preset("the test", self.0.clone()).unwrap();
    }
}

impl Plan {
    pub(crate) fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Overrides a setting, as in `set("simulator.pushes.impulse", "0.5")`.
    pub(crate) fn set(mut self, name: &str, yaml: &str) -> Self {
        let value = yaml.parse().unwrap();
        self.overrides.0.push((name.to_owned(), value));
        self
    }

    pub(crate) fn install(self, reactor: impl Reactor) -> Self {
        self.with(|plant| plant.install(reactor))
    }

    /// Does anything else to the plant, such as installing a group of reactors.
    pub(crate) fn with(mut self, change: impl FnOnce(Builder) -> Builder) -> Self {
        self.plant = change(self.plant);
        self
    }

    /// For emitters.
    pub(crate) fn builder(&self) -> &Builder {
        &self.plant
    }

    /// Adds the reactors that park the robot. Otherwise there is only the bus.
    pub(crate) fn with_safety(mut self) -> Self {
        self.has_safety = true;
        self
    }

    /// Adds the camera, whose light is `simulated_camera.light.level`.
    pub(crate) fn with_camera(mut self) -> Self {
        self.has_camera = true;
        self
    }

    /// Adds the camera and the referee. The seed places the robot and the ball, unless
    /// `simulator.game.robot` or `simulator.game.ball` is set.
    pub(crate) fn in_game(mut self) -> Self {
        self.is_game = true;
        self.with_camera()
    }

    /// Chooses where a game begins: the robot's x, y and heading, and the ball's x and y.
    pub(crate) fn lined_up(self, [x, y, heading]: [f32; 3], ball: [f32; 2]) -> Self {
        self.set("simulator.game.robot.x", &x.to_string())
            .set("simulator.game.robot.y", &y.to_string())
            .set("simulator.game.robot.heading", &heading.to_string())
            .set("simulator.game.ball", &format!("{ball:?}"))
    }

    /// Switches the robot on. The servos answer about 0.35 s later, and hold their pose until then.
    pub(crate) fn start(self) -> Rig {
        let names: Vec<_> = self.overrides.0.iter().map(|it| it.0.clone()).collect();
        let simulator = match self.is_game {
            true => Simulator::for_game(self.seed),
            false => Simulator::new(self.seed),
        };
        let (simulation, line) = (simulator.simulation(), simulator.line());
        let mut plant = self.plant.install(self.overrides);
        if self.has_camera {
            plant = plant.install(simulator.camera());
        }
        let plant = plant.install(simulator);
        // The bus listens for these, and a test need not send them.
        plant.emitter::<ServoGoals>();
        plant.emitter::<Park>();
        plant.emitter::<Resume>();
        let plant = match self.has_safety {
            true => safety::install(plant, line),
            false => plant.install(ServoBus::new(line)),
        };
        let mut plant = plant.stepped().unwrap_or_else(|error| panic!("{error}"));
        plant.settle();
        for name in names {
            let setting = Settings::of(plant.handle()).get(&name);
            assert!(setting.is_some(), "there is no setting {name}");
        }
        Rig { plant, simulation }
    }
}

pub(crate) struct Rig {
    plant: SteppedPlant,
    simulation: Simulation,
}

impl Rig {
    pub(crate) fn plan(posture: Posture) -> Plan {
        let plan = Plan {
            plant: PowerPlant::builder().provide(Layers::empty()),
            seed: 0,
            overrides: Overrides(Vec::new()),
            has_safety: false,
            has_camera: false,
            is_game: false,
        };
        let posture = serde_json::to_string(&posture).unwrap();
        plan.set("simulator.start.posture", &posture)
    }

    pub(crate) fn handle(&self) -> &PlantHandle {
        self.plant.handle()
    }

    pub(crate) fn advance(&mut self, seconds: f32) {
        let micros = (f64::from(seconds) * 1e6).round() as u64;
        self.plant.advance(Duration::from_micros(micros));
    }

    /// Runs cycle by cycle until `is_done`, and gives the time taken, or `None` after `limit`.
    pub(crate) fn advance_until(
        &mut self,
        limit: f32,
        mut is_done: impl FnMut(&Truth) -> bool,
    ) -> Option<f32> {
        self.cycle_until(limit, |rig| is_done(&rig.truth()))
    }

    /// Runs for `seconds`, and shows `look` the truth after each cycle.
    pub(crate) fn watch(&mut self, seconds: f32, mut look: impl FnMut(&Truth)) {
        for _ in 0..cycles(seconds) {
            self.plant.advance(CYCLE);
            look(&self.truth());
        }
    }

    /// Takes the plant through its shutdown, and gives the time taken. The world can still go on.
    pub(crate) fn shut_down(&mut self) -> f32 {
        self.handle().shutdown();
        let taken = self.cycle_until(30.0, |rig| rig.plant.is_stopped());
        taken.expect("the plant should stop")
    }

    pub(crate) fn truth(&self) -> Truth {
        self.world(|world| world.truth(ROBOT))
    }

    /// Shoves the torso over the next 0.1 s, in N·s along the field's axes. About 2 fells it.
    pub(crate) fn push(&self, x: f32, y: f32) {
        self.world(|world| world.push(ROBOT, Vector3::new(x, y, 0.0)));
    }

    /// Puts the robot down anew. Its servos keep the goals that they have.
    pub(crate) fn place(&self, placement: &Placement) {
        self.world(|world| world.place(ROBOT, placement));
    }

    pub(crate) fn place_ball(&self, at: Vector2<f32>) {
        self.world(|world| world.place_ball(at));
    }

    pub(crate) fn set_buttons(&self, mode: bool, start: bool) {
        self.simulation.set_buttons(ROBOT, mode, start);
    }

    /// For faults, and for what each servo was told.
    pub(crate) fn bus<T>(&self, visit: impl FnOnce(&mut Emulator) -> T) -> T {
        self.simulation.with_bus(ROBOT, visit)
    }

    pub(crate) fn world<T>(&self, visit: impl FnOnce(&mut World) -> T) -> T {
        self.simulation.with_world(visit)
    }

    fn cycle_until(&mut self, limit: f32, mut is_done: impl FnMut(&Self) -> bool) -> Option<f32> {
        let taken = (1..=cycles(limit)).find(|_| {
            self.plant.advance(CYCLE);
            is_done(self)
        });
        taken.map(|count| (CYCLE * count).as_secs_f32())
    }
}

fn cycles(seconds: f32) -> u32 {
    (seconds / CYCLE.as_secs_f32()).round() as u32
}
