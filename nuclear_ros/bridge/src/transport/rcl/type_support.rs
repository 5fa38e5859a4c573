//! Finds ROS's description of a message type, by name, at run time.

use std::mem::ManuallyDrop;

use libloading::{Library, library_filename};
use r2r_rcl::rosidl_message_type_support_t;

use crate::Error;

type GetTypeSupport = unsafe extern "C" fn() -> *const rosidl_message_type_support_t;

/// The type support of `package/msg/Name`, valid until the process ends.
pub(super) fn load(type_name: &str) -> Result<*const rosidl_message_type_support_t, Error> {
    let failed = |cause: libloading::Error| Error::TypeSupport {
        type_name: type_name.to_owned(),
        cause: cause.to_string(),
    };
    let package = type_name.split('/').next().unwrap_or_default();
    let file = library_filename(format!("{package}__rosidl_typesupport_c"));
    let symbol = format!(
        "rosidl_typesupport_c__get_message_type_support_handle__{}",
        type_name.replace('/', "__")
    );

    // SAFETY: rosidl generates libraries of this name, and their initialisers only fill tables.
    let library = unsafe { Library::new(file) }.map_err(failed)?;
    // Never unloaded: the middleware keeps pointers into it after the last endpoint has gone.
    let library = ManuallyDrop::new(library);
    // SAFETY: rosidl gives every function of this name the signature `GetTypeSupport`.
    let get = unsafe { library.get::<GetTypeSupport>(symbol.as_bytes()) }.map_err(failed)?;
    // SAFETY: the function takes nothing, and returns the address of a static.
    Ok(unsafe { get() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_package_or_type_says_what_to_do() {
        assert!(!load("std_msgs/msg/String").unwrap().is_null());
        for type_name in ["no_such_msgs/msg/String", "std_msgs/msg/NoSuchType"] {
            let message = load(type_name).unwrap_err().to_string();
            assert!(message.contains(type_name), "{message}");
            assert!(message.contains("source the setup.bash"), "{message}");
        }
    }
}
