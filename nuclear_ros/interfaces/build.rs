//! Generates the standard types.

fn main() -> Result<(), nuclear_ros_codegen::Error> {
    println!("cargo::rerun-if-changed=build.rs");
    nuclear_ros_codegen::__private::build_standard_packages()
}
