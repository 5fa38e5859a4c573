//! Keyframe scripts: their YAML, the maker's file, and the player.

use std::time::Duration;

use darwin::motion::script::{MotionFile, Player, Script, Source};
use darwin::platform::Goal;
use darwin_body::Joint::{self, *};
use darwin_body::{Joints, Mounting, STANCE};
use nuclear_ros::{Configuration, Time};

fn read(yaml: &str) -> Result<Script, String> {
    let source = yaml.parse::<Configuration<Source>>();
    source.map(|it| it.script()).map_err(|it| it.to_string())
}

fn degrees(script: &Script, joint: Joint) -> Option<f32> {
    Some(script.frames()[0].angles[joint]?.to_degrees().round())
}

fn at(seconds: f32) -> Time {
    Time::default() + Duration::from_secs_f32(seconds)
}

#[track_caller]
fn assert_reaches(goal: Goal, degrees: f32, with: f32) {
    let Goal::Reach { angle, stiffness } = goal else {
        panic!("the motor is off");
    };
    let is_near = (angle.to_degrees() - degrees).abs() < 0.01;
    assert!(is_near && stiffness == with, "{goal:?}");
}

#[test]
fn a_name_without_a_side_means_both_and_the_narrower_name_wins() {
    let angles = "{left_knee: 10, knee: 20, legs: 0, hip_roll: 5, right_ankle_roll: 7}";
    let script = read(&format!("frames: [{{seconds: 1, angles: {angles}}}]")).unwrap();
    let expected = [
        (LeftKnee, Some(10.0)),
        (RightKnee, Some(20.0)),
        (LeftHipRoll, Some(5.0)),
        (RightHipRoll, Some(-5.0)),
        (RightAnkleRoll, Some(7.0)),
        (LeftHipPitch, Some(0.0)),
        (LeftElbow, None),
    ];
    for (joint, angle) in expected {
        assert_eq!(degrees(&script, joint), angle, "{joint}");
    }
}

#[test]
fn a_mirror_exchanges_the_sides_and_keeps_the_stance() {
    let frames = |side: &str, sign: &str| {
        let angles = format!("{side}_knee: 20, {side}_hip_yaw: {sign}9, head_pan: {sign}30");
        let first = format!("seconds: 1, angles: {{{angles}}}, stiffness: {{{side}_elbow: 0}}");
        read(&format!(
            "frames: [{{{first}}}, {{seconds: 1, pose: stance}}]"
        ))
        .unwrap()
    };
    let mirrored = frames("left", "").mirrored();
    assert_eq!(mirrored, frames("right", "-"));
    assert_eq!(mirrored.frames()[1].angles.0, STANCE.0.map(Some));
}

