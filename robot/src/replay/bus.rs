//! What is left of the servo bus in a replay.

use nuclear_ros::record::PlaybackEnded;
use nuclear_ros::{Inline, Message, PlantHandle, Priority, Reactions, Reactor, Trigger};

use crate::platform::{Drive, Park};
use crate::safety;

/// A [`Drive`] from the file.
#[derive(Message)]
pub(super) struct RecordedDrive(pub(super) Drive);

/// The recorded bus began to park in this instant.
#[derive(Message)]
struct ParkingDue;

/// Emits each recorded [`Drive`] at the point where the bus did.
///
/// Most come with a cycle's readings. But `Parking` answers a [`Park`], later in the same instant,
/// and the modules that run in between must not know of it yet.
#[derive(Default)]
pub(crate) struct RecordedBus {
    is_parking_due: bool,
}

impl Reactor for RecordedBus {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        // Inline, so that the drive is there before the readings that follow it.
        reactions.on(Self::announce).inline(Inline::Always);
        let answer = |bus: &mut Self, _: Trigger<Park>| bus.park();
        (reactions.on(answer).named("park")).priority(Priority::Realtime);
        // The robot sat down, whether or not today's modules ask for that.
        let unasked = |bus: &mut Self, _: Trigger<ParkingDue>| bus.park();
        (reactions.on(unasked).named("park_unasked")).priority(Priority::Idle);
        reactions.on(Self::end);
    }
}

impl RecordedBus {
    fn announce(&mut self, drive: Trigger<RecordedDrive>) -> (Option<Drive>, Option<ParkingDue>) {
        self.is_parking_due = drive.0 == Drive::Parking;
        match self.is_parking_due {
            true => (None, Some(ParkingDue)),
            false => (Some(drive.0), None),
        }
    }

    fn park(&mut self) -> Option<Drive> {
        std::mem::take(&mut self.is_parking_due).then_some(Drive::Parking)
    }

    /// No more readings will come, so the plant must not wait for the robot to sit down.
    fn end(&self, _: Trigger<PlaybackEnded>, plant: PlantHandle) {
        safety::dismiss_supervisor(&plant);
    }
}
