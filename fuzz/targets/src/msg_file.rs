//! A `.msg` file, or a `.srv` file if it has `---`, all the way to Rust source.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::borrowed::codegen::rust::Generator;
use crate::catalogue::Catalogue;
use crate::definition::Kind;
use crate::source::{self, Source};

macro_rules! sample {
    ($file:literal) => {
        include_bytes!(concat!(
            "../../../nuclear_ros/interfaces/conformance/packages/samples/",
            $file
        ))
    };
}

pub(crate) fn run(input: &[u8]) -> bool {
    let is_service = source::decode(input).contains("\n---");
    let sources = [
        file("own", if is_service { "It.srv" } else { "It.msg" }, input),
        file("own", "Nothing.msg", b""),
        file("own", "Row.msg", b"uint8 tag\nstring[] labels"),
        file("std_msgs", "Header.msg", b"builtin_interfaces/Time stamp"),
        file("builtin_interfaces", "Time.msg", b"int32 sec"),
        file("service_msgs", "ServiceEventInfo.msg", b"uint8 event_type"),
    ];
    let catalogue = match Catalogue::new(&sources, |package| package == "own") {
        Ok(catalogue) => catalogue,
        Err(error) => return crate::refused(error),
    };
    let generator = Generator {
        catalogue: &catalogue,
        runtime: "runtime",
        modules: &BTreeMap::from([("own", "super")]),
    };
    // No name, comment or default value breaks out of its token.
    let code = generator.items("own", if is_service { Kind::Srv } else { Kind::Msg });
    if let Err(error) = code.parse::<proc_macro2::TokenStream>() {
        panic!("{error}:\n{code}");
    }
    true
}

fn file(package: &str, name: &str, bytes: &[u8]) -> Source {
    let file = PathBuf::from(name);
    Source {
        name: Source::name_of(package, &file).unwrap(),
        file,
        text: source::decode(bytes),
    }
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let seeds: [&[u8]; _] = [
        sample!("msg/Bounded.msg"),
        sample!("msg/Everything.msg"),
        sample!("msg/Literals.msg"),
        b"\xef\xbb\xbf# A kick.\r\nstd_msgs/Header header\r\n---\r\nint8 MISSED=-1 # Why.\r\nRow[<=2] r",
    ];
    seeds.map(Vec::from).into()
}
