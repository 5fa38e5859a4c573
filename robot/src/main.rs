//! The `darwin` program. docs/darwin.md describes its command line.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use darwin::roles::{Options, Role};
use nuclear_ros::bridge::RosArgs;
use nuclear_ros::{BoxError, RunError};
use tracing::level_filters::LevelFilter;

/// A Darwin-OP soccer robot, built on nuclear_ros. Ctrl-C stops it.
#[derive(Parser)]
#[command(
    version,
    subcommand_value_name = "ROLE",
    subcommand_help_heading = "Roles",
    after_help = "ROS arguments, such as `--ros-args -r __ns:=/robot1`, may follow the others."
)]
struct CommandLine {
    #[command(subcommand)]
    role: Option<Role>,
    #[command(flatten)]
    options: Options,
    /// How much to log: off, error, warn, info, debug or trace
    #[arg(long, global = true, value_name = "LEVEL", default_value = "info")]
    log: LevelFilter,
}

impl CommandLine {
    /// Reads the program's own arguments and ROS's, or exits with what is wrong.
    fn read() -> Self {
        let (ros_args, own_args) = RosArgs::split(std::env::args_os())
            .unwrap_or_else(|error| Self::command().error(ErrorKind::InvalidValue, error).exit());
        let mut command_line = Self::parse_from(own_args);
        command_line.options.node.ros_args = ros_args;
        command_line
    }
}

fn main() -> ExitCode {
    let command_line = CommandLine::read();
    log_to_stderr(command_line.log);
    let Err(error) = run(command_line) else {
        return ExitCode::SUCCESS;
    };
    // The plant has already logged a reaction's failure.
    if !matches!(error.downcast_ref(), Some(RunError::Failed(_))) {
        tracing::error!("{error}");
    }
    ExitCode::FAILURE
}

fn run(command_line: CommandLine) -> Result<(), BoxError> {
    let role = command_line.role.unwrap_or_default();
    Ok(role.plant(&command_line.options)?.run()?)
}

fn log_to_stderr(level: LevelFilter) {
    let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .with_max_level(level)
        .with_ansi(wants_colour && io::stderr().is_terminal())
        .with_target(false)
        .without_time()
        // It would report a closed pipe on that same pipe, and panic.
        .log_internal_errors(false)
        .init();
}
