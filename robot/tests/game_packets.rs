//! Reading the GameController's packets.

use darwin::game::packet::Version::{self, V12, V19};
use darwin::game::packet::{Ignored, parse};
use darwin::game::{Instruction, Phase, Player, Side};
use fastrand::Rng;

use crate::controller::{FINISHED, INITIAL, PLAYING, Packet, READY, SET, THEM, US};

const PLAYER: Player = Player {
    team: US,
    number: 2,
};

fn random_packet(rng: &mut Rng, version: Version) -> Packet {
    Packet::new(version, rng.u8(0..5)).with(|packet| {
        packet.first_half = rng.bool();
        packet.kicking_team = rng.choice([US, THEM, 128, 255]).unwrap();
        packet.secondary_time = rng.i16(-2..3);
        for team in &mut packet.teams {
            team.score = rng.u8(..);
            team.penalties = [(); 20].map(|()| rng.u8(..) * u8::from(rng.bool()));
        }
        rng.shuffle(&mut packet.teams);
    })
}

#[test]
fn any_packet_reads_back_as_it_was_written() {
    use Phase::{Finished, Initial, Playing, Ready, Set};

    let mut rng = Rng::with_seed(1);
    for (version, players) in [(V12, 11), (V19, 20)].repeat(2_000) {
        let packet = random_packet(&mut rng, version);
        let side = rng.usize(0..2);
        let (ours, theirs) = (packet.teams[side], packet.teams[1 - side]);
        let (team, number) = (ours.number, rng.u8(1..=players));

        let ruling = parse(&packet.bytes(), Player { team, number }).unwrap();
        let state = ruling.state;
        assert_eq!(ruling.version, version);
        assert_eq!(ruling.is_first_half, packet.first_half);
        let phase = [Initial, Ready, Set, Playing, Finished][usize::from(packet.state)];
        assert_eq!(state.phase, phase);
        assert_eq!(state.score.ours, ours.score);
        assert_eq!(state.score.theirs, theirs.score);
        assert_eq!(state.penalised, ours.penalties[usize::from(number - 1)] > 0);
        let kick_off = match packet.kicking_team {
            _ if phase == Playing && packet.secondary_time <= 0 => None,
            128 | 255 => None,
            kicking if kicking == team => Some(Side::Ours),
            _ => Some(Side::Theirs),
        };
        assert_eq!(state.kick_off, kick_off, "{packet:?}");
    }
}

#[test]
fn no_damage_makes_it_panic_and_only_the_right_length_is_read() {
    let mut rng = Rng::with_seed(2);
    let (mut read, mut malformed) = (0, 0);
    for version in [V12, V19].repeat(5_000) {
        let mut bytes = random_packet(&mut rng, version).bytes();
        let length = bytes.len();
        for _ in 0..rng.usize(0..4) {
            let reach = rng.choice([30, length]).unwrap();
            bytes[rng.usize(..reach)] = rng.u8(..);
        }
        if rng.bool() {
            bytes.resize(rng.usize(..2 * length), 0);
        }
        let number = rng.u8(0..24);
        match parse(&bytes, Player { team: US, number }) {
            Ok(_) => {
                assert!(bytes.starts_with(b"RGme"));
                assert!([(12, 688), (19, 198)].contains(&(bytes[4], bytes.len())));
                read += 1;
            }
            Err(Ignored::Malformed(..)) => malformed += 1,
            Err(_) => {}
        }
    }
    assert!(read > 1_000 && malformed > 50, "{read}, {malformed}");
}

#[test]
fn what_is_ignored_says_why() {
    for version in [V12, V19] {
        let packet = Packet::new(version, PLAYING);
        let whole = packet.bytes();
        for length in 4..whole.len() {
            let cause = Ignored::WrongLength(length);
            assert_eq!(parse(&whole[..length], PLAYER), Err(cause));
        }
        let cause = |bytes: Vec<u8>| parse(&bytes, PLAYER).unwrap_err();
        assert_eq!(cause(vec![]), Ignored::Foreign);
        assert_eq!(cause([b"RGTD", &whole[4..]].concat()), Ignored::Foreign);
        let version_18 = [b"RGme\x12", &whole[5..]].concat();
        assert_eq!(cause(version_18), Ignored::UnknownVersion(18));
        let others = packet.with(|packet| packet.teams[1].number = 8);
        assert_eq!(cause(others.bytes()), Ignored::OtherTeams(THEM, 8));
        let standby = Packet::new(version, 5);
        assert_eq!(cause(standby.bytes()), Ignored::Malformed("state", 5));
    }
    let twelfth = Player {
        number: 12,
        ..PLAYER
    };
    let outcome = parse(&Packet::new(V12, PLAYING).bytes(), twelfth);
    assert_eq!(outcome, Err(Ignored::NoSuchPlayer(12)));
}

#[test]
fn each_situation_gives_its_instruction() {
    use Instruction::{KeepAway, Play, Stand, TakePosition};

    let check = |version, state, change: fn(&mut Packet), expected| {
        let packet = Packet::new(version, state).with(change);
        let ruling = parse(&packet.bytes(), PLAYER).unwrap();
        assert_eq!(ruling.state.instruction(), expected, "{packet:?}");
    };
    for version in [V12, V19] {
        check(version, INITIAL, |_| {}, Stand);
        check(version, READY, |_| {}, TakePosition);
        check(version, SET, |_| {}, Stand);
        check(version, PLAYING, |_| {}, Play);
        check(version, FINISHED, |_| {}, Stand);
        check(version, PLAYING, |it| it.secondary_time = 9, KeepAway);
        let ours = |it: &mut Packet| (it.secondary_time, it.kicking_team) = (9, US);
        check(version, PLAYING, ours, Play);
        check(version, READY, |it| it.teams[1].penalties[1] = 5, Stand);
        check(version, PLAYING, |it| it.teams[0].penalties[1] = 5, Play);
        check(version, PLAYING, |it| it.mode = 1, KeepAway);
        check(version, PLAYING, |it| it.mode = 2, Play);
        check(version, PLAYING, |it| it.mode = 3, Stand);
    }
    let corner = |it: &mut Packet| (it.mode, it.secondary_info) = (7, [US, 0]);
    check(V12, PLAYING, corner, Stand);
    let lining_up = |it: &mut Packet| (it.mode, it.secondary_info) = (7, [US, 1]);
    check(V12, PLAYING, lining_up, KeepAway);

    check(V19, PLAYING, |it| it.stopped = true, Stand);
    check(V19, PLAYING, |it| it.set_play = 6, KeepAway);
    let ours = |it: &mut Packet| (it.set_play, it.kicking_team) = (6, US);
    check(V19, PLAYING, ours, Play);
}
