//! How processes on one machine find each other when there is no router.
//!
//! One of them keeps a second session on a known loopback port, and all connect to it. Zenoh's gossip
//! then tells each where the others listen, and they connect directly: no message passes through the
//! introducer. Multicast scouting would do the same, but it opens UDP sockets on every interface.

use std::net::TcpListener;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use zenoh::{Config, Wait};

use super::cannot;
use super::session::close_in_time;
use crate::Error;

/// Zenoh uses this number only for UDP.
pub(super) const ADDRESS: &str = "127.0.0.1:7446";

/// How often a process looks whether the introducer's has ended.
const LOOK_PERIOD: Duration = Duration::from_secs(1);

pub(super) struct Introducer(zenoh::Session);

impl Introducer {
    pub(super) fn open(address: &str) -> Result<Self, Error> {
        let config = Config::from_json5(&format!(
            r#"{{
                mode: "peer",
                listen: {{ endpoints: ["tcp/{address}"] }},
                scouting: {{ multicast: {{ enabled: false }}, gossip: {{ autoconnect: [] }} }},
            }}"#
        ));
        let session = config.and_then(|config| zenoh::open(config).wait());
        session
            .map(Self)
            .map_err(cannot(format_args!("listen on {address}")))
    }

    /// Where to connect to it, as a Zenoh endpoint.
    pub(super) fn endpoint(&self) -> String {
        let locators = self.0.info().locators().wait();
        locators
            .first()
            .map(ToString::to_string)
            .unwrap_or_default()
    }
}

impl Drop for Introducer {
    /// All of a process's sessions send from one thread, so another's frozen peer can stall this.
    fn drop(&mut self) {
        close_in_time(&self.0);
    }
}

/// Makes this process the introducer whenever no other is, until it is dropped.
pub(super) struct Candidate {
    stop: Option<Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Candidate {
    pub(super) fn stand(address: &str) -> Result<Self, Error> {
        let address = address.to_owned();
        // Zenoh logs each failure to listen, so it is asked only when the port looks free.
        let take_over = move || {
            drop(TcpListener::bind(&address).ok()?);
            Introducer::open(&address).ok()
        };
        let mut introducer = take_over();
        let (stop, stopped) = channel();
        let thread = thread::Builder::new()
            .name("zenoh-introducer".to_owned())
            .spawn(move || {
                while introducer.is_none()
                    && stopped.recv_timeout(LOOK_PERIOD) == Err(RecvTimeoutError::Timeout)
                {
                    introducer = take_over();
                }
                _ = stopped.recv();
            })
            .map_err(|error| cannot("start a thread")(error.into()))?;
        Ok(Self {
            stop: Some(stop),
            thread: Some(thread),
        })
    }
}

impl Drop for Candidate {
    fn drop(&mut self) {
        self.stop = None;
        if self
            .thread
            .take()
            .is_some_and(|thread| thread.join().is_err())
        {
            tracing::error!("the introducer's thread panicked");
        }
    }
}
