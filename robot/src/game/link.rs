//! The socket that the GameController's packets arrive on.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use nuclear_ros::io::{Datagram, IoWords, Listener, Udp, UdpSender};
use nuclear_ros::{
    Binder, BoxError, ConfigWords, Configuration, Message, Reactions, Reactor, Time, With,
};

use super::Player;
use super::packet::{self, Ignored, Ruling};
use super::reply::Reply;
use super::settings::GameSettings;
use crate::localisation::{BallEstimate, RobotPose};
use crate::motion::Stability;

/// How often a port that is taken is tried again.
const RETRY: Duration = Duration::from_secs(2);

/// How the link is doing, emitted when that changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Message)]
#[non_exhaustive]
pub struct LinkStatus {
    /// Where it listens, unless the port is taken.
    pub address: Option<SocketAddr>,
    /// What has arrived.
    pub counts: PacketCounts,
}

/// The datagrams so far, by what became of them. [`Ignored`] explains the kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PacketCounts {
    /// For this robot.
    pub obeyed: u64,
    /// Not from a GameController, or of a version that is not understood.
    pub foreign: u64,
    /// Too short or too long.
    pub wrong_length: u64,
    /// With a value that means nothing.
    pub malformed: u64,
    /// For other teams, or with no room for this player.
    pub for_others: u64,
}

impl PacketCounts {
    fn of(&mut self, outcome: Result<Ruling, Ignored>) -> &mut u64 {
        match outcome {
            Ok(_) => &mut self.obeyed,
            Err(Ignored::Foreign | Ignored::UnknownVersion(_)) => &mut self.foreign,
            Err(Ignored::WrongLength(_)) => &mut self.wrong_length,
            Err(Ignored::Malformed(..)) => &mut self.malformed,
            Err(Ignored::OtherTeams(..) | Ignored::NoSuchPlayer(_)) => &mut self.for_others,
        }
    }
}

/// Emits a [`Ruling`] for each packet that is for this robot, and replies to it.
///
/// It opens its port once the plant runs, and not as it is built, so a port that is taken stops nothing.
pub struct ControllerLink {
    reach: fn(u16) -> Udp,
    settings: GameSettings,
    player: Player,
    binder: Option<Binder<Self>>,
    port: Port,
    counts: PacketCounts,
    replied_at: Option<Time>,
}

enum Port {
    Untried,
    Refused,
    Open(Listener, UdpSender),
}

impl ControllerLink {
    /// Hears broadcasts, and what is sent to this machine, on every network.
    pub(crate) fn on_every_network() -> Self {
        Self::new(|port| {
            let any = (Ipv4Addr::UNSPECIFIED, port);
            Udp::unicast(any).and_broadcast().shared()
        })
    }

    /// Hears only what this machine sends to `127.0.0.1`.
    pub fn on_loopback() -> Self {
        Self::new(|port| Udp::unicast((Ipv4Addr::LOCALHOST, port)))
    }

    fn new(reach: fn(u16) -> Udp) -> Self {
        Self {
            reach,
            settings: GameSettings::default(),
            player: Player::default(),
            binder: None,
            port: Port::Untried,
            counts: PacketCounts::default(),
            replied_at: None,
        }
    }
}

impl Reactor for ControllerLink {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<GameSettings>();
        reactions.on(Self::identify).configuration_of::<Player>();
        reactions.on(Self::listen).startup().every(RETRY);
        reactions.on(Self::sum_up).shutdown();

        // For `hear`, which `listen` binds.
        self.binder = Some(reactions.binder());
        reactions.will_emit::<Ruling>();
        reactions.will_read::<Stability>();
        reactions.will_read::<RobotPose>();
        reactions.will_read::<BallEstimate>();
    }
}

impl ControllerLink {
    fn configure(&mut self, settings: Configuration<GameSettings>) {
        if settings.port != self.settings.port
            && let Port::Open(listener, _) = std::mem::replace(&mut self.port, Port::Untried)
        {
            listener.handle().unbind();
        }
        self.settings = *settings;
    }

