//! The HTTP server and its thread, which sleeps until someone connects.

mod assets;
mod guard;
mod port;
mod routes;

use std::collections::VecDeque;
use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::{runtime, task, time};

pub(crate) use self::port::listen;
use crate::api::Site;

/// A browser opens up to six. One more closes the oldest, so stalled ones cannot lock anyone out.
const MAX_CONNECTIONS: usize = 32;
/// A connection that takes this long to ask its next question is closed.
const PATIENCE: Duration = Duration::from_secs(30);
/// For a request's headers, and for answers that a client has not read.
const BUFFER_BYTES: usize = 64 << 10;
/// Of the thread that formats messages and runs feeds.
const NICENESS: i32 = 5;

/// Serves until it is dropped.
pub(crate) struct Server(Option<(oneshot::Sender<()>, JoinHandle<()>)>);

impl Server {
    pub(crate) fn start(listener: TcpListener, site: Arc<Site>) -> io::Result<Self> {
        let router = routes::router(site, listener.local_addr()?.ip());
        // The server's own thread takes the plant's locks, so it must not be one that others starve.
        let runtime = runtime::Builder::new_current_thread()
            .enable_io()
            .enable_time()
            .thread_name("inspector work")
            .on_thread_start(|| _ = rustix::process::nice(NICENESS))
            .build()?;
        listener.set_nonblocking(true)?;
        let listener = {
            let _context = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };

        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name("inspector".to_owned());
        let thread = thread.spawn(move || {
            runtime.spawn(accept(listener, router));
            _ = runtime.block_on(stopped);
            // Waits for no browser, and for no feed or `Debug` that is still running.
            runtime.shutdown_background();
        })?;
        Ok(Self(Some((stop, thread))))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

async fn accept(listener: tokio::net::TcpListener, router: Router) {
    let mut connections = VecDeque::<task::JoinHandle<()>>::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of descriptors, most likely. To try again at once would spin.
            time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        connections.retain(|connection| !connection.is_finished());
        if connections.len() == MAX_CONNECTIONS
            && let Some(oldest) = connections.pop_front()
        {
            oldest.abort();
            _ = oldest.await;
        }
        connections.push_back(task::spawn(converse(stream, router.clone())));
    }
}

async fn converse(stream: TcpStream, router: Router) {
    _ = stream.set_nodelay(true);
    // A browser that goes away is no news.
    _ = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .max_buf_size(BUFFER_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router))
        .await;
}
