use crate::rig::{NOTHING, Note, Rig, Witness, udp_peer};
use nuclear_ros::io::{Interest, Io, IoWords};
use nuclear_ros::{ReactionHandle, Trigger};
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use std::fs::File;
use std::io::{Read, Seek, Write, pipe};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::Mutex;

#[test]
fn a_pipe_gives_its_bytes_in_order_and_then_one_close() {
    let mut rig = Rig::new();
    let (reader, writer) = pipe().unwrap();
    let bytes = Mutex::new(b"Hello".iter());
    let write = move |_: &Witness, mut io: Io, own: ReactionHandle| {
        assert!(io.is_writable());
        let mut bytes = bytes.lock().unwrap();
        io.write_all(&[*bytes.next().unwrap()]).unwrap();
        if bytes.len() == 0 {
            own.unbind();
        }
    };
    let reading = rig.bind(|it| {
        it.on(write).io(writer, Interest::WRITE);
        it.on(Witness::read)
            .io(reader, Interest::READ | Interest::CLOSE)
            .handle()
    });
    assert_eq!(rig.events().concat(), "Helloclosed");
    assert!(!reading.is_bound());
}

#[test]
fn all_data_comes_before_the_close() {
    let mut rig = Rig::new();
    let (reader, mut writer) = pipe().unwrap();
    writer.write_all(b"0123456789").unwrap();
    drop(writer);
    rig.bind(|it| drop(it.on(Witness::read).io(reader, Interest::READ)));
    assert_eq!(rig.events(), ["0123", "4567", "89", "closed"]);
}

#[test]
fn what_arrives_while_a_task_waits_is_merged_into_the_next() {
    let mut rig = Rig::new();
    let (ours, mut theirs) = UnixStream::pair().unwrap();
    let peer = theirs.try_clone().unwrap();
    let react = move |witness: &Witness, mut io: Io, own: ReactionHandle| {
        witness.saw(format_args!("{} {}", io.is_readable(), io.is_writable()));
        if io.is_readable() {
            witness.saw(io.read(&mut [0; 16]).unwrap());
            return own.unbind();
        }
        (0..3).for_each(|_| (&peer).write_all(b"x").unwrap());
    };
    rig.bind(|it| drop(it.on(react).io(ours, Interest::READ | Interest::WRITE)));
    assert_eq!(rig.events(), ["false true", "true true", "3"]);
    assert_eq!(theirs.read(&mut [0]).unwrap(), 0, "unbinding closes it");
}

#[test]
fn two_reactions_share_a_descriptor_and_unbind_apart() {
    let mut rig = Rig::new();
    let (ours, mut theirs) = UnixStream::pair().unwrap();
    let greet = |_: &Witness, mut io: Io| io.write_all(b"hi");
    rig.bind(|it| {
        it.on(greet).io(&ours, Interest::WRITE).once();
        it.on(Witness::read).io(&ours, Interest::READ);
        it.on(Witness::read).io(&ours, Interest::CLOSE);
    });
    assert_eq!(rig.events(), NOTHING);
    assert_eq!(theirs.read(&mut [0; 8]).unwrap(), 2);
    theirs.write_all(b"ok").unwrap();
    assert_eq!(rig.events(), ["ok"]);
    drop(theirs);
    assert_eq!(rig.events(), ["closed", "closed"]);
}

#[test]
fn a_writer_goes_on_when_the_peer_has_only_stopped_sending() {
    let mut rig = Rig::new();
    let (ours, theirs) = UnixStream::pair().unwrap();
    theirs.shutdown(Shutdown::Write).unwrap();
    let tell = |witness: &Witness, io: Io| witness.saw(io.is_writable() && !io.is_closed());
    rig.bind(|it| drop(it.on(tell).io(ours, Interest::WRITE).once()));
    assert_eq!(rig.events(), ["true"]);
}

#[test]
fn a_broken_pipe_is_reported_once() {
    let mut rig = Rig::new();
    let (_, writer) = pipe().unwrap();
    rig.bind(|it| drop(it.on(Witness::read).io(writer, Interest::WRITE)));
    assert_eq!(rig.events(), ["BrokenPipe", "closed"]);
}

#[test]
fn a_socket_is_still_watched_after_a_passing_error() {
    let mut rig = Rig::new();
    let (ours, theirs, third) = (udp_peer(), udp_peer(), udp_peer());
    ours.connect(theirs.local_addr().unwrap()).unwrap();
    // A socket that is connected elsewhere refuses us.
    theirs.connect(third.local_addr().unwrap()).unwrap();
    rig.bind(|it| drop(it.on(Witness::read).io(&ours, Interest::READ)));
    ours.send(b"?").unwrap();
    assert_eq!(rig.events(), ["ConnectionRefused"]);

    theirs.send_to(b"", ours.local_addr().unwrap()).unwrap();
    theirs.send_to(b"back", ours.local_addr().unwrap()).unwrap();
    assert_eq!(rig.events(), ["", "back"]);
}

