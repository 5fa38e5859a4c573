//! The paced cases with no framework: the least that the machine and its kernel allow.

use crate::Arrivals;
use crate::paced::Logbook;
use crate::period_error::Intervals;
use rustix::io::{Errno, retry_on_intr};
use rustix::thread::{ClockId, clock_nanosleep_absolute, futex, set_current_timer_slack};
use std::num::NonZeroU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::thread;
use std::time::Duration;
use stopwatch::{Plan, now_ns};

/// A futex wakes a sleeping thread.
pub fn cross_thread(plan: Plan) -> Arrivals {
    let wake = |sent: &AtomicU32| {
        futex::wake(sent, futex::Flags::PRIVATE, 1).expect("the futex is valid");
    };
    let sleep = |sent: &AtomicU32| match futex::wait(sent, futex::Flags::PRIVATE, 0, None) {
        Ok(()) | Err(Errno::AGAIN | Errno::INTR) => {}
        Err(error) => panic!("cannot wait on a futex: {error}"),
    };
    Ok(signal(plan, wake, sleep))
}

/// A thread watches one cache line in a hot loop.
pub fn cross_thread_spin(plan: Plan) -> Arrivals {
    Ok(signal(plan, |_| (), |_| ()))
}

/// A thread sleeps until each deadline, with the least timer slack.
pub fn period_error(plan: Plan) -> Arrivals {
    set_current_timer_slack(Some(NonZeroU64::MIN))?;
    let logbook = Logbook::new(plan);
    let mut intervals = Intervals::new(plan, logbook.log());
    let mut deadline = Duration::from_nanos(now_ns());
    for number in 0..plan.messages() {
        deadline += plan.period();
        let until = deadline.try_into()?;
        retry_on_intr(|| clock_nanosleep_absolute(ClockId::Monotonic, &until))?;
        intervals.tick(number);
    }
    drop(intervals);
    Ok(logbook.arrivals())
}

/// One message, in a cache line. Each has its own, so that a reader who is late loses none.
#[derive(Default)]
#[repr(align(64))]
struct Slot {
    is_sent: AtomicU32,
    sent_ns: AtomicU64,
}

fn signal(
    plan: Plan,
    wake: impl Fn(&AtomicU32) + Sync,
    wait: impl Fn(&AtomicU32),
) -> Vec<(u64, u64)> {
    let slots: Vec<Slot> = (0..plan.messages()).map(|_| Slot::default()).collect();
    let mut arrivals = Vec::with_capacity(slots.len());
    thread::scope(|scope| {
        scope.spawn(|| {
            for slot in &slots {
                thread::sleep(plan.period());
                slot.sent_ns.store(now_ns(), Relaxed);
                slot.is_sent.store(1, Release);
                wake(&slot.is_sent);
            }
        });
        for (number, slot) in (0..).zip(&slots) {
            while slot.is_sent.load(Acquire) == 0 {
                wait(&slot.is_sent);
            }
            arrivals.push((number, now_ns() - slot.sent_ns.load(Relaxed)));
        }
    });
    arrivals
}
