//! Generation from files on disk. The code itself is compiled and run by `interfaces/conformance`.

mod faults;
mod limits;
mod saved_forms;

use std::fs;

use nuclear_ros_codegen::Package;

/// The code for the package `robot`, made of `files`, or the error with paths from its root.
fn generate(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Result<String, String> {
    let root = tempfile::tempdir().unwrap();
    for (path, contents) in files {
        let path = root.path().join(path.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    let prefix = format!("{}/", root.path().display());
    Package::new("robot", root.path())
        .generate()
        .map_err(|error| error.to_string().replace(&prefix, ""))
}

fn message(contents: impl AsRef<[u8]>) -> Result<String, String> {
    generate(&[("msg/Ball.msg", contents)])
}

#[track_caller]
fn assert_fault(result: Result<String, String>, place: &str, cause: &str) {
    let Err(error) = result else {
        panic!("expected `{cause}` at {place}")
    };
    assert!(
        error.starts_with(&format!("{place}: ")) && error.contains(cause),
        "{error}"
    );
}
