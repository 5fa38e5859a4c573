//! A target whose seeds are refused would fuzz nothing but the first check of its parser.

use nuclear_ros_fuzz_targets::TARGETS;

#[test]
fn each_target_accepts_its_seeds_and_refuses_junk() {
    for target in TARGETS {
        let seeds = (target.seeds)();
        assert!(!seeds.is_empty(), "{} has no seeds", target.name);
        for (index, seed) in seeds.iter().enumerate() {
            assert!((target.run)(seed), "{} refuses seed {index}", target.name);
        }
        let junk = b"--ros-args\t-x";
        assert!(!(target.run)(junk), "{} accepts junk", target.name);
    }
}
