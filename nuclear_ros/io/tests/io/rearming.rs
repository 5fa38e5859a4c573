//! Whatever becomes of a task, the watch goes on, at a bounded pace.

use crate::rig::{NOTHING, Note, RETRY, Rig, Witness, udp_peer};
use nuclear_ros::io::{Datagram, Interest, Io, IoWords, Udp};
use nuclear_ros::{DropReason, Trigger, With};
use std::io::{Write, pipe};
use std::sync::atomic::{AtomicU32, Ordering};

#[test]
fn readiness_is_offered_again_after_a_panic_or_an_error_and_a_pause() {
    let mut rig = Rig::new();
    let (reader, mut writer) = pipe().unwrap();
    let runs = AtomicU32::new(0);
    let react = move |witness: &Witness, io: Io| {
        witness.saw("run");
        match runs.fetch_add(1, Ordering::Relaxed) {
            0 => panic!("first"),
            1 => return Err("second"),
            _ => witness.read(io),
        }
        Ok(())
    };
    rig.bind(|it| drop(it.on(react).io(reader, Interest::READ)));
    writer.write_all(b"a").unwrap();
    assert_eq!(rig.events(), ["run"]);
    rig.plant.advance(RETRY);
    assert_eq!(rig.events(), ["run"]);
    rig.plant.advance(RETRY);
    assert_eq!(rig.events(), ["run", "a"]);
}

#[test]
fn a_close_is_not_repeated_after_a_failure() {
    let mut rig = Rig::new();
    let (reader, _) = pipe().unwrap();
    let react = |witness: &Witness, io: Io| -> Result<(), _> {
        witness.read(io);
        Err("lost")
    };
    rig.bind(|it| drop(it.on(react).io(reader, Interest::READ)));
    assert_eq!(rig.events(), ["closed"]);
    rig.plant.advance(RETRY * 5);
    assert_eq!(rig.events(), NOTHING);
}

#[test]
fn an_error_and_a_close_wait_for_a_missing_co_message() {
    let mut rig = Rig::new();
    let (_, writer) = pipe().unwrap();
    let react = |witness: &Witness, io: Io, _: With<Note>| witness.read(io);
    rig.bind(|it| drop(it.on(react).io(writer, Interest::WRITE)));
    assert_eq!(rig.events(), NOTHING);
    rig.plant.advance(RETRY * 4);
    assert!(matches!(rig.drops()[..], [(DropReason::Missing(_), 5)]));

    rig.notes.send(Note(1));
    rig.plant.advance(RETRY);
    assert_eq!(rig.events(), ["BrokenPipe", "closed"]);
}

#[test]
fn a_close_whose_task_was_displaced_is_offered_again() {
    let mut rig = Rig::new();
    let (reader, _) = pipe().unwrap();
    let react = |witness: &Witness, io: Io, _: Option<Trigger<Note>>| match io.is_fresh() {
        true => witness.read(io),
        false => witness.saw("note"),
    };
    let source = rig.bind(|it| {
        let mut source = None;
        let binding = it.on(react).io(reader, Interest::READ).keep_newest(1);
        binding.declare(|it| source = Some(it.timer_handle()));
        source.unwrap()
    });
    let start = std::time::Instant::now();
    while !source.is_waiting() {
        assert!(start.elapsed() < crate::rig::PATIENCE);
        std::thread::yield_now();
    }
    rig.notes.send(Note(1));
    assert_eq!(rig.events(), ["note"]);
    assert_eq!(rig.drops(), [(DropReason::Superseded, 1)]);
    rig.plant.advance(RETRY);
    assert_eq!(rig.events(), ["closed"]);
}

#[test]
fn the_end_of_another_triggers_task_does_not_start_a_second_one() {
    let mut rig = Rig::new();
    let (reader, mut writer) = pipe().unwrap();
    writer.write_all(b"a").unwrap();
    let react = |witness: &Witness, io: Option<Io>, _: Option<Trigger<Note>>| {
        if let Some(io) = io.filter(Io::is_fresh) {
            witness.saw("run");
            witness.read(io);
        }
    };
    rig.bind(|it| drop(it.on(react).io(reader, Interest::READ)));
    (0..10).for_each(|number| rig.notes.send(Note(number)));
    drop(writer);
    assert_eq!(rig.events(), ["run", "a", "run", "closed"]);
}

#[test]
fn readiness_waits_while_the_reaction_is_disabled() {
    let mut rig = Rig::new();
    let (reader, mut writer) = pipe().unwrap();
    let handle = rig.bind(|it| it.on(Witness::read).io(reader, Interest::READ).handle());
    for text in ["a", "b"] {
        handle.disable();
        writer.write_all(text.as_bytes()).unwrap();
        assert_eq!(rig.events(), NOTHING);
        rig.plant.advance(RETRY * 100);
        handle.enable();
        assert_eq!(rig.events(), [text]);
    }
    assert_eq!(rig.drops(), []);
}

#[test]
fn a_datagram_that_fails_or_is_dropped_does_not_hold_up_the_next() {
    let mut rig = Rig::new();
    let react = |witness: &Witness, datagram: Datagram, _: With<Note>| {
        assert_ne!(datagram.payload(), b"bad");
        witness.hear(datagram);
    };
    let listener = rig.bind(|it| it.on(react).udp(Udp::unicast("127.0.0.1:0")).listener());
    let listener = listener.unwrap();
    let send = |text: &str| {
        udp_peer()
            .send_to(text.as_bytes(), listener.address())
            .unwrap()
    };

    send("early");
    assert_eq!(rig.events(), NOTHING);
    rig.notes.send(Note(1));
    listener.handle().disable();
    send("unwanted");
    assert_eq!(rig.events(), NOTHING);
    listener.handle().enable();
    send("bad");
    send("good");
    assert_eq!(rig.events(), ["good"]);
    let drops = rig.drops();
    assert!(matches!(
        drops[..],
        [(DropReason::Missing(_), 1), (DropReason::Disabled, 1)]
    ));
}
