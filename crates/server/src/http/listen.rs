//! The listening socket and the accept loop. `axum::serve` has no I/O timeouts or connection limit.

use std::cell::RefCell;
use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::TcpSocket;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;

use super::access::GuardedRoutes;
use super::signals::wait_for_shutdown;
use crate::limits::{CLIENT_IO_TIMEOUT, MAX_CONNECTIONS};

/// The length of the queue of connections that wait to be accepted. The system may lower it.
const BACKLOG: u32 = 4096;

/// A socket that has its address but does not listen yet.
///
/// A port that is in use is then reported before the maps load, and connections are refused while
/// they load, so that a proxy fails over to another replica.
#[derive(Debug)]
pub struct BoundSocket {
    socket: TcpSocket,
    host_name: String,
}

impl BoundSocket {
    /// Binds to the first address of `host` that is available.
    pub fn bind(host: &str, port: u16) -> io::Result<Self> {
        let mut result = Err(io::ErrorKind::AddrNotAvailable.into());
        for address in (host, port).to_socket_addrs()? {
            result = result.or_else(|_| Self::bind_address(address));
        }
        Ok(Self { socket: result?, host_name: host.into() })
    }

    fn bind_address(address: SocketAddr) -> io::Result<TcpSocket> {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Windows this option would let another process take over the port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        Ok(socket)
    }

    pub(super) fn get_host_name(&self) -> &str {
        &self.host_name
    }

    pub(super) fn is_loopback(&self) -> bool {
        self.socket.local_addr().is_ok_and(|address| address.ip().to_canonical().is_loopback())
    }
}

/// Serves `routes` until SIGINT or SIGTERM, then waits up to `grace_period` for in-flight requests.
pub async fn serve(
    BoundSocket { socket, .. }: BoundSocket,
    routes: GuardedRoutes,
    grace_period: Duration,
) -> anyhow::Result<()> {
    let address = socket.local_addr()?;
    let mut listener = socket.listen(BACKLOG).map_err(|cause| {
        anyhow::anyhow!("cannot listen on {address}: {cause}; give another --host or --port")
    })?;
    let (connection_permits, connections) =
        (Arc::new(Semaphore::new(MAX_CONNECTIONS)), GracefulShutdown::new());
    let mut protocol = http1::Builder::new();
    protocol.timer(TokioTimer::new()).header_read_timeout(CLIENT_IO_TIMEOUT);
    let mut shutdown = std::pin::pin!(wait_for_shutdown()?);
    tracing::info!("listening on http://{address}");

    loop {
        let next = async {
            let permit = connection_permits.clone().acquire_owned().await;
            (permit, axum::serve::Listener::accept(&mut listener).await.0)
        };
        let (permit, stream) = tokio::select! {
            next = next => next,
            () = &mut shutdown => break,
        };
        _ = stream.set_nodelay(true);
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(CLIENT_IO_TIMEOUT));
        let routes = RefCell::new(routes.clone());
        let service = service_fn(move |request| routes.borrow_mut().handle_request(request));
        let connection =
            connections.watch(protocol.serve_connection(TokioIo::new(Box::pin(stream)), service));
        tokio::spawn(async move {
            // A connection error affects only that client, so it is ignored.
            _ = connection.await;
            drop(permit);
        });
    }
    drop(listener);
    tracing::info!("finishing the requests that are under way");
    _ = tokio::time::timeout(grace_period, connections.shutdown()).await;
    Ok(())
}
