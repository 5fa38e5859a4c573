//! What the words take from their process. Each test has one to itself.
//!
//! These are apart from the other tests because a child that is starting holds its parent's
//! descriptors for a moment, which would delay their closing.

#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "io/rig.rs"]
mod rig;

use nuclear_ros::io::{Connection, Datagram, Interest, IoWords, Udp, UdpSender};
use rig::{NOTHING, PATIENCE, RETRY, Rig, Witness, udp_peer};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::fs;
use std::io::{Write, pipe};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

/// Runs the calling test again in a process of its own, started through `wrapper`, and `body` there.
fn in_own_process(wrapper: &[&str], body: impl FnOnce()) {
    const IS_CHILD: &str = "NUCLEAR_ROS_IO_TEST_CHILD";
    if std::env::var_os(IS_CHILD).is_some() {
        return body();
    }
    let output = Command::new("env")
        .args(wrapper)
        .arg(std::env::current_exe().unwrap())
        .args([
            "--exact",
            "--include-ignored",
            std::thread::current().name().unwrap(),
        ])
        .env(IS_CHILD, "1")
        .output()
        .unwrap();
    let [out, err] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(
        output.status.success() && out.contains("1 passed"),
        "{out}{err}"
    );
}

fn descriptors() -> usize {
    fs::read_dir("/proc/self/fd").unwrap().count()
}

fn pollers() -> Vec<PathBuf> {
    let threads = fs::read_dir("/proc/self/task")
        .unwrap()
        .map(|it| it.unwrap().path());
    let is_poller = |it: &PathBuf| fs::read(it.join("comm")).is_ok_and(|name| name == b"io\n");
    threads.filter(is_poller).collect()
}

fn field(file: PathBuf, name: &str) -> String {
    let status = fs::read_to_string(file).unwrap();
    let value = status.lines().find_map(|line| line.strip_prefix(name));
    value.unwrap().split_whitespace().next().unwrap().to_owned()
}

fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE);
        std::thread::yield_now();
    }
}

#[test]
fn one_thread_serves_a_plant_sleeps_when_idle_and_goes_with_it() {
    in_own_process(&[], || {
        let before = descriptors();
        let mut rig = Rig::new();
        assert_eq!(rig.events(), NOTHING);
        assert_eq!(descriptors(), before);

        let kept = rig.listen(Udp::unicast("127.0.0.1:0"));
        // Ready for ever, and disabled.
        let (reader, _) = pipe().unwrap();
        rig.bind(|it| drop(it.on(Witness::read).io(reader, Interest::READ).disabled()));
        assert_eq!(rig.events(), NOTHING);
        wait_until(|| pollers().len() == 1);
        wait_until(|| field(pollers()[0].join("status"), "State:") == "S");

        drop(rig);
        assert_eq!(descriptors(), before);
        assert!(kept.socket().is_err());
        wait_until(|| pollers().is_empty());
    });
}

#[test]
fn unbinding_frees_the_port_at_once_even_if_a_datagram_is_kept() {
    in_own_process(&[], || {
        let mut rig = Rig::new();
        let (keep, kept) = std::sync::mpsc::channel();
        let (udp, tcp) = rig.bind(|it| {
            let hear = it.on(move |_: &Witness, datagram: Datagram| keep.send(datagram).unwrap());
            let udp = hear.udp(Udp::unicast("127.0.0.1:0")).listener().unwrap();
            let accept = it.on(|_: &Witness, _: Connection| ());
            (udp, accept.tcp("127.0.0.1:0").listener().unwrap())
        });
        udp_peer().send_to(b"", udp.address()).unwrap();
        assert_eq!(rig.events(), NOTHING);
        let datagram = kept.try_recv().unwrap();

        udp.handle().unbind();
        tcp.handle().unbind();
        UdpSocket::bind(udp.address()).unwrap();
        TcpListener::bind(tcp.address()).unwrap();
        assert!(
            datagram
                .reply_bytes(b"")
                .unwrap_err()
                .to_string()
                .contains("unbound")
        );
    });
}

