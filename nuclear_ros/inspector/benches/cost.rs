//! Counts the instructions that the inspector adds to a plant which only passes messages.
//!
//! It runs itself under valgrind, which counts those of all threads, and the same on a busy machine.

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use nuclear_ros::inspector::{Inspector, Serving};
use nuclear_ros::{BoxError, Message, PowerPlant, Probe, Reactions, Reactor, Trigger};

const CASES: [&str; 4] = ["no inspector", "no browser", "stalled browser", "watched"];
const TICKS: u32 = 200;
const PERIOD: Duration = Duration::from_millis(1);

#[derive(Message)]
struct Tick;

struct Metronome;

impl Reactor for Metronome {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(|_: &mut Self| Tick).every(PERIOD);
        reactions.on(|_: &mut Self, _: Trigger<Tick>| ());
    }
}

fn main() -> Result<(), BoxError> {
    if let [_, case, ticks] = &Vec::from_iter(env::args())[..] {
        return run(case, ticks.parse()?);
    }
    for case in CASES {
        // The difference of two runs leaves out starting and stopping.
        let added = instructions(case, 2 * TICKS)? - instructions(case, TICKS)?;
        let each = added / f64::from(TICKS);
        println!("{case:16} {each:7.0} instructions for two tasks and a message");
    }
    Ok(())
}

fn instructions(case: &str, ticks: u32) -> Result<f64, BoxError> {
    let output = Command::new("valgrind")
        .args(["--tool=cachegrind", "--cache-sim=no"])
        .arg("--cachegrind-out-file=/dev/null")
        .arg(env::current_exe()?)
        .args([case, &ticks.to_string()])
        .output()
        .map_err(|cause| format!("cannot run valgrind: {cause}"))?;
    let log = String::from_utf8(output.stderr)?;
    let count = log.lines().find_map(|line| line.split_once("refs:"));
    match count.filter(|_| output.status.success()) {
        Some((_, count)) => Ok(count.trim().replace(',', "").parse()?),
        None => Err(log.into()),
    }
}

fn run(case: &str, ticks: u32) -> Result<(), BoxError> {
    let serving = Probe::<Serving>::new();
    let mut plant = PowerPlant::builder().install(Metronome);
    if case != "no inspector" {
        let inspector = Inspector::new().address((Ipv4Addr::LOCALHOST, 0));
        plant = plant.install(inspector).install(serving.clone());
    }
    let mut plant = plant.stepped()?;
    plant.settle();

    let (is_stalled, is_watched) = (case == "stalled browser", case == "watched");
    let ask = || -> io::Result<TcpStream> {
        let mut browser = TcpStream::connect(serving.take()[0].address)?;
        browser.write_all(b"GET /api/status HTTP/1.1\r\nHost: localhost\r\n\r\n")?;
        browser.peek(&mut [0]).map(|_| browser)
    };
    let _browser = (is_stalled || is_watched).then(ask).transpose()?;
    while is_stalled && plant.handle().is_measuring() {
        thread::sleep(Duration::from_millis(100));
    }
    plant.advance(PERIOD * ticks);
    match plant.handle().is_measuring() == is_watched {
        true => Ok(()),
        false => Err("the watch ended before the run did".into()),
    }
}
