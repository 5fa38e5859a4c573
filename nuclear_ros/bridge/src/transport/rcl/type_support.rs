//! Finds ROS's code for a message or service type, by name, at run time.

use std::ffi::c_void;
use std::mem::ManuallyDrop;

use libloading::{Library, library_filename};
use r2r_rcl::{rosidl_message_type_support_t, rosidl_service_type_support_t};

use super::graph::hash_text;
use crate::Error;
use crate::transport::Endpoint;

/// The type support of `package/msg/Name`, valid until the process ends.
pub(super) fn message(type_name: &str) -> Result<*const rosidl_message_type_support_t, Error> {
    type_support(type_name, "message")
}

/// The type support of a service, valid until the process ends.
///
/// rmw trusts the bytes that it turns into a C message, so they must be of the installed type.
pub(super) fn service(service: &Endpoint) -> Result<*const rosidl_service_type_support_t, Error> {
    let support: *const rosidl_service_type_support_t = type_support(service.type_name, "service")?;
    // SAFETY: the type support is a static, and its function returns the address of another.
    let installed = unsafe { (*support).get_type_hash_func.map(|hash| *hash(support)) };
    match installed.as_ref().and_then(hash_text) {
        Some(installed) if installed != service.type_hash => Err(Error::TypeSupport {
            type_name: service.type_name.to_owned(),
            cause: format!(
                "the installed one has the hash {installed}, and this program was built for {}",
                service.type_hash
            ),
        }),
        _ => Ok(support),
    }
}

/// How to make, convert and free the C struct of one message type.
#[derive(Clone, Copy)]
pub(super) struct CType {
    pub(super) support: *const rosidl_message_type_support_t,
    pub(super) create: unsafe extern "C" fn() -> *mut c_void,
    pub(super) destroy: unsafe extern "C" fn(*mut c_void),
}

// SAFETY: it holds only the addresses of functions and of a constant static.
unsafe impl Send for CType {}
// SAFETY: as for `Send`.
unsafe impl Sync for CType {}

impl CType {
    /// The request and the response of `package/srv/Name`.
    pub(super) fn of_service(type_name: &str) -> Result<(Self, Self), Error> {
        let half = |half| Self::of(&format!("{type_name}_{half}"));
        Ok((half("Request")?, half("Response")?))
    }

    fn of(type_name: &str) -> Result<Self, Error> {
        let name = type_name.replace('/', "__");
        let library = "rosidl_generator_c";
        // SAFETY: rosidl gives the functions of these names the signatures of these fields.
        unsafe {
            Ok(Self {
                support: message(type_name)?,
                create: function(type_name, library, &format!("{name}__create"))?,
                destroy: function(type_name, library, &format!("{name}__destroy"))?,
            })
        }
    }
}

/// `T` is the struct that goes with `kind`.
fn type_support<T>(type_name: &str, kind: &str) -> Result<*const T, Error> {
    let library = "rosidl_typesupport_c";
    let name = type_name.replace('/', "__");
    let symbol = format!("{library}__get_{kind}_type_support_handle__{name}");
    // SAFETY: every function of this name takes nothing, and returns the address of a static.
    unsafe {
        Ok(function::<unsafe extern "C" fn() -> *const T>(
            type_name, library, &symbol,
        )?())
    }
}

/// A function from one of the libraries that rosidl generates for the package of `type_name`.
///
/// # Safety
///
/// `F` must be the type of a pointer to that function.
unsafe fn function<F: Copy>(type_name: &str, library: &str, symbol: &str) -> Result<F, Error> {
    let failed = |cause: libloading::Error| Error::TypeSupport {
        type_name: type_name.to_owned(),
        cause: cause.to_string(),
    };
    let package = type_name.split('/').next().unwrap_or_default();
    let file = library_filename(format!("{package}__{library}"));
    // SAFETY: the initialisers of rosidl's libraries only fill tables.
    let library = unsafe { Library::new(file) }.map_err(failed)?;
    // Never unloaded: the middleware keeps pointers into it after the last endpoint has gone.
    let library = ManuallyDrop::new(library);
    // SAFETY: the caller's promise.
    Ok(*unsafe { library.get::<F>(symbol.as_bytes()) }.map_err(failed)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_package_or_type_says_what_to_do() {
        assert!(!message("std_msgs/msg/String").unwrap().is_null());
        for type_name in ["no_such_msgs/msg/String", "std_msgs/msg/NoSuchType"] {
            let message = message(type_name).unwrap_err().to_string();
            assert!(message.contains(type_name), "{message}");
            assert!(message.contains("source the setup.bash"), "{message}");
        }
    }

    #[test]
    fn a_service_that_differs_from_the_installed_one_is_refused() {
        use nuclear_ros_interfaces::{RosService, srv::rcl_interfaces::ListParameters};

        let mut endpoint = Endpoint::new("/list", ListParameters::ROS_TYPE, crate::Qos::default());
        assert!(!service(&endpoint).unwrap().is_null());
        endpoint.type_hash = "RIHS01_00";
        let message = service(&endpoint).unwrap_err().to_string();
        assert!(
            message.contains(ListParameters::ROS_TYPE.hash()),
            "{message}"
        );
    }
}
