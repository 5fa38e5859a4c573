//! Runs the base as the ROS 2 node `wheeled_base`.

use nuclear_ros::bridge::Bridge;
use nuclear_ros::observe::Logger;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    Logger::install()?;
    wheeled_base::robot(Bridge::from_args()?.diagnostics()).run()?;
    Ok(())
}
