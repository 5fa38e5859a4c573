//! The driver, against the emulator.

use std::io;
use std::time::Duration;

use darwin_bus::emulator::{Emulator, Fault};
use darwin_bus::packet::Alarms;
use darwin_bus::{BYTE_TIME, Command, Driver, Link, Port, Snapshot, board, foot, servo};

const CYCLE: Duration = Duration::from_millis(8);

/// An emulator, with what the driver has cost on the way to it.
struct Tapped {
    emulator: Emulator,
    /// The sum of the time-outs that ran out.
    waited: Duration,
    /// Replies are lost, though requests arrive.
    deaf: bool,
    /// Requests are lost.
    mute: bool,
    /// Noise comes without end.
    babbling: bool,
}

impl Port for Tapped {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.emulator.send(if self.mute { &[] } else { bytes })
    }

    fn receive(&mut self, buffer: &mut [u8], within: Duration) -> io::Result<usize> {
        let count = self.emulator.receive(buffer, within)? * usize::from(!self.deaf);
        if self.babbling {
            buffer.fill(0xFF);
            return Ok(buffer.len());
        }
        if count == 0 {
            self.waited += within;
        }
        Ok(count)
    }

    fn discard(&mut self) -> io::Result<()> {
        self.emulator.discard()
    }

    fn reopen(&mut self) -> io::Result<()> {
        self.emulator.reopen()
    }
}

struct Bench {
    driver: Driver<Tapped>,
    now: Duration,
}

/// Something that only this servo senses.
fn reading(id: u8) -> servo::Reading {
    servo::Reading {
        position: 200 * u16::from(id) + 55,
        speed: 10 * i16::from(id) - 100,
        load: 300 - 30 * i16::from(id),
        voltage: 100 + id,
        temperature: 30 + id,
        alarms: Alarms::default(),
    }
}

fn reach(goal: u16) -> Command {
    Command::Reach { goal, gain: 32 }
}

fn missing(snapshot: &Snapshot) -> Vec<u8> {
    let servos = servo::IDS.zip(&snapshot.servos);
    servos
        .filter(|(_, it)| it.is_none())
        .map(|(id, _)| id)
        .collect()
}

impl Bench {
    fn new(mut emulator: Emulator) -> Self {
        servo::IDS.for_each(|id| emulator.sense_servo(id, reading(id)));
        let driver = Driver::new(Tapped {
            emulator,
            waited: Duration::ZERO,
            deaf: false,
            mute: false,
            babbling: false,
        });
        let now = Duration::ZERO;
        Self { driver, now }
    }

    fn started(emulator: Emulator) -> Self {
        let mut bench = Self::new(emulator);
        assert_eq!(missing(&bench.run(60)), []);
        bench
    }

    fn emulator(&mut self) -> &mut Emulator {
        &mut self.driver.port_mut().emulator
    }

    /// Every cycle of every test must keep to its time, and read nothing that is not so.
    fn cycle(&mut self) -> Snapshot {
        self.now += CYCLE;
        self.emulator().advance(CYCLE);
        let snapshot = self.driver.read(self.now);
        let waited = std::mem::take(&mut self.driver.port_mut().waited);
        assert!(waited < CYCLE, "waited {waited:?}");
        for (id, read) in servo::IDS.zip(snapshot.servos) {
            assert!(
                read.is_none_or(|read| read == reading(id)),
                "{id}: {read:?}"
            );
        }
        snapshot
    }

    fn run(&mut self, cycles: usize) -> Snapshot {
        (0..cycles).map(|_| self.cycle()).last().unwrap()
    }

    fn command_all(&mut self, command: Command) {
        servo::IDS.for_each(|id| self.driver.command(id, command));
        self.driver.write();
    }

    fn bytes_of(&mut self, action: impl FnOnce(&mut Self)) -> u128 {
        let before = self.emulator().line_time();
        action(self);
        (self.emulator().line_time() - before).as_nanos() / BYTE_TIME.as_nanos()
    }

    #[track_caller]
    fn assert_holds_where_it_is(&mut self) {
        assert_eq!(*self.driver.link(), Link::Up);
        for id in servo::IDS {
            let drive = self.emulator().drive(id);
            assert_eq!((drive.torque_on, drive.goal), (true, reading(id).position));
        }
    }
}

