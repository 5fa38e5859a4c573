//! The answers to the page's questions. `page/types.d.ts` describes their JSON, which is no part of
//! the public API.

pub(crate) mod director;
pub(crate) mod graph;
pub(crate) mod log;
pub(crate) mod message;
pub(crate) mod panel;
pub(crate) mod statistics;
pub(crate) mod status;

use std::sync::Arc;
use std::time::SystemTime;

use axum::http::StatusCode;
use nuclear_ros_core::PlantHandle;
use tokio::sync::Mutex;

use crate::Panel;
use crate::journal::Journal;
use crate::watch::Lookout;

type Refusal = (StatusCode, String);

/// All that the answers are made from.
pub(crate) struct Site {
    plant: PlantHandle,
    title: String,
    started: SystemTime,
    pub(crate) panels: Vec<Panel>,
    journal: Option<Journal>,
    lookout: Lookout,
    /// Held by the one job that runs. The others wait as futures, which go when their clients do.
    turn: Arc<Mutex<()>>,
}

impl Site {
    pub(crate) fn new(
        plant: PlantHandle,
        title: String,
        panels: Vec<Panel>,
        journal: Option<Journal>,
    ) -> Self {
        Self {
            lookout: Lookout::new(plant.clone()),
            plant,
            title,
            started: SystemTime::now(),
            panels,
            journal,
            turn: Arc::default(),
        }
    }

    /// Runs a job that calls the user's code, which may be slow or panic, on the niced thread.
    async fn work<T: Send + 'static>(
        &self,
        what: &str,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let turn = self.turn.clone().lock_owned().await;
        let job = tokio::task::spawn_blocking(move || (job(), turn).0);
        job.await.map_err(|_| failure(format!("{what} panicked.")))
    }
}

fn failure(why: String) -> Refusal {
    (StatusCode::INTERNAL_SERVER_ERROR, why)
}

fn unknown(what: &str) -> Refusal {
    (StatusCode::NOT_FOUND, format!("There is no such {what}."))
}

fn seconds_since_epoch(time: SystemTime) -> f64 {
    let since = time.duration_since(SystemTime::UNIX_EPOCH);
    since.unwrap_or_default().as_secs_f64()
}
