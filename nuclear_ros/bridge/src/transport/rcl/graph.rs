//! What the ROS graph says of other nodes' endpoints.

use std::ffi::{CStr, c_char};

use r2r_rcl::*;

use super::context::Context;
use super::handle::entries;
use super::status::{check, log};
use super::{c_string, qos};
use crate::Error;
use crate::transport::Endpoint;
use crate::transport::incident::{Remote, Role};

/// DDS finds an endpoint before its node. The graph changes again once the name is known.
const NAME_NOT_KNOWN_YET: &str = "_NODE_NAME_UNKNOWN_";

/// Reports each opposite end of `topic`, on another node than `own_node`, that does not fit it.
pub(super) fn compare(
    context: &Context,
    own_node: &str,
    topic: &Endpoint,
    role: Role,
) -> Result<(), Error> {
    let list = match role {
        Role::Publisher => rcl_get_subscriptions_info_by_topic,
        Role::Subscription => rcl_get_publishers_info_by_topic,
        // Jazzy's rcl cannot list the ends of a service.
        Role::Server | Role::Client => return Ok(()),
    };
    let name = c_string(&topic.name)?;
    // SAFETY: the array starts zeroed, is read only once rcl has filled it, and is freed with the
    // allocator that filled it.
    let remotes: Vec<_> = context.with_node(|node| unsafe {
        let mut allocator = rcutils_get_default_allocator();
        let mut found = rmw_get_zero_initialized_topic_endpoint_info_array();
        let status = list(node, &mut allocator, name.as_ptr(), false, &mut found);
        check(status, format_args!("list the ends of {}", topic.name))?;
        let infos = entries(found.info_array, found.size);
        let remotes = infos.iter().map(|info| remote(info)).collect();
        let status = rmw_topic_endpoint_info_array_fini(&mut found, &mut allocator);
        log(status, "free a list of endpoints");
        Ok(remotes)
    })?;
    remotes
        .iter()
        .filter(|remote| remote.node != own_node && !remote.node.ends_with(NAME_NOT_KNOWN_YET))
        .for_each(|remote| topic.compare(role, remote));
    Ok(())
}

/// # Safety
///
/// rmw must have filled `info`.
unsafe fn remote(info: &rmw_topic_endpoint_info_t) -> Remote {
    // SAFETY: rmw sets each of these to a C string.
    let text = |string: *const c_char| unsafe { CStr::from_ptr(string) }.to_string_lossy();
    Remote {
        node: Remote::node_name(&text(info.node_namespace), &text(info.node_name)),
        type_name: text(info.topic_type).into_owned(),
        type_hash: hash_text(&info.topic_type_hash),
        qos: qos::read(&info.qos_profile),
    }
}

/// Version 0 means that there is no hash.
pub(super) fn hash_text(hash: &rosidl_type_hash_t) -> Option<String> {
    let digits = hash.value.map(|byte| format!("{byte:02x}")).concat();
    (hash.version != 0).then(|| format!("RIHS{:02x}_{digits}", hash.version))
}