#[test]
fn it_powers_the_servos_waits_for_them_and_holds_them_where_they_are() {
    let mut bench = Bench::new(Emulator::new());
    bench.cycle();
    assert!(bench.emulator().is_powered());
    bench.command_all(reach(0));
    assert_eq!(missing(&bench.run(37)).len(), 20);
    assert_eq!(*bench.driver.link(), Link::Starting);
    let snapshot = bench.run(7);
    assert_eq!(missing(&snapshot), []);
    assert_eq!(snapshot.board, Some(board::Reading::default()));
    bench.assert_holds_where_it_is();
}

#[test]
fn feet_are_read_if_they_are_fitted_and_not_missed_if_not() {
    let mut bench = Bench::started(Emulator::new().with_feet());
    let left = foot::Reading {
        cells: [1, 2, 3, 60_000],
        centre: Some([10, 250]),
    };
    bench.emulator().sense_foot(112, left);
    assert_eq!(
        bench.cycle().feet,
        [Some(left), Some(foot::Reading::default())]
    );

    let mut bench = Bench::started(Emulator::new());
    assert_eq!(bench.driver.silent().count(), 0);
    bench.driver.read(bench.now);
    assert_eq!(bench.driver.port_mut().waited, Duration::ZERO);
}

#[test]
fn the_fullest_cycle_fits_in_eight_milliseconds() {
    let mut bench = Bench::started(Emulator::new().with_feet());
    // Five limbs, each in a packet of its own, and every servo with a new gain. One servo's
    // whole command is repeated besides.
    let write = |bench: &mut Bench, goal, gain| {
        bench.bytes_of(|bench| {
            for limb in [1..=3, 4..=6, 7..=12, 13..=18, 19..=20] {
                limb.for_each(|id| bench.driver.command(id, Command::Reach { goal, gain }));
                bench.driver.write();
            }
        })
    };
    assert_eq!(write(&mut bench, 100, 8), 5 * 8 + 20 * 9 + 9);
    // A request to 23 devices, and the replies of the board, the servos and the feet.
    let read = bench.bytes_of(|bench| _ = bench.cycle());
    assert_eq!(read, (7 + 23 * 3) + 33 + 20 * 14 + 2 * 16);
    assert!(BYTE_TIME * (read as u32 + 229) <= Duration::from_micros(6500));
    // As a rule only the goals change, and the repeat needs a packet of its own.
    assert_eq!(write(&mut bench, 101, 8), 5 * 8 + 20 * 3 + (8 + 9));
    assert_eq!(write(&mut bench, 101, 8), 0);
}

#[test]
fn a_relaxed_servo_stays_so_until_it_gets_a_goal() {
    let mut bench = Bench::started(Emulator::new());
    bench.command_all(Command::Relax);
    bench.run(50);
    assert!(
        servo::IDS
            .into_iter()
            .all(|id| !bench.emulator().drive(id).torque_on)
    );
    bench.command_all(Command::Reach {
        goal: 9999,
        gain: 255,
    });
    let drive = bench.emulator().drive(20);
    assert_eq!(
        (drive.torque_on, drive.goal, drive.p_gain),
        (true, 4095, 254)
    );
}

#[test]
fn a_write_that_was_lost_is_made_good() {
    let mut bench = Bench::started(Emulator::new());
    bench.driver.port_mut().mute = true;
    bench.command_all(Command::Relax);
    bench.driver.port_mut().mute = false;
    assert!(bench.emulator().drive(7).torque_on);
    bench.run(21);
    assert!(
        servo::IDS
            .into_iter()
            .all(|id| !bench.emulator().drive(id).torque_on)
    );
}

#[test]
fn a_spoilt_reply_costs_one_reading_of_one_servo() {
    let mut bench = Bench::started(Emulator::new());
    for id in servo::IDS {
        for fault in [Fault::Corrupt, Fault::Cut, Fault::Short] {
            bench.emulator().spoil_reply(id, fault);
            assert_eq!(missing(&bench.cycle()), [id], "{fault:?}");
            assert_eq!(missing(&bench.cycle()), []);
        }
        bench.emulator().spoil_reply(id, Fault::Noise(30));
        assert_eq!(missing(&bench.cycle()), []);
    }
}

#[test]
fn a_late_reply_is_not_waited_for_and_does_not_upset_later_cycles() {
    for delay in [3, 6, 9, 15].map(Duration::from_millis) {
        let mut bench = Bench::started(Emulator::new());
        bench.emulator().spoil_reply(11, Fault::Late(delay));
        assert!(missing(&bench.cycle()).contains(&11));
        assert_eq!(missing(&bench.run(3)), [], "{delay:?}");
    }
}

