//! `vision_stage`: the word for a reaction that handles frames.

use nuclear_ros::{Binding, Priority};

/// The word that every stage of the pipeline is bound with.
pub(super) trait VisionStage {
    /// Runs at low priority, so that a reflex pre-empts it. Keeps only each camera's newest frame
    /// waiting, so that a slow machine sees fewer frames rather than older ones.
    fn vision_stage(self) -> Self;
}

impl VisionStage for Binding<'_> {
    fn vision_stage(self) -> Self {
        self.per_source().keep_newest(1).priority(Priority::Low)
    }
}
