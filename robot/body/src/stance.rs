//! The pose that a walk starts from.

use crate::{Joint, Joints, Mounting};

/// The walk-ready pose of ROBOTIS's framework, in servo counts.
const COUNTS: [u16; 20] = [
    1498, 2518, 1845, 2248, 2381, 1712, 2048, 2048, 2052, 2044, 1637, 2459, 2653, 1443, 2389, 1707,
    2057, 2039, 2048, 2161,
];

/// The maker's walk-ready pose: knees bent, and the torso leaning 13° forward.
pub const STANCE: Joints<f32> = {
    let mut angles = [0.0; 20];
    let mut index = 0;
    while index < angles.len() {
        angles[index] = Mounting::NOMINAL.angle(Joint::ALL[index], COUNTS[index]);
        index += 1;
    }
    Joints(angles)
};
