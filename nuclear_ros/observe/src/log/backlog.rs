//! Lines that wait for a thread of their own to print them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Duration;
use std::{io, thread};

use super::Logger;

const MOST_WAITING: usize = 4096;
/// How long the last lines get to reach a console that may never take them.
const PATIENCE: Duration = Duration::from_secs(1);

/// The logging threads' end. The printer ends when the last clone is gone.
#[derive(Clone)]
pub(super) struct Backlog {
    lines: SyncSender<String>,
    lost: Arc<AtomicUsize>,
}

impl Backlog {
    /// Also gives a channel that closes when the printer has ended.
    fn start(print: impl Fn(&str) + Send + 'static) -> io::Result<(Self, Receiver<()>)> {
        let (lines, waiting) = sync_channel::<String>(MOST_WAITING);
        let (alive, ended) = sync_channel(0);
        let lost = Arc::new(AtomicUsize::new(0));
        let tally = lost.clone();
        thread::Builder::new().name("log".into()).spawn(move || {
            let _alive = alive;
            while let Ok(first) = waiting.recv() {
                print(&first);
                waiting.try_iter().for_each(|line| print(&line));
                if let count @ 1.. = tally.swap(0, Relaxed) {
                    print(&format!(
                        "{count} lines of the log were lost, since stderr was not being read\n"
                    ));
                }
            }
        })?;
        Ok((Self { lines, lost }, ended))
    }

    pub(super) fn offer(&self, line: String) {
        if self.lines.try_send(line).is_err() {
            self.lost.fetch_add(1, Relaxed);
        }
    }
}

/// Prints a logger's lines until it is dropped, which waits up to a second for the last of them.
/// See [`Logger::print_in_background`].
#[derive(Debug)]
#[must_use = "dropping it ends the printing in the background"]
pub struct BackgroundPrinter {
    logger: Logger,
    /// Tells its backlog from a later printer's.
    lost: Arc<AtomicUsize>,
    ended: Receiver<()>,
}

impl BackgroundPrinter {
    pub(super) fn start(
        logger: &Logger,
        print: impl Fn(&str) + Send + 'static,
    ) -> io::Result<Self> {
        let (backlog, ended) = Backlog::start(print)?;
        logger.change(|settings| settings.outputs.backlog = Some(backlog.clone()));
        Ok(Self {
            logger: logger.clone(),
            lost: backlog.lost,
            ended,
        })
    }
}

impl Drop for BackgroundPrinter {
    fn drop(&mut self) {
        let is_own = |backlog: &mut Backlog| Arc::ptr_eq(&backlog.lost, &self.lost);
        (self.logger).change(|settings| _ = settings.outputs.backlog.take_if(is_own));
        _ = self.ended.recv_timeout(PATIENCE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stalled_console_holds_nobody_up_and_is_told_what_it_missed() {
        let (console, printed) = sync_channel(0);
        let print = move |text: &str| console.send(text.to_owned()).unwrap();
        let (backlog, _) = Backlog::start(print).unwrap();
        let offered = 2 * MOST_WAITING;
        (0..offered).for_each(|number| backlog.offer(number.to_string()));
        drop(backlog);

        let mut lines = Vec::from_iter(printed);
        let notice = lines.pop().unwrap();
        assert!(lines.len() >= MOST_WAITING && lines[0] == "0");
        let lost = offered - lines.len();
        assert!(notice.starts_with(&format!("{lost} lines")), "{notice}");
    }

    #[test]
    fn dropping_a_printer_leaves_the_one_that_took_its_place() {
        let (logger, (console, printed)) = (Logger::new(), sync_channel(1));
        let first = BackgroundPrinter::start(&logger, |_| ()).unwrap();
        let print = move |text: &str| console.send(text.to_owned()).unwrap();
        let second = BackgroundPrinter::start(&logger, print).unwrap();
        drop(first);
        logger.during(|| tracing::warn!("heard"));
        drop(second);
        assert!(printed.recv().unwrap().contains("heard"));
    }
}
