//! The futures that a plant has in flight.
//!
//! The plant, not the future, holds what leads back to the reaction. So it can let go of its
//! reactors at shutdown, however long the runtime takes to drop a cancelled future.

use crate::quota::Place;
use nuclear_ros_core::extend::{Outbox, Sequel};
use nuclear_ros_core::{BoxError, DropReason, PlantHandle, SteppedPlant};
use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};
use tokio::runtime::Handle;
use tokio::task::AbortHandle;

/// The plant's service.
pub(crate) struct Flights {
    table: Mutex<Table>,
    ended: Condvar,
    hears_stop: Once,
}

#[derive(Default)]
struct Table {
    flights: HashMap<u64, Flight>,
    started: u64,
    /// How many have been delivered or given up.
    ended: u64,
    is_stopped: bool,
}

struct Flight {
    sequel: Sequel,
    place: Place,
    task: Option<AbortHandle>,
}

impl Default for Flights {
    fn default() -> Self {
        Self {
            table: Mutex::default(),
            ended: Condvar::new(),
            hears_stop: Once::new(),
        }
    }
}

impl Flights {
    pub(crate) fn of(plant: &PlantHandle) -> Arc<Self> {
        let flights = plant.service::<Self>();
        let stopped = flights.clone();
        let hear_stop = || plant.stop_signal().on_raise(move || stopped.cancel_all());
        flights.hears_stop.call_once(hear_stop);
        flights
    }

    /// Runs `work`, and then what it gives in the name of `sequel`'s reaction.
    pub(crate) fn start<D>(
        self: &Arc<Self>,
        runtime: &Handle,
        sequel: Sequel,
        place: Place,
        work: impl Future<Output = D> + Send + 'static,
    ) where
        D: FnOnce(&mut Outbox) -> Result<(), BoxError>,
    {
        let mut table = self.table();
        if table.is_stopped {
            drop(table);
            return sequel.abandon(DropReason::ShuttingDown);
        }
        table.started += 1;
        let (key, task) = (table.started, None);
        table.flights.insert(
            key,
            Flight {
                sequel,
                place,
                task,
            },
        );
        // A runtime that has shut down drops the ticket within `spawn`, and that takes the lock.
        drop(table);

        let ticket = Ticket(self.clone(), key);
        let task = runtime.spawn(async move {
            let deliver = work.await;
            ticket.end(|sequel| sequel.finish(deliver));
        });
        if let Some(flight) = self.table().flights.get_mut(&key) {
            flight.task = Some(task.abort_handle());
            return;
        }
        // It has ended already, or the plant stopped before it could be cancelled.
        task.abort();
    }

    fn cancel_all(&self) {
        let mut table = self.table();
        table.is_stopped = true;
        let flights = std::mem::take(&mut table.flights);
        table.ended += flights.len() as u64;
        drop(table);
        for flight in flights.into_values() {
            flight.task.inspect(AbortHandle::abort);
            flight.sequel.abandon(DropReason::ShuttingDown);
        }
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A future's claim on its entry in the table.
struct Ticket(Arc<Flights>, u64);

impl Ticket {
    /// Does nothing if the flight has ended or been cancelled.
    fn end(&self, how: impl FnOnce(Sequel)) {
        let Self(flights, key) = self;
        let Some(flight) = flights.table().flights.remove(key) else {
            return;
        };
        // First, so that whatever the result triggers finds room.
        drop(flight.place);
        how(flight.sequel);
        flights.table().ended += 1;
        flights.ended.notify_all();
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.end(|sequel| sequel.abandon(DropReason::Refused("its runtime has shut down")));
    }
}

/// Steps a plant through its futures, for a test.
pub trait SettleFutures: crate::sealed::Sealed {
    /// Runs tasks until none is ready and no future is in flight, and returns true. Returns false
    /// if that takes more than `timeout` of real time. The plant's clock stands still.
    #[must_use]
    fn settle_futures(&mut self, timeout: Duration) -> bool;
}

impl SettleFutures for SteppedPlant {
    fn settle_futures(&mut self, timeout: Duration) -> bool {
        let (flights, start) = (Flights::of(self.handle()), Instant::now());
        loop {
            let ended = flights.table().ended;
            self.settle();
            let table = flights.table();
            if table.started == ended {
                return true;
            }
            let Some(left) = timeout.checked_sub(start.elapsed()) else {
                return false;
            };
            drop(
                flights
                    .ended
                    .wait_timeout_while(table, left, |table| table.ended == ended),
            );
        }
    }
}
