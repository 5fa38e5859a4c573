//! The `darwin` program: it reads the command line, and runs a [role](crate::roles) or a command.

mod check;
mod command_line;
mod files;
mod info;
mod table;

use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::{self, Write};
use std::panic::{self, PanicHookInfo};
use std::path::Path;
use std::process::ExitCode;

use nuclear_ros::config::{Layers, Settings};
use nuclear_ros::observe::{Logger, Trace};
use nuclear_ros::{BoxError, Builder, PowerPlant, RunError};

use self::command_line::{Command, CommandLine};
use crate::Outcome;
use crate::check::Verdict;
use crate::roles::Role;
use crate::safety::guardian;

/// Does what the process's arguments say.
pub fn main() -> ExitCode {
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
    files::check(&command_line)?;
    let options = &command_line.options;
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
        Command::Run(Role::Match(game)) => game.play(options),
        Command::Run(role) => run_plant(role.plant(options)?, role.name()),
        Command::Replay(replay) => run_plant(replay.plant(options)?, "replay"),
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