#[test]
fn a_bad_line_loses_readings_and_invents_none() {
    for seed in 0..4 {
        let mut bench = Bench::started(Emulator::new().with_feet());
        bench.emulator().spoil_at_random(0.03, seed);
        let lost: usize = (0..500).map(|_| missing(&bench.cycle()).len()).sum();
        assert!((100..1500).contains(&lost), "lost {lost} of 10,000");
        bench.emulator().spoil_at_random(0.0, seed);
        assert_eq!(missing(&bench.run(10)), []);
    }
}

#[test]
fn a_line_that_babbles_does_not_hold_the_driver() {
    let mut bench = Bench::started(Emulator::new());
    bench.driver.port_mut().babbling = true;
    assert_eq!(bench.cycle(), Snapshot::default());
}

#[test]
fn a_dead_servo_silences_the_others_for_one_cycle_and_gets_its_goal_on_return() {
    let mut bench = Bench::started(Emulator::new());
    bench.command_all(reach(1000));
    bench.emulator().set_dead(9, true);
    assert_eq!(missing(&bench.cycle()), (9..=20).collect::<Vec<_>>());
    for _ in 0..30 {
        assert_eq!(missing(&bench.cycle()), [9]);
    }
    assert_eq!(bench.driver.silent().collect::<Vec<_>>(), [9]);

    bench.emulator().set_dead(9, false);
    assert_eq!(missing(&bench.run(8)), []);
    assert_eq!(bench.driver.silent().count(), 0);
    bench.run(20);
    assert_eq!(bench.emulator().drive(9).goal, 1000);
}

#[test]
fn any_one_servo_of_a_dead_leg_is_noticed_when_it_returns() {
    let leg = [7, 9, 11, 13, 15, 17];
    for back in leg {
        let mut bench = Bench::started(Emulator::new());
        for id in leg {
            bench.emulator().set_dead(id, true);
        }
        assert_eq!(missing(&bench.run(7)), leg);
        bench.run(20);
        assert_eq!(bench.driver.silent().count(), 6);
        bench.emulator().set_dead(back, false);
        assert!(!missing(&bench.run(6 * 8)).contains(&back));
    }
}

#[test]
fn a_servo_that_missed_the_start_is_set_up_when_it_appears() {
    let mut bench = Bench::new(Emulator::new());
    bench.emulator().set_dead(4, true);
    assert_eq!(missing(&bench.run(80)), [4]);
    bench.emulator().set_dead(4, false);
    bench.run(10);
    bench.assert_holds_where_it_is();
    bench.driver.write();
    let read = bench.bytes_of(|bench| _ = bench.cycle());
    assert_eq!(read, (7 + 21 * 3) + 33 + 20 * 14, "no return delay is left");
}

#[test]
fn after_reset_it_starts_again_and_does_not_leap_to_old_goals() {
    let mut bench = Bench::started(Emulator::new());
    bench.command_all(reach(1000));
    bench.emulator().press_reset();
    assert_eq!(missing(&bench.cycle()).len(), 20);
    assert_eq!(*bench.driver.link(), Link::Starting);
    assert_eq!(missing(&bench.run(45)), []);
    bench.assert_holds_where_it_is();
}

#[test]
fn a_port_that_goes_away_is_opened_again() {
    let mut bench = Bench::started(Emulator::new());
    bench.emulator().set_plugged(false);
    bench.command_all(reach(1000));
    assert_eq!(bench.run(100), Snapshot::default());
    assert_eq!(
        bench.driver.link().to_string(),
        "lost: the port was unplugged"
    );
    bench.emulator().set_plugged(true);
    assert_eq!(missing(&bench.run(20)), []);
    bench.assert_holds_where_it_is();
}

#[test]
fn commands_still_go_out_while_no_reply_comes_back() {
    let mut bench = Bench::started(Emulator::new());
    bench.driver.port_mut().deaf = true;
    bench.run(40);
    assert_eq!(*bench.driver.link(), Link::Unanswered);
    bench.command_all(reach(1000));
    assert_eq!(bench.emulator().drive(3).goal, 1000);
    bench.driver.port_mut().deaf = false;
    bench.run(8);
    bench.assert_holds_where_it_is();
}

#[test]
fn a_port_with_no_board_on_it_is_reported() {
    let mut bench = Bench::new(Emulator::new());
    bench.emulator().set_dead(board::ID, true);
    bench.run(100);
    assert_eq!(
        bench.driver.link().to_string(),
        "lost: the CM-730 does not answer"
    );
}
