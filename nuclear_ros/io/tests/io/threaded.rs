//! The words on a plant with real threads.

use crate::rig::{Note, PATIENCE, Rig, Witness, udp_peer};
use nuclear_ros::io::{Datagram, Interest, Io, IoWords, Udp};
use nuclear_ros::{Inline, PlantHandle, RunError, Trigger};
use std::io::{Read, Write, pipe};
use std::sync::mpsc::{Receiver, channel};
use std::thread;

struct Running {
    handle: PlantHandle,
    result: Receiver<Result<(), RunError>>,
}

impl Running {
    fn rig() -> Rig<Self> {
        Rig::with(|builder| {
            let plant = builder.build().unwrap();
            let (handle, (ended, result)) = (plant.handle().clone(), channel());
            thread::spawn(move || ended.send(plant.run()));
            Self { handle, result }
        })
    }

    fn stop(&self) {
        self.handle.shutdown();
        self.result.recv_timeout(PATIENCE).unwrap().unwrap();
    }
}

#[test]
fn no_byte_is_lost_or_reordered_amid_other_triggers_and_switching() {
    let rig = Running::rig();
    let (reader, mut writer) = pipe().unwrap();
    // The pipe blocks, so a second task for the same readiness would hang.
    let react = |witness: &Witness, io: Option<Io>, _: Option<Trigger<Note>>| {
        io.filter(Io::is_fresh)
            .into_iter()
            .for_each(|io| witness.read(io));
    };
    let handle = rig.bind(|it| it.on(react).io(reader, Interest::READ).handle());
    let mut sent = String::new();
    for number in 0..2000 {
        handle.set_enabled(number % 7 < 5);
        rig.notes.send(Note(number));
        write!(writer, "{number},").unwrap();
        sent += &format!("{number},");
    }
    drop(writer);
    handle.enable();
    let events = std::iter::repeat_with(|| rig.next_event());
    assert_eq!(
        events
            .take_while(|event| event != "closed")
            .collect::<String>(),
        sent
    );
    rig.plant.stop();
}

#[test]
fn an_inline_reaction_runs_on_the_pollers_thread_and_can_unbind_itself() {
    let rig = Running::rig();
    // Inline tasks are queued until the plant has started.
    let started = |witness: &Witness, _: Trigger<Note>| witness.saw("started");
    rig.bind(|it| drop(it.on(started)));
    rig.notes.send(Note(0));
    assert_eq!(rig.next_event(), "started");

    let react = |witness: &Witness, _: Datagram| witness.saw(thread::current().name().unwrap());
    let udp = Udp::unicast("127.0.0.1:0");
    let listener = rig.bind(|it| {
        it.on(react)
            .udp(udp)
            .inline(Inline::Always)
            .once()
            .listener()
    });
    udp_peer()
        .send_to(b"", listener.unwrap().address())
        .unwrap();
    assert_eq!(rig.next_event(), "io");
    rig.plant.stop();
}

#[test]
fn a_descriptor_that_is_always_ready_starves_neither_others_nor_the_shutdown() {
    let rig = Running::rig();
    let zero = std::fs::File::open("/dev/zero").unwrap();
    let guzzle = |_: &mut Witness, mut io: Io| io.read_exact(&mut [0; 64]);
    rig.bind(|it| drop(it.on(guzzle).io(zero, Interest::READ)));
    let address = rig.listen(Udp::unicast("127.0.0.1:0")).address();
    for _ in 0..20 {
        udp_peer().send_to(b"me too", address).unwrap();
        assert_eq!(rig.next_event(), "me too");
    }
    rig.plant.stop();
}
