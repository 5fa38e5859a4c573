//! How the robot moves, as Director providers in three layers.
//!
//! [`planning`] decides how to move, a [`skill`] performs one kind of movement, and [`actuation`]
//! holds the limbs that the skills compete for.

pub mod actuation;
mod balance;
pub mod planning;
pub mod script;
pub mod skill;
mod stability;

use nuclear_ros::Builder;

pub(crate) use balance::Direction;
pub use stability::Stability;

/// Installs the limbs, every skill, and the planners that every role needs: those that stand the
/// robot up, and halt it. What it does meanwhile is up to the role's own root tasks.
pub fn install(plant: Builder) -> Builder {
    planning::Recovery::install_with_skills(plant)
        .install(planning::Halter)
        .install(skill::Walker::default())
        .install(skill::Kicker::default())
        .install(skill::Looker::default())
        .install(actuation::Actuation)
}
