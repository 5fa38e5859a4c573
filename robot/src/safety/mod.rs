//! Sits the robot down when it is told to stop, or can no longer be controlled.
//!
//! This lies below motion, and on the bus's thread, so that it works when motion does not.
//! docs/safety.md lists the causes.

pub(crate) mod guardian;
mod steering;
mod supervisor;
mod watch;

use nuclear_ros::{Builder, PlantHandle, Pool};

use self::guardian::Guardian;
use self::supervisor::Supervisor;
use crate::platform::{Debouncer, Line, POOL, ServoBus};

/// Above the other threads of the robot, and below the kernel's interrupt handlers, which have 50.
const BUS_PRIORITY: u8 = 40;
/// Sensing and motion. Without it they can wait for the end of vision's time slice, however nice that is.
const WORKER_PRIORITY: u8 = 30;

/// Installs the platform with all that keeps it safe. On hardware that includes the
/// `guardian`, so the program must be `darwin`.
pub fn install(mut plant: Builder, line: Line) -> Builder {
    if matches!(line, Line::Hardware) {
        plant = in_real_time(plant).install(Guardian::default());
    }
    install_above_bus(plant.install(ServoBus::new(line)))
}

/// Installs what reads the buttons and decides to park. The plant still needs a bus.
pub(crate) fn install_above_bus(plant: Builder) -> Builder {
    plant
        .install(Debouncer::default())
        .install(Supervisor::default())
}

/// Lets a plant stop without waiting for the robot to sit down.
pub(crate) fn dismiss_supervisor(plant: &PlantHandle) {
    let dismissed = plant.set_reactor_enabled("Supervisor", false);
    dismissed.expect("every platform has its supervisor");
}

/// Gives the threads the priorities that they have on hardware, as far as the system allows.
pub fn in_real_time(plant: Builder) -> Builder {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let workers = Pool::new(Pool::DEFAULT).threads(cores);
    plant
        .pool(POOL.realtime(BUS_PRIORITY))
        .pool(workers.realtime(WORKER_PRIORITY))
}
