//! A byte that chooses a message type, and then its payload.

use nuclear_ros::interfaces::{CdrErrorKind, RosMessage};
use nuclear_ros::msg::{rcl_interfaces, sensor_msgs, visualization_msgs};
use nuclear_ros_interfaces_conformance::msg::{Bounded, Everything, Film, Lineup, Literals, Shelf};

struct Type {
    check: fn(&[u8]) -> bool,
    default: fn() -> Vec<u8>,
}

const TYPES: &[Type] = &[
    of::<Everything>(),
    of::<Bounded>(),
    of::<Literals>(),
    of::<Lineup>(),
    of::<Shelf>(),
    of::<Film>(),
    of::<rcl_interfaces::ParameterEvent>(),
    of::<sensor_msgs::Image>(),
    of::<visualization_msgs::Marker>(),
];

const fn of<M: RosMessage>() -> Type {
    Type {
        check: check::<M>,
        default: || encoded(&M::default()),
    }
}

pub(crate) fn run(input: &[u8]) -> bool {
    let chosen = input.split_first();
    chosen.is_some_and(|(&kind, payload)| (TYPES[usize::from(kind) % TYPES.len()].check)(payload))
}

/// What is read can be written, and then reads as the same. Bytes are compared, because of NaN.
fn check<M: RosMessage>(payload: &[u8]) -> bool {
    let message = match M::decode(payload) {
        Ok(message) => message,
        Err(error) => return crate::refused(error),
    };
    let mut written = Vec::new();
    match message.encode(&mut written) {
        Ok(()) => assert_eq!(encoded(&M::decode(&written).unwrap()), written),
        Err(error) => assert!(matches!(error.kind(), CdrErrorKind::InteriorNul), "{error}"),
    }
    true
}

fn encoded(message: &impl RosMessage) -> Vec<u8> {
    let mut payload = Vec::new();
    message.encode(&mut payload).unwrap();
    payload
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    // The padding is room for the fuzzer to lengthen a sequence.
    let seed = |(kind, it): (u8, &Type)| [vec![kind], (it.default)(), vec![0; 128]].concat();
    (0..).zip(TYPES).map(seed).collect()
}
