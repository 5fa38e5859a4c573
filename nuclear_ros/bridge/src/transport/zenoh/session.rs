//! An open Zenoh session.

use std::ops::Deref;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};
use std::{env, thread};

use zenoh::Wait;

use super::configuration::{Configuration, ROUTER};
use super::courier::Courier;
use super::introducer::{self, Candidate, Introducer};
use super::{ZenohSettings, cannot};
use crate::Error;
use crate::transport::GiveUp;

/// How long rmw_zenoh waits between two checks for a router.
const ROUTER_CHECK_PERIOD: Duration = Duration::from_secs(1);

/// How long the last messages may take to reach Zenoh, and then again to leave. Zenoh would give a
/// stalled reader 10 s, and `ros2 launch` gives a node 5 s to exit.
const LINGER: Duration = Duration::from_millis(750);

/// A [`zenoh::Session`] that was opened by the rules of docs/zenoh.md, for a ROS node or anything
/// else. Dropping it closes it, after what was sent has left.
pub(crate) struct Session {
    session: zenoh::Session,
    domain_id: u32,
    humble: bool,
    pub(super) courier: Courier,
    _candidate: Option<Candidate>,
    /// An isolated network lasts as long as its settings.
    _settings: ZenohSettings,
}

impl Session {
    /// `defaults` are pairs of a path in Zenoh's configuration and a JSON5 value. They replace our
    /// own defaults, and give way to everything that the user chose.
    pub(crate) fn open(
        settings: &ZenohSettings,
        defaults: &[(&str, &str)],
        give_up: GiveUp<'_>,
    ) -> Result<Self, Error> {
        let isolation = settings.isolation.as_deref();
        let variable = |name: &str| env::var_os(name).filter(|_| isolation.is_none());
        let mut configuration = Configuration::new(settings, defaults, variable)?;

        let mut candidate = None;
        if configuration.is_local {
            if let Some(isolation) = isolation {
                let introducer = isolation.get_or_init(|| Introducer::open("127.0.0.1:0"));
                let endpoint = introducer.as_ref().map_err(Error::clone)?.endpoint();
                configuration.connect_to(&[&endpoint])?;
            } else {
                candidate = Some(Candidate::stand(introducer::ADDRESS)?);
                // Zenoh would wait up to 4 s between tries.
                let quickly = "retry_period_init_ms=100;retry_period_max_ms=1000";
                let endpoint = format!("tcp/{}#{quickly}", introducer::ADDRESS);
                configuration.connect_to(&[ROUTER, &endpoint])?;
            }
        }

        let session = zenoh::open(configuration.zenoh).wait();
        let session = Self {
            session: session.map_err(cannot("open a Zenoh session"))?,
            domain_id: configuration.domain_id,
            humble: configuration.humble,
            courier: Courier::default(),
            _candidate: candidate,
            _settings: settings.clone(),
        };
        if let Some(checks @ 0..) = configuration.router_checks {
            session.wait_for_router(checks, give_up);
        }
        Ok(session)
    }

    /// The ROS domain. Keys that start with it keep teams on one network apart.
    pub(crate) fn domain_id(&self) -> u32 {
        self.domain_id
    }

    pub(super) fn is_humble(&self) -> bool {
        self.humble
    }

    /// Zero `checks` means for ever.
    fn wait_for_router(&self, checks: i64, give_up: GiveUp<'_>) {
        const LOOKS_PER_CHECK: u32 = 20;
        let has_router = || self.info().routers_zid().wait().next().is_some();
        for check in 1.. {
            for _ in 0..LOOKS_PER_CHECK {
                if has_router() || give_up() {
                    return;
                }
                thread::sleep(ROUTER_CHECK_PERIOD / LOOKS_PER_CHECK);
            }
            if check == checks {
                tracing::warn!("no Zenoh router after {checks} s: starting without one");
                return;
            }
            if check == 1 {
                tracing::info!("waiting for a Zenoh router, as ZENOH_ROUTER_CHECK_ATTEMPTS asks");
            }
        }
    }
}

impl Deref for Session {
    type Target = zenoh::Session;

    fn deref(&self) -> &zenoh::Session {
        &self.session
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.courier.flush_all(Instant::now() + LINGER);
        if !close_in_time(&self.session) {
            tracing::warn!("a Zenoh peer is not reading, and may miss the last messages");
        }
    }
}

/// Returns whether the session closed within [`LINGER`]. If not, it goes on closing unwatched.
pub(super) fn close_in_time(session: &zenoh::Session) -> bool {
    let (session, (done, closed)) = (session.clone(), channel());
    let closer = thread::Builder::new().name("zenoh-close".to_owned());
    // If there is no thread to be had, dropping the session closes it, only without a bound.
    _ = closer.spawn(move || done.send(session.close().wait()));
    matches!(closed.recv_timeout(LINGER), Ok(Ok(())))
}
