//! A Darwin-OP soccer robot, built on `nuclear_ros`.
