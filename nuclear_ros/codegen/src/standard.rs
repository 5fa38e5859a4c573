//! The standard packages, which are embedded in this crate.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::catalogue::Catalogue;
use crate::definition::Kind;
use crate::rust::{self, Generator};
use crate::source::{self, Source};
use crate::{Error, package};

/// Package, file name and text.
const FILES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/standard_files.rs"));

pub(crate) fn is_standard(package: &str) -> bool {
    FILES.iter().any(|&(standard, ..)| standard == package)
}

pub(crate) fn sources() -> Vec<Source> {
    let source = |&(package, file, text): &(&str, &str, &str)| {
        let file = PathBuf::from(package).join(file);
        Some(Source {
            name: Source::name_of(package, &file)?,
            file,
            text: source::decode(text.as_bytes()),
        })
    };
    FILES.iter().filter_map(source).collect()
}

/// Generates the standard types. Only the build script of `nuclear_ros_interfaces` calls this.
pub fn build_standard_packages() -> Result<(), Error> {
    let sources = sources();
    let catalogue = Catalogue::new(&sources, |_| true)?;
    let generator = Generator {
        catalogue: &catalogue,
        runtime: "crate",
        modules: &Default::default(),
    };
    for kind in Kind::ALL {
        let names = sources
            .iter()
            .map(|source| &source.name)
            .filter(|name| name.kind == kind);
        let packages: BTreeSet<&str> = names.map(|name| name.package.as_str()).collect();
        let module =
            |package| rust::module(package, package, kind, &generator.items(package, kind));
        let code: String = packages.into_iter().map(module).collect();
        package::write_output(&format!("standard_{}.rs", kind.as_str()), &code)?;
    }
    Ok(())
}
