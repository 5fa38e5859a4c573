//! The program's commands and options. Releases may add to them, and never take one away.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use nuclear_ros::bridge::RosArgs;
use nuclear_ros::graph::Format;
use nuclear_ros::observe::LogLevel;

use super::check::Check;
use super::info::Info;
use super::table::Table;
use crate::roles::{Options, Replay, Role};
use crate::safety::guardian;

/// A Darwin-OP soccer robot, built on nuclear_ros. Ctrl-C stops it.
#[derive(Parser)]
#[command(
    version,
    subcommand_value_name = "ROLE",
    subcommand_help_heading = "Roles and commands",
    after_help = "ROS arguments, such as `--ros-args -r __ns:=/robot1`, may follow the others."
)]
pub(super) struct CommandLine {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    #[command(flatten)]
    pub(super) options: Options,
    /// How much to log: off, error, warn, info, debug or trace
    #[arg(long, global = true, value_name = "LEVEL", default_value = "info")]
    pub(super) log: LogLevel,
    /// Record every task and log line, for ui.perfetto.dev
    #[arg(long, global = true, value_name = "FILE")]
    pub(super) trace: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
pub(super) enum Command {
    #[command(flatten)]
    Run(Role),
    /// Feed a recording to today's modules, on the virtual clock
    Replay(Replay),
    /// Print a role's reactors, messages, co-messages and topics
    #[command(subcommand_value_name = "ROLE", subcommand_help_heading = "Roles")]
    Graph {
        #[command(subcommand)]
        role: Option<Role>,
        /// mermaid, dot or json
        #[arg(long, global = true, default_value_t)]
        format: Format,
    },
    /// Print each final value of a role's configuration, and where it came from
    #[command(subcommand_value_name = "ROLE", subcommand_help_heading = "Roles")]
    Config {
        #[command(subcommand)]
        role: Option<Role>,
    },
    /// Test the robot before a game: its devices, and a small movement of each joint
    Check(Check),
    /// Print a classifier.yaml with a venue's colours, learnt from a few frames with boxes
    Table(Table),
    /// Say what an MCAP or NBS file holds
    Info(Info),
    /// Sit the robot down if the process that started this one is killed
    #[command(name = guardian::SUBCOMMAND, hide = true)]
    Guardian,
}

impl CommandLine {
    /// Reads the program's own arguments and ROS's, or exits with what is wrong.
    pub(super) fn read() -> Self {
        let (ros_args, own_args) = RosArgs::split(std::env::args_os())
            .unwrap_or_else(|error| Self::command().error(ErrorKind::InvalidValue, error).exit());
        let mut command_line = Self::parse_from(own_args);
        command_line.options.node.ros_args = ros_args;
        if let Some(Command::Replay(replay)) = &command_line.command {
            command_line.options.fast = replay.rate.is_none();
        }
        command_line
    }
}
