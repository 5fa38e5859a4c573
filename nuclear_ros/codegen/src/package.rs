//! The build script's entry point.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, iter};

use crate::catalogue::Catalogue;
use crate::definition::Kind;
use crate::parse::names;
use crate::rust::{self, Generator};
use crate::{Error, source, standard};

/// A ROS 2 interface package to generate Rust types for.
///
/// ```no_run
/// # use nuclear_ros_codegen::Package;
/// // `team_msgs/Player` in our files is `team_msgs::msg::Player`, of a crate that we depend on.
/// Package::new("my_robot", ".")
///     .uses("team_msgs", "../team_msgs", "::team_msgs")
///     .build()?;
/// # Ok::<(), nuclear_ros_codegen::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is generated until `build` is called"]
pub struct Package {
    own: Location,
    used: Vec<Location>,
    runtime: String,
}

#[derive(Clone, Debug)]
struct Location {
    name: String,
    root: PathBuf,
    /// The Rust module that holds `msg` and `srv`, as seen from inside the generated ones.
    module: String,
}

impl Package {
    /// The package that ROS knows as `name`, with the files `root/msg/*.msg` and `root/srv/*.srv`.
    ///
    /// In a build script, a relative `root` starts at the crate's folder.
    pub fn new(name: &str, root: impl AsRef<Path>) -> Self {
        Self {
            own: Location {
                name: name.to_owned(),
                root: root.as_ref().to_owned(),
                module: "super".to_owned(),
            },
            used: Vec::new(),
            runtime: "::nuclear_ros::interfaces".to_owned(),
        }
    }

    /// Lets fields refer to the package `name` at `root`, which is generated on its own.
    ///
    /// `module` is the Rust path at which that package is included, such as `::team_msgs` or
    /// `crate::team`. Name the packages that it uses too. The standard ones need no naming.
    pub fn uses(mut self, name: &str, root: impl AsRef<Path>, module: &str) -> Self {
        self.used.push(Location {
            name: name.to_owned(),
            root: root.as_ref().to_owned(),
            module: module.to_owned(),
        });
        self
    }

    /// Sets the Rust path of `nuclear_ros::interfaces`, for a crate that knows it by another name.
    pub fn runtime(mut self, path: &str) -> Self {
        path.clone_into(&mut self.runtime);
        self
    }

    /// Writes the code where `include_package!` finds it, and has Cargo watch the files.
    ///
    /// # Errors
    /// As [`generate`](Self::generate), or if not called from a build script.
    pub fn build(&self) -> Result<(), Error> {
        for folder in self
            .locations()
            .flat_map(|location| source::folders(&location.root))
        {
            println!("cargo::rerun-if-changed={}", folder.display());
        }
        write_output(&format!("{}.rs", self.own.name), &self.generate()?)
    }

    /// Returns the code: the modules `msg` and `srv`.
    ///
    /// # Errors
    /// The first fault found, with its file, line and cause.
    pub fn generate(&self) -> Result<String, Error> {
        let mut sources = standard::sources();
        let mut modules = BTreeMap::new();
        for Location { name, root, module } in self.locations() {
            names::check_package(name).map_err(|cause| Error::in_file(root, cause))?;
            if standard::is_standard(name) {
                let cause = format!(
                    "`{name}` is a standard package: its types are already in `nuclear_ros::msg`"
                );
                return Err(Error::in_file(root, cause));
            }
            sources.extend(source::read_package(name, root)?);
            modules.insert(name.as_str(), module.as_str());
        }
        let name = &self.own.name;
        let catalogue = Catalogue::new(&sources, |package| package == name)?;
        let generator = Generator {
            catalogue: &catalogue,
            runtime: &self.runtime,
            modules: &modules,
        };
        Ok(Kind::ALL
            .map(|kind| rust::module(kind.as_str(), name, kind, &generator.items(name, kind)))
            .concat())
    }

    fn locations(&self) -> impl Iterator<Item = &Location> {
        iter::once(&self.own).chain(&self.used)
    }
}

pub(crate) fn write_output(file_name: &str, code: &str) -> Result<(), Error> {
    let out_dir = env::var_os("OUT_DIR").ok_or_else(|| {
        Error::in_file(
            Path::new(file_name),
            "OUT_DIR is not set: call this from a build script",
        )
    })?;
    let folder = Path::new(&out_dir).join("nuclear_ros");
    let file = folder.join(file_name);
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(&file, code))
        .map_err(|cause| Error::in_file(&file, cause))
}
