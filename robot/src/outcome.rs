//! Why a run that shut down in good order has still failed.

use std::sync::{Mutex, MutexGuard, PoisonError};

use nuclear_ros::record::RecorderCounters;
use nuclear_ros::{BoxError, PlantHandle};

/// A plant's service that keeps the first fault which ended the run, for the program's exit status.
#[derive(Debug, Default)]
pub struct Outcome {
    fault: Mutex<Option<BoxError>>,
    recording: Option<RecorderCounters>,
}

impl Outcome {
    /// A recording that fails is a fault too, though the robot plays on.
    pub(crate) fn with_recording(counters: RecorderCounters) -> Self {
        Self {
            fault: Mutex::default(),
            recording: Some(counters),
        }
    }

    /// Notes the fault, and shuts the plant down as usual, so that the robot still sits.
    pub(crate) fn fail(plant: &PlantHandle, fault: impl Into<BoxError>) {
        plant.service::<Self>().fault().get_or_insert(fault.into());
        plant.shutdown();
    }

    /// The fault, if there was one.
    pub fn check(&self) -> Result<(), BoxError> {
        self.fault().take().map_or(Ok(()), Err)?;
        Ok(self
            .recording
            .iter()
            .try_for_each(RecorderCounters::check)?)
    }

    fn fault(&self) -> MutexGuard<'_, Option<BoxError>> {
        self.fault.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
