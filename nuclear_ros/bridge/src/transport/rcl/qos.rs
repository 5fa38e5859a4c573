//! Our QoS as rmw's, and back.

use std::time::Duration;

use r2r_rcl::rmw_qos_durability_policy_e::*;
use r2r_rcl::rmw_qos_history_policy_e::*;
use r2r_rcl::rmw_qos_liveliness_policy_e::*;
use r2r_rcl::rmw_qos_reliability_policy_e::*;
use r2r_rcl::{rmw_qos_profile_t, rmw_time_t};

use crate::Qos;

/// Sets the policies that [`Qos`] has, and leaves the rest as they are.
pub(super) fn apply(qos: Qos, profile: &mut rmw_qos_profile_t) {
    profile.history = if qos.keep_all {
        RMW_QOS_POLICY_HISTORY_KEEP_ALL
    } else {
        RMW_QOS_POLICY_HISTORY_KEEP_LAST
    };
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
    if qos.manual_liveliness {
        profile.liveliness = RMW_QOS_POLICY_LIVELINESS_MANUAL_BY_TOPIC;
    }
    profile.deadline = time(qos.deadline);
    profile.lifespan = time(qos.lifespan);
    profile.liveliness_lease_duration = time(qos.lease);
}

/// Another node's QoS. DDS does not tell its history.
pub(super) fn read(profile: &rmw_qos_profile_t) -> Qos {
    let qos = Qos {
        reliable: profile.reliability == RMW_QOS_POLICY_RELIABILITY_RELIABLE,
        latched: profile.durability == RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL,
        manual_liveliness: profile.liveliness == RMW_QOS_POLICY_LIVELINESS_MANUAL_BY_TOPIC,
        ..Qos::default()
    };
    qos.deadline(duration(profile.deadline))
        .lifespan(duration(profile.lifespan))
        .lease(duration(profile.liveliness_lease_duration))
}

/// Zero is rmw's "unspecified", which sets no limit.
fn time(limit: Option<Duration>) -> rmw_time_t {
    let limit = limit.unwrap_or_default();
    rmw_time_t {
        sec: limit.as_secs(),
        nsec: limit.subsec_nanos().into(),
    }
}

fn duration(time: rmw_time_t) -> Duration {
    Duration::from_secs(time.sec).saturating_add(Duration::from_nanos(time.nsec))
}
