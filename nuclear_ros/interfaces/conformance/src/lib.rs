//! The packages that the tests use. `samples` refers to `team` and to the standard types.

nuclear_ros::interfaces::include_package!("samples");

/// A second package.
pub mod team {
    nuclear_ros::interfaces::include_package!("team");
}
