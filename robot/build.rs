//! Generates Rust types for the messages in `msg/`.

fn main() -> Result<(), nuclear_ros_codegen::Error> {
    nuclear_ros_codegen::Package::new("nuclear_ros", ".").build()
}
