use crate::rig::{NOTHING, Note, PATIENCE, Rig, Witness};
use nuclear_ros::io::{Connection, Interest, IoWords, Listener};
use nuclear_ros::{PowerPlant, Reactions, Reactor, Trigger, With};
use socket2::SockRef;
use std::io::Read;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::Duration;

fn greet(witness: &Witness, connection: Connection) {
    witness.saw(format_args!("{} {}", connection.remote, connection.local));
}

fn listen(rig: &Rig, address: &str) -> Listener {
    rig.bind(|it| it.on(greet).tcp(address).listener()).unwrap()
}

/// Also returns what `greet` will say of it.
fn connect(listener: &Listener) -> (TcpStream, String) {
    let client = TcpStream::connect(listener.address()).unwrap();
    client.set_read_timeout(Some(PATIENCE)).unwrap();
    let greeting = format!("{} {}", client.local_addr().unwrap(), listener.address());
    (client, greeting)
}

#[test]
fn each_connection_comes_with_both_addresses_over_either_ip_version() {
    for address in ["127.0.0.1:0", "[::1]:0"] {
        let mut rig = Rig::new();
        let listener = listen(&rig, address);
        let (_clients, greetings): (Vec<_>, Vec<_>) = (0..3).map(|_| connect(&listener)).unzip();
        assert_eq!(rig.events(), greetings);
    }
}

#[test]
fn connections_wait_while_the_reaction_is_disabled() {
    let mut rig = Rig::new();
    let listener = listen(&rig, "127.0.0.1:0");
    listener.handle().disable();
    let (_client, greeting) = connect(&listener);
    assert_eq!(rig.events(), NOTHING);
    listener.handle().enable();
    assert_eq!(rig.events(), [greeting]);
}

#[test]
fn a_connection_is_not_remembered() {
    let mut rig = Rig::new();
    let react = |witness: &Witness, connection: Option<Connection>, _: Option<Trigger<Note>>| {
        witness.saw(connection.is_some());
    };
    let listener = rig.bind(|it| it.on(react).tcp("127.0.0.1:0").listener());
    let _client = connect(&listener.unwrap());
    assert_eq!(rig.events(), ["true"]);
    rig.notes.send(Note(1));
    assert_eq!(rig.events(), ["false"]);
}

#[test]
fn a_connection_whose_task_is_dropped_is_closed() {
    let mut rig = Rig::new();
    let react = |witness: &Witness, _: With<Note>, connection| greet(witness, connection);
    let listener = rig
        .bind(|it| it.on(react).tcp("127.0.0.1:0").listener())
        .unwrap();
    let (mut client, _) = connect(&listener);
    assert_eq!(rig.events(), NOTHING);
    assert_eq!(client.read(&mut [0]).unwrap(), 0);

    rig.notes.send(Note(1));
    let (_client, greeting) = connect(&listener);
    assert_eq!(rig.events(), [greeting]);
}

#[test]
fn a_reset_is_reported_once_with_the_close() {
    let mut rig = Rig::new();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let ours = TcpStream::connect(server.local_addr().unwrap()).unwrap();
    rig.bind(|it| drop(it.on(Witness::read).io(ours, Interest::READ)));
    let (theirs, _) = server.accept().unwrap();
    SockRef::from(&theirs)
        .set_linger(Some(Duration::ZERO))
        .unwrap();
    drop(theirs);
    assert_eq!(rig.events(), ["ConnectionReset", "closed"]);
}

#[test]
fn a_taken_port_fails_the_build_by_name() {
    struct Server(SocketAddr);

    impl Reactor for Server {
        fn install(&mut self, reactions: &mut Reactions<Self>) {
            let accept = reactions.on(|_: &Self, _: Connection| ()).named("accept");
            assert!(accept.tcp(self.0).listener().is_none());
        }
    }

    let rig = Rig::new();
    let address = listen(&rig, "127.0.0.1:0").address();
    let error = PowerPlant::builder()
        .install(Server(address))
        .build()
        .unwrap_err();
    let expected = format!("Server::accept: cannot listen for TCP on {address}: Address");
    assert!(error.to_string().starts_with(&expected), "{error}");
}

#[test]
fn an_address_without_a_port_is_refused() {
    let refusal = Rig::new().refusal(|it| drop(it.on(greet).tcp("127.0.0.1")));
    assert!(
        refusal.contains("cannot resolve \"127.0.0.1\""),
        "{refusal}"
    );
}
