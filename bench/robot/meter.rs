//! What is noted of each bus cycle, and the figures that follow from it.

use std::time::{Duration, Instant};

use darwin::platform::CYCLE;
use darwin_body::{Joint, Side};
use darwin_bus::packet::{Packet, instruction::SYNC_WRITE};
use rustix::time::{ClockId, clock_gettime};

pub(crate) struct Cycle {
    began: Instant,
    /// The process's, when it began.
    cpu_time: Duration,
    /// When the last byte of the replies is due, however late the bus's thread wakes for it.
    pub(crate) arrival: Instant,
    /// When each leg was first sent a command.
    commanded: [Option<Instant>; 2],
    /// Whether motion gave each leg goals. Those that change nothing are not sent.
    pub(crate) answered: [bool; 2],
    /// Until the next began.
    length: Duration,
}

impl Cycle {
    pub(crate) fn begin(time_on_the_line: Duration) -> Self {
        let began = Instant::now();
        Self {
            began,
            cpu_time: (clock_gettime(ClockId::ProcessCPUTime).try_into()).unwrap_or_default(),
            arrival: began + time_on_the_line,
            commanded: [None; 2],
            answered: [false; 2],
            length: CYCLE,
        }
    }

    pub(crate) fn end(&mut self) {
        self.length = self.began.elapsed();
    }

    pub(crate) fn note(&mut self, packet: Packet<'_>) {
        let (SYNC_WRITE, [_, width, rows @ ..]) = (packet.code, packet.parameters) else {
            return;
        };
        let ids = rows.iter().step_by(usize::from(*width) + 1);
        for (side, commanded) in Side::BOTH.into_iter().zip(&mut self.commanded) {
            let leg = side.leg().map(Joint::id);
            if ids.clone().any(|id| leg.contains(id)) {
                commanded.get_or_insert_with(Instant::now);
            }
        }
    }
}

/// From the replies' arrival until both legs have their commands. A cycle that went unanswered
/// counts as a whole one, and one whose answer changed nothing does not count.
pub(crate) fn reaction_nanoseconds(cycles: &[Cycle]) -> Option<f64> {
    let cycle = cycles.last()?;
    let time = match cycle.commanded {
        [Some(left), Some(right)] => left.max(right) - cycle.arrival,
        _ if cycle.answered == [true; 2] => return None,
        _ => cycle.length,
    };
    Some(time.as_nanos() as f64)
}

/// The ticks that were skipped, and the cycles that motion had not answered when the next began.
pub(crate) fn missed(cycles: &[Cycle]) -> Option<f64> {
    let time: Duration = cycles.iter().map(|cycle| cycle.length).sum();
    let ticks = time.div_duration_f64(CYCLE).round();
    let answered = cycles.iter().filter(|cycle| cycle.answered == [true; 2]);
    Some(ticks.max(cycles.len() as f64) - answered.count() as f64)
}

pub(crate) fn core_percent(cycles: &[Cycle]) -> Option<f64> {
    let (first, last) = (cycles.first()?, cycles.last()?);
    Some(100.0 * (last.cpu_time - first.cpu_time).div_duration_f64(last.began - first.began))
}
