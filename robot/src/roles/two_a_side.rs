//! The match role: two against two on one simulated field, each robot a plant of its own.

use std::thread;
use std::time::Duration;

use darwin_field::Dimensions;
use darwin_simulator::{RobotId, Simulation};
use nuclear_ros::bridge::RosArgs;
use nuclear_ros::config::{Settings, Value};
use nuclear_ros::network::{MemoryNetwork, NetworkNode};
use nuclear_ros::{BoxError, Builder, Clock, PowerPlant, Reactions, Reactor, SteppedPlant};

use super::{Options, Platform, Soccer};
use crate::camera::SimulatedCamera;
use crate::platform::{Entrant, Line, Simulator, Team, Witness};
use crate::report::MatchReport;
use crate::safety;

/// Each robot's team and number.
const PLAYERS: [(Team, u8); 4] = [
    (Team::Blue, 1),
    (Team::Blue, 2),
    (Team::Red, 1),
    (Team::Red, 2),
];
/// How much of a fast match is played between two looks for an interrupt.
const STRETCH: Duration = Duration::from_millis(100);

/// The options of the match role.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Match {
    /// Put each team's number 2 in goal, rather than in support
    #[arg(long)]
    pub goalkeepers: bool,
}

/// A match's plants, with nothing running yet. They share a clock and a simulation.
pub struct MatchPlants {
    /// Sets up the world and keeps the score. Build it first.
    pub field: Builder,
    /// blue_1, blue_2, red_1 and red_2.
    pub players: Vec<Builder>,
    /// For a test to reach into.
    pub simulation: Simulation,
    /// What the players talk over, each under its name.
    pub network: MemoryNetwork,
    /// To be finished once the plants have stopped.
    pub report: MatchReport,
}

impl Match {
    pub(super) const NAME: &str = "match";

    /// Plays until the time is up, or the program is interrupted.
    pub(crate) fn play(&self, options: &Options) -> Result<(), BoxError> {
        let plants = self.plants(options)?;
        let players = (0..).zip(PLAYERS).zip(plants.players);
        let players = players.map(|((robot, (team, number)), plant)| {
            options.install_inspector(plant, &name_of(team, number), robot)
        });
        let all = std::iter::once(plants.field).chain(players);
        match options.fast {
            true => step_together(all)?,
            false => run_together(all)?,
        }
        Ok(plants.report.finish()?)
    }

    /// Describes the match.
    pub fn plants(&self, options: &Options) -> Result<MatchPlants, BoxError> {
        if options.layers.platform == Platform::Hardware {
            return Err("a match is simulated: run `darwin soccer` on each real robot".into());
        }
        if options.node.ros_args != RosArgs::default() {
            let advice = "a match names its four nodes itself, and a parameter would not reach its \
                          field: leave out --ros-args, and change settings with --config";
            return Err(advice.into());
        }
        if options.team_network.is_some() {
            return Err("a match has a network of its own: leave out --team-network".into());
        }
        if options.recording.file.is_some() {
            return Err(super::record::OF_A_MATCH.into());
        }
        let mut report = MatchReport::default();
        if let Some(path) = &options.report {
            report = report.written_to(path)?;
        }
        let clock = match options.fast {
            true => Clock::simulated(),
            false => Clock::real(),
        };
        let empty_plant = || options.empty_plant(Self::NAME).clock(clock.clone());
        let entrants = PLAYERS.map(|(team, number)| self.entrant(team, number, options.seed));
        let simulator = Simulator::for_match(options.seed, entrants.into());
        let (simulation, network) = (simulator.simulation(), MemoryNetwork::new());

        let players = RobotId::in_order()
            .zip(PLAYERS)
            .map(|(robot, (team, number))| {
                let name = name_of(team, number);
                let plant = empty_plant()
                    .install(Shirt { team, number })
                    .install(NetworkNode::in_memory(&name, &network))
                    .install(SimulatedCamera::new(simulation.clone(), robot))
                    .install(Witness::new(simulation.clone(), robot, team))
                    .install(report.of_player(&name));
                let plant = safety::install(plant, Line::over(simulation.port(robot)));
                let player = Soccer {
                    goalkeeper: self.keeps_goal(number),
                };
                let mut node = options.node.clone();
                node.ros_args = ros_args(&name, team)?;
                node.frame_prefix = name.parse()?;
                Ok(player.install_player(plant).install(Soccer::node(&node)))
            });
        Ok(MatchPlants {
            players: players.collect::<Result<_, BoxError>>()?,
            field: empty_plant()
                .install(simulator)
                .install(report.scoreboard()),
            simulation,
            network,
            report,
        })
    }

