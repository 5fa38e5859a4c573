//! A team's number, a player's, and then a GameController's datagram.

use crate::borrowed::game::{Player, Score, packet};

pub(crate) fn run(input: &[u8]) -> bool {
    let Some((&[team, number], datagram)) = input.split_first_chunk() else {
        return false;
    };
    let ruling = match packet::parse(datagram, Player { team, number }) {
        Ok(ruling) => ruling,
        Err(ignored) => return crate::refused(ignored),
    };
    // The opponents are told of the same game.
    let mut others = (0..=u8::MAX).filter(|&other| other != team);
    if let Some(other) =
        others.find_map(|team| packet::parse(datagram, Player { team, number }).ok())
    {
        let Score { ours, theirs } = other.state.score;
        assert_eq!(
            (theirs, ours),
            (ruling.state.score.ours, ruling.state.score.theirs)
        );
        assert_eq!(other.state.phase, ruling.state.phase);
    }
    true
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let seed = |(version, length, first_team)| {
        let mut datagram = vec![0; length];
        datagram[..5].copy_from_slice(&[b'R', b'G', b'm', b'e', version]);
        datagram[first_team] = 1;
        [vec![1, 2], datagram].concat()
    };
    [(12, 688, 24), (19, 198, 18)].map(seed).into()
}
