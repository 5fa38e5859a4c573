//! What must hold however the workers interleave.

use crate::contests::siblings;
use crate::harness::*;
use nuclear_ros::director::{Provide, Providers, Root, Start, Stop};
use nuclear_ros::{Pool, Priority, Trigger};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};

#[test]
fn a_tree_that_restarts_itself_unfolds_the_same_way_every_time() {
    let bind: Bind = |r| {
        siblings(r);
        let rounds = AtomicU32::new(1);
        r.provide(move |s: &Script, legs: Provide<Legs>| {
            s.note(&*legs);
            (rounds.fetch_add(1, SeqCst) < 100)
                .then(|| (Root::<Play>::withdraw(), Root::request(Play::default())))
        });
    };
    for mut rig in [Rig::stepped(bind), Rig::threaded(bind)] {
        assert_eq!(
            rig.ask::<Play>(0).events(),
            ["Play", "Walk", "Legs(Walk)"].repeat(100)
        );
    }
}

#[test]
fn start_provide_and_stop_keep_their_order_across_priorities_pools_and_other_triggers() {
    static INSIDE: AtomicBool = AtomicBool::new(false);
    fn visit(s: &Script, event: char) {
        s.note(if INSIDE.swap(true, SeqCst) {
            '!'
        } else {
            event
        });
        std::thread::yield_now();
        INSIDE.store(false, SeqCst);
    }
    let bind: Bind = |r| {
        r.on(|s: &Script, _: Start<Walk>| visit(s, '('))
            .priority(Priority::Low)
            .pool(Pool::new("starts"));
        r.provide(|s: &Script, _: Provide<Walk>, _: Option<Trigger<Poke>>| visit(s, '.'));
        r.on(|s: &Script, _: Stop<Walk>| visit(s, ')'))
            .priority(Priority::High);
        r.on(|_: &Script, count: Trigger<Count>| {
            let root = if count.0.is_multiple_of(2) {
                Root::request(Walk::default())
            } else {
                Root::withdraw()
            };
            (root, Poke::<0>, (count.0 < 399).then(|| Count(count.0 + 1)))
        });
    };
    for mut rig in [Rig::stepped(bind), Rig::threaded(bind)] {
        let events = rig.emit(Count(0)).events().concat();
        let episodes: Vec<_> = events.split_inclusive(')').collect();
        assert_eq!(episodes.len(), 200, "{events}");
        for episode in episodes {
            assert!(
                episode.starts_with("(.") && episode.replace('.', "") == "()",
                "{events}"
            );
        }
    }
}
