//! Counts messages.

use nuclear_ros_core::Time;
use std::fmt;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub(super) messages: u64,
    pub(super) bytes: u64,
    /// The earliest time and the latest.
    pub(super) span: Option<(Time, Time)>,
}

impl Tally {
    pub(super) fn count(&mut self, time: Time, payload: &[u8]) {
        self.add(&Self {
            messages: 1,
            bytes: payload.len() as u64,
            span: Some((time, time)),
        });
    }

    /// In hertz, between the first message and the last.
    pub(super) fn rate(&self) -> Option<f64> {
        let (first, last) = self.span.filter(|(first, last)| first < last)?;
        Some((self.messages - 1) as f64 / (last - first).as_secs_f64())
    }

    fn add(&mut self, other: &Self) {
        self.messages += other.messages;
        self.bytes += other.bytes;
        let spans = self.span.into_iter().chain(other.span);
        self.span = spans.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
    }
}

impl<'a> FromIterator<&'a Self> for Tally {
    fn from_iter<I: IntoIterator<Item = &'a Self>>(tallies: I) -> Self {
        let mut all = Self::default();
        tallies.into_iter().for_each(|tally| all.add(tally));
        all
    }
}

/// Prints in the largest decimal unit that fits.
pub(super) struct Bytes(pub(super) u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.0 as f64;
        let units = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
        match units.into_iter().find(|(size, _)| bytes >= *size) {
            Some((size, unit)) => write!(f, "{:.1} {unit}", bytes / size),
            None => write!(f, "{bytes} B"),
        }
    }
}
