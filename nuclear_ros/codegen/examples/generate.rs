//! Prints the code for a package: `cargo run -p nuclear_ros_codegen --example generate NAME FOLDER`.

use std::env;
use std::process::ExitCode;

use nuclear_ros_codegen::Package;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [name, folder] = arguments.as_slice() else {
        eprintln!("usage: generate NAME FOLDER, where FOLDER holds msg/ or srv/");
        return ExitCode::FAILURE;
    };
    match Package::new(name, folder).generate() {
        Ok(code) => {
            print!("{code}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
