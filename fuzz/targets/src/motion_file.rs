//! The first pages of a `motion_4096.bin`, whose checksums are then made sound.

use std::time::Duration;

use darwin_body::STANCE;
use nuclear_ros::Time;

use crate::borrowed::script::{MotionFile, Player, Script};

const PAGE: usize = 512;
const CHECKSUM: usize = 31;

pub(crate) fn run(input: &[u8]) -> bool {
    let mut bytes = vec![0; 256 * PAGE];
    let pages = bytes.chunks_mut(PAGE).skip(1);
    for (page, given) in pages.zip(input.chunks(PAGE)) {
        page[..given.len()].copy_from_slice(given);
        page[CHECKSUM] = 0;
        page[CHECKSUM] = !page.iter().copied().fold(0, u8::wrapping_add);
    }
    match MotionFile::from_bytes(bytes).and_then(|file| file.script(1)) {
        Ok(script) => check(&script),
        Err(error) => return crate::refused(error),
    }
    true
}

/// A script that was accepted gives finite goals, and ends in time. So does its mirror image.
pub(crate) fn check(script: &Script) {
    for script in [script.clone(), script.mirrored()] {
        let mut player = Player::new(script, Time::ZERO, &STANCE);
        let mut now = Time::ZERO;
        for seconds in [0.0, 0.1, 1.0, 10.0, Script::MOST_SECONDS + 1.0] {
            now = Time::ZERO + Duration::from_secs_f32(seconds);
            let goals = player.goals(now, &STANCE);
            let mut joints = darwin_body::Joint::ALL.into_iter();
            assert!(joints.all(|joint| goals[joint].is_finite()), "{goals:?}");
        }
        assert!(player.is_finished(now));
    }
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let page = |schedule, next| {
        let mut page = 2048_u16.to_le_bytes().repeat(PAGE / 2);
        page[..64].fill(0);
        // Repeats, schedule, steps, speed and the next page.
        [page[15], page[16], page[20], page[22], page[25]] = [1, schedule, 2, 32, next];
        [page[127], page[191]] = [200; 2];
        page
    };
    vec![page(10, 0), [page(10, 2), page(0, 0)].concat()]
}
