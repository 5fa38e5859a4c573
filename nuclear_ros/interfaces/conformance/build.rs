//! Generates the sample packages and, if a ROS 2 is sourced, its `test_msgs`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use nuclear_ros_codegen::Package;

const STANDARD: &str = "../../codegen/standard";

fn main() -> Result<(), Box<dyn Error>> {
    Package::new("team", "packages/team").build()?;
    Package::new("samples", "packages/samples")
        .uses("team", "packages/team", "crate::team")
        .build()?;

    println!("cargo::rerun-if-changed={STANDARD}");
    println!("cargo::rerun-if-env-changed=AMENT_PREFIX_PATH");
    println!("cargo::rustc-check-cfg=cfg(has_test_msgs)");
    let mut types = String::new();
    if let Some(test_msgs) = installed("test_msgs") {
        Package::new("test_msgs", &test_msgs).build()?;
        println!("cargo::rustc-cfg=has_test_msgs");
        types += &list_types(&test_msgs, |kind| format!("test_msgs::{kind}"))?;
        for package in fs::read_dir(STANDARD)? {
            let package = package?;
            let name = package.file_name();
            types += &list_types(&package.path(), |kind| {
                format!("nuclear_ros::{kind}::{}", name.display())
            })?;
        }
    }
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join("types.rs"),
        format!("types! {{\n{types}}}"),
    )?;
    Ok(())
}

fn installed(package: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("AMENT_PREFIX_PATH")?)
        .map(|prefix| prefix.join("share").join(package))
        .find(|root| root.is_dir())
}

/// A line `msg path::Of::Type;` or `srv path::Of::Type;` for each file of the package at `root`.
fn list_types(root: &Path, module: impl Fn(&str) -> String) -> Result<String, Box<dyn Error>> {
    let mut lines = String::new();
    for kind in ["msg", "srv"]
        .into_iter()
        .filter(|kind| root.join(kind).is_dir())
    {
        for file in fs::read_dir(root.join(kind))? {
            let file = file?.file_name();
            if let Some(name) = file.to_string_lossy().strip_suffix(&format!(".{kind}")) {
                lines += &format!("{kind} {}::{name};\n", module(kind));
            }
        }
    }
    Ok(lines)
}
