//! A running mean that forgets.

/// The mean of the samples so far, and once there are `N`, of about the last `N`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Smoothed<const N: u16> {
    mean: f32,
    count: u16,
}

impl<const N: u16> Smoothed<N> {
    pub(super) fn add(&mut self, sample: f32) -> f32 {
        self.count = N.min(self.count + 1);
        self.mean += (sample - self.mean) / f32::from(self.count);
        self.mean
    }

    pub(super) fn mean(self) -> f32 {
        self.mean
    }
}
