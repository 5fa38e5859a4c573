//! Embeds `standard/`, so that any package can refer to the standard types with no ROS installed.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=standard");
    let mut table = String::from("&[\n");
    for package in names_in("standard")? {
        for kind in ["msg", "srv"] {
            let folder = format!("standard/{package}/{kind}");
            if !Path::new(&folder).is_dir() {
                continue;
            }
            for file in names_in(&folder)? {
                let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/{folder}/{file}")"#);
                table += &format!("({package:?}, {file:?}, include_str!({path})),\n");
            }
        }
    }
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out_dir.join("standard_files.rs"), table + "]")
}

fn names_in(folder: &str) -> io::Result<Vec<String>> {
    let mut names = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
        .collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}