#[test]
fn a_fault_in_a_frame_names_its_line_and_cause() {
    let faults = [
        (
            "angles: {knee: 140}",
            "knee must be from -6 to 130, found 140",
        ),
        ("angles: {right_hip_roll: 50}", "from -59 to 45, found 50"),
        ("angles: {knee: .nan}", "found NaN"),
        ("angles: {left_kne: 1}", "nearest known one is `left_knee`"),
        ("angles: {knee: bent}", "knee must be a number"),
        ("stiffness: {arms: 32}", "arms must be from 0 to 7.9"),
        ("pause: -1", "pause must be zero or more"),
        ("speed: 0", "speed must be positive"),
        ("pose: sit", "unknown choice `sit`"),
        ("knee: 10", "unknown key `knee`"),
    ];
    for (line, cause) in faults {
        let error = read(&format!("frames:\n  - seconds: 1\n    {line}")).unwrap_err();
        assert!(error.contains("line 3") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_script_past_a_limit_is_refused() {
    let frames = |count, frame: &str| read(&format!("frames: [{}]", frame.repeat(count)));
    assert!(frames(256, "{seconds: 0.25},").is_ok());
    assert!(frames(2, "{seconds: 30, pause: 30},").is_ok());
    let faults = [
        (257, "{seconds: 0},", "from 1 to 256 frames, found 257"),
        (0, "", "from 1 to 256 frames, found 0"),
        (2, "{seconds: 30, pause: 31},", "at most 120 s, found 122"),
        (1, "{seconds: 0, speed: 1}", "at most 120 s, found 360"),
        (1, "{seconds: .inf}", "at most 120 s"),
    ];
    for (count, frame, cause) in faults {
        let error = frames(count, frame).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_player_eases_from_the_present_pose_and_holds_the_last() {
    let script = read(
        "frames:
          - {seconds: 1, angles: {knee: 50}, stiffness: {left_knee: 2}, pause: 0.5}
          - {seconds: 0.1, speed: 20, angles: {knee: 10}}",
    );
    let pose = Joints([10f32.to_radians(); 20]);
    let mut player = Player::new(script.unwrap(), at(5.0), &pose);
    let knees = [
        (5.0, 10.0),
        (5.0 + 1.0 / 3.0, 20.0),
        (5.5, 30.0),
        (6.4, 50.0),
        (7.5, 30.0),
        (8.4999, 10.0),
        (8.5001, 10.0),
    ];
    for (seconds, knee) in knees {
        let goals = player.goals(at(seconds), &Joints::default());
        assert_reaches(goals[LeftKnee], knee, 2.0);
        assert_reaches(goals[HeadPan], 10.0, 1.0);
        assert_eq!(player.is_finished(at(seconds)), seconds > 8.5);
    }
}

#[test]
fn a_joint_that_was_off_goes_on_from_where_it_hangs() {
    let script = read(
        "frames:
          - {seconds: 0, stiffness: {arms: 0}, angles: {knee: 90}, pause: 1}
          - {seconds: 1, stiffness: {all: 1}, angles: {elbow: -60}}",
    );
    let mut player = Player::new(script.unwrap(), at(0.0), &Joints::default());
    let goals = player.goals(at(0.0), &Joints::default());
    assert_eq!(goals[LeftElbow], Goal::Relax);
    assert_reaches(goals[LeftKnee], 90.0, 1.0);

    let hanging = Joints([-20f32.to_radians(); 20]);
    assert_reaches(player.goals(at(1.0), &hanging)[LeftElbow], -20.0, 1.0);
    assert_reaches(player.goals(at(1.5), &hanging)[LeftElbow], -40.0, 1.0);
}

/// A motion file whose pages 1 to 3 each have one step of 0.8 s with a pause of 0.08 s. `edits` are
/// page, offset and byte, and are made before the checksums.
fn motion_file(edits: &[(usize, usize, u8)]) -> Vec<u8> {
    let mut pages = vec![[0u8; 512]; 256];
    for page in &mut pages[1..=3] {
        for (offset, byte) in [(15, 1), (16, 10), (20, 1), (22, 32), (126, 10), (127, 100)] {
            page[offset] = byte;
        }
        page[32..63].fill(0x55);
        page[64..126].copy_from_slice(&2100u16.to_le_bytes().repeat(31));
    }
    for &(page, offset, byte) in edits {
        pages[page][offset] = byte;
    }
    for page in &mut pages[1..] {
        page[31] = !page.iter().copied().fold(0, u8::wrapping_add);
    }
    pages.concat()
}

fn first_page(bytes: Vec<u8>) -> Result<Script, String> {
    let script = MotionFile::from_bytes(bytes).and_then(|file| file.script(1));
    script.map_err(|error| error.to_string())
}

#[test]
fn a_stock_page_has_flags_gains_a_speed_repeats_and_links() {
    let high_byte = |joint: Joint| 64 + 2 * usize::from(joint.id()) + 1;
    let script = first_page(motion_file(&[
        (1, high_byte(HeadPan), 0x40),
        (1, high_byte(HeadTilt), 0x20),
        (1, 32 + usize::from(LeftElbow.id()), 0x77),
        (1, 15, 2),
        (1, 25, 2),
        (2, 22, 16),
        (2, 25, 3),
        (3, 16, 0),
        (3, 25, 200),
    ]));
    let script = script.unwrap();
    let [first, again, quicker, by_speed] = script.frames() else {
        panic!("{script:?}");
    };
    assert_eq!(first, again);
    let knee = Mounting::NOMINAL.angle(RightKnee, 2100);
    let joints = [RightKnee, HeadPan, HeadTilt];
    assert_eq!(joints.map(|it| first.angles[it]), [Some(knee), None, None]);
    let stiffness = [RightKnee, LeftElbow, HeadTilt].map(|it| first.stiffness[it]);
    assert_eq!(stiffness, [1.0, 0.25, 0.0].map(Some));
    let times = [first.seconds, first.pause, quicker.seconds, quicker.pause];
    assert_eq!(times.map(|it| (it * 1e3).round()), [800., 80., 400., 160.]);
    assert_eq!(by_speed.speed.unwrap().to_degrees().round(), 82.0);
}

#[test]
fn a_bad_stock_file_is_refused_with_its_cause() {
    let mut flipped = motion_file(&[]);
    flipped[512 + 70] ^= 1;
    let low: Vec<_> = (1..=3)
        .flat_map(|page| (0..31).map(move |id| (page, 65 + 2 * id, 2)))
        .collect();
    let faults = [
        (motion_file(&[])[..9000].into(), "9000 bytes, not 131072"),
        (b"no motion file..".repeat(8192), "no sound page"),
        (vec![0; 131_072], "no sound page"),
        (flipped, "page 1 is damaged: its checksum is wrong"),
        (motion_file(&low), "motion_1024.bin"),
        (motion_file(&[(1, 20, 0)]), "page 1 is empty"),
        (motion_file(&[(1, 20, 8)]), "more than 7 steps"),
        (motion_file(&[(1, 22, 0)]), "its speed is 0"),
        (motion_file(&[(1, 67, 0x10)]), "above 4095"),
        (motion_file(&[(1, 25, 2), (2, 25, 1)]), "never ends"),
        (motion_file(&[(1, 15, 255)]), "at most 120 s"),
        (motion_file(&[(1, 15, 255), (1, 20, 2)]), "256 frames"),
    ];
    for (bytes, cause) in faults {
        let error = first_page(bytes).unwrap_err();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_setting_can_name_a_stock_page() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("motion_4096.bin");
    let page = |number| {
        read(&format!(
            "# Ours\nstock: {{file: {}, page: {number}}}",
            path.display()
        ))
    };
    let error = page(1).unwrap_err();
    assert!(error.contains("line 2"), "{error}");
    assert!(error.contains("motion_4096.bin: No such file"), "{error}");

    std::fs::write(&path, motion_file(&[])).unwrap();
    assert_eq!(page(1), first_page(motion_file(&[])));
    assert!(page(9).unwrap_err().contains("page 9 is empty"));
    let error = read("stock: {file: /dev/zero, page: 1}").unwrap_err();
    assert!(error.contains("not a plain file"), "{error}");
}

#[test]
fn any_bytes_with_good_checksums_load_or_are_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut played = 0;
    for _ in 0..200 {
        let edits = [(); 12].map(|()| (random.usize(1..4), random.usize(32..128), random.u8(..)));
        let header = [(1, random.usize(14..31), random.u8(..))];
        if let Ok(script) = first_page(motion_file(&[&edits[..], &header].concat())) {
            let mut player = Player::new(script, at(0.0), &STANCE);
            let is_sound = |goal| !matches!(goal, Goal::Reach { angle, .. } if !angle.is_finite());
            for seconds in [0.0, 0.3, Script::MOST_SECONDS] {
                let goals = player.goals(at(seconds), &STANCE);
                assert!(goals.0.into_iter().all(is_sound));
            }
            assert!(player.is_finished(at(Script::MOST_SECONDS)));
            played += 1;
        }
    }
    assert!(played > 100, "{played}");
}
