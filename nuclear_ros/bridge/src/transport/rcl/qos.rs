//! Our QoS as rmw's.

use r2r_rcl::rmw_qos_durability_policy_e::*;
use r2r_rcl::rmw_qos_history_policy_e::*;
use r2r_rcl::rmw_qos_profile_t;
use r2r_rcl::rmw_qos_reliability_policy_e::*;

use crate::Qos;

/// Sets the policies that [`Qos`] has, and leaves the rest as they are.
pub(super) fn apply(qos: Qos, profile: &mut rmw_qos_profile_t) {
    profile.history = RMW_QOS_POLICY_HISTORY_KEEP_LAST;
    profile.depth = qos.depth;
    profile.reliability = if qos.reliable {
        RMW_QOS_POLICY_RELIABILITY_RELIABLE
    } else {
        RMW_QOS_POLICY_RELIABILITY_BEST_EFFORT
    };
    profile.durability = if qos.latched {
        RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL
    } else {
        RMW_QOS_POLICY_DURABILITY_VOLATILE
    };
}
