//! The robot and a GameController, over loopback sockets.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use darwin::game::Instruction::{self, KeepAway, Play, Stand, TakePosition};
use darwin::game::packet::Version::{V12, V19};
use darwin::game::{ControllerLink, GameState, LinkStatus, Referee};
use darwin::localisation::{BallEstimate, Relocate, RobotPose};
use darwin::motion::Stability;
use darwin::roles::{Options, Role, Soccer};
use darwin_body::Point;
use darwin_field::{Dimensions, Pose};
use nuclear_ros::config::{ConfigError, Layers, Settings};
use nuclear_ros::io::SettleIo;
use nuclear_ros::{BuildError, Builder, Emit, PowerPlant, Probe, Reactions, Reactor, SteppedPlant};

use crate::controller::{FINISHED, INITIAL, PLAYING, Packet, READY, SET, US};

/// Sets these values of the configuration before the plant starts.
pub(crate) struct Numbers(pub(crate) Vec<(&'static str, u16)>);

impl Reactor for Numbers {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let values =
            (self.0.iter()).map(|(name, value)| (*name, value.to_string().parse().unwrap()));
        let settings = Settings::of(reactions.plant());
        settings.preset("the test", values).unwrap();
    }
}

/// Player 2 of our team, and the controller's socket.
struct Game {
    plant: SteppedPlant,
    controller: UdpSocket,
    status: LinkStatus,
    statuses: Probe<LinkStatus>,
    states: Probe<GameState>,
    relocations: Probe<Relocate>,
    pose: Emit<RobotPose>,
    ball: Emit<BallEstimate>,
    stability: Emit<Stability>,
}

impl Game {
    fn new() -> Self {
        Self::on_port(0)
    }

    fn on_port(port: u16) -> Self {
        let builder = PowerPlant::builder()
            .provide(Layers::empty())
            .install(ControllerLink::on_loopback())
            .install(Referee::default());
        Self::of(builder, port)
    }

    fn of(builder: Builder, port: u16) -> Self {
        let controller = UdpSocket::bind("127.0.0.1:0").unwrap();
        controller.set_nonblocking(true).unwrap();
        let (statuses, states, relocations) = (Probe::new(), Probe::new(), Probe::new());
        let builder = builder
            .stop_on_failure()
            .install(statuses.clone())
            .install(states.clone())
            .install(relocations.clone());
        let reply_port = controller.local_addr().unwrap().port();
        let numbers = Numbers(vec![
            ("game.port", port),
            ("game.reply_port", reply_port),
            ("player.team", US.into()),
            ("player.number", 2),
        ]);
        let mut game = Self {
            pose: builder.emitter(),
            ball: builder.emitter(),
            stability: builder.emitter(),
            plant: builder.install(numbers).stepped().unwrap(),
            controller,
            status: LinkStatus::default(),
            statuses,
            states,
            relocations,
        };
        game.wait(0.0);
        game
    }

    fn set(&mut self, name: &str, yaml: &str) -> Result<(), ConfigError> {
        Settings::of(self.plant.handle()).set("the test", [(name, yaml.parse().unwrap())])
    }

    fn wait(&mut self, seconds: f32) {
        self.plant.settle_io();
        self.plant.advance(Duration::from_secs_f32(seconds));
        self.status = self.statuses.take().last().map_or(self.status, |it| **it);
    }

    fn address(&self) -> SocketAddr {
        self.status.address.expect("the port is open")
    }

    fn send_bytes(&mut self, bytes: &[u8]) {
        self.controller.send_to(bytes, self.address()).unwrap();
        self.wait(0.0);
    }

    fn send(&mut self, packet: Packet) {
        self.send_bytes(&packet.bytes());
    }

    fn instructions(&self) -> Vec<Instruction> {
        let states = self.states.take();
        states.iter().map(|state| state.instruction()).collect()
    }

    fn replies(&self) -> Vec<Vec<u8>> {
        let mut buffer = [0; 64];
        let next = || (self.controller.recv(&mut buffer).ok()).map(|size| buffer[..size].to_vec());
        std::iter::from_fn(next).collect()
    }
}

fn penalised(packet: Packet) -> Packet {
    packet.with(|packet| packet.teams[1].penalties[1] = 5)
}

#[test]
fn it_follows_a_half_and_says_only_what_changes() {
    for version in [V12, V19] {
        let mut game = Game::new();
        assert!(game.address().ip().is_loopback());
        game.wait(60.0);
        assert_eq!(game.instructions(), []);
        assert_eq!(GameState::default().instruction(), Play);

        let half = [(INITIAL, 0), (READY, 45), (SET, 0), (PLAYING, 10)];
        for (state, time) in half.into_iter().chain([(PLAYING, 0), (FINISHED, 0)]) {
            for _ in 0..2 {
                game.send(Packet::new(version, state).with(|it| it.secondary_time = time));
                game.wait(0.5);
            }
        }
        let expected = [Stand, TakePosition, Stand, KeepAway, Play, Stand];
        assert_eq!(game.instructions(), expected);
        assert_eq!(game.replies().len(), 12);
        assert!(game.relocations.take().is_empty());
    }
}

#[test]
fn a_set_play_of_version_12_stays_with_its_team_until_the_ball_is_free() {
    let mut game = Game::new();
    let playing = Packet::new(V12, PLAYING);
    for step in 0..3 {
        game.send(playing.with(|it| (it.mode, it.secondary_info) = (4, [US, step])));
    }
    assert_eq!(game.instructions(), [Stand, KeepAway, Stand]);
    // The packet still names the opponents, who had the kick-off.
    game.send(playing.with(|it| it.secondary_time = 10));
    game.send(playing.with(|it| it.secondary_time = 9));
    assert_eq!(game.instructions(), [Play]);
    game.send(playing);
    assert_eq!(*game.states.take()[0], GameState::default());
}

#[test]
fn it_replies_in_the_version_that_it_heard() {
    let mut game = Game::new();
    game.send(Packet::new(V12, INITIAL));
    assert_eq!(game.replies(), [b"RGrt\x02\x07\x02\x02"]);

    let reply = |game: &mut Game| {
        game.wait(0.5);
        game.send(Packet::new(V19, INITIAL));
        let bytes = game.replies().remove(0);
        let numbers = bytes[8..].as_chunks().0.iter();
        let numbers = numbers.map(|it| (f32::from_le_bytes(*it) * 10.0).round() / 10.0);
        (bytes[..8].to_vec(), numbers.collect::<Vec<_>>())
    };
    let (start, numbers) = reply(&mut game);
    assert_eq!(start, b"RGrt\x04\x02\x07\x00");
    assert_eq!(numbers, [0.0, 0.0, 0.0, -1.0, 0.0, 0.0]);

    game.stability.send(Stability::Down);
    game.pose.send(RobotPose {
        ground_to_field: Pose::new(-1.0, 0.5, std::f32::consts::FRAC_PI_2),
        odometry_to_field: Pose::new(-2.0, 0.0, 0.0),
        ..RobotPose::default()
    });
    game.ball.send(BallEstimate {
        position: Point::new(0.75, 2.5, 0.0),
        ..BallEstimate::default()
    });
    let (start, numbers) = reply(&mut game);
    assert_eq!(start, b"RGrt\x04\x02\x07\x01");
    assert_eq!(numbers, [-1000.0, 500.0, 1.6, 1.0, 2000.0, 250.0]);

    // Five packets a second may not get more than two replies.
    for _ in 0..20 {
        game.wait(0.2);
        game.send(Packet::new(V19, INITIAL));
    }
    assert_eq!(game.replies().len(), 6);
}

#[test]
fn foreign_short_and_other_teams_packets_are_counted_and_change_nothing() {
    let mut game = Game::new();
    let initial = Packet::new(V12, INITIAL);
    game.send_bytes(b"");
    game.send_bytes(&[0xFF; 60_000]);
    game.send_bytes(b"RGme\x0f");
    game.send_bytes(&initial.bytes()[..687]);
    game.send_bytes(&Packet::new(V19, INITIAL).bytes()[..20]);
    game.send(Packet::new(V19, 77));
    for _ in 0..4 {
        game.send(initial.with(|packet| packet.teams[1].number = 8));
    }
    let counts = game.status.counts;
    assert_eq!((counts.foreign, counts.wrong_length), (3, 2));
    assert_eq!((counts.malformed, counts.for_others), (1, 4));
    assert_eq!(counts.obeyed, 0);
    assert!(game.instructions().is_empty() && game.replies().is_empty());

    game.send(initial);
    assert_eq!(game.status.counts.obeyed, 1);
    assert_eq!(game.instructions(), [Stand]);
}

#[test]
fn the_end_of_a_penalty_puts_the_robot_on_a_touch_line_or_where_it_was() {
    let mut game = Game::new();
    let stand_at = |game: &Game, ground_to_field| {
        game.pose.send(RobotPose {
            ground_to_field,
            is_certain: true,
            ..RobotPose::default()
        });
    };
    let (playing, before) = (Packet::new(V12, PLAYING), Pose::new(1.0, 0.5, 0.0));
    stand_at(&game, before);
    game.send(penalised(playing));
    stand_at(&game, Pose::new(2.0, 2.0, 1.0));
    game.send(penalised(playing));
    assert!(game.relocations.take().is_empty());

    game.send(playing);
    game.send(playing);
    assert_eq!(game.instructions(), [Stand, Play]);
    let [relocation] = game.relocations.take().try_into().unwrap();
    let places: Vec<_> = relocation.places.iter().map(|it| it.pose).collect();
    let [right, left] = Dimensions::default().re_entries();
    assert_eq!(places, [right, left, before]);
}

#[test]
fn the_second_half_starts_anywhere_in_the_own_half() {
    let mut game = Game::new();
    let second = |state| Packet::new(V19, state).with(|it| it.first_half = false);
    game.send(Packet::new(V19, PLAYING));
    game.send(second(INITIAL));
    assert!(game.relocations.take().is_empty());
    game.send(second(READY));
    game.send(second(SET));
    let [relocation] = game.relocations.take().try_into().unwrap();
    assert_eq!(relocation.places, []);
}

#[test]
fn when_the_controller_falls_silent_it_holds_or_plays_as_configured() {
    let mut game = Game::new();
    let playing = Packet::new(V19, PLAYING);
    game.send(playing.with(|it| it.secondary_time = 10));
    game.wait(4.9);
    assert_eq!(game.instructions(), [KeepAway]);
    game.wait(0.7);
    assert_eq!(game.instructions(), [Play]);

    game.send(penalised(playing));
    game.wait(60.0);
    assert_eq!(game.instructions(), [Stand]);

    game.set("game.when_silent", "play").unwrap();
    game.send(penalised(playing));
    game.wait(5.6);
    assert_eq!(game.instructions(), [Play]);
    assert_eq!(game.relocations.take().len(), 1);

    game.send(Packet::new(V19, SET));
    assert_eq!(game.instructions(), [Stand]);
}

#[test]
fn a_taken_port_stops_nothing_and_is_used_once_it_is_free() {
    let mut first = Game::new();
    let address = first.address();
    let mut second = Game::on_port(address.port());
    second.wait(10.0);
    assert!(!second.plant.is_stopped());
    assert_eq!(second.status.address, None);
    first.send(Packet::new(V12, SET));
    assert_eq!(first.instructions(), [Stand]);

    first.plant.shutdown().unwrap();
    // A process that another test is starting may hold the socket for a moment more.
    let deadline = Instant::now() + Duration::from_secs(10);
    while second.status.address.is_none() && Instant::now() < deadline {
        second.wait(2.0);
    }
    assert_eq!(second.address(), address);
    second.send(Packet::new(V12, READY));
    assert_eq!(second.instructions(), [TakePosition]);
}

#[test]
fn numbers_that_no_controller_has_are_refused() {
    let mut game = Game::new();
    for (name, yaml, cause) in [
        ("player.number", "0", "number must be from 1 to 20, found 0"),
        ("player.team", "255", "team must be from 0 to 254"),
        ("game.when_silent", "sit", "hold"),
    ] {
        let error = game.set(name, yaml).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_simulated_player_listens_on_loopback_and_with_fast_not_at_all() {
    let listens_on = |fast| {
        let mut options = Options::default();
        options.layers.of_this_machine = false;
        options.fast = fast;
        let statuses = Probe::<LinkStatus>::new();
        let plant = Role::Soccer(Soccer::default()).plant(&options).unwrap();
        let plant = plant.install(Numbers(vec![("game.port", 0)]));
        let mut plant = plant.install(statuses.clone()).stepped()?;
        plant.settle();
        Ok::<_, BuildError>(statuses.take()[0].address.unwrap().ip())
    };
    assert_eq!(listens_on(false).unwrap(), Ipv4Addr::LOCALHOST);
    let error = listens_on(true).unwrap_err().to_string();
    assert!(error.contains("LinkStatus, which nothing emits"), "{error}");
}

#[test]
fn the_whole_robot_waits_takes_its_position_serves_a_penalty_and_plays() {
    let options = Options {
        seed: 3,
        ..Options::default()
    };
    let poses = Probe::<RobotPose>::new();
    let plant = Role::Soccer(Soccer::default()).plant(&options).unwrap();
    let mut game = Game::of(plant.install(poses.clone()), 0);
    let mut place_after = |packet: Packet, seconds| {
        for _ in 0..seconds {
            game.send(packet.with(|it| it.kicking_team = US));
            game.wait(1.0);
        }
        let pose = poses.take().pop().unwrap();
        let walked = pose.odometry_to_field.inverse() * pose.ground_to_field.position();
        (pose.ground_to_field.position(), walked)
    };

    let (_, waiting) = place_after(Packet::new(V19, INITIAL), 4);
    assert!(waiting.coords.norm() < 0.1, "{waiting:?}");
    let (place, ready) = place_after(Packet::new(V19, READY), 12);
    let kick_off = Dimensions::default().kick_off_place().position();
    assert!((place - kick_off).norm() < 0.25, "{place:?}");
    assert!((ready - waiting).norm() > 0.3, "{ready:?}");

    let playing = Packet::new(V19, PLAYING);
    let (_, serving) = place_after(penalised(playing), 3);
    assert!((serving - ready).norm() < 0.1, "{serving:?}");
    let (place, back) = place_after(playing, 7);
    assert!((back - serving).norm() > 0.3, "{back:?}");
    // Nobody carried it to a touch line, and it has noticed.
    let error = (place - kick_off).norm() - (back - serving).norm();
    assert!(error.abs() < 0.4, "{place:?}");
}