    fn identify(&mut self, player: Configuration<Player>) {
        self.player = *player;
    }

    fn listen(&mut self) -> Option<LinkStatus> {
        if let Port::Open(..) = self.port {
            return None;
        }
        self.port = match self.open() {
            Ok((listener, sender)) => {
                let (address, Player { team, number }) = (listener.address(), self.player);
                tracing::info!(
                    "listening for a GameController on {address}, as player {number} of team {team}"
                );
                Port::Open(listener, sender)
            }
            Err(_) if matches!(self.port, Port::Refused) => return None,
            Err(error) => {
                tracing::warn!(
                    "carrying on without a GameController until the port is free, \
                     or game.yaml names another: {error}"
                );
                Port::Refused
            }
        };
        Some(self.status())
    }

    fn open(&self) -> Result<(Listener, UdpSender), BoxError> {
        let binder = self.binder.as_ref().expect("the reactor is installed");
        let udp = (self.reach)(self.settings.port);
        let listener = binder.bind(|reactions| reactions.on(Self::hear).udp(udp).listener())?;
        let listener = listener.expect("a binding that was accepted has its socket");
        // Replies leave by the same socket, so a simulated robot has none beyond loopback.
        let sender = (listener.socket().and_then(UdpSender::from_socket))
            .inspect_err(|_| listener.handle().unbind())?;
        Ok((listener, sender))
    }

    fn hear(
        &mut self,
        datagram: Datagram,
        now: Time,
        stability: Option<With<Stability>>,
        pose: Option<With<RobotPose>>,
        ball: Option<With<BallEstimate>>,
    ) -> (Option<Ruling>, LinkStatus, io::Result<()>) {
        let (outcome, from) = (
            packet::parse(datagram.payload(), self.player),
            datagram.remote(),
        );
        let count = self.counts.of(outcome);
        *count += 1;
        let replied = match outcome {
            Ok(ruling) => {
                let pose = pose.map_or_else(RobotPose::default, |pose| *pose);
                let odometry_to_ground = pose.ground_to_field.inverse() * pose.odometry_to_field;
                let reply = Reply {
                    player: self.player,
                    is_fallen: stability.is_some_and(|stability| *stability <= Stability::Down),
                    pose: pose.ground_to_field,
                    ball: ball.map(|ball| (odometry_to_ground * ball.position, now - ball.seen_at)),
                };
                self.send(&reply, &ruling, from, now)
            }
            Err(cause) => {
                if count.is_power_of_two() {
                    tracing::warn!("ignored a packet from {from} ({count} of its kind): {cause}");
                }
                Ok(())
            }
        };
        (outcome.ok(), self.status(), replied)
    }

    fn send(&mut self, reply: &Reply, to: &Ruling, from: SocketAddr, now: Time) -> io::Result<()> {
        let is_due = (self.replied_at).is_none_or(|at| now - at >= Reply::least_gap(to.version));
        let (Port::Open(_, sender), true) = (&self.port, is_due) else {
            return Ok(());
        };
        self.replied_at = Some(now);
        let controller = (from.ip(), self.settings.reply_port.get());
        sender.send_bytes(&reply.encode(to.version), controller)
    }

    fn sum_up(&self) {
        let counts = self.counts;
        if counts != PacketCounts::default() {
            tracing::info!(
                "obeyed {} packets; ignored {} foreign, {} of a wrong length, {} malformed and {} for others",
                counts.obeyed,
                counts.foreign,
                counts.wrong_length,
                counts.malformed,
                counts.for_others,
            );
        }
    }

    fn status(&self) -> LinkStatus {
        let address = match &self.port {
            Port::Open(listener, _) => Some(listener.address()),
            Port::Untried | Port::Refused => None,
        };
        let counts = self.counts;
        LinkStatus { address, counts }
    }
}
