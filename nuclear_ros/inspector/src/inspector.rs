//! The reactor that serves the page.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::sync::Arc;
use std::{env, fmt, io, mem};

use nuclear_ros_core::{Message, PlantHandle, Reactions, Reactor};
use nuclear_ros_observe::Logger;

use crate::Panel;
use crate::api::Site;
use crate::journal::Journal;
use crate::server::{self, Server};

/// Serves a read-only web page about its plant, from when that starts until it is dropped.
///
/// It logs the page's address, and emits it as [`Serving`]. If it cannot listen, it logs why, and
/// the plant runs without it. It neither listens to messages nor measures until a browser asks.
pub struct Inspector {
    address: SocketAddr,
    title: String,
    panels: Vec<Panel>,
    journal: Option<Journal>,
    server: Option<Server>,
}

/// Emitted once, when the [`Inspector`] has begun to listen. It displays as the page's URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Serving {
    /// Where it listens.
    pub address: SocketAddr,
}

impl Reactor for Inspector {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::start).startup();
    }
}

impl Inspector {
    /// Where it listens unless told otherwise. Only this machine can reach it.
    pub const DEFAULT_ADDRESS: SocketAddr =
        SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 8642));

    /// An inspector at the [default address](Self::DEFAULT_ADDRESS), titled after the program.
    /// It shows what is logged from now on, so install the [`Logger`] first.
    pub fn new() -> Self {
        let program = env::current_exe().unwrap_or_default();
        let title = program.file_stem().unwrap_or_default();
        Self {
            address: Self::DEFAULT_ADDRESS,
            title: title.to_string_lossy().into_owned(),
            panels: Vec::new(),
            journal: Logger::current().as_ref().map(Journal::keep),
            server: None,
        }
    }

    /// Chooses where to listen. Port 0 is any free port, and a port that is taken gives way to another.
    ///
    /// There is no password: whoever can reach the address can read every message and the log.
    #[must_use]
    pub fn address(mut self, address: impl Into<SocketAddr>) -> Self {
        self.address = address.into();
        self
    }

    /// Names the plant at the top of the page.
    #[must_use]
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = title.into();
        self
    }

    /// Adds a panel to the page's overview. The first gets the most room.
    #[must_use]
    pub fn panel(mut self, panel: Panel) -> Self {
        self.panels.push(panel);
        self
    }

    fn start(&mut self, plant: PlantHandle) -> Option<Serving> {
        let wanted = self.address;
        let serving = self.serve(plant).inspect_err(|cause| {
            tracing::warn!("running without the inspector: cannot listen on {wanted}: {cause}");
        });
        let serving = serving.ok()?;
        match wanted.port() {
            port if port == 0 || port == serving.address.port() => {
                tracing::info!("look inside at {serving}");
            }
            port => tracing::info!("port {port} is taken, so look inside at {serving}"),
        }
        if !wanted.ip().is_loopback() {
            let address = serving.address;
            tracing::warn!("whoever can reach {address} can read every message and the log");
        }
        Some(serving)
    }

    fn serve(&mut self, plant: PlantHandle) -> io::Result<Serving> {
        let listener = server::listen(self.address)?;
        let address = listener.local_addr()?;
        let (title, panels) = (self.title.clone(), mem::take(&mut self.panels));
        let site = Site::new(plant, title, panels, self.journal.take());
        self.server = Some(Server::start(listener, Arc::new(site))?);
        Ok(Serving { address })
    }
}

impl Default for Inspector {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector")
            .field("address", &self.address)
            .field("title", &self.title)
            .finish_non_exhaustive()
    }
}

impl Message for Serving {
    fn as_debug(&self) -> Option<&dyn fmt::Debug> {
        Some(self)
    }
}

impl fmt::Display for Serving {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.address.ip().is_unspecified() {
            true => write!(f, "http://localhost:{}/", self.address.port()),
            false => write!(f, "http://{}/", self.address),
        }
    }
}
