//! Generates Rust types for the files in `msg/`. It needs no ROS.

fn main() -> Result<(), nuclear_ros_codegen::Error> {
    nuclear_ros_codegen::Package::new("odometer", ".").build()
}
