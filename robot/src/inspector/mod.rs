//! The robot's panels on the inspector's page. Each has a feed here, and its script in `page/`.

mod address;
mod camera;
mod field;

use nuclear_ros::Builder;
use nuclear_ros::inspector::Inspector;

pub use self::address::Address;
use crate::roles::Options;

impl Options {
    /// Installs the inspector, if the options ask for one. Several `robot`s of one program are
    /// numbered from 0, and get successive ports.
    pub(crate) fn install_inspector(&self, plant: Builder, title: &str, robot: u16) -> Builder {
        // A fast run is a batch job, often one of many.
        let default = match self.fast {
            true => Address::Off,
            false => Address::At(Inspector::DEFAULT_ADDRESS),
        };
        let Address::At(mut address) = self.inspector.unwrap_or(default) else {
            return plant;
        };
        if address.port() != 0 {
            address.set_port(address.port().saturating_add(robot));
        }
        let inspector = Inspector::new().address(address);
        let inspector = inspector.title(format!("darwin {title}"));
        plant.install(inspector.panel(field::panel()).panel(camera::panel()))
    }
}
