//! The `darwin` program. docs/darwin.md describes its command line.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::{self, Write};
use std::panic::{self, PanicHookInfo};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use darwin::Outcome;
use darwin::check::{Check, Verdict};
use darwin::report::InfoCommand;
use darwin::roles::{Options, Replay, Role};
use darwin::safety::guardian;
use darwin::vision::TableCommand;
use nuclear_ros::bridge::RosArgs;
use nuclear_ros::config::{Layers, Settings};
use nuclear_ros::graph::Format;
use nuclear_ros::observe::{LogLevel, Logger, Trace};
use nuclear_ros::{BoxError, Builder, PowerPlant, RunError};

/// A Darwin-OP soccer robot, built on nuclear_ros. Ctrl-C stops it.
#[derive(Parser)]
#[command(
    version,
    subcommand_value_name = "ROLE",
    subcommand_help_heading = "Roles and commands",
    after_help = "ROS arguments, such as `--ros-args -r __ns:=/robot1`, may follow the others."
)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
    /// How much to log: off, error, warn, info, debug or trace
    #[arg(long, global = true, value_name = "LEVEL", default_value = "info")]
    log: LogLevel,
    /// Record every task and log line, for ui.perfetto.dev
    #[arg(long, global = true, value_name = "FILE")]
    trace: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Command {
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
    Table(TableCommand),
    /// Say what an MCAP or NBS file holds
    Info(InfoCommand),
    /// Sit the robot down if the process that started this one is killed
    #[command(name = guardian::SUBCOMMAND, hide = true)]
    Guardian,
}

impl CommandLine {
    /// Reads the program's own arguments and ROS's, or exits with what is wrong.
    fn read() -> Self {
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

fn main() -> ExitCode {
    let command_line = CommandLine::read();
    let logger = Logger::install().expect("nothing else installs a subscriber");
    logger.set_level(command_line.log);
    // On a real clock, a terminal that is not being read must not hold up the robot.
    let _printer = (!command_line.options.fast).then(|| {
        panic::set_hook(Box::new(log_panic));
        logger.print_in_background().expect("a thread can start")
    });
    let Err(error) = run(command_line, &logger) else {
        return ExitCode::SUCCESS;
    };
    // The plant has already logged a reaction's failure.
    if !matches!(error.downcast_ref(), Some(RunError::Failed(_))) {
        tracing::error!("{error}");
    }
    ExitCode::FAILURE
}

/// Rust's own hook would write to stderr on the thread that panics.
fn log_panic(panic: &PanicHookInfo<'_>) {
    let backtrace = Backtrace::capture();
    match backtrace.status() {
        BacktraceStatus::Captured => tracing::error!("{panic}\n{backtrace}"),
        _ => tracing::error!("{panic}"),
    }
}

fn run(command_line: CommandLine, logger: &Logger) -> Result<(), BoxError> {
    let options = &command_line.options;
    if (command_line.trace.as_ref()).is_some_and(|trace| options.recording.names(trace)) {
        return Err("--trace names the recording: choose a name such as trace.json".into());
    }
    let run_plant = |plant: Builder, name: &str| {
        let plant = options.install_inspector(plant, name, 0).build()?;
        let outcome = plant.handle().service::<Outcome>();
        match &command_line.trace {
            Some(path) => run_traced(plant, path, logger)?,
            None => plant.run()?,
        }
        outcome.check()
    };
    match command_line
        .command
        .unwrap_or_else(|| Command::Run(Role::default()))
    {
        Command::Run(Role::Match(game)) => match command_line.trace {
            Some(_) => {
                Err("a match is five plants, and a trace follows one: leave out --trace".into())
            }
            None => game.play(options),
        },
        Command::Run(role) => run_plant(role.plant(options)?, role.name()),
        Command::Replay(replay) => run_plant(replay.plant(options)?, "replay"),
        Command::Check(_) if options.recording.file.is_some() => {
            Err("--record is for soccer, walk and teleop".into())
        }
        Command::Check(check) => {
            let findings = check.run(options)?;
            print(&findings.to_string())?;
            match findings.with(Verdict::Failed).count() {
                0 => Ok(()),
                failures => Err(format!("the robot failed {failures} of its tests").into()),
            }
        }
        Command::Table(table) => print(&table.run()?),
        Command::Info(info) => print(&info.run()?),
        Command::Guardian => guardian::run(),
        Command::Graph { role, format } => {
            let plant = role.unwrap_or_default().inspect(options)?;
            print(&plant.handle().graph().render(format))
        }
        Command::Config { role } => {
            let plant = role.unwrap_or_default().inspect(options)?;
            let folders = plant.handle().service::<Layers>().folders();
            let mut text = "# Folders, later ones winning:\n".to_owned();
            text.extend(
                folders
                    .iter()
                    .map(|folder| format!("#   {}\n", folder.display())),
            );
            print(&format!("{text}{}", Settings::of(plant.handle())))
        }
    }
}

fn run_traced(plant: PowerPlant, path: &Path, logger: &Logger) -> Result<(), BoxError> {
    let trace = Trace::start(plant.handle(), path)?.with_logs(logger);
    plant.run()?;
    tracing::info!("{}", trace.finish()?);
    Ok(())
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> Result<(), BoxError> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot print: {error}").into())
        }
        _ => Ok(()),
    }
}
