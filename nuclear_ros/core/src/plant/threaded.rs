//! Runs a plant on real threads.
//!
//! Besides the pools' workers there is one supervisor. It starts the pools, fires the timers that
//! no worker is free for, and takes the plant through its shutdown.

use super::lifecycle::Driver;
use super::{Plant, RunError};
use crate::Pool;
use crate::scheduler::{PoolSlot, Worker};
use crate::sync::thread::{self, JoinHandle};
use std::sync::Arc;
use std::time::Instant;

pub(super) fn run(plant: &Arc<Plant>) -> Result<(), RunError> {
    plant.start();

    // The supervisor starts all other threads, so that none inherits another pool's settings.
    let main_pool = plant.scheduler.pool(&Pool::main_thread());
    let supervisor = Supervisor {
        plant: plant.clone(),
        workers: Vec::new(),
        is_short_staffed: false,
    };
    plant.scheduler.staff(&main_pool);
    let supervisor = spawn("supervisor".to_owned(), || supervisor.run())?;
    work(plant, &main_pool);
    if let Err(panic) = supervisor.join() {
        std::panic::resume_unwind(panic);
    }
    plant.lifecycle.result()
}

struct Supervisor {
    plant: Arc<Plant>,
    workers: Vec<JoinHandle<()>>,
    /// Whether a thread could not be started, so that some tasks may never run.
    is_short_staffed: bool,
}

impl Supervisor {
    fn run(mut self) {
        let plant = self.plant.clone();
        Pool::sharpen_timers();
        self.staff_pools();
        while !plant.lifecycle.stop_requested() {
            plant.scheduler.keep_time(None);
            self.staff_pools();
        }

        // In real time, since the plant's clock may be stopped.
        let since = Instant::now();
        plant.begin_stopping();
        while let Some(left) = plant.lifecycle.stopping_time().checked_sub(since.elapsed())
            && !left.is_zero()
        {
            plant.scheduler.keep_time(Some(left));
            self.staff_pools();
        }

        plant.wind_down(&mut self);
    }

    fn wait_for_quiet(&mut self, deadline: Option<Instant>) -> bool {
        loop {
            self.staff_pools();
            if let Some(quiet) = self.plant.scheduler.wait_for_quiet(deadline) {
                return quiet;
            }
        }
    }

    fn staff_pools(&mut self) {
        for pool in self.plant.scheduler.take_unstaffed() {
            for number in 1..=pool.settings.threads {
                let (plant, own) = (self.plant.clone(), pool.clone());
                let name = format!("{}-{number}", pool.settings.name);
                match spawn(name, move || work(&plant, &own)) {
                    Ok(worker) => self.workers.push(worker),
                    Err(error) => {
                        self.plant.scheduler.discount_worker(&pool);
                        self.is_short_staffed = true;
                        self.plant.abort(error);
                    }
                }
            }
        }
    }
}

impl Driver for Supervisor {
    fn run_until_quiet(&mut self) -> bool {
        self.wait_for_quiet(Instant::now().checked_add(self.plant.settings.drain_timeout))
    }

    fn finish(&mut self) {
        if !self.is_short_staffed {
            self.wait_for_quiet(None);
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.plant.scheduler.close();
        for worker in self.workers.drain(..) {
            _ = worker.join();
        }
    }
}

fn work(plant: &Plant, pool: &PoolSlot) {
    for (action, cause) in pool.settings.apply_to_this_thread() {
        let action = format!("{action} for pool {}", pool.settings.name);
        if pool.settings.insists {
            plant.abort(RunError::System { action, cause });
        } else if pool.is_first_report_of(&action) {
            tracing::warn!("cannot {action}: {cause}; it runs without");
        }
    }
    Worker::new(&plant.scheduler, pool).run();
}

fn spawn(name: String, body: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>, RunError> {
    let action = format!("start thread {name}");
    let thread = thread::Builder::new().name(name).spawn(body);
    thread.map_err(|cause| RunError::System { action, cause })
}
