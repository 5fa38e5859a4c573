use std::sync::mpsc::{self, Receiver};

use nuclear_ros::observe::{LogLevel, LogLine, LogListener, Logger};
use nuclear_ros::{Message, PowerPlant, Reactions, Reactor, Trigger};

use LogLevel::{Debug, Error, Info, Off, Trace, Warn};

const LEVELS: [LogLevel; 5] = [Error, Warn, Info, Debug, Trace];

#[derive(Message)]
struct Speak;

struct Talker;

impl Reactor for Talker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::speak);
        reactions.on(|_: &Self| tracing::info!("bye")).shutdown();
    }
}

impl Talker {
    fn speak(&self, _: Trigger<Speak>) {
        log_at_every_level();
    }
}

fn log_at_every_level() {
    tracing::error!("a");
    tracing::warn!("b");
    tracing::info!("c");
    tracing::debug!("d");
    tracing::trace!("e");
}

fn quiet_logger() -> (Logger, Receiver<LogLine>, LogListener) {
    let (logger, (lines, heard)) = (Logger::new(), mpsc::channel());
    logger.set_console(false);
    let listener = logger.listen(move |line| lines.send(line.clone()).unwrap());
    (logger, heard, listener)
}

fn levels_of(lines: &[LogLine], reactor: Option<&str>) -> Vec<LogLevel> {
    let own = lines.iter().filter(|it| it.reactor.as_deref() == reactor);
    own.map(|line| line.level).collect()
}

#[test]
fn each_reactor_has_its_own_level_which_changes_while_running() {
    let (logger, heard, _listener) = quiet_logger();
    logger.during(|| {
        let builder = PowerPlant::builder().install(Talker).install(Talker);
        let speak = builder.emitter::<Speak>();
        let mut plant = builder.stepped().unwrap();
        let mut round = || {
            speak.send(Speak);
            plant.settle();
            log_at_every_level();
            Vec::from_iter(heard.try_iter())
        };
        for (shown, level) in [Off].into_iter().chain(LEVELS).enumerate() {
            logger.set_reactor_level("Talker", level);
            let lines = round();
            assert_eq!(levels_of(&lines, Some("Talker")), LEVELS[..shown]);
            assert_eq!(levels_of(&lines, Some("Talker#2")), LEVELS[..3]);
            assert_eq!(levels_of(&lines, None), LEVELS[..3]);
        }
        logger.set_reactor_level("Talker", None);
        logger.set_level(Error);
        let lines = round();
        assert_eq!(lines.len(), 3);
        assert_eq!(lines[0].reaction.as_deref(), Some("Talker::speak"));
    });
}

#[test]
fn logging_works_before_the_plant_during_its_shutdown_and_after_it() {
    let (logger, heard, _listener) = quiet_logger();
    logger.during(|| {
        tracing::info!("before");
        let builder = PowerPlant::builder().install(Talker);
        builder.emitter::<Speak>();
        builder.stepped().unwrap().shutdown().unwrap();
        tracing::info!(answer = 42, "after");
    });
    let lines = heard.try_iter();
    let lines = Vec::from_iter(lines.map(|it| format!("{}: {}", it.author(), it.message)));
    let expected = ["observe: before", "Talker: bye", "observe: after answer=42"];
    assert_eq!(lines, expected);
}

#[test]
fn the_longest_module_prefix_decides_and_zenoh_is_quiet_unless_named() {
    let (logger, heard, _listener) = quiet_logger();
    logger.during(|| {
        logger.set_module_level("robot", Off);
        logger.set_module_level("robot::walk", Debug);
        tracing::error!(target: "robot::kick", "hidden");
        tracing::debug!(target: "robot::walk::gait", "gait");
        tracing::info!(target: "zenoh_link", "hidden");
        logger.set_module_level("zenoh", Info);
        tracing::info!(target: "zenoh_link", "link");
    });
    let messages = Vec::from_iter(heard.try_iter().map(|line| line.message));
    assert_eq!(messages, ["gait", "link"]);
}

#[test]
fn a_file_gets_the_lines_with_their_text_kept_as_text() {
    let (folder, (logger, heard, listener)) = (tempfile::tempdir().unwrap(), quiet_logger());
    let error = logger.set_file(folder.path().join("no/log")).unwrap_err();
    assert!(
        error.to_string().contains("no/log: No such file"),
        "{error}"
    );

    logger.set_file(folder.path().join("log")).unwrap();
    drop(listener);
    logger.during(|| tracing::warn!("\x1b[2Jcleared\n[ERROR] forged"));
    let log = std::fs::read_to_string(folder.path().join("log")).unwrap();
    assert!(log.starts_with("[WARN] ["), "{log}");
    assert!(log.ends_with("[observe]: \\u{1b}[2Jcleared\n  [ERROR] forged\n"));
    assert_eq!(heard.try_iter().count(), 0);
}

#[test]
fn a_huge_message_is_cut() {
    let (logger, heard, _listener) = quiet_logger();
    logger.during(|| tracing::info!("{}", "é".repeat(100_000)));
    let message = heard.recv().unwrap().message;
    assert!(message.len() <= 16 << 10 && message.ends_with("é…"));
}
