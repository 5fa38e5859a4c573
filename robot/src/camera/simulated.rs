//! The camera in a simulated robot's head.

use std::time::Duration;

use darwin_simulator::{CameraSettings, Optics, Renderer, RobotId, Scene, Simulation};
use nuclear_ros::{
    ConfigWords, Configuration, Emit, Message, Priority, Reactions, Reactor, Time, Trigger,
};

use super::FRAME_PERIOD;
use crate::vision::{Image, Lens};

/// What was before the lens when a frame was taken. It is private, since it is the simulator's truth.
#[derive(Message)]
struct Exposure {
    scene: Scene,
    taken: Time,
}

/// Emits an [`Image`] of what a simulated robot sees 30 times a second, as `simulated_camera.yaml`
/// describes. Each arrives late, and is stamped with the time at which it was taken.
pub struct SimulatedCamera {
    simulation: Simulation,
    robot: RobotId,
    settings: Configuration<CameraSettings>,
    renderer: Option<Renderer>,
    frames: u64,
}

impl Reactor for SimulatedCamera {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<CameraSettings>();
        reactions.on(Self::start).startup();
        // This locks the world, which the bus needs, so only the drawing may be pre-empted.
        reactions.on(Self::expose).every(FRAME_PERIOD);
        reactions
            .on(Self::develop)
            .keep_newest(1)
            .priority(Priority::Low);
    }
}

impl SimulatedCamera {
    /// The camera of one of a simulation's robots.
    pub fn new(simulation: Simulation, robot: RobotId) -> Self {
        Self {
            simulation,
            robot,
            settings: Configuration::default(),
            renderer: None,
            frames: 0,
        }
    }

    fn configure(&mut self, settings: Configuration<CameraSettings>) {
        self.settings = settings;
    }

    fn start(&mut self) {
        let renderer = (self.simulation).with_world(|world| Renderer::new(world, self.robot));
        self.renderer = Some(renderer);
    }

    fn expose(&self, now: Time, exposures: Emit<Exposure>) {
        let exposure = self.simulation.with_world(|world| Exposure {
            scene: world.scene(self.robot),
            taken: now - world.lag(),
        });
        let latency = Duration::from_secs_f32(self.settings.latency);
        exposures.at(exposure.taken + latency, exposure);
    }

    fn develop(&mut self, exposure: Trigger<Exposure>) -> Option<Image> {
        let (width, height) = (self.settings.width, self.settings.height);
        let lens = Lens::default().scaled_to([width as f32, height as f32].into());
        let optics = Optics {
            size: [width, height],
            focal_length: lens.focal_length.into(),
            centre: lens.centre.into(),
        };
        let yuyv = (self.renderer.as_mut()?).render(&exposure.scene, &optics, &self.settings);
        self.frames += 1;
        let name = format!("frame-{:06}", self.frames);
        Some(Image::from_yuyv(width, height, yuyv).stamped(name, exposure.taken))
    }
}