#[test]
fn a_terminal_is_read_until_it_hangs_up() {
    let mut rig = Rig::new();
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let mut device = File::from(openpt(flags).unwrap());
    unlockpt(&device).unwrap();
    let port = ioctl_tiocgptpeer(&device, flags).unwrap();
    rig.bind(|it| drop(it.on(Witness::read).io(&port, Interest::READ)));
    device.write_all(b"go\n").unwrap();
    // A terminal passes its input on from a kernel thread, and only polling it waits for that.
    let mut awaited = [rustix::event::PollFd::new(
        &port,
        rustix::event::PollFlags::IN,
    )];
    rustix::event::poll(
        &mut awaited,
        Some(&crate::rig::PATIENCE.try_into().unwrap()),
    )
    .unwrap();
    assert_eq!(rig.events(), ["go\n"]);
    drop(device);
    assert_eq!(rig.events().last().unwrap(), "closed");
    assert!(rig.plant.handle().statistics().is_empty());
}

#[test]
fn a_regular_file_is_read_to_its_end() {
    let mut rig = Rig::new();
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(b"kick-off").unwrap();
    file.rewind().unwrap();
    rig.bind(|it| drop(it.on(Witness::read).io(file, Interest::READ)));
    assert_eq!(rig.events(), ["kick", "-off", "closed"]);
}

#[test]
fn a_file_that_claims_to_be_empty_is_read_too() {
    let mut rig = Rig::new();
    let file = File::open("/proc/sys/kernel/ostype").unwrap();
    rig.bind(|it| drop(it.on(Witness::read).io(file, Interest::READ)));
    assert_eq!(rig.events(), ["Linu", "x\n", "closed"]);
}

#[test]
fn the_null_device_is_closed_to_a_reader_and_open_to_a_writer() {
    let mut rig = Rig::new();
    let null = File::options()
        .read(true)
        .write(true)
        .open("/dev/null")
        .unwrap();
    rig.bind(|it| drop(it.on(Witness::read).io(&null, Interest::READ)));
    assert_eq!(rig.events(), ["closed"]);
    let tell = |witness: &Witness, io: Io| witness.saw(io.is_writable() && !io.is_closed());
    rig.bind(|it| drop(it.on(tell).io(&null, Interest::WRITE).once()));
    assert_eq!(rig.events(), ["true"]);
}

#[test]
fn another_trigger_gets_the_last_event_and_a_descriptor_that_works() {
    let mut rig = Rig::new();
    let (ours, mut theirs) = UnixStream::pair().unwrap();
    let react = |witness: &Witness, note: Option<Trigger<Note>>, mut io: Io| match io.is_fresh() {
        true => witness.read(io),
        false => io.write_all(&[note.unwrap().0 as u8]).unwrap(),
    };
    let handle = rig.bind(|it| it.on(react).io(ours, Interest::READ).handle());
    theirs.write_all(b"bye").unwrap();
    theirs.shutdown(Shutdown::Write).unwrap();
    assert_eq!(rig.events(), ["bye", "closed"]);

    rig.notes.send(Note(7));
    assert_eq!(rig.events(), NOTHING);
    handle.unbind();
    let mut answer = Vec::new();
    theirs.read_to_end(&mut answer).unwrap();
    assert_eq!(answer, [7]);
}

#[test]
fn a_reaction_on_two_descriptors_is_unbound_when_both_have_closed() {
    let mut rig = Rig::new();
    let ((out, out_end), (err, err_end)) = (pipe().unwrap(), pipe().unwrap());
    let handle = rig.bind(|it| {
        it.on(Witness::read)
            .io(out, Interest::READ)
            .io(err, Interest::READ)
            .handle()
    });
    for (end, is_bound) in [(out_end, true), (err_end, false)] {
        drop(end);
        assert_eq!(rig.events(), ["closed"]);
        assert_eq!(handle.is_bound(), is_bound);
    }
}

#[test]
fn a_folder_and_a_parameter_without_its_word_are_refused() {
    let rig = Rig::new();
    let folder = tempfile::tempdir().unwrap();
    let folder = File::open(folder.path()).unwrap();
    let refusal = rig.refusal(|it| drop(it.on(Witness::read).io(folder, Interest::READ)));
    assert!(refusal.ends_with("is a directory"), "{refusal}");
    let refusal = rig.refusal(|it| drop(it.on(Witness::read).startup()));
    assert!(refusal.contains("needs the word `io`"), "{refusal}");
}

#[test]
fn another_trigger_is_not_told_to_read_what_was_read_already() {
    let mut rig = Rig::new();
    let (ours, mut theirs) = UnixStream::pair().unwrap();
    let react = |witness: &Witness, _: Option<Trigger<Note>>, io: Io| match io.is_fresh() {
        true => witness.read(io),
        false => witness.saw(io.is_readable()),
    };
    rig.bind(|it| it.on(react).io(ours, Interest::READ).handle());
    theirs.write_all(b"hi").unwrap();
    assert_eq!(rig.events(), ["hi"]);
    rig.notes.send(Note(7));
    assert_eq!(rig.events(), ["false"]);
}