#[test]
fn a_reaction_for_each_connection_leaves_nothing_behind() {
    in_own_process(&[], || {
        let mut rig = Rig::new();
        let binder = rig.binder.clone();
        let accept = move |_: &Witness, connection: Connection| {
            binder.bind(|it| drop(it.on(Witness::read).io(connection.stream, Interest::READ)))
        };
        let listener = rig
            .bind(|it| it.on(accept).tcp("127.0.0.1:0").listener())
            .unwrap();
        let mut serve = |clients| {
            for _ in 0..clients {
                TcpStream::connect(listener.address())
                    .unwrap()
                    .write_all(b"hi")
                    .unwrap();
                assert_eq!(rig.events(), ["hi", "closed"]);
            }
            assert_eq!(rig.plant.handle().statistics().len(), 1);
            let kilobytes: u64 = field("/proc/self/status".into(), "RssAnon:")
                .parse()
                .unwrap();
            (descriptors(), kilobytes)
        };
        let (before, after) = (serve(500), serve(5000));
        assert_eq!(after.0, before.0);
        assert!(after.1 < before.1 + 200, "{before:?} {after:?}");
    });
}

#[test]
fn out_of_descriptors_it_tries_at_a_slow_pace_and_loses_no_connection() {
    in_own_process(&[], || {
        let mut rig = Rig::new();
        let accept = |witness: &Witness, _: Connection| witness.saw("accepted");
        let listener = rig.bind(|it| it.on(accept).tcp("127.0.0.1:0").disabled().listener());
        let listener = listener.unwrap();
        let _client = TcpStream::connect(listener.address()).unwrap();

        let limit = getrlimit(Resource::Nofile);
        let current = Some(3);
        setrlimit(Resource::Nofile, Rlimit { current, ..limit }).unwrap();
        listener.handle().enable();
        assert_eq!(rig.events(), NOTHING);
        rig.plant.advance(RETRY * 9);
        assert_eq!(rig.drops()[0].1, 10);

        setrlimit(Resource::Nofile, limit).unwrap();
        rig.plant.advance(RETRY);
        assert_eq!(rig.events(), ["accepted"]);
    });
}

#[test]
#[ignore = "needs `ip`, and the right to make a network namespace"]
fn ipv6_multicast_and_limited_broadcast_keep_to_their_interface() {
    let network = "PATH=$PATH:/usr/sbin:/sbin && ip link set lo up \
        && ip link add one type veth peer name two && ip link set one up && ip link set two up \
        && ip address add 10.1.0.1/24 dev one && ip address add fd01::1/64 dev one nodad \
        && exec \"$@\"";
    let wrapper = [
        "unshare",
        "--net",
        "--map-root-user",
        "sh",
        "-c",
        network,
        "sh",
    ];
    in_own_process(&wrapper, || {
        let mut rig = Rig::new();
        for (group, from) in [("ff02::1234", "fd01::1"), ("ff05::1234", "fd01::1")] {
            let listener = rig.listen(Udp::multicast((group, 0)).interface(from));
            let (sender, start) = (UdpSender::bind((from, 0)).unwrap(), Instant::now());
            let to = (group, listener.address().port());
            // The route appears a moment after the link has come up.
            while let Err(error) = sender.send_bytes(group.as_bytes(), to) {
                assert!(start.elapsed() < PATIENCE, "{error}");
                std::thread::yield_now();
            }
            assert_eq!(rig.events(), [group]);
        }

        let port = rig
            .listen(Udp::broadcast(0).interface("one"))
            .address()
            .port();
        UdpSender::new()
            .send_bytes(b"", ("127.255.255.255", port))
            .unwrap();
        assert_eq!(rig.events(), NOTHING);
        let sender = UdpSender::bind("10.1.0.1:0").unwrap();
        for host in ["255.255.255.255", "10.1.0.255"] {
            sender.send_bytes(host.as_bytes(), (host, port)).unwrap();
            assert_eq!(rig.events(), [host]);
        }
    });
}
