//! The NUClear robot architecture in Rust, as a ROS 2 node runtime.
