//! A reactor whose reactions write down what they see.

use nuclear_ros::io::{Datagram, Io, IoWords, Listener, SettleIo, Udp};
use nuclear_ros::{Binder, Builder, DropReason, Emit, Message, PowerPlant};
use nuclear_ros::{Reactions, Reactor, SteppedPlant};
use std::io::Read;
use std::net::UdpSocket;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

/// How long a test waits for something that should take a moment.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);

/// The pause after which readiness that was not handled is offered again.
pub(crate) const RETRY: Duration = Duration::from_millis(10);

#[derive(Message)]
pub(crate) struct Note(pub(crate) u32);

pub(crate) struct Witness {
    events: Sender<String>,
    binder: Sender<Binder<Self>>,
}

impl Reactor for Witness {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.will_read::<Note>();
        self.binder.send(reactions.binder()).unwrap();
    }
}

impl Witness {
    pub(crate) fn saw(&self, event: impl ToString) {
        _ = self.events.send(event.to_string());
    }

    /// Reads up to four bytes.
    pub(crate) fn read(&self, mut io: Io) {
        let mut bytes = [0; 4];
        if io.is_readable() {
            let count = io.read(&mut bytes).unwrap();
            self.saw(String::from_utf8_lossy(&bytes[..count]));
        }
        if let Some(error) = io.error() {
            self.saw(format_args!("{:?}", error.kind()));
        }
        if io.is_closed() {
            self.saw("closed");
        }
    }

    pub(crate) fn hear(&self, datagram: Datagram) {
        self.saw(String::from_utf8_lossy(datagram.payload()));
    }
}

pub(crate) struct Rig<P = SteppedPlant> {
    pub(crate) plant: P,
    pub(crate) binder: Binder<Witness>,
    pub(crate) notes: Emit<Note>,
    pub(crate) seen: Receiver<String>,
}

impl<P> Rig<P> {
    pub(crate) fn with(build: impl FnOnce(Builder) -> P) -> Self {
        let ((events, seen), (binder, binders)) = (channel(), channel());
        let builder = PowerPlant::builder().without_signals().workers(2);
        let notes = builder.emitter();
        let plant = build(builder.install(Witness { events, binder }));
        let binder = binders.recv_timeout(PATIENCE).unwrap();
        Self {
            plant,
            binder,
            notes,
            seen,
        }
    }

    pub(crate) fn bind<T>(&self, bind: impl FnOnce(&mut Reactions<Witness>) -> T) -> T {
        self.binder.bind(bind).unwrap()
    }

    pub(crate) fn refusal(&self, bind: impl FnOnce(&mut Reactions<Witness>)) -> String {
        self.binder.bind(bind).unwrap_err().to_string()
    }

    pub(crate) fn listen(&self, udp: Udp) -> Listener {
        self.bind(|it| it.on(Witness::hear).udp(udp).listener())
            .unwrap()
    }

    pub(crate) fn next_event(&self) -> String {
        self.seen.recv_timeout(PATIENCE).unwrap()
    }
}

impl Rig {
    pub(crate) fn new() -> Self {
        Self::with(|builder| builder.stepped().unwrap())
    }

    /// What the reactions have seen, once the plant has settled.
    pub(crate) fn events(&mut self) -> Vec<String> {
        self.plant.settle_io();
        self.seen.try_iter().collect()
    }

    /// Those of the reaction that was bound first.
    pub(crate) fn drops(&self) -> Vec<(DropReason, u64)> {
        self.plant.handle().statistics().remove(0).drops
    }
}

pub(crate) const NOTHING: [&str; 0] = [];

pub(crate) fn udp_peer() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket
}
