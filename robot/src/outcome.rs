//! Why a run that shut down in good order has still failed.

use std::sync::{Mutex, MutexGuard, PoisonError};

use nuclear_ros::{BoxError, PlantHandle};

/// A plant's service that keeps the first fault which ended the run, for the program's exit status.
#[derive(Debug, Default)]
pub struct Outcome(Mutex<Option<BoxError>>);

impl Outcome {
    /// Notes the fault, and shuts the plant down as usual, so that the robot still sits.
    pub(crate) fn fail(plant: &PlantHandle, fault: impl Into<BoxError>) {
        plant.service::<Self>().fault().get_or_insert(fault.into());
        plant.shutdown();
    }

    /// The fault, if there was one.
    pub fn check(&self) -> Result<(), BoxError> {
        self.fault().take().map_or(Ok(()), Err)
    }

    fn fault(&self) -> MutexGuard<'_, Option<BoxError>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
