//! How far a replay has got, and whether it got to the end.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use nuclear_ros::observe::{LogListener, Logger};
use nuclear_ros::record::PlaybackEnded;
use nuclear_ros::{PlantHandle, Reactions, Reactor, Trigger};

use crate::Outcome;

const PERIOD: Duration = Duration::from_millis(100);

/// Shows a bar below the log, if stderr is a terminal. A damaged file fails the run.
pub(crate) struct Progress {
    bar: ProgressBar,
    /// Where in the recording the replay starts.
    start: Duration,
    /// While the bar is up, the log is printed through it.
    printer: Option<(Logger, LogListener)>,
}

impl Reactor for Progress {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::check);
        if !self.bar.is_hidden() {
            reactions.on(Self::take_over_log).startup();
            reactions.on(Self::advance).every(PERIOD);
        }
    }
}

impl Progress {
    pub(crate) fn between(start: Duration, end: Duration) -> Self {
        let seconds = end.as_secs_f32();
        let template = format!("{{wide_bar}} {{msg}} of {seconds:.1} s, {{eta}} left");
        let style = ProgressStyle::with_template(&template).expect("the template is valid");
        Self {
            bar: ProgressBar::new(end.saturating_sub(start).as_millis() as u64).with_style(style),
            start,
            printer: None,
        }
    }

    fn take_over_log(&mut self) {
        (self.bar).set_message(format!("{:.1}", self.start.as_secs_f32()));
        self.printer = Logger::current().map(|logger| {
            let bar = self.bar.clone();
            let listener = logger.listen(move |line| bar.println(line.to_string()));
            logger.set_console(false);
            (logger, listener)
        });
    }

    fn advance(&self, plant: PlantHandle) {
        let played = Duration::from_nanos(plant.clock().timer_time().as_nanos() as u64);
        let position = self.start.saturating_add(played).as_secs_f32();
        self.bar.set_message(format!("{position:.1}"));
        self.bar.set_position(played.as_millis() as u64);
    }

    fn check(&self, ended: Trigger<PlaybackEnded>, plant: PlantHandle) {
        if ended.error.is_some() {
            Outcome::fail(&plant, "the file could not be replayed in full");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        if let Some((logger, _)) = self.printer.take() {
            logger.set_console(true);
        }
    }
}
