//! ROS names as Rust identifiers.

use crate::definition::TypeName;

/// Strict and reserved keywords, of every edition, that can be raw identifiers.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return \
    static struct trait true try type typeof unsafe unsized use virtual where while yield";

/// No ROS name ends with an underscore, so adding one makes no two names collide.
pub(super) fn of_field(name: &str) -> String {
    match name {
        "crate" | "self" | "super" => format!("{name}_"),
        _ if KEYWORDS.split(' ').any(|keyword| keyword == name) => format!("r#{name}"),
        _ => name.to_owned(),
    }
}

/// `SetBool_Request` is `SetBoolRequest`.
pub(super) fn of_type(name: &TypeName) -> String {
    match name.name.as_str() {
        "Self" => "Self_".to_owned(),
        name => name.replace('_', ""),
    }
}