    fn keeps_goal(&self, number: u8) -> bool {
        self.goalkeepers && number == 2
    }

    /// Blue kicks off if the seed is even.
    fn entrant(&self, team: Team, number: u8, seed: u64) -> Entrant {
        let kicks_off = seed.is_multiple_of(2) == (team == Team::Blue);
        let start = match number {
            _ if self.keeps_goal(number) => Dimensions::keeper_place,
            1 if kicks_off => Dimensions::kick_off_place,
            1 => |field: &Dimensions| field.support_places()[0],
            _ => |field: &Dimensions| field.support_places()[1],
        };
        Entrant { team, start }
    }
}

fn name_of(team: Team, number: u8) -> String {
    format!("{}_{number}", team.name())
}

/// Each team's `map` faces its own way, so the red team's transforms are a tree of their own.
fn ros_args(name: &str, team: Team) -> Result<RosArgs, BoxError> {
    let mut words = format!("--ros-args -r __ns:=/{name}");
    if team == Team::Red {
        words += " -r /tf:=/red/tf -r /tf_static:=/red/tf_static";
    }
    Ok(RosArgs::split(words.split(' '))?.0)
}

/// Gives a robot its numbers, over those of `player.yaml`.
struct Shirt {
    team: Team,
    number: u8,
}

impl Reactor for Shirt {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let numbers = [
            ("player.team", self.team as u8 + 1),
            ("player.number", self.number),
        ];
        let numbers = numbers.map(|(key, number)| (key, Value::Integer(number.into())));
        let settings = Settings::of(reactions.plant());
        (settings.preset("the match", numbers)).expect("these are valid numbers");
    }
}

/// On the real clock each plant has its own threads, and hears an interrupt by itself.
fn run_together(plants: impl Iterator<Item = Builder>) -> Result<(), BoxError> {
    let plants: Vec<_> = plants.map(Builder::build).collect::<Result<_, _>>()?;
    thread::scope(|scope| {
        let start = |plant: PowerPlant| scope.spawn(|| plant.run());
        let threads: Vec<_> = plants.into_iter().map(start).collect();
        (threads.into_iter()).try_for_each(|thread| match thread.join() {
            Ok(result) => Ok(result?),
            Err(panic) => std::panic::resume_unwind(panic),
        })
    })
}

fn step_together(plants: impl Iterator<Item = Builder>) -> Result<(), BoxError> {
    // A stepped plant does not hear an interrupt, so an empty one waits for it on the real clock.
    let whistle = PowerPlant::builder().build()?;
    let (handle, whistle) = (whistle.handle().clone(), thread::spawn(|| whistle.run()));
    let mut plants: Vec<_> = plants.map(Builder::stepped).collect::<Result<_, _>>()?;
    while !plants.iter().all(SteppedPlant::is_stopped) {
        if whistle.is_finished() {
            plants.iter().for_each(|plant| plant.handle().shutdown());
        }
        let running = plants.iter_mut().filter(|plant| !plant.is_stopped());
        SteppedPlant::advance_together(&mut running.collect::<Vec<_>>(), STRETCH);
    }
    handle.shutdown();
    Ok(plants.into_iter().try_for_each(SteppedPlant::shutdown)?)
}
