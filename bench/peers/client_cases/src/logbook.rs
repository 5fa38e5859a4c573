//! When each message of a paced case left and arrived.

use stopwatch::{Plan, now_ns};

use crate::Shared;

const PATIENCE_NS: u64 = 1_000_000_000;

/// The sender and the receivers each have a lock of their own, so neither waits for the other.
#[derive(Clone)]
pub(crate) struct Logbook {
    plan: Plan,
    departures: Shared<Vec<u64>>,
    arrivals: Shared<Arrivals>,
}

struct Arrivals {
    /// How many receivers have yet to get each message.
    awaited: Vec<usize>,
    /// The number of each message that all have got, and when the last did.
    times: Vec<(u64, u64)>,
}

impl Logbook {
    pub(crate) fn new(plan: Plan, receivers: usize) -> Self {
        let messages = plan.warm_up + plan.samples;
        Self {
            plan,
            departures: Shared::new(Vec::with_capacity(messages)),
            arrivals: Shared::new(Arrivals {
                awaited: vec![receivers; messages],
                times: Vec::with_capacity(messages),
            }),
        }
    }

    /// Stamps the next message, if there is one, and gives the number that it must carry.
    pub(crate) fn depart(&self) -> Option<u64> {
        let mut departures = self.departures.lock();
        let number = departures.len() as u64;
        (number < self.plan.messages()).then(|| {
            departures.push(now_ns());
            number
        })
    }

    /// A message has arrived when the last of its receivers says so.
    pub(crate) fn arrive(&self, number: u64) {
        let mut arrivals = self.arrivals.lock();
        arrivals.awaited[number as usize] -= 1;
        if arrivals.awaited[number as usize] == 0 {
            arrivals.times.push((number, now_ns()));
        }
    }

    /// Whether all that left have arrived, or had their time to.
    pub(crate) fn is_settled(&self) -> bool {
        let departures = self.departures.lock();
        self.arrivals.lock().times.len() == departures.len()
            || departures
                .last()
                .is_some_and(|last| now_ns() > last + PATIENCE_NS)
    }

    pub(crate) fn report(&self) {
        let departures = self.departures.lock();
        let latency = |&(number, ns): &(u64, u64)| (number, ns - departures[number as usize]);
        let latencies: Vec<_> = self.arrivals.lock().times.iter().map(latency).collect();
        stopwatch::report_paced(self.plan, &latencies);
    }
}
