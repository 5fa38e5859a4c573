//! What the inspector must not do to its plant.

use std::io::{ErrorKind, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, mpsc};

use nuclear_ros::inspector::{Inspector, Panel, Serving};
use nuclear_ros::observe::Logger;
use nuclear_ros::{Message, PowerPlant, Probe};

use crate::rig::{Rig, on_any_port, wait_until};

#[derive(Debug, Message)]
struct Tick;

#[test]
fn it_listens_and_measures_only_while_it_is_asked() {
    let plant = PowerPlant::builder();
    let ticks = plant.emitter::<Tick>();
    let rig = Rig::new(plant.install(crate::values::Emitter::<Tick>::default()));
    let state = || (ticks.is_heard(), rig.plant.handle().is_measuring());
    rig.get("/");
    assert_eq!(state(), (false, false));

    // A browser that asks, and then neither reads nor goes away.
    let _stalled = rig.send("GET /api/status HTTP/1.1\r\nHost: localhost\r\n\r\n");
    wait_until("it watches", || state() == (true, true));
    let sent: Vec<_> = (0..1000).map(|_| Arc::new(Tick)).collect();
    sent.iter().for_each(|tick| ticks.send(tick.clone()));
    let held = || sent.iter().filter(|it| Arc::strong_count(it) > 1).count();
    assert!(held() <= 4, "{}", held());

    wait_until("it lets go", || state() == (false, false) && held() == 0);
}

#[test]
fn stalled_connections_make_way_for_new_ones() {
    let rig = Rig::new(PowerPlant::builder());
    let stalled: Vec<_> = (0..40).map(|_| rig.send("GET / HT")).collect();
    assert_eq!(rig.get("/api/status").status, 200);

    let is_closed = |mut stream: &TcpStream| {
        stream.set_nonblocking(true).unwrap();
        !matches!(stream.read(&mut [0]), Err(error) if error.kind() == ErrorKind::WouldBlock)
    };
    let closed: Vec<_> = stalled.iter().map(is_closed).collect();
    assert_eq!(closed, [[true; 9].as_slice(), &[false; 31]].concat());
}

#[test]
fn a_feed_that_hangs_holds_up_neither_the_page_nor_the_shutdown() {
    let (entered, has_entered) = mpsc::channel();
    let (_release, released) = mpsc::channel::<()>();
    let released = Mutex::new(released);
    let panel = Panel::new("Stuck", "").json("stuck", move |_| {
        entered.send(()).unwrap();
        released.lock().unwrap().recv().ok()
    });
    let rig = Rig::with(PowerPlant::builder(), on_any_port().panel(panel));
    let _waiting = rig.send("GET /api/panels/0/stuck HTTP/1.1\r\nHost: localhost\r\n\r\n");
    has_entered.recv().unwrap();

    assert_eq!(rig.json("/api/status")["stopping"], false);
    rig.plant.shutdown().unwrap();
    TcpListener::bind(rig.address).expect("the port is free again");
}

fn log_of(code: impl FnOnce()) -> String {
    let (logger, log) = (Logger::new(), Arc::<Mutex<String>>::default());
    logger.set_console(false);
    let lines = log.clone();
    let _listener = logger.listen(move |line| *lines.lock().unwrap() += &line.message);
    logger.during(code);
    log.lock().unwrap().clone()
}

#[test]
fn a_taken_port_gives_way_to_another_which_is_logged() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let taken = taken.local_addr().unwrap();
    let mut url = String::new();
    let log = log_of(|| {
        let rig = Rig::with(PowerPlant::builder(), Inspector::new().address(taken));
        assert_ne!(rig.address, taken);
        assert_eq!(rig.get("/").status, 200);
        url = format!("http://{}/", rig.address);
    });
    let port = taken.port();
    assert_eq!(
        log,
        format!("port {port} is taken, so look inside at {url}")
    );
}

#[test]
fn a_plant_that_is_only_built_opens_no_port() {
    let log = log_of(|| {
        let plant = PowerPlant::builder().install(on_any_port());
        plant.build().unwrap();
    });
    assert_eq!(log, "");
}

#[test]
fn the_plant_runs_on_if_it_cannot_listen() {
    // A link-local address means nothing without its interface, so it can never be bound.
    let nowhere = Inspector::new().address(([0xfe80, 0, 0, 0, 0, 0, 0, 1], 0));
    let serving = Probe::<Serving>::new();
    let log = log_of(|| {
        let plant = PowerPlant::builder().stop_on_failure().install(nowhere);
        let plant = plant.install(serving.clone()).stepped().unwrap();
        plant.shutdown().unwrap();
    });
    assert!(log.contains("without the inspector: cannot listen on [fe80::1]:0"));
    assert!(serving.take().is_empty());
}
