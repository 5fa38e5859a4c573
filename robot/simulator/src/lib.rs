//! A Darwin-OP on a soccer field, behind its real byte protocol. docs/simulator.md says what is
//! modelled and what is guessed.
//!
//! A [`World`] holds the field, a ball and any number of robots, and is driven by joint angles:
//!
//! ```no_run
//! use darwin_body::STANCE;
//! use darwin_simulator::{Placement, Posture, Settings, World};
//! use std::time::Duration;
//!
//! let mut world = World::new(&Settings::default(), 0);
//! let robot = world.add_robot(&Placement::new(Posture::Standing));
//! world.reach(robot, &STANCE);
//! world.advance(Duration::from_secs(1));
//! assert!(!world.truth(robot).is_fallen);
//! ```
//!
//! A [`Simulation`] makes a world follow a clock, and gives each robot a port for the real driver.
//! A [`Renderer`] draws the [`Scene`] that a robot's camera has before it.
//!
//! Units are SI. The field's origin is the centre spot, with x towards the opponents' goal and z up.

#![forbid(unsafe_code)]

mod ball;
mod camera;
mod chance;
mod field;
mod obstacle;
mod placement;
mod precision;
mod referee;
mod robot;
mod settings;
mod simulation;
mod truth;
mod wiring;
mod world;

pub use ball::{BallSettings, Score};
pub use camera::{CameraSettings, Colours, LightSettings, Optics, Renderer, Scene};
pub use field::FloorSettings;
pub use placement::{Placement, Posture, Spot, Start};
pub use robot::{
    BatterySettings, Command, FootReading, ImuReading, ImuSettings, PushSettings, Readings,
    ServoReading, ServoSettings,
};
pub use settings::{GameSettings, Settings, Variation};
pub use simulation::{Pace, SimulatedPort, Simulation};
pub use truth::{Impacts, Motion, Truth};
pub use world::{RobotId, STEP, World};
