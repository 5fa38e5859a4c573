//! Distributions of durations, in fixed memory, filled from many threads without a lock.

use crate::scheduler::Access;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Each power of two is split into this many buckets.
const STEPS: u64 = 8;

/// Enough for 2⁴⁰ ns, which is 18 minutes. Anything longer goes in the last.
const BUCKETS: usize = 38 * STEPS as usize;

fn bucket(nanos: u64) -> usize {
    let shift = (nanos | STEPS).ilog2() - STEPS.ilog2();
    let bucket = u64::from(shift) * STEPS + (nanos >> shift);
    (bucket as usize).min(BUCKETS - 1)
}

fn middle(bucket: usize) -> u64 {
    let shift = (bucket as u64 / STEPS).saturating_sub(1);
    let lowest = (bucket as u64 - shift * STEPS) << shift;
    lowest + (1 << shift) / 2
}

pub(super) struct Recorder {
    buckets: [AtomicU64; BUCKETS],
    total: AtomicU64,
    max: AtomicU64,
}

impl Recorder {
    pub(super) fn new() -> Self {
        Self {
            buckets: [const { AtomicU64::new(0) }; BUCKETS],
            total: AtomicU64::new(0),
            max: AtomicU64::new(0),
        }
    }

    /// A reaction that takes `&mut self` records alone, and so needs no locked instruction.
    pub(super) fn record(&self, duration: Duration, access: Access) {
        let add = |count: &AtomicU64, amount: u64| match access {
            Access::Exclusive => count.store(count.load(Relaxed).wrapping_add(amount), Relaxed),
            Access::Shared => _ = count.fetch_add(amount, Relaxed),
        };
        let nanos = duration.as_nanos() as u64;
        add(&self.buckets[bucket(nanos)], 1);
        add(&self.total, nanos);
        if nanos > self.max.load(Relaxed) {
            self.max.fetch_max(nanos, Relaxed);
        }
    }

    pub(super) fn snapshot(&self) -> Histogram {
        Histogram {
            buckets: self
                .buckets
                .iter()
                .map(|count| count.load(Relaxed))
                .collect(),
            total: self.total.load(Relaxed),
            max: self.max.load(Relaxed),
        }
    }
}

/// A distribution of durations. Everything is zero while it is empty.
#[derive(Clone, Default)]
pub struct Histogram {
    buckets: Vec<u64>,
    total: u64,
    max: u64,
}

impl Histogram {
    /// How many durations it holds.
    pub fn count(&self) -> u64 {
        self.buckets.iter().sum()
    }

    /// Their mean.
    pub fn mean(&self) -> Duration {
        Duration::from_nanos(self.total.checked_div(self.count()).unwrap_or(0))
    }

    /// The longest.
    pub fn max(&self) -> Duration {
        Duration::from_nanos(self.max)
    }

    /// The duration that this `fraction` of them do not exceed, to within 7%. The median is 0.5.
    pub fn quantile(&self, fraction: f64) -> Duration {
        let rank = ((self.count() as f64 * fraction.min(1.0)).ceil() as u64).max(1);
        let mut seen = 0;
        let bucket = self.buckets.iter().position(|count| {
            seen += count;
            seen >= rank
        });
        Duration::from_nanos(bucket.map_or(0, middle).min(self.max))
    }

    /// What was added since an `earlier` reading of the same histogram. Its maximum is then only as
    /// exact as a quantile.
    #[must_use]
    pub fn since(&self, earlier: &Self) -> Self {
        let mut added = self.clone();
        for (count, before) in added.buckets.iter_mut().zip(&earlier.buckets) {
            *count = count.saturating_sub(*before);
        }
        added.total = self.total.saturating_sub(earlier.total);
        added.max = added.quantile(1.0).as_nanos() as u64;
        added
    }
}

impl fmt::Debug for Histogram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Histogram")
            .field("count", &self.count())
            .field("median", &self.quantile(0.5))
            .field("p99", &self.quantile(0.99))
            .field("max", &self.max())
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_duration_falls_in_a_bucket_whose_middle_is_within_seven_percent() {
        let durations = std::iter::successors(Some(0), |nanos| Some(nanos + nanos / 100 + 1));
        for nanos in durations.take_while(|&nanos| nanos < 1 << 40) {
            assert!(
                middle(bucket(nanos)).abs_diff(nanos) * 100 <= nanos * 7,
                "{nanos}"
            );
        }
        assert_eq!(bucket(u64::MAX), BUCKETS - 1);
    }

    #[test]
    fn figures_describe_what_was_recorded() {
        let recorder = Recorder::new();
        assert_eq!(recorder.snapshot().quantile(0.5), Duration::ZERO);
        (1..=1000)
            .for_each(|micros| recorder.record(Duration::from_micros(micros), Access::Shared));
        let first = recorder.snapshot();
        assert_eq!(
            (
                first.count(),
                first.mean().as_micros(),
                first.max().as_micros()
            ),
            (1000, 500, 1000)
        );
        assert!((465..535).contains(&first.quantile(0.5).as_micros()));

        recorder.record(Duration::from_nanos(5), Access::Exclusive);
        let added = recorder.snapshot().since(&first);
        assert_eq!(
            (
                added.count(),
                added.mean().as_nanos(),
                added.max().as_nanos()
            ),
            (1, 5, 5)
        );
    }
}
